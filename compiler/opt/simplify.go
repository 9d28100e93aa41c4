package opt

import (
	"slices"

	"scoria/compiler/ir"
	"scoria/compiler/rewrite"
)

// Simplify folds every instruction, and reuses a pure one that an equal one dominates (global value numbering).
//
//	v1 = mul p0 4        v1 = shl p0 2
//	v2 = shl p0 2    →   return 0
//	v3 = sub v1 v2
//	return v3
func Simplify(f *ir.Body) bool {
	dom := f.Dominators()
	table := newValueTable(f.Size())
	b := rewrite.Folding(f)
	fold := b.Fold
	b.Fold = func(v *ir.Value) *ir.Value {
		if w := fold(v); w != nil || !v.IsPure() {
			return w
		}
		slot := table.find(v)
		if old := *slot; old != nil && (dom.Dominates(old.Block, b.Block) || shareAmongCases(old, b.Block)) {
			old.Flags &= v.Flags | ir.Distinguishing
			return old
		}
		*slot = v
		return nil
	}
	changed := rewrite.Each(b, func(*ir.Value) *ir.Value { return nil })
	for _, block := range f.Blocks {
		if switchOf(block) != nil {
			block.Values = slices.DeleteFunc(block.Values, func(v *ir.Value) bool { return v.Block != block })
		}
	}
	// A phi at the head of a loop may turn out trivial only once the body is seen.
	for foldPhis(f) {
		changed = true
	}
	return changed
}

// switchOf returns the switch that b is a case of, or nil.
func switchOf(b *ir.Block) *ir.Block {
	if len(b.Preds) == 1 && b.Preds[0].Exit == ir.Switch {
		return b.Preds[0]
	}
	return nil
}

// shareAmongCases moves v before the switch if user is another of its cases.
// Code that switches on an offset, to keep an array in registers, repeats the
// same few values in every case.
func shareAmongCases(v *ir.Value, user *ir.Block) bool {
	head := switchOf(user)
	if head == nil || head != switchOf(v.Block) || !v.Op.Lanewise() || v.IsDivision() {
		return false
	}
	head.Append(v)
	return true
}

func foldPhis(f *ir.Body) bool {
	changed := false
	for _, b := range slices.Backward(f.Blocks) {
		for _, phi := range b.Phis() {
			if only := rewrite.FoldPhi(phi); only != nil {
				phi.ReplaceWith(only)
				changed = true
			}
		}
	}
	if changed {
		f.Settle()
	}
	return changed
}

// valueTable is an open-addressed set of instructions, equal if they compute the same.
type valueTable struct {
	slots []*ir.Value
	used  int
}

func newValueTable(expected int) *valueTable {
	size := 16
	for size < 2*expected {
		size *= 2
	}
	return &valueTable{slots: make([]*ir.Value, size)}
}

// find returns the slot that holds v's equal, or else an empty one that the caller fills.
func (t *valueTable) find(v *ir.Value) **ir.Value {
	if 4*t.used > 3*len(t.slots) {
		old := t.slots
		*t = *newValueTable(len(old))
		for _, w := range old {
			if w != nil {
				*t.find(w) = w
			}
		}
	}
	const multiplier = 0x9e3779b97f4a7c15
	hash := (v.Int<<16 ^ uint64(v.Op)<<8 ^ uint64(v.Type.Bits)) * multiplier
	for _, a := range v.Args {
		hash = (hash>>29 ^ hash ^ uint64(a.ID)) * multiplier
	}
	for i := int(hash >> 33); ; i++ {
		slot := &t.slots[i&(len(t.slots)-1)]
		if *slot == nil {
			t.used++
			return slot
		}
		if sameComputation(*slot, v) {
			return slot
		}
	}
}

func sameComputation(v, w *ir.Value) bool {
	return v.Op == w.Op && v.Type == w.Type && v.Int == w.Int && slices.Equal(v.Args, w.Args) && v.Aux == w.Aux &&
		v.Flags&ir.Distinguishing == w.Flags&ir.Distinguishing
}
