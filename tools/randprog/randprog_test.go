package randprog

import (
	"crypto/sha256"
	"encoding/binary"
	"flag"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/compiler"
	"scoria/compiler/interpret"
	"scoria/compiler/layout"
	"scoria/compiler/spirv/spv"
	"scoria/tools/oracle"
)

var seeds = flag.Uint64("seeds", 8, "how many kernels to try")

var everything = Features{Double: true, Generic: true, Idioms: true}

// The records of tools/drivers, and the seeds that tests name, are of these kernels.
func TestSeedsKeepTheirKernels(t *testing.T) {
	hash := sha256.New()
	for seed := range uint64(40) {
		fmt.Fprint(hash, New(seed, Features{Generic: true}).OpenCL(), New(1000+seed, Features{Double: true, Generic: true}).OpenCL())
	}
	assert.Equal(t, "57a3d250d4eb53c1", fmt.Sprintf("%x", hash.Sum(nil)[:8]))
}

// The host's compiler shares nothing with Scoria, not even the front end.
func TestTheInterpreterAgreesWithTheHostsCompiler(t *testing.T) {
	if _, err := exec.LookPath("cc"); err != nil {
		t.Skip("no C compiler")
	}
	host, judge := filepath.Join(t.TempDir(), "host"), oracle.New(new(layout.Target))
	for seed := range *seeds {
		p := New(seed, everything)
		cc := exec.Command("cc", slices.Concat([]string{"-o", host, "-xc", "-"}, CFlags)...)
		cc.Stdin = strings.NewReader(p.C())
		messages, err := cc.CombinedOutput()
		require.NoError(t, err, "seed %d: %s", seed, messages)
		want, err := exec.Command(host).Output()
		require.NoError(t, err, "seed %d", seed)

		launch := p.Capture()
		program, log, err := judge.Build(launch)
		require.NoError(t, err, "seed %d: %s", seed, log)
		result, err := judge.Run(t.Context(), program, launch, 1<<26)
		require.NoError(t, err, "seed %d", seed)
		var got strings.Builder
		for word := range slices.Chunk(result.Blocks[0].Bytes, 8) {
			fmt.Fprintln(&got, binary.LittleEndian.Uint64(word))
		}
		assert.Equal(t, string(want), got.String(), "seed %d", seed)
		// A result in doubt would be compared with nothing.
		assert.Equal(t, interpret.Certain, slices.Max(result.Blocks[0].Doubts), "seed %d", seed)
		assert.False(t, result.Approximate, "seed %d", seed)
	}
}

// A workaround asks for its fact only when it has met code that the fault may touch.
func TestKernelsReachTheFaultsOfDrivers(t *testing.T) {
	target := layout.Target{Capabilities: layout.Capabilities{
		SPIRVVersion: spv.Version(1, 3), DeviceAddresses: true, Int8: true, Int16: true, Int64: true, Storage8: true, Storage16: true,
		MaxPushConstants: 256, Float32: layout.Float{Supported: true}, Float64: layout.Float{Supported: true},
	}}
	facts := map[string]*layout.Fact{
		"byte swap": &target.FaultyByteSwap, "long parity": &target.FaultyLongParity, "long conversion": &target.FaultyLongConversion,
		"long saturation": &target.FaultyLongSaturation, "narrow count": &target.FaultyNarrowCount, "scaled index": &target.FaultyScaledIndex,
		"long comparison": &target.FaultyLongComparison, "wrapping loop": &target.FaultyTripCounts, "early exit": &target.ExitsAtTop,
	}
	var seed uint64
	reached := map[string][]uint64{}
	for name, fact := range facts {
		*fact = layout.Learnt(name, func() bool {
			reached[name] = slices.Compact(append(reached[name], seed))
			return false
		})
	}
	for seed = range *seeds {
		launch := New(seed, Features{Double: true, Idioms: true}).Capture()
		program, log, err := oracle.Build(compiler.New(target, compiler.Config{}), launch)
		require.NoError(t, err, log)
		_, err = program.Lower(launch.Kernel, layout.Variant{})
		require.NoError(t, err)
	}
	for name := range facts {
		t.Logf("%s: %d of %d kernels", name, len(reached[name]), *seeds)
		assert.NotEmpty(t, reached[name], name)
	}
}
