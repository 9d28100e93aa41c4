package check

import (
	"scoria/compiler/openclc/source"
	"scoria/compiler/openclc/token"
	"scoria/compiler/openclc/tree"
	"scoria/compiler/openclc/types"
)

func memcpy(c *checker, args []tree.Expr, pos source.Pos) tree.Expr {
	f := formula{c, pos}
	from, wrap := share(c.bytePointer(args[1]))
	return wrap(f.eachByte(args[0], args[2], func(to, _, i tree.Expr) tree.Stmt { return f.setByte(to, i, f.byteAt(from, i)) }))
}

// memmove copies backwards if the target is the later of the two.
func memmove(c *checker, args []tree.Expr, pos source.Pos) tree.Expr {
	f := formula{c, pos}
	from, wrap := share(c.bytePointer(args[1]))
	return wrap(f.eachByte(args[0], args[2], func(to, size, i tree.Expr) tree.Stmt {
		backwards := f.op(convert(to, ulongType), token.Greater, convert(from, ulongType))
		last := f.op(size, token.Sub, f.number(sizeType, 1))
		at := &tree.Conditional{Typed: typed(sizeType, pos), Cond: backwards, Then: f.op(last, token.Sub, i), Else: i}
		return f.setByte(to, at, f.byteAt(from, at))
	}))
}

func memset(c *checker, args []tree.Expr, pos source.Pos) tree.Expr {
	f := formula{c, pos}
	value, wrap := share(c.assignable(args[1], intType, passing))
	return wrap(f.eachByte(args[0], args[2], func(to, _, i tree.Expr) tree.Stmt { return f.setByte(to, i, value) }))
}

func (c *checker) bytePointer(p tree.Expr) tree.Expr {
	if p.Type().Kind != types.Pointer {
		return c.errorf(p.Pos(), "expected a pointer, not '%s'", p.Type())
	}
	return convert(p, c.pointerTo(types.Qualified{Type: types.Basic(types.UChar), Qualifiers: p.Type().Target}))
}

func (f formula) byteAt(bytes, i tree.Expr) tree.Expr {
	return f.deref(f.op(bytes, token.Add, i), f.pos)
}

func (f formula) setByte(bytes, i, value tree.Expr) tree.Stmt {
	target := f.byteAt(bytes, i)
	return f.set(target, convert(value, target.Type()))
}

// eachByte builds a loop that runs a statement for each of size bytes at a pointer, and then yields the pointer.
func (f formula) eachByte(pointer, size tree.Expr, body func(to, size, i tree.Expr) tree.Stmt) tree.Expr {
	if f.body == nil {
		return f.errorf(f.pos, "initializer element is not a compile-time constant")
	}
	to, wrapTo := share(f.bytePointer(pointer))
	n, wrapN := share(f.assignable(size, sizeType, passing))
	i := f.temporary(sizeType)
	if !f.modifiable(f.byteAt(to, i), f.pos) {
		return invalid(f.pos)
	}
	loop := &tree.Loop{
		Cond: f.op(i, token.Less, n), Post: f.increment(i, token.Inc, false, f.pos), Body: body(to, n, i),
		Break: f.body.newLabel(), Continue: f.body.newLabel(),
	}
	result := convert(to, f.pointerTo(types.Qualified{Type: voidType, Qualifiers: to.Type().Target}))
	steps := []tree.Stmt{f.set(i, f.number(sizeType, 0)), loop}
	return wrapTo(wrapN(&tree.Sequence{Typed: typed(result.Type(), f.pos), Before: steps, Result: result}))
}

func loadHalf(t *types.Type) gnuFunc {
	return fixed(1, func(c *checker, args []tree.Expr, pos source.Pos) tree.Expr {
		f := formula{c, pos}
		return convert(f.library("vload_half", f.number(sizeType, 0), args[0]), c.orFloat(t))
	})
}

func storeHalf(t *types.Type) gnuFunc {
	return fixed(2, func(c *checker, args []tree.Expr, pos source.Pos) tree.Expr {
		f := formula{c, pos}
		return f.library("vstore_half", c.assignable(args[0], c.orFloat(t), passing), f.number(sizeType, 0), args[1])
	})
}
