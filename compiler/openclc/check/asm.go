package check

import (
	"strconv"

	"scoria/compiler/openclc/syntax"
	"scoria/compiler/openclc/tree"
)

// asm evaluates the operands of assembly without instructions. An input that shares an output's register ends up there.
func (c *checker) asm(s *syntax.Asm) tree.Stmt {
	c.spend(len(s.Outputs)*len(s.Inputs), s.At)
	inputs := make([]tree.Expr, len(s.Inputs))
	wraps := make([]func(tree.Expr) tree.Expr, len(s.Inputs))
	var effects []tree.Expr
	for i, operand := range s.Inputs {
		if inputs[i] = c.value(operand.X); inputs[i].Type().Scalar().IsScalar() {
			inputs[i], wraps[i] = share(inputs[i])
		} else {
			effects = append(effects, inputs[i])
		}
	}
	for place, operand := range s.Outputs {
		output := c.expr(operand.X)
		for i, in := range s.Inputs {
			tied := in.Constraint == strconv.Itoa(place) || in.Constraint == "["+operand.Name+"]"
			if tied && c.modifiable(output, s.At) {
				output = c.passThrough(output, inputs[i])
				break
			}
		}
		effects = append(effects, output)
	}
	all := afterEffects(effects, nothing(s.At))
	for _, wrap := range wraps {
		if wrap != nil {
			all = wrap(all)
		}
	}
	return &tree.Eval{X: all}
}

func (c *checker) passThrough(output, input tree.Expr) tree.Expr {
	t, reinterpret := output.Type(), c.cast
	if input.Type().Size() == t.Size() {
		reinterpret = c.bitcast
	}
	return &tree.Assign{Typed: typed(t, output.Pos()), Target: output, Value: reinterpret(input, t, input.Pos())}
}
