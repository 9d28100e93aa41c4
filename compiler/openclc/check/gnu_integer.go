package check

import (
	"math"
	"math/bits"

	"scoria/compiler/openclc/source"
	"scoria/compiler/openclc/token"
	"scoria/compiler/openclc/tree"
	"scoria/compiler/openclc/types"
)

func viaLibrary(name string, param, result *types.Type) gnuFunc {
	return fixed(1, func(c *checker, args []tree.Expr, pos source.Pos) tree.Expr {
		return convert(formula{c, pos}.library(name, c.assignable(args[0], param, passing)), result)
	})
}

// integerFolds compute the library's functions that constant expressions may use through a __builtin_ name.
var integerFolds = map[string]func(x uint64, width int) int{
	"clz":      func(x uint64, width int) int { return width - bits.Len64(x) },
	"ctz":      func(x uint64, width int) int { return min(bits.TrailingZeros64(x), width) },
	"popcount": func(x uint64, _ int) int { return bits.OnesCount64(x) },
	"abs":      func(x uint64, _ int) int { return max(int(x), -int(x)) },
}

// rotation shifts one way by a count, and the other way by what is left of the width.
func rotation(t *types.Type, forth, back token.Kind) gnuFunc {
	return fixed(2, func(c *checker, args []tree.Expr, pos source.Pos) tree.Expr {
		width := uint64(8 * t.Size())
		x, wrapX := share(c.assignable(args[0], t, passing))
		n, wrapN := share(c.binary(token.And, c.assignable(args[1], t, passing), integer(t, width-1, pos), pos))
		rest := c.binary(token.Sub, integer(t, width, pos), n, pos)
		return wrapX(wrapN(convert(c.binary(token.Or, c.binary(forth, x, n, pos), c.binary(back, x, rest, pos), pos), t)))
	})
}

// formula builds integer expressions at one position.
type formula struct {
	*checker
	pos source.Pos
}

func (f formula) op(x tree.Expr, op token.Kind, y tree.Expr) tree.Expr {
	return f.binary(op, x, y, f.pos)
}

func (f formula) number(t *types.Type, n uint64) tree.Expr { return integer(t, n, f.pos) }

func (f formula) library(name string, args ...tree.Expr) tree.Expr {
	if k, ok := args[0].(*tree.Const); ok && k.T.IsInteger() && integerFolds[name] != nil {
		return f.number(k.T, uint64(integerFolds[name](k.Bits, 8*k.T.Size())))
	}
	return f.callNamed(name, nil, args, f.pos)
}

// unaryFormula makes a gnuFunc of a formula that may use its operand many times.
func unaryFormula(t *types.Type, build func(f formula, x tree.Expr) tree.Expr) gnuFunc {
	return fixed(1, func(c *checker, args []tree.Expr, pos source.Pos) tree.Expr {
		x, wrap := share(convert(c.assignable(args[0], t, passing), t))
		return wrap(build(formula{c, pos}, x))
	})
}

func firstSet(t *types.Type) gnuFunc {
	return unaryFormula(t, func(f formula, x tree.Expr) tree.Expr {
		place := f.op(convert(f.library("ctz", x), intType), token.Add, f.number(intType, 1))
		return f.op(place, token.Mul, f.op(x, token.NotEq, f.number(t, 0)))
	})
}

// redundantSigns counts the bits after the sign that equal it. t is unsigned.
func redundantSigns(t *types.Type) gnuFunc {
	return unaryFormula(t, func(f formula, x tree.Expr) tree.Expr {
		one := f.number(t, 1)
		changes := f.op(f.op(x, token.Xor, f.op(x, token.Shl, one)), token.Or, one)
		return convert(f.library("clz", convert(changes, t)), intType)
	})
}

func parity(t *types.Type) gnuFunc {
	return unaryFormula(t, func(f formula, x tree.Expr) tree.Expr {
		return f.op(convert(f.library("popcount", x), intType), token.And, f.number(intType, 1))
	})
}

// reversal reverses the order of the groups of that many bits, by swapping ever smaller neighbours.
func reversal(t *types.Type, group uint64) gnuFunc {
	var swap func(f formula, x tree.Expr, width uint64) tree.Expr
	swap = func(f formula, x tree.Expr, width uint64) tree.Expr {
		if width < group {
			return x
		}
		mask, by := f.number(t, math.MaxUint64/(1<<width+1)), f.number(t, width)
		up, down := f.op(f.op(x, token.And, mask), token.Shl, by), f.op(f.op(x, token.Shr, by), token.And, mask)
		swapped, wrap := share(convert(f.op(up, token.Or, down), t))
		return wrap(swap(f, swapped, width/2))
	}
	return unaryFormula(t, func(f formula, x tree.Expr) tree.Expr { return swap(f, x, uint64(4*t.Size())) })
}

// overflow checks __builtin_add_overflow and its kin, whose operands have the type t unless that is nil.
// It computes the exact result in 128 bits, and sees whether what it stores is the same.
func overflow(op token.Kind, t *types.Type) gnuFunc {
	return fixed(3, func(c *checker, args []tree.Expr, pos source.Pos) tree.Expr {
		target := c.deref(args[2], pos)
		if t != nil {
			args[0], args[1] = c.assignable(args[0], t, passing), c.assignable(args[1], t, passing)
		}
		if !args[0].Type().IsInteger() || !args[1].Type().IsInteger() || !target.Type().IsInteger() || !c.modifiable(target, pos) {
			return c.errorf(pos, "an overflow built-in needs two integers and a pointer to an integer")
		}
		f := formula{c, pos}
		x, wrapX := share(args[0])
		y, wrapY := share(args[1])
		exact := f.wide(f.extend(x), op, f.extend(y))
		low, wrapLow := share(exact.low)
		stored, wrapStored := share(&tree.Assign{Typed: typed(target.Type(), pos), Target: target, Value: convert(low, target.Type())})
		back := f.extend(stored)
		differs := f.op(f.op(back.low, token.NotEq, low), token.Or, f.op(back.high, token.NotEq, exact.high))
		if op == token.Mul && !x.Type().IsSigned() && !y.Type().IsSigned() {
			// Only this product can need a 129th bit for its sign.
			differs = f.op(differs, token.Or, f.op(exact.high, token.NotEq, f.number(ulongType, 0)))
		}
		return wrapX(wrapY(wrapLow(wrapStored(convert(differs, boolType)))))
	})
}

// wideInteger is 128 bits in two ulongs.
type wideInteger struct{ low, high tree.Expr }

func (f formula) extend(x tree.Expr) wideInteger {
	w := wideInteger{convert(x, ulongType), f.number(ulongType, 0)}
	if x.Type().IsSigned() {
		w.high = convert(f.op(convert(x, longType), token.Shr, f.number(intType, 63)), ulongType)
	}
	return w
}

func (f formula) wide(x wideInteger, op token.Kind, y wideInteger) wideInteger {
	low := f.op(x.low, op, y.low)
	switch op {
	case token.Add:
		return wideInteger{low, f.op(f.op(x.high, op, y.high), op, f.op(low, token.Less, x.low))}
	case token.Sub:
		return wideInteger{low, f.op(f.op(x.high, op, y.high), op, f.op(x.low, token.Less, y.low))}
	}
	crossed := f.op(f.op(x.high, op, y.low), token.Add, f.op(x.low, op, y.high))
	return wideInteger{low, f.op(f.library("mul_hi", x.low, y.low), token.Add, crossed)}
}
