package rewrite

import (
	"math"
	"math/bits"
	"slices"

	"scoria/compiler/analysis"
	"scoria/compiler/ir"
)

// exponent returns n if v is the constant 1<<n.
func exponent(v *ir.Value) (n int64, ok bool) {
	return int64(bits.TrailingZeros64(v.Int)), v.IsConst() && bits.OnesCount64(v.Int) == 1
}

func (f *folder) arithmetic(v *ir.Value) *ir.Value {
	x, y := v.Args[0], v.Args[1]
	switch v.Op {
	case ir.OpAdd:
		return f.add(v, x, y)
	case ir.OpSub:
		return f.subtract(v, x, y)
	case ir.OpMul:
		return f.multiply(v, x, y)
	case ir.OpUMulHi, ir.OpSMulHi:
		if y.Is(0) || v.Op == ir.OpUMulHi && y.Is(1) {
			return f.Zero(v.Type)
		}
		return nil
	default:
		return f.divide(v, x, y)
	}
}

func (f *folder) add(v, x, y *ir.Value) *ir.Value {
	if y.Is(0) {
		return x
	}
	if inner, c, ok := analysis.WithConstant(x, ir.OpAdd); ok && y.IsConst() {
		sum := f.Const(v.Type, c.Int+y.Int)
		flags := v.Flags & x.Flags
		if v.Type.Bits == 64 || sum.Signed() != c.Signed()+y.Signed() {
			flags = 0
		}
		return f.OpFlags(ir.OpAdd, flags, v.Type, inner, sum)
	}
	return nil
}

func (f *folder) subtract(v, x, y *ir.Value) *ir.Value {
	switch {
	case x == y:
		return f.Zero(v.Type)
	case y.IsConst() && y.Int != v.Type.SignBit():
		return f.OpFlags(ir.OpAdd, v.Flags&ir.NoSignedWrap, v.Type, x, f.Const(v.Type, -y.Int))
	case x.Op == ir.OpAdd && x.Args[0] == y:
		return x.Args[1]
	case x.Op == ir.OpAdd && x.Args[1] == y:
		return x.Args[0]
	case x.Op == ir.OpPtrToInt && y.Op == ir.OpPtrToInt:
		return f.pointerDifference(x.Args[0], y.Args[0])
	}
	return nil
}

func (f *folder) multiply(v, x, y *ir.Value) *ir.Value {
	if y.Is(0) {
		return y
	}
	if n, ok := exponent(y); ok {
		flags := v.Flags
		if y.Signed() < 0 {
			flags = 0
		}
		return f.OpFlags(ir.OpShl, flags, v.Type, x, f.Int(v.Type, n))
	}
	if inner, c, ok := analysis.WithConstant(x, ir.OpMul); ok && y.IsConst() {
		return f.Binary(ir.OpMul, inner, f.Const(v.Type, c.Int*y.Int))
	}
	return nil
}

func (f *folder) divide(v, x, y *ir.Value) *ir.Value {
	remainder := v.Op == ir.OpURem || v.Op == ir.OpSRem
	unsigned := ir.OpUDiv
	if remainder {
		unsigned = ir.OpURem
	}
	n, power := exponent(y)
	switch {
	case y.Is(0) || y.Is(1) && remainder:
		return f.Zero(v.Type)
	case y.Is(1):
		return x
	case v.Op != unsigned && analysis.IsNonNegative(x) && analysis.IsNonNegative(y):
		return f.Binary(unsigned, x, y)
	case v.Op == ir.OpUDiv && power:
		return f.BinaryInt(ir.OpLShr, x, n)
	case v.Op == ir.OpURem && power:
		return f.Binary(ir.OpAnd, x, f.Const(v.Type, y.Int-1))
	case v.Op == ir.OpSDiv && power && y.Signed() > 0 && analysis.NonzeroBits(x)&(y.Int-1) == 0:
		return f.BinaryInt(ir.OpAShr, x, n)
	case v.Op == unsigned && v.Type == ir.I64 && (analysis.NonzeroBits(x)|analysis.NonzeroBits(y))>>32 == 0:
		// Indices are size_t, and GPUs divide 64-bit numbers very slowly.
		return f.Op(ir.OpZExt, ir.I64, f.Binary(v.Op, f.ResizeUnsigned(x, ir.I32), f.ResizeUnsigned(y, ir.I32)))
	}
	return nil
}

func (f *folder) logic(v *ir.Value) *ir.Value {
	x, y := v.Args[0], v.Args[1]
	switch {
	case x == y && v.Op == ir.OpXor:
		return f.Zero(v.Type)
	case x == y:
		return x
	case y.IsConst():
		return f.logicConstant(v, x, y)
	case x.Op == y.Op && (x.Op == ir.OpZExt || x.Op == ir.OpSExt) && x.Args[0].Type == ir.Bool && y.Args[0].Type == ir.Bool:
		return f.Op(x.Op, v.Type, f.Binary(v.Op, x.Args[0], y.Args[0]))
	case v.Op != ir.OpOr:
		return nil
	}
	if w := rejoined(v); w != nil {
		return w
	}
	return f.majority(x, y)
}

// majority respells x&y | z&(x^y) as x ^ (x^z)&(x^y), which NVIDIA's driver knows as one instruction.
func (f *folder) majority(left, right *ir.Value) *ir.Value {
	if left.Op != ir.OpAnd || right.Op != ir.OpAnd {
		return nil
	}
	for range 2 {
		x, y := left.Args[0], left.Args[1]
		for i, differ := range right.Args {
			if differ.Op == ir.OpXor && x != y && slices.Contains(differ.Args, x) && slices.Contains(differ.Args, y) {
				return f.Binary(ir.OpXor, x, f.Binary(ir.OpAnd, f.Binary(ir.OpXor, x, right.Args[1-i]), differ))
			}
		}
		left, right = right, left
	}
	return nil
}

// rejoined returns x if v puts together the two halves of x.
func rejoined(v *ir.Value) *ir.Value {
	low, high, ok := analysis.HalvesOf(v)
	if !ok || low.Op != ir.OpTrunc || high.Op != ir.OpTrunc {
		return nil
	}
	if x, c, ok := analysis.WithConstant(high.Args[0], ir.OpLShr); ok && c.Is(32) && x == low.Args[0] {
		return x
	}
	return nil
}

func (f *folder) logicConstant(v, x, c *ir.Value) *ir.Value {
	if inner, d, ok := analysis.WithConstant(x, v.Op); ok {
		return f.Binary(v.Op, inner, f.Binary(v.Op, c, d))
	}
	switch {
	case v.Op == ir.OpAnd:
		return f.mask(x, c)
	case c.Is(0):
		return x
	case v.Op == ir.OpOr && c.Is(math.MaxUint64):
		return c
	case v.Op == ir.OpXor && v.Type == ir.Bool:
		return f.invert(x)
	}
	return nil
}

func (f *folder) mask(x, c *ir.Value) *ir.Value {
	switch possible := analysis.NonzeroBits(x); {
	case possible&c.Int == 0:
		return f.Zero(x.Type)
	case possible&^c.Int == 0:
		return x
	}
	if other := withoutUnwantedSide(x, c.Int); other != nil {
		return f.Binary(ir.OpAnd, other, c)
	}
	return nil
}

// withoutUnwantedSide returns one side of an Or whose other side has none of the wanted bits.
func withoutUnwantedSide(v *ir.Value, wanted uint64) *ir.Value {
	if v.Op != ir.OpOr {
		return nil
	}
	for i, side := range v.Args {
		if analysis.NonzeroBits(side)&wanted == 0 {
			return v.Args[1-i]
		}
	}
	return nil
}

func (f *folder) shift(v *ir.Value) *ir.Value {
	x, count, width := v.Args[0], v.Args[1], uint64(v.Type.Bits)
	switch {
	case count.Is(0) || x.Is(0):
		return x
	case !count.IsConst():
		return nil
	case count.Int >= width:
		return f.Zero(v.Type)
	case v.Op == ir.OpAShr && analysis.IsNonNegative(x):
		return f.Binary(ir.OpLShr, x, count)
	case v.Op == ir.OpAShr && x.Op == ir.OpSExt && x.Args[0].Type == ir.Bool:
		return x
	}
	if inner, c, ok := analysis.WithConstant(x, v.Op); ok && c.Int < width {
		total := c.Int + count.Int
		if v.Op == ir.OpAShr {
			total = min(total, width-1)
		}
		return f.Binary(v.Op, inner, f.Const(v.Type, total))
	}
	if v.Op != ir.OpLShr {
		return nil
	}
	if analysis.NonzeroBits(x)>>count.Int == 0 {
		return f.Zero(v.Type)
	}
	if inner, c, ok := analysis.WithConstant(x, ir.OpShl); ok && c == count {
		return f.Binary(ir.OpAnd, inner, f.Const(v.Type, v.Type.Mask()>>c.Int))
	}
	if other := withoutUnwantedSide(x, math.MaxUint64<<count.Int); other != nil {
		return f.Binary(ir.OpLShr, other, count)
	}
	return nil
}
