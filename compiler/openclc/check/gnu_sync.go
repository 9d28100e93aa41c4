package check

import (
	"scoria/compiler/ir"
	"scoria/compiler/openclc/source"
	"scoria/compiler/openclc/token"
	"scoria/compiler/openclc/tree"
)

// syncFuncs returns GCC's __sync_ functions, by their whole names.
func syncFuncs() map[string]gnuFunc {
	old := func(_ formula, old tree.Expr, _ []tree.Expr) tree.Expr { return old }
	funcs := map[string]gnuFunc{
		"__sync_lock_test_and_set":    synchronised("xchg", 1, old),
		"__sync_val_compare_and_swap": synchronised("cmpxchg", 2, old),
		"__sync_bool_compare_and_swap": synchronised("cmpxchg", 2, func(f formula, old tree.Expr, operands []tree.Expr) tree.Expr {
			return convert(f.op(old, token.Eq, operands[0]), boolType)
		}),
		"__sync_lock_release": fixed(1, func(c *checker, args []tree.Expr, pos source.Pos) tree.Expr {
			f := formula{c, pos}
			release := f.fenced("xchg", []tree.Expr{args[0], f.number(intType, 0)}, old)
			return &tree.Sequence{Typed: typed(voidType, pos), Before: []tree.Stmt{&tree.Eval{X: release}}}
		}),
		"__sync_synchronize": fixed(0, func(c *checker, _ []tree.Expr, pos source.Pos) tree.Expr { return formula{c, pos}.fence() }),
	}
	for name, op := range map[string]token.Kind{"add": token.Add, "sub": token.Sub, "and": token.And, "or": token.Or, "xor": token.Xor} {
		funcs["__sync_fetch_and_"+name] = synchronised(name, 1, old)
		funcs["__sync_"+name+"_and_fetch"] = synchronised(name, 1, func(f formula, old tree.Expr, operands []tree.Expr) tree.Expr {
			return f.op(old, op, operands[0])
		})
	}
	return funcs
}

// syncResult makes the value of a __sync_ function from what was in memory and from its operands.
type syncResult func(f formula, old tree.Expr, operands []tree.Expr) tree.Expr

func synchronised(operation string, operands int, result syncResult) gnuFunc {
	return fixed(1+operands, func(c *checker, args []tree.Expr, pos source.Pos) tree.Expr {
		return formula{c, pos}.fenced(operation, args, result)
	})
}

func (f formula) fence() tree.Expr {
	return f.callNamed("mem_fence", nil, []tree.Expr{f.number(uintType, ir.FenceLocal|ir.FenceGlobal)}, f.pos)
}

// fenced calls an atomic function of OpenCL C 1.x between two fences.
func (f formula) fenced(operation string, args []tree.Expr, result syncResult) tree.Expr {
	t := f.deref(args[0], f.pos).Type()
	if !t.IsInteger() || f.body == nil {
		return f.errorf(f.pos, "a __sync_ function needs a pointer to an integer, in a function")
	}
	wraps := make([]func(tree.Expr) tree.Expr, len(args))
	for i, x := range args {
		if i > 0 {
			x = f.assignable(x, t, passing)
		}
		args[i], wraps[i] = share(x)
	}
	operands := []tree.Expr{args[1]}
	afterFence := func(x tree.Expr) tree.Expr {
		return &tree.Sequence{Typed: typed(x.Type(), f.pos), Before: []tree.Stmt{&tree.Eval{X: f.fence()}}, Result: x}
	}
	call := f.callNamed("atomic_"+operation, nil, args, f.pos)
	if isInvalid(call) {
		return call
	}
	old, wrapOld := share(afterFence(call))
	out := wrapOld(afterFence(result(f, old, operands)))
	for _, wrap := range wraps {
		out = wrap(out)
	}
	return out
}
