package pipeline

import (
	"bytes"
	"flag"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"scoria/compiler/interpret"
	"scoria/compiler/ir"
	"scoria/compiler/layout"
	"scoria/compiler/spirv/spv"
	"scoria/compiler/spirv/tools"
)

var (
	firstSeed = flag.Uint64("seed", 0, "the first seed of the random kernels")
	seedCount = flag.Uint64("seeds", 150, "how many random kernels to try")
)

var (
	yes = layout.Known(true)

	desktop = layout.Target{Capabilities: layout.Capabilities{
		SPIRVVersion: spv.Version(1, 3), DeviceAddresses: true, MemoryModel: true, Images: true, WriteWithoutFormat: true,
		Int8: true, Int16: true, Int64: true, Storage8: true, Storage16: true, MaxPushConstants: 256,
		Float32: layout.Float{Supported: true, FusedFMA: yes}, Float64: layout.Float{Supported: true},
	}}
	// faulty needs every idiom hidden.
	faulty = layout.Target{
		Capabilities: layout.Capabilities{
			SPIRVVersion: spv.Version(1, 3), DeviceAddresses: true, Int8: true, Int16: true, Int64: true, MaxPushConstants: 256, LongHighProduct: yes,
		},
		Faults: layout.Faults{
			FaultyByteSwap: yes, FaultyLongParity: yes, FaultyLongConversion: yes, FaultyLongSaturation: yes, FaultyLongComparison: yes,
			FaultyNarrowCount: yes, FaultyScaledIndex: yes, ExitsAtTop: yes, FaultyTripCounts: yes,
			FaultyJoinedShorts: true, FaultyArrayPhis: true, FaultyJoinedExits: true, FaultyNarrowArrays: true, CountsPaths: true,
		},
	}
	// phone has so few push constants that arguments spill.
	phone = layout.Target{Capabilities: layout.Capabilities{SPIRVVersion: spv.Version(1, 3), DeviceAddresses: true, MaxPushConstants: 24, Float32: layout.Float{Supported: true}}}
	// raspberry has narrow storage without narrow arithmetic.
	raspberry = layout.Target{Capabilities: layout.Capabilities{
		SPIRVVersion: spv.Version(1, 3), DeviceAddresses: true, Storage8: true, Storage16: true, MaxPushConstants: 128,
	}}
	software = layout.Target{
		Capabilities: layout.Capabilities{SPIRVVersion: spv.Version(1, 3), DeviceAddresses: true, Int64: true, MaxPushConstants: 256},
		Tuning:       layout.Tuning{KeepDivisions: true, KeepAddresses: true, WholeRotations: true, CostlyDivergence: true, TestsAtEnd: true},
	}
)

// binding returns a target that binds buffers wherever it can.
func binding(t layout.Target) layout.Target {
	t.PreferBindings, t.MaxStorageBuffers, t.MaxStorageRange = true, 8, 1<<27
	return t
}

// withoutAddresses returns a target of Vulkan 1.0, which must bind all buffers.
func withoutAddresses(t layout.Target) layout.Target {
	t = binding(t)
	t.PreferBindings, t.DeviceAddresses, t.MemoryModel, t.SPIRVVersion = false, false, false, spv.Version(1, 0)
	return t
}

// lowerIR returns a checked and validated kernel, and its last form in IR.
func lowerIR(t *testing.T, kernel *ir.Func, target layout.Target) (k *layout.Kernel, body *ir.Body) {
	t.Helper()
	module, err := ir.Link(&ir.Module{Funcs: []*ir.Func{kernel}})
	require.NoError(t, err)
	keep := func(_, _ string, f *ir.Body) { body = f }
	k, err = New(module, nil, target, Options{Check: true, Dump: keep}).Lower(kernel, layout.Variant{})
	require.NoError(t, err)
	require.NoError(t, tools.Validate(k.SPIRV, tools.VulkanFor(target.SPIRVVersion)))
	return k, body
}

// oneWorkItem returns a launch that may rely on memory starting as zeros, and on signed integers wrapping.
func oneWorkItem(args ...interpret.Arg) interpret.Launch {
	one := [3]uint64{1, 1, 1}
	return interpret.Launch{Dimensions: 3, Global: one, Local: one, Args: args, MaxSteps: 1 << 26, Lenient: true}
}

// randomLaunch returns the output buffer of a random kernel, and its launch.
func randomLaunch(seed uint64) (out []byte, launch interpret.Launch) {
	source := rand.NewChaCha8([32]byte{byte(seed), byte(seed >> 8)})
	random := func(n int) []byte {
		data := make([]byte, n)
		_, _ = source.Read(data) // never fails
		return data
	}
	out = random(outputSize)
	return out, oneWorkItem(
		interpret.Arg{Buffer: &interpret.Buffer{Bytes: out}}, interpret.Arg{LocalSize: objectSize},
		interpret.Arg{Bytes: random(4)}, interpret.Arg{Bytes: random(8)}, interpret.Arg{Bytes: random(objectSize)})
}

func TestLoweringKeepsTheMeaningOfRandomKernels(t *testing.T) {
	for seed := *firstSeed; seed < *firstSeed+*seedCount; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			kernel := randomKernel(seed)
			source := kernel.Generate()
			require.NoError(t, ir.Check(source))
			want, launch := randomLaunch(seed)
			_, err := interpret.Source(t.Context(), new(ir.Module), kernel, launch)
			require.NoError(t, err)

			bound := []layout.Target{binding(desktop), withoutAddresses(phone), withoutAddresses(raspberry)}[seed/3%3]
			for _, target := range []layout.Target{desktop, faulty, phone, raspberry, software, bound} {
				k, body := lowerIR(t, kernel, target)
				got, launch := randomLaunch(seed)
				_, err := interpret.Lowered(t.Context(), body, k, &target, launch)
				require.NoError(t, err, "%s\n%s", source, body)
				require.True(t, bytes.Equal(want, got), "want %x\ngot  %x\n%s\n%s", want, got, source, body)
			}
		})
	}
}

func TestLoweringIsDeterministic(t *testing.T) {
	for seed := range uint64(20) {
		first, _ := lowerIR(t, randomKernel(seed), phone)
		second, _ := lowerIR(t, randomKernel(seed), phone)
		require.Equal(t, first, second, "seed %d", seed)
	}
}
