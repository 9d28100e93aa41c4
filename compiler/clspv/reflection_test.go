package clspv

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/compiler/layout"
	"scoria/compiler/spirv/spv"
)

var testTarget = layout.Target{Capabilities: layout.Capabilities{
	SPIRVVersion: spv.Version(1, 5), DeviceAddresses: true, VariablePointers: true, Int64: true,
	Images: true, WriteWithoutFormat: true, MaxPushConstants: 128,
}}

const samples = "../../tests/api/testdata/clspv"

func sample(t testing.TB, name string) []uint32 {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(samples, name))
	require.NoError(t, err)
	words, err := spv.Words(data)
	require.NoError(t, err)
	return words
}

// reflectionOf returns a module's first reflection instruction of a kind, which shares the module's words.
func reflectionOf(words []uint32, kind spv.Clspv) spv.Inst {
	all := scan(words).reflection
	return all[slices.IndexFunc(all, func(in spv.Inst) bool { return spv.Clspv(in[4]) == kind })]
}

func TestSpilledArguments(t *testing.T) {
	p, err := Read(sample(t, "big_args.physical.spv"), &testTarget)
	require.NoError(t, err)
	s, k := p.Signatures[0], p.Kernels[0]
	assert.Equal(t, "reqd_work_group_size(8,1,1)", s.Attributes)
	assert.Equal(t, [3]uint32{8, 1, 1}, s.RequiredGroupSize)
	assert.Equal(t, layout.Arg{Name: "b", TypeName: "int16", Size: 64}, s.Args[2])
	assert.Equal(t, []uint32{40, 196}, k.BlockSizes)
	assert.Contains(t, k.Fields, layout.Field{Input: layout.Input{Source: layout.ArgBytes, Index: 2}, Block: 1, Offset: 128, Size: 64})
	assert.Equal(t, []byte{2, 0, 0, 0, 3}, k.Constants.Bytes[:5])
	assert.Empty(t, scan(k.SPIRV).reflection)
}

func TestLaunchesAreDivisibleIfInputsAllow(t *testing.T) {
	shifted, fixed := &kernel{signature: layout.Signature{NonUniformGroups: true}}, new(kernel)
	scanned := func(instructions ...spv.Inst) *sharing {
		var s sharing
		for _, in := range instructions {
			s.note(in)
		}
		return &s
	}
	builtIn := func(b spv.BuiltIn) spv.Inst {
		return spv.Inst{uint32(spv.OpDecorate), 1, uint32(spv.DecorationBuiltIn), uint32(b)}
	}
	ids, loop, atomic := builtIn(spv.BuiltInGlobalInvocationId), spv.Inst{uint32(spv.OpLoopMerge)}, spv.Inst{uint32(spv.OpAtomicIAdd)}
	coherent := spv.Inst{uint32(spv.OpMemberDecorate), 1, 0, uint32(spv.DecorationCoherent)}

	assert.True(t, scanned(ids, loop).divisible(shifted))
	assert.True(t, scanned(ids, atomic).divisible(shifted))
	assert.False(t, scanned(ids).divisible(fixed))
	assert.False(t, scanned(builtIn(spv.BuiltInNumWorkgroups)).divisible(shifted))
	assert.False(t, scanned(ids, loop, atomic).divisible(shifted))
	assert.False(t, scanned(ids, loop, coherent).divisible(shifted))
}

func TestEveryInstructionHasAHandler(t *testing.T) {
	for kind := spv.ClspvKernel; kind <= workgroupVariableSize; kind++ {
		assert.Contains(t, handlers, kind)
	}
}

func TestRefusals(t *testing.T) {
	for want, change := range map[string]func(words []uint32, target *layout.Target){
		"number 99 of NonSemantic.ClspvReflection": func(w []uint32, _ *layout.Target) { reflectionOf(w, spv.ClspvSpecConstantWorkgroupSize)[4] = 99 },
		"is not a kernel":                          func(w []uint32, _ *layout.Target) { reflectionOf(w, spv.ClspvArgumentStorageBuffer)[5] = 1 },
		"described twice": func(w []uint32, _ *layout.Target) {
			reflectionOf(w, spv.ClspvArgumentPodPushConstant)[6] = reflectionOf(w, spv.ClspvArgumentStorageBuffer)[6]
		},
		"all of the module's descriptors": func(w []uint32, _ *layout.Target) {
			reflectionOf(w, spv.ClspvArgumentStorageBuffer)[8] = reflectionOf(w, spv.ClspvPushConstantGlobalOffset)[6]
		},
		"SPIR-V 1.5":     func(_ []uint32, t *layout.Target) { t.SPIRVVersion = spv.Version(1, 3) },
		"push constants": func(_ []uint32, t *layout.Target) { t.MaxPushConstants = 16 },
	} {
		words, target := sample(t, "scale.logical.spv"), testTarget
		change(words, &target)
		_, err := Read(words, &target)
		assert.ErrorContains(t, err, want)
	}
}

// Whatever is accepted must be safe for the runtime to follow.
func FuzzReflection(f *testing.F) {
	names, err := filepath.Glob(samples + "/*.spv")
	require.NoError(f, err)
	for _, name := range names {
		f.Add(spv.Bytes(sample(f, filepath.Base(name))))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		words, err := spv.Words(data)
		if err != nil || spv.CheckFraming(words) != nil {
			return
		}
		p, err := scan(words).reflect(&testTarget)
		if err != nil {
			return
		}
		for i, k := range p.Kernels {
			require.Len(t, k.ArgAccess, len(p.Signatures[i].Args))
			for _, field := range k.Fields {
				require.LessOrEqual(t, uint64(field.Offset)+uint64(field.Size), uint64(k.BlockSizes[field.Block]))
				if field.Source <= layout.ArgChannelType {
					require.Less(t, int(field.Index), len(k.ArgAccess))
				}
			}
		}
	})
}
