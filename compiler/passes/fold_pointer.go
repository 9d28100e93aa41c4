package passes

import (
	"encoding/binary"

	"scoria/compiler/ir"
)

// The rules here keep an address in the form cast(base + variable + constant),
// so that accesses see their true space and their constant offset.

func (f *folder) pointer(v *ir.Value) *ir.Value {
	switch v.Op {
	case ir.OpPtrAdd:
		return f.pointerAdd(v.Args[0], v.Args[1])
	case ir.OpSpaceCast:
		return f.spaceCast(v.Args[0], v.Type)
	case ir.OpPtrToInt:
		return f.pointerToInt(v.Args[0])
	case ir.OpIntToPtr:
		return f.intToPointer(v.Args[0], v.Type)
	case ir.OpInSpace:
		return f.inSpace(v.Args[0], ir.Space(v.Int))
	case ir.OpCopy:
		v.Args[0], v.Args[1] = uncast(v.Args[0]), uncast(v.Args[1])
	case ir.OpStore, ir.OpZero, ir.OpAtomic:
		v.Args[0] = uncast(v.Args[0])
	case ir.OpLoad:
		v.Args[0] = uncast(v.Args[0])
		return f.loadConstant(v)
	default:
	}
	return nil
}

// uncast returns the pointer that p was made generic from, or p.
func uncast(p *ir.Value) *ir.Value {
	if p.Op == ir.OpSpaceCast && p.Args[0].Type.Space != ir.Generic {
		return p.Args[0]
	}
	return p
}

// constantOffset splits a pointer into a base and a constant number of bytes.
func constantOffset(p *ir.Value) (base *ir.Value, offset int64) {
	for {
		inner, c, ok := withConstant(p, ir.OpPtrAdd)
		if !ok {
			return p, offset
		}
		p, offset = inner.Resolve(), offset+c.Signed()
	}
}

// rootOf returns the pointer that p was derived from by offsets and casts.
func rootOf(p *ir.Value) *ir.Value {
	for p.Op == ir.OpPtrAdd || p.Op == ir.OpSpaceCast {
		p = p.Args[0].Resolve()
	}
	return p
}

func (f *folder) pointerAdd(p, bytes *ir.Value) *ir.Value {
	if bytes.Is(0) {
		return p
	}
	if inner := uncast(p); inner != p {
		return f.SpaceCast(f.PtrAdd(inner, bytes), p.Type.Space)
	}
	base, offset := constantOffset(p)
	if bytes.IsConst() {
		if base == p {
			return nil
		}
		return f.PtrAdd(base, f.Int(ir.I64, offset+bytes.Signed()))
	}
	variable, more := f.splitConstant(bytes, splitDepth)
	if base == p && variable == bytes {
		return nil
	}
	return f.PtrAdd(f.PtrAdd(base, variable), f.Int(ir.I64, offset+more))
}

const splitDepth = 4

// splitConstant writes an I64 as a variable plus a constant.
func (f *folder) splitConstant(v *ir.Value, depth int) (*ir.Value, int64) {
	if depth == 0 {
		return v, 0
	}
	switch v.Op {
	case ir.OpAdd:
		if v.Args[1].IsConst() {
			return v.Args[0], v.Args[1].Signed()
		}
		x, cx := f.splitConstant(v.Args[0], depth-1)
		y, cy := f.splitConstant(v.Args[1], depth-1)
		if x != v.Args[0] || y != v.Args[1] {
			return f.Binary(ir.OpAdd, x, y), cx + cy
		}
	case ir.OpMul, ir.OpShl:
		if factor := v.Args[1]; factor.IsConst() {
			if x, c := f.splitConstant(v.Args[0], depth-1); x != v.Args[0] {
				scaled, _ := evaluateInt(v.Op, ir.I64, uint64(c), factor.Int)
				return f.Binary(v.Op, x, factor), int64(scaled)
			}
		}
	case ir.OpSExt:
		if x, c, ok := withConstant(v.Args[0], ir.OpAdd); ok && v.Args[0].Flags&ir.NoSignedWrap != 0 {
			return f.Op(ir.OpSExt, ir.I64, x), c.Signed()
		}
	case ir.OpZExt:
		if x, c, ok := withConstant(v.Args[0], ir.OpAdd); ok && isNonNegative(x) && c.Signed() >= 0 {
			return f.Op(ir.OpZExt, ir.I64, x), int64(c.Int)
		}
	default:
	}
	return v, 0
}

func (f *folder) spaceCast(p *ir.Value, t ir.Type) *ir.Value {
	switch {
	case p.IsConst():
		return f.Zero(t)
	case p.Op == ir.OpSpaceCast && p.Args[0].Type == t:
		return p.Args[0]
	}
	return nil
}

func (f *folder) pointerToInt(p *ir.Value) *ir.Value {
	switch {
	case p.IsConst():
		return f.Zero(ir.I64)
	case p.Op == ir.OpIntToPtr && !isSmallSpace(p.Type.Space):
		return p.Args[0]
	}
	return nil
}

func (f *folder) intToPointer(x *ir.Value, t ir.Type) *ir.Value {
	switch {
	case x.Is(0):
		return f.Zero(t)
	case x.Op == ir.OpPtrToInt && x.Args[0].Type == t:
		return x.Args[0]
	case x.Op == ir.OpAdd:
		// Arithmetic on a pointer's bits stays within its object, as programs use it.
		for i, side := range x.Args {
			if side.Op == ir.OpPtrToInt && side.Args[0].Type == t && x.Args[1-i].IsConst() {
				return f.PtrAdd(side.Args[0], x.Args[1-i])
			}
		}
	}
	return nil
}

// isSmallSpace reports whether pointers into s are lowered to 32-bit offsets.
func isSmallSpace(s ir.Space) bool { return s == ir.Private || s == ir.Local }

// isVariable reports whether p is the address of a variable, and so not null.
func isVariable(p *ir.Value) bool { return p.Op == ir.OpAlloca || p.Op == ir.OpGlobal }

func (f *folder) inSpace(p *ir.Value, s ir.Space) *ir.Value {
	inner := uncast(p)
	switch space := inner.Type.Space; {
	case p.IsConst():
		return f.Bool(false)
	case space == ir.Generic:
		return nil
	case space == s || space == ir.Constant && s == ir.GlobalSpace:
		return f.Binary(ir.OpNe, inner, f.Zero(inner.Type))
	}
	return f.Bool(false)
}

func (f *folder) comparePointers(op ir.Op, x, y *ir.Value) *ir.Value {
	if y.IsConst() && isVariable(rootOf(x)) && (op == ir.OpEq || op == ir.OpNe) {
		return f.Bool(op == ir.OpNe)
	}
	if inner := uncast(x); inner != x && (y.IsConst() || uncast(y).Type == inner.Type) {
		return f.Binary(op, inner, f.SpaceCast(y, inner.Type.Space))
	}
	xBase, xOffset := constantOffset(uncast(x))
	yBase, yOffset := constantOffset(uncast(y))
	if xBase != yBase {
		return nil
	}
	const middle = 1 << 62 // so that an offset before the base is also below it
	return f.Bool(evaluateComparison(op, ir.I64, uint64(middle+xOffset), uint64(middle+yOffset)))
}

// pointerDifference subtracts pointers that have one root without looking at its address.
func (f *folder) pointerDifference(x, y *ir.Value) *ir.Value {
	if rootOf(x) != rootOf(y) {
		return nil
	}
	return f.Binary(ir.OpSub, offsetFromRoot(f.Builder, x), offsetFromRoot(f.Builder, y))
}

func offsetFromRoot(b *ir.Builder, p *ir.Value) *ir.Value {
	sum := b.Zero(ir.I64)
	for ; p.Op == ir.OpPtrAdd || p.Op == ir.OpSpaceCast; p = p.Args[0].Resolve() {
		if p.Op == ir.OpPtrAdd {
			sum = b.Binary(ir.OpAdd, sum, p.Args[1])
		}
	}
	return sum
}

// constantAt returns the Constant variable that p points into at a known offset.
func constantAt(p *ir.Value) (g *ir.Global, offset int) {
	base, at := constantOffset(uncast(p))
	if g, ok := base.Aux.(*ir.Global); ok && g.Space == ir.Constant && 0 <= at && at <= int64(g.Size) {
		return g, int(at)
	}
	return nil, 0
}

// loadConstant reads a table at compile time.
func (f *folder) loadConstant(load *ir.Value) *ir.Value {
	g, offset := constantAt(load.Args[0])
	t := load.Type
	if g == nil || offset+t.Size() > g.Size || load.Flags&ir.Volatile != 0 || t.Kind > ir.KindFloat {
		return nil
	}
	for _, ref := range g.Refs {
		if ref.Offset < offset+t.Size() && offset < ref.Offset+8 {
			return nil
		}
	}
	lanes := make([]*ir.Value, t.Lanes)
	for i := range lanes {
		var word [8]byte
		copy(word[:], g.Init[min(offset+i*t.ElemSize(), len(g.Init)):])
		lanes[i] = f.Const(t.Scalar(), binary.LittleEndian.Uint64(word[:]))
	}
	return f.Construct(lanes...)
}
