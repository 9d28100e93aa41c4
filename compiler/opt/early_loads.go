package opt

import (
	"slices"

	"scoria/compiler/ir"
)

// earlyBytes bounds what a block loads ahead of its place, and so the registers that this takes.
const earlyBytes = 128

// EarlyLoads moves a block's read-only loads before its first division of doubles, with their addresses.
// A driver makes that a call in a branch, over which it moves nothing, so each load would wait for memory in turn.
//
//	q = fdiv f64 x y              a = add i64 p 8
//	a = add i64 p 8          →    v = load f64 a readonly
//	v = load f64 a readonly       q = fdiv f64 x y
func EarlyLoads(f *ir.Body) bool {
	var states []earliness
	changed := false
	for _, b := range f.Blocks {
		first := slices.IndexFunc(b.Values, dividesDoubles)
		if first < 0 {
			continue
		}
		if states == nil {
			states = make([]earliness, f.NumValues())
		}
		changed = moveLoadsFirst(b.Values[first:], states) || changed
	}
	return changed
}

func dividesDoubles(v *ir.Value) bool { return v.Op == ir.OpFDiv && v.Type == ir.F64 }

type earliness uint8

const (
	// available is a value that is there already.
	available earliness = iota
	pinned
	movable
	moved
)

func moveLoadsFirst(values []*ir.Value, states []earliness) bool {
	var move func(*ir.Value)
	move = func(v *ir.Value) {
		if states[v.ID] == movable {
			states[v.ID] = moved
			for _, a := range v.Args {
				move(a)
			}
		}
	}
	room := earlyBytes
	for _, v := range values {
		loads := v.Op == ir.OpLoad && v.Flags&ir.ReadOnly != 0 && v.Type.Size() <= room
		waits := dividesDoubles(v) || slices.ContainsFunc(v.Args, func(a *ir.Value) bool { return states[a.ID] == pinned })
		if states[v.ID] = pinned; waits || !loads && !v.IsPure() {
			continue
		}
		if states[v.ID] = movable; loads {
			room -= v.Type.Size()
			move(v)
		}
	}
	var early, late []*ir.Value
	for _, v := range values {
		if states[v.ID] == moved {
			early = append(early, v)
		} else {
			late = append(late, v)
		}
		states[v.ID] = available
	}
	copy(values, append(early, late...))
	return len(early) > 0
}
