package rewrite

import (
	"encoding/binary"

	"scoria/compiler/analysis"
	"scoria/compiler/ir"
)

// pointer keeps an address in the form cast(base + variable + constant),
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
		v.Args[0], v.Args[1] = analysis.Uncast(v.Args[0]), analysis.Uncast(v.Args[1])
	case ir.OpStore, ir.OpZero, ir.OpAtomic:
		v.Args[0] = analysis.Uncast(v.Args[0])
	case ir.OpLoad:
		v.Args[0] = analysis.Uncast(v.Args[0])
		return f.loadConstant(v)
	default:
	}
	return nil
}

func (f *folder) pointerAdd(p, bytes *ir.Value) *ir.Value {
	if bytes.Is(0) {
		return p
	}
	if inner := analysis.Uncast(p); inner != p {
		return f.SpaceCast(f.PtrAdd(inner, bytes), p.Type.Space)
	}
	base, offset := analysis.ConstantOffset(p)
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
				scaled, _ := ir.Evaluate(v, [3]uint64{uint64(c), factor.Int})
				return f.Binary(v.Op, x, factor), int64(scaled)
			}
		}
	case ir.OpSExt:
		if x, c, ok := analysis.WithConstant(v.Args[0], ir.OpAdd); ok && v.Args[0].Flags&ir.NoSignedWrap != 0 {
			return f.Op(ir.OpSExt, ir.I64, x), c.Signed()
		}
	case ir.OpZExt:
		if x, c, ok := analysis.WithConstant(v.Args[0], ir.OpAdd); ok && analysis.IsNonNegative(x) && c.Signed() >= 0 {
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
	case p.Op == ir.OpIntToPtr:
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

func (f *folder) inSpace(p *ir.Value, s ir.Space) *ir.Value {
	inner := analysis.Uncast(p)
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
	if y.IsConst() && analysis.IsVariable(analysis.RootOf(x)) && (op == ir.OpEq || op == ir.OpNe) {
		return f.Bool(op == ir.OpNe)
	}
	if inner := analysis.Uncast(x); inner != x && (y.IsConst() || analysis.Uncast(y).Type == inner.Type) {
		return f.Binary(op, inner, f.SpaceCast(y, inner.Type.Space))
	}
	xBase, xOffset := analysis.ConstantOffset(analysis.Uncast(x))
	yBase, yOffset := analysis.ConstantOffset(analysis.Uncast(y))
	if xBase != yBase {
		return nil
	}
	const middle = 1 << 62 // so that an offset before the base is also below it
	return f.Bool(ir.Compare(op, ir.I64, uint64(middle+xOffset), uint64(middle+yOffset)))
}

// pointerDifference subtracts pointers that have one root without looking at its address.
func (f *folder) pointerDifference(x, y *ir.Value) *ir.Value {
	if analysis.RootOf(x) != analysis.RootOf(y) {
		return nil
	}
	return f.Binary(ir.OpSub, OffsetFromRoot(f.Builder, x), OffsetFromRoot(f.Builder, y))
}

// OffsetFromRoot computes the distance in bytes from analysis.RootOf(p) to p.
func OffsetFromRoot(b *ir.Builder, p *ir.Value) *ir.Value {
	sum := b.Zero(ir.I64)
	for ; p.Op == ir.OpPtrAdd || p.Op == ir.OpSpaceCast; p = p.Args[0].Resolve() {
		if p.Op == ir.OpPtrAdd {
			sum = b.Binary(ir.OpAdd, sum, p.Args[1])
		}
	}
	return sum
}

// loadConstant reads a table at compile time.
func (f *folder) loadConstant(load *ir.Value) *ir.Value {
	g, offset := analysis.ConstantAt(load.Args[0])
	t := load.Type
	if g == nil || offset+t.Size() > g.Size || load.Flags&ir.Volatile != 0 || t.IsHandle() {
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
