package builtins

import "scoria/compiler/ir"

// Replacement implements ir.Library.
func (l *Library) Replacement(op ir.Op, result, operand ir.Type, fast bool) *ir.Func { return nil }
