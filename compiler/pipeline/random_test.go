package pipeline

import (
	"bytes"
	"flag"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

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
			FaultyByteSwap: yes, FaultyLongParity: yes, FaultyLongConversion: yes, FaultyLongSaturation: yes,
			FaultyNarrowCount: yes, FaultyScaledIndex: yes, ExitsAtTop: yes, FaultyTripCounts: yes,
			FaultyJoinedShorts: true, FaultyArrayPhis: true,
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

// randomArguments returns the output buffer and the bytes of each argument of a random kernel.
func randomArguments(m *machine, seed uint64) (out []byte, args [][]byte) {
	source := rand.NewChaCha8([32]byte{byte(seed), byte(seed >> 8)})
	random := func(n int) []byte {
		data := make([]byte, n)
		_, _ = source.Read(data) // never fails
		return data
	}
	out = random(outputSize)
	return out, [][]byte{encode(ir.I64, lanes{m.allocate(out)}), make([]byte, objectSize), random(4), random(8), random(objectSize)}
}

func TestLoweringKeepsTheMeaningOfRandomKernels(t *testing.T) {
	for seed := *firstSeed; seed < *firstSeed+*seedCount; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			kernel := randomKernel(seed)
			source := kernel.Generate()
			require.NoError(t, ir.Check(source))
			m := newMachine()
			want, args := randomArguments(m, seed)
			m.call(source, decode(ir.I64, args[0]), lanes{m.allocate(args[1])}, decode(ir.I32, args[2]), decode(ir.I64, args[3]), lanes{m.allocate(args[4])})

			bound := []layout.Target{binding(desktop), withoutAddresses(phone), withoutAddresses(raspberry)}[seed/3%3]
			for _, target := range []layout.Target{desktop, faulty, phone, raspberry, software, bound} {
				k, body := lowerIR(t, kernel, target)
				m := newMachine()
				got, args := randomArguments(m, seed)
				m.bind(k, args)
				require.NotPanics(t, func() { m.call(body) })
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
