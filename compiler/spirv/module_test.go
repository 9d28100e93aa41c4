//go:build !nospirvtools

package spirv_test

import (
	"fmt"
	"math/bits"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/compiler/builtins"
	"scoria/compiler/ir"
	"scoria/compiler/layout"
	"scoria/compiler/spirv"
	"scoria/compiler/spirv/spv"
	"scoria/compiler/spirv/tools"
)

var library = builtins.New(layout.Target{Capabilities: layout.Capabilities{DeviceAddresses: true, Int64: true, Images: true}}, builtins.Options{})

// sample assembles the sample, after replacing pairs of strings in it.
func sample(t testing.TB, replacements ...string) []uint32 {
	t.Helper()
	text, err := os.ReadFile("testdata/sample.spvasm")
	require.NoError(t, err)
	words, err := tools.Assemble(strings.NewReplacer(replacements...).Replace(string(text)), spv.Version(1, 0))
	require.NoError(t, err)
	return words
}

func read(words []uint32, options spirv.Options) (*ir.Module, error) {
	file, err := spirv.Parse(words)
	if err != nil {
		return nil, err
	}
	if words, err = file.Repaired(); err != nil {
		return nil, err
	}
	if file, err = spirv.Parse(words); err != nil {
		return nil, err
	}
	if err := file.CheckLayout(); err != nil {
		return nil, err
	}
	if options.Library == nil {
		options.Library = library
	}
	module, err := file.Open(options)
	if err != nil {
		return nil, err
	}
	return module.IR()
}

func TestSignature(t *testing.T) {
	m, err := read(sample(t), spirv.Options{})
	require.NoError(t, err)
	assert.Equal(t, &layout.Signature{
		Name: "k", HasArgInfo: true, NonUniformGroups: true, RequiredGroupSize: [3]uint32{4, 2, 1},
		Args: []layout.Arg{
			{Name: "out", TypeName: "uint*", Kind: layout.GlobalPointer, Align: 4, Restrict: true},
			{TypeName: "Pair", Size: 16, Align: 8},
			{TypeName: "image2d_t", Kind: layout.Image, Shape: layout.Image2D, Access: layout.Write},
			{TypeName: "float3", Size: 16, Align: 16},
		},
	}, m.Kernels()[0].Kernel)
}

func TestSpecialisation(t *testing.T) {
	file, err := spirv.Parse(sample(t))
	require.NoError(t, err)
	sizes, err := file.SpecConstantSizes()
	require.NoError(t, err)
	assert.Equal(t, map[uint32]int{7: 4}, sizes)

	for square, values := range map[int]map[uint32]uint64{25: nil, 9: {7: 3}} {
		m, err := read(sample(t), spirv.Options{SpecConstants: values})
		require.NoError(t, err)
		assert.Equal(t, 4*square, m.Globals[0].Size)
		assert.Equal(t, []byte{byte(square), 0, 0, 0}, m.Globals[1].Init)
	}
}

func TestLinkage(t *testing.T) {
	complete := func(options spirv.Options) error {
		m, err := read(sample(t), options)
		require.NoError(t, err)
		m, err = ir.Link(m)
		require.NoError(t, err)
		return m.CheckComplete()
	}
	assert.ErrorContains(t, complete(spirv.Options{}), "'other' is not defined")

	file, err := spirv.Parse(sample(t))
	require.NoError(t, err)
	provider, err := file.Open(spirv.Options{})
	require.NoError(t, err)
	assert.Nil(t, provider.Export("other"))
	assert.NoError(t, complete(spirv.Options{Import: func(string) *ir.Func { return provider.Export("twice") }}))
}

func TestRepaired(t *testing.T) {
	words := sample(t, "OpStore %place", "OpStore %counter", "OpReturnValue %sum", `OpSwitch %sum %earlier 1 %earlier
		%later = OpLabel OpReturnValue %square2
		%earlier = OpLabel %square2 = OpIMul %int %sum %sum OpBranch %later`)
	words[spv.HeaderVersion] = spv.Version(1, 4)
	require.Error(t, tools.Validate(words, tools.Universal))
	file, err := spirv.Parse(words)
	require.NoError(t, err)
	words, err = file.Repaired()
	require.NoError(t, err)
	require.NoError(t, tools.Validate(words, tools.Universal))
}

func TestEitherByteOrder(t *testing.T) {
	words := sample(t)
	swapped := make([]uint32, len(words))
	for i, w := range words {
		swapped[i] = bits.ReverseBytes32(w)
	}
	got, err := spv.Words(spv.Bytes(swapped))
	require.NoError(t, err)
	assert.Equal(t, words, got)
}

func TestRefusals(t *testing.T) {
	var nested strings.Builder
	nested.WriteString("%t0 = OpTypeStruct %int\n")
	for i := range 2000 {
		fmt.Fprintf(&nested, "%%t%d = OpTypeStruct %%t%d\n", i+1, i)
	}
	for want, change := range map[string][]string{
		"64-bit addresses":             {"Physical64", "Physical32"},
		"OpTypeQueue is not supported": {"%bool =", "%queue = OpTypeQueue %bool ="},
		"OpFwidth is not supported":    {"OpIAdd %int %x %x", "OpFwidth %int %x"},
		"sin(i32) is not available":    {"u_min %next %square", "sin %next"},
		`"twice" is invalid`:           {"OpIAdd", "OpFAdd"},
		"1024 MiB":                     {"OpSpecConstant %int 5", "OpSpecConstant %int 60000"},
		"1000 levels":                  {"%one =", nested.String() + "%one ="},
		"nested deeper":                {"IMul %n %n", "IMul %n %square"},
	} {
		_, err := read(sample(t, change...), spirv.Options{})
		assert.ErrorContains(t, err, want)
	}
}

// edited changes some words. Random bytes seldom make a valid id or opcode, so each edit puts a small number in one.
func edited(words []uint32, edits []byte) []uint32 {
	for ; len(edits) >= 3; edits = edits[3:] {
		word := &words[(int(edits[0])|int(edits[1]&7)<<8)%len(words)]
		*word = *word&^0xffff | uint32(edits[2]) | uint32(edits[1]>>7)<<8
	}
	return words
}

// The validator is left out, as it is in some builds. A module is read or refused, and never panics.
func FuzzModule(f *testing.F) {
	f.Add(spv.Bytes(sample(f)), []byte{})
	f.Add(spv.Bytes(sample(f, "%whole = OpLoad %pair %byValue", `%old = OpLoad %pair %byValue %none = OpULessThan %bool %one %n
		%zero = OpUndef %pair %new = OpCompositeInsert %pair %n %zero 0 %whole = OpSelect %pair %none %old %new
		%mixed = OpVectorShuffle %float3 %vector %vector 5 1 0 %before = OpAtomicIAdd %int %counter %one %one %n`)), []byte{200, 0, 9})
	f.Fuzz(func(t *testing.T, data, edits []byte) {
		words, err := spv.Words(data)
		if err != nil {
			return
		}
		if m, err := read(edited(words, edits), spirv.Options{}); err == nil {
			for _, kernel := range m.Kernels() {
				require.Len(t, kernel.Kernel.Args, len(kernel.Params))
				require.NoError(t, ir.Check(kernel.Generate()))
			}
		}
	})
}
