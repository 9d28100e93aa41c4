package check

import (
	"math"
	"slices"

	"scoria/compiler/ir"
	"scoria/compiler/openclc/source"
	"scoria/compiler/openclc/token"
	"scoria/compiler/openclc/tree"
	"scoria/compiler/openclc/types"
)

// syncValue computes from what was in memory, and from the operands after the pointer.
type syncValue func(f formula, old tree.Expr, operands []tree.Expr) tree.Expr

// syncOperation is what a __sync_ function does to memory.
type syncOperation struct {
	// atomic is the function of OpenCL C 1.x that does it to 32 or 64 bits, if there is one.
	atomic   string
	operands int
	stored   syncValue
}

func oldValue(_ formula, old tree.Expr, _ []tree.Expr) tree.Expr { return old }

func matched(f formula, old tree.Expr, operands []tree.Expr) tree.Expr {
	return convert(f.op(old, token.Eq, operands[0]), boolType)
}

// syncFuncs returns GCC's __sync_ functions, by their whole names.
func syncFuncs() map[string]gnuFunc {
	exchange := syncOperation{"atomic_xchg", 1, func(_ formula, _ tree.Expr, operands []tree.Expr) tree.Expr { return operands[0] }}
	swap := syncOperation{"atomic_cmpxchg", 2, func(f formula, old tree.Expr, operands []tree.Expr) tree.Expr {
		return &tree.Conditional{Typed: typed(old.Type(), f.pos), Cond: matched(f, old, operands), Then: operands[1], Else: old}
	}}
	funcs := map[string]gnuFunc{
		"__sync_lock_test_and_set":     synchronised(exchange, oldValue),
		"__sync_swap":                  synchronised(exchange, oldValue),
		"__sync_val_compare_and_swap":  synchronised(swap, oldValue),
		"__sync_bool_compare_and_swap": synchronised(swap, matched),
		"__sync_lock_release": fixed(1, func(c *checker, args []tree.Expr, pos source.Pos) tree.Expr {
			f := formula{c, pos}
			return afterEffects([]tree.Expr{f.fenced(exchange, []tree.Expr{args[0], f.number(intType, 0)}, oldValue)}, nothing(pos))
		}),
		"__sync_synchronize": fixed(0, func(c *checker, _ []tree.Expr, pos source.Pos) tree.Expr { return formula{c, pos}.fence() }),
	}
	operations := map[string]syncOperation{
		"nand": {"", 1, func(f formula, old tree.Expr, operands []tree.Expr) tree.Expr {
			return convert(f.not(f.op(old, token.And, operands[0])), old.Type())
		}},
	}
	for name, op := range map[string]token.Kind{"add": token.Add, "sub": token.Sub, "and": token.And, "or": token.Or, "xor": token.Xor} {
		operations[name] = syncOperation{"atomic_" + name, 1, func(f formula, old tree.Expr, operands []tree.Expr) tree.Expr {
			// The sum may wrap round.
			unsigned := unsignedOfSize(old.Type())
			return convert(f.op(convert(old, unsigned), op, convert(operands[0], unsigned)), old.Type())
		}}
	}
	for name, operation := range operations {
		funcs["__sync_fetch_and_"+name] = synchronised(operation, oldValue)
		funcs["__sync_"+name+"_and_fetch"] = synchronised(operation, operation.stored)
	}
	return funcs
}

func synchronised(operation syncOperation, result syncValue) gnuFunc {
	return fixed(1+operation.operands, func(c *checker, args []tree.Expr, pos source.Pos) tree.Expr {
		return formula{c, pos}.fenced(operation, args, result)
	})
}

func (f formula) fence() tree.Expr {
	return f.callNamed("mem_fence", nil, []tree.Expr{f.number(uintType, ir.FenceLocal|ir.FenceGlobal)}, f.pos)
}

// fenced does an atomic operation between two fences.
func (f formula) fenced(operation syncOperation, args []tree.Expr, result syncValue) tree.Expr {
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
	var update tree.Expr
	if operation.atomic != "" && t.Size() >= uintType.Size() {
		update = f.callNamed(operation.atomic, nil, slices.Clone(args), f.pos)
	} else {
		update = f.bySwapping(operation, args[0], args[1:])
	}
	if isInvalid(update) {
		return update
	}
	old, wrapOld := share(afterEffects([]tree.Expr{f.fence()}, update))
	out := wrapOld(afterEffects([]tree.Expr{f.fence()}, result(f, old, args[1:])))
	for _, wrap := range wraps {
		out = wrap(out)
	}
	return out
}

// bySwapping does an operation with a loop of compare-and-swap on the word that holds its object. It gives the old value.
func (f formula) bySwapping(operation syncOperation, pointer tree.Expr, operands []tree.Expr) tree.Expr {
	t := pointer.Type().Elem
	unsigned := unsignedOfSize(t)
	word := types.Basic(types.Highest(unsigned.Kind, types.UInt))
	within := f.op(convert(pointer, ulongType), token.And, f.number(ulongType, uint64(word.Size()-1)))
	start := f.op(f.bytePointer(pointer), token.Sub, within)
	address := convert(start, f.pointerTo(types.Qualified{Type: word, Qualifiers: pointer.Type().Target}))
	shift := f.op(convert(within, word), token.Mul, f.number(word, 8))

	expected, seen := f.temporary(word), f.temporary(word)
	old := convert(convert(f.op(expected, token.Shr, shift), unsigned), t)
	part := f.op(convert(convert(operation.stored(f, old, operands), unsigned), word), token.Shl, shift)
	mask := f.op(convert(f.number(unsigned, math.MaxUint64), word), token.Shl, shift)
	changed := f.op(f.op(expected, token.And, f.not(mask)), token.Or, part)
	swap := f.callNamed("atomic_cmpxchg", nil, []tree.Expr{address, expected, changed}, f.pos)
	if isInvalid(swap) {
		return swap
	}
	// The first round guesses that the word is zero.
	loop := &tree.Loop{
		TestsLast: true, Cond: f.op(seen, token.NotEq, expected), Break: f.body.newLabel(), Continue: f.body.newLabel(),
		Body: &tree.Block{List: []tree.Stmt{f.set(expected, seen), f.set(seen, swap)}},
	}
	return &tree.Sequence{Typed: typed(t, f.pos), Before: []tree.Stmt{f.set(seen, f.number(word, 0)), loop}, Result: old}
}

func (f formula) temporary(t *types.Type) tree.Expr {
	return &tree.VarRef{Typed: typed(t, f.pos), Var: f.body.addLocal(&tree.Var{Qualified: types.Qualified{Type: t}})}
}

func (f formula) set(target, value tree.Expr) tree.Stmt {
	return &tree.Eval{X: &tree.Assign{Typed: typed(target.Type(), f.pos), Target: target, Value: value}}
}

func (f formula) not(x tree.Expr) tree.Expr {
	return f.op(x, token.Xor, f.number(x.Type(), math.MaxUint64))
}
