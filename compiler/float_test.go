package compiler

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"scoria/compiler/layout"
	"scoria/compiler/spirv/spv"
	"scoria/compiler/spirv/tools"
)

// instructionsOf returns the module of a kernel that computes an expression of the floats a, b and c.
func instructionsOf(t *testing.T, target layout.Target, expression, options string) (all []spv.Inst) {
	t.Helper()
	source := fmt.Sprintf("kernel void k(global float *p) { float a = p[0], b = p[1], c = p[2]; p[3] = %s; }", expression)
	k := lower(t, build(t, New(target, Config{Check: true}), Source(source), options), "k")
	for _, in := range spv.Instructions(k.SPIRV[spv.HeaderWords:]) {
		all = append(all, in)
	}
	return all
}

// count returns how many instructions have an opcode and, if one is given, an operand at a position.
func count(all []spv.Inst, op spv.Op, position int, operand uint32) (n int) {
	for _, in := range all {
		if in.Op() == op && (position == 0 || in[position] == operand) {
			n++
		}
	}
	return n
}

// arithmetic counts the instructions in functions, but for casts, which cost nothing.
func arithmetic(all []spv.Inst) (n int) {
	inFunction := false
	for _, in := range all {
		inFunction = inFunction || in.Op() == spv.OpFunction
		if inFunction && in.Op() != spv.OpBitcast {
			n++
		}
	}
	return n
}

func TestMadIsOneInstructionAndAsksForNoProbe(t *testing.T) {
	target := testTarget
	target.Float32.FusedFMA = layout.Learnt("fused", func() bool {
		t.Error("the probe was asked")
		return false
	})
	for _, expression := range []string{"mad(a, b, c)", "a * b + c", "mix(a, b, c)"} {
		all := instructionsOf(t, target, expression, "")
		assert.Equal(t, 1, count(all, spv.OpExtInst, 4, uint32(spv.GLSLFma)), expression)
		assert.Zero(t, count(all, spv.OpFMul, 0, 0), expression)
	}
}

func TestCostOfFMA(t *testing.T) {
	phone := testTarget
	phone.Int64 = false
	cost := func(target layout.Target) int {
		return arithmetic(instructionsOf(t, target, "fma(a, b, c)", "")) - arithmetic(instructionsOf(t, target, "mad(a, b, c)", "")) + 1
	}
	assert.LessOrEqual(t, cost(phone), 64)
	phone.Float32.PreserveDenormals = true
	assert.LessOrEqual(t, cost(phone), 96, "with the branch for denormal results")
	phone.Float32.FusedFMA, phone.Float32.ExactFMAInstruction = layout.Known(true), true
	assert.Equal(t, 1, cost(phone))
	assert.Equal(t, 1, count(instructionsOf(t, phone, "fma(a, b, c)", ""), spv.OpFmaKHR, 0, 0))
}

func TestFastMathModesReplaceTheOlderOnes(t *testing.T) {
	target := testTarget
	target.FastMathModes, target.Float32.PreserveSignedZeroInfNaN = true, true
	for options, relaxed := range map[string]int{"": 0, "-cl-fast-relaxed-math": 1} {
		all := instructionsOf(t, target, "a + b", options)
		assert.Equal(t, 1, count(all, spv.OpExecutionModeId, 2, uint32(spv.ExecutionModeFPFastMathDefault)))
		assert.Equal(t, relaxed, count(all, spv.OpDecorate, 2, uint32(spv.DecorationFPFastMathMode)))
		assert.Zero(t, count(all, spv.OpDecorate, 2, uint32(spv.DecorationNoContraction)))
		assert.Zero(t, count(all, spv.OpExecutionMode, 2, uint32(spv.ExecutionModeSignedZeroInfNanPreserve)))
	}
}

func TestRecentExtensionsCanBeDisassembled(t *testing.T) {
	target := testTarget
	target.FastMathModes, target.Float32.PreserveSignedZeroInfNaN = true, true
	text, err := tools.Disassemble(lower(t, build(t, New(target, Config{}), Source("kernel void k(global float *p) { p[0] += p[1]; }"), ""), "k").SPIRV)
	assert.NoError(t, err)
	assert.Contains(t, text, "OpFAdd")
}

func TestTruncationIsAskedForOnlyIfItIsFound(t *testing.T) {
	target := testTarget
	target.Float32.RoundToZero = true
	for truncates, modes := range map[bool]int{false: 0, true: 1} {
		target.Float32.Truncates = layout.Known(truncates)
		all := instructionsOf(t, target, "a + b", "")
		assert.Equal(t, modes, count(all, spv.OpExecutionMode, 2, uint32(spv.ExecutionModeRoundingModeRTZ)))
	}
}

func TestKernelsGoWithoutARoundingModeOnlyWhereThatGains(t *testing.T) {
	for _, c := range []struct {
		expression                     string
		mustAsk, exact, keepsDenormals bool
		want                           int
	}{
		{expression: "a / b"},
		{expression: "sqrt(a)"},
		{expression: "a + b", want: 1},
		{expression: "a + b", keepsDenormals: true},
		{expression: "a + b", keepsDenormals: true, mustAsk: true, want: 1},
		{expression: "a / b", mustAsk: true, want: 1},
		{expression: "a / b", exact: true, want: 1},
	} {
		target := testTarget
		target.Float32.RoundToEven, target.RoundingKeepsDenormals = true, c.keepsDenormals
		target.RoundsWhenDividing, target.Float32.ExactDivision = layout.Known(c.mustAsk), layout.Known(c.exact)
		all := instructionsOf(t, target, c.expression, "")
		assert.Equal(t, c.want, count(all, spv.OpExecutionMode, 2, uint32(spv.ExecutionModeRoundingModeRTE)), "%+v", c)
	}
}
