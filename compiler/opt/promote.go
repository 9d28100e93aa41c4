package opt

import (
	"scoria/compiler/analysis"
	"scoria/compiler/ir"
	"scoria/compiler/rewrite"
	"scoria/internal/round"
)

// The largest alloca, and the largest copy into or out of one, that is broken into values.
const (
	maxPromotedSize = 1 << 16
	maxPromotedCopy = 1 << 11
)

// Promote is scalar replacement: it turns the allocas that are only accessed at constant offsets
// into SSA values. Accesses that overlap, as through a union, become shifts and masks.
//
//	p = alloca 8
//	store p x                  →   v = trunc (lshr x 8)
//	v = load i8 (ptradd p 1)
func Promote(f *ir.Body) bool {
	p := promoter{slots: findSlots(f), b: ir.NewBuilder(f)}
	if len(p.slots) == 0 {
		return false
	}
	p.noteAccesses()
	if f.Contains(isBulk) {
		rewrite.Each(p.b, p.splitBulk)
	}
	for _, alloca := range f.Entry().Values {
		if s := p.slots[alloca]; s != nil {
			s.carve(&p.registers)
		}
	}
	rewrite.Each(p.b, p.replaceAccess)
	p.registers.Promote(f)
	rewrite.DeadCode(f)
	return true
}

type promoter struct {
	b         *ir.Builder
	slots     map[*ir.Value]*slot
	registers rewrite.Registers
}

func isBulk(v *ir.Value) bool { return v.Op == ir.OpCopy || v.Op == ir.OpZero }

// findSlots returns a slot for each alloca whose address is used for nothing
// but accesses at constant offsets.
func findSlots(f *ir.Body) map[*ir.Value]*slot {
	slots := map[*ir.Value]*slot{}
	for _, v := range f.Entry().Values {
		if v.Op == ir.OpAlloca && v.Int <= maxPromotedSize {
			slots[v] = &slot{size: int(v.Int)}
		}
	}
	escape := func(p *ir.Value) {
		if p != nil && p.Type == ir.Pointer(ir.Private) {
			base, _ := analysis.ConstantOffset(p)
			delete(slots, base)
		}
	}
	for _, b := range f.Blocks {
		if len(slots) == 0 {
			break
		}
		escape(b.Control)
		for _, v := range b.Values {
			switch {
			case missesLabelled(v):
				for _, a := range v.Args {
					escape(a)
				}
			case v.Op == ir.OpLoad, v.Op == ir.OpPtrAdd && v.Args[1].IsConst(), isBulk(v) && v.Int <= maxPromotedCopy:
			case v.Op == ir.OpStore:
				escape(v.Args[1])
			default:
				for _, a := range v.Args {
					escape(a)
				}
			}
		}
	}
	return slots
}

// missesLabelled reports whether v reaches outside a variable of checked code. That must stay in memory, to be reported.
func missesLabelled(v *ir.Value) bool {
	misses := func(p *ir.Value, size int) bool {
		if p.Type != ir.Pointer(ir.Private) {
			return false
		}
		base, offset := analysis.ConstantOffset(p)
		return base.Op == ir.OpAlloca && base.Aux != nil && (offset < 0 || offset > int64(base.Int)-int64(size))
	}
	switch v.Op {
	case ir.OpLoad, ir.OpStore:
		return misses(v.Args[0], v.AccessType().Size())
	case ir.OpCopy, ir.OpZero:
		return misses(v.Args[0], int(v.Int)) || misses(v.Args[len(v.Args)-1], int(v.Int))
	default:
		return false
	}
}

// locate returns the slot that a pointer is in, if any, and its offset there.
func (p *promoter) locate(pointer *ir.Value) (*slot, int) {
	base, offset := analysis.ConstantOffset(pointer)
	if base.Op != ir.OpAlloca {
		return nil, 0
	}
	return p.slots[base], int(max(min(offset, 2*maxPromotedSize), -2*maxPromotedSize))
}

func (p *promoter) noteAccesses() {
	for v := range p.b.Values {
		if v.Op != ir.OpLoad && v.Op != ir.OpStore {
			continue
		}
		if s, offset := p.locate(v.Args[0]); s != nil {
			t := v.AccessType()
			for lane := range int(t.Lanes) {
				s.note(offset+lane*t.ElemSize(), t.Scalar())
			}
		}
	}
}

// splitBulk turns a copy or a clearing of a slot into loads and stores, with
// the types that the program itself uses for those bytes.
func (p *promoter) splitBulk(v *ir.Value) *ir.Value {
	if !isBulk(v) {
		return nil
	}
	var sides []slotRange
	for _, pointer := range v.Args {
		if s, offset := p.locate(pointer); s != nil {
			sides = append(sides, slotRange{s, offset})
		}
	}
	if len(sides) == 0 {
		return nil
	}
	var pieces []rewrite.Piece
	for at := 0; at < int(v.Int); {
		t := pieceType(sides, at, int(v.Int))
		for _, side := range sides {
			side.note(side.offset+at, t)
		}
		pieces = append(pieces, rewrite.Piece{Offset: at, Type: t})
		at += t.Size()
	}
	rewrite.EmitPieces(p.b, v, v.Args, pieces)
	return rewrite.Dropped
}

type slotRange struct {
	*slot
	offset int
}

// pieceType picks the type in which to move the bytes from at, which end before size.
func pieceType(sides []slotRange, at, size int) ir.Type {
	width := round.AlignmentAt(4, at)
	for _, side := range sides {
		if t := side.typeAt(side.offset + at); t != ir.Void && at+t.Size() <= size {
			return t
		}
		for next := 1; next < width; next++ {
			if side.typeAt(side.offset+at+next) != ir.Void {
				width = max(next&^1, 1)
			}
		}
	}
	for at+width > size {
		width /= 2
	}
	return ir.Int(8 * width)
}

func (p *promoter) replaceAccess(v *ir.Value) *ir.Value {
	if v.Op != ir.OpLoad && v.Op != ir.OpStore {
		return nil
	}
	s, offset := p.locate(v.Args[0])
	if s == nil {
		return nil
	}
	t := v.AccessType()
	if v.Op == ir.OpStore {
		for lane := range int(t.Lanes) {
			s.write(p.b, offset+lane*t.ElemSize(), p.b.Extract(v.Args[1], lane))
		}
		return rewrite.Dropped
	}
	lanes := make([]*ir.Value, t.Lanes)
	for lane := range lanes {
		lanes[lane] = s.read(p.b, offset+lane*t.ElemSize(), t.Scalar())
	}
	return p.b.Construct(lanes...)
}
