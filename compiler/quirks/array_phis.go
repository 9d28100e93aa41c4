package quirks

import (
	"slices"

	"scoria/compiler/analysis"
	"scoria/compiler/ir"
	"scoria/compiler/lower"
	"scoria/compiler/rewrite"
)

// maxRegisterArray is the size in bytes of the largest array that Turnip keeps in registers.
const maxRegisterArray = 256

// ArrayPhis rewrites an element of each small private array at the head of every inner loop
// through which the array lives. A driver that makes SSA values of such arrays then finds no cycle of
// trivial phis in the loop. Turnip removes those in the wrong order, and goes on using a removed one.
//
//	for (…) for (…) { … a[i] … }    →   for (…) for (…) { a[0] ^= work_dim >> 2; … a[i] … }
func ArrayPhis(k *lower.Kernel) bool {
	if !k.Body.Contains(func(v *ir.Value) bool { return registerArray(v) != nil }) {
		return false
	}
	loops := analysis.FindLoops(k.Body)
	var arrays []*ir.Array
	lastAccess := map[*ir.Array]int{}
	for v := range k.Body.Values {
		if a := registerArray(v); a != nil {
			if _, known := lastAccess[a]; !known {
				arrays = append(arrays, a)
			}
			lastAccess[a] = max(lastAccess[a], loops.Rank(v.Block))
		}
	}
	changed := false
	for _, a := range arrays {
		for _, l := range loops.All {
			if l.Parent != nil && lastAccess[a] >= loops.Rank(outermost(l).Head) {
				touch(k, a, l.Head)
				changed = true
			}
		}
	}
	return changed
}

// registerArray returns the array that v accesses, if that may be kept in registers.
func registerArray(v *ir.Value) *ir.Array {
	if a, ok := v.Aux.(*ir.Array); ok && a.Space == ir.Private && a.Length*a.Elem.Size() <= maxRegisterArray {
		return a
	}
	return nil
}

func outermost(l *analysis.Loop) *analysis.Loop {
	for l.Parent != nil {
		l = l.Parent
	}
	return l
}

// touch stores the first element back, through an operation that the driver cannot fold.
// A store to a spare element would be simpler, but drivers shrink arrays to what is read.
func touch(k *lower.Kernel, a *ir.Array, head *ir.Block) {
	b := ir.NewBuilder(k.Body)
	phis := len(head.Phis())
	rest := slices.Clone(head.Values[phis:])
	head.Values, b.Block = head.Values[:phis], head

	first, bits := b.Zero(ir.I32), a.Elem.AsInt()
	load := b.Load(a.Elem, first, a.Elem.Size())
	load.Aux = a
	same := b.Binary(ir.OpXor, b.Bitcast(load, bits), hider{k, b}.opaque(bits, 0))
	rewrite.StoreLike(b, load, first, b.Bitcast(same, a.Elem), a.Elem.Size())
	head.Values = append(head.Values, rest...)
}
