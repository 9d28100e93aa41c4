package emit

import (
	"scoria/compiler/ir"
	"scoria/compiler/spirv/spv"
)

// extremes has the instructions that choose the first and the second operand of a comparison that holds.
var extremes = map[ir.Op][2]id{
	ir.OpULt: {id(spv.GLSLUMin), id(spv.GLSLUMax)}, ir.OpULe: {id(spv.GLSLUMin), id(spv.GLSLUMax)},
	ir.OpSLt: {id(spv.GLSLSMin), id(spv.GLSLSMax)}, ir.OpSLe: {id(spv.GLSLSMin), id(spv.GLSLSMax)},
}

// extremeOf returns the instruction of GLSL.std.450 for a select that is the minimum or maximum of two words, or 0.
// NVIDIA's compiler finds neither where both share their comparison, as they do in sorting.
func extremeOf(v *ir.Value) id {
	if v.Op != ir.OpSelect || v.Type != ir.I32 {
		return 0
	}
	test := v.Args[0]
	instructions, orders := extremes[test.Op]
	if !orders {
		return 0
	}
	for i, instruction := range instructions {
		if v.Args[1] == test.Args[i] && v.Args[2] == test.Args[1-i] {
			return instruction
		}
	}
	return 0
}
