package sanitize

import "scoria/compiler/ir"

// uses says, by the ID of each value, what a kernel does with it.
type uses struct {
	any []bool
	// lanes has a bit for each lane that is used at all.
	lanes []uint32
	// consumed is set for a value that is computed with, and not just moved on to memory.
	consumed []bool
}

const allLanes = 1<<16 - 1

func findUses(f *ir.Body) *uses {
	u := &uses{any: make([]bool, f.NumValues()), lanes: make([]uint32, f.NumValues()), consumed: make([]bool, f.NumValues())}
	var work []*ir.Value
	use := func(v *ir.Value, lanes uint32, consumes bool) {
		u.any[v.ID] = true
		u.lanes[v.ID] |= lanes
		if consumes && !u.consumed[v.ID] {
			u.consumed[v.ID] = true
			work = append(work, v)
		}
	}
	for _, block := range f.Blocks {
		if block.Control != nil {
			use(block.Control, allLanes, true)
		}
		for _, v := range block.Values {
			lanes := uint32(allLanes)
			if v.Op == ir.OpExtract {
				lanes = 1 << v.Int
			}
			for i, a := range v.Args {
				use(a, lanes, !moves(v, i))
			}
		}
	}
	for ; len(work) > 0; work = work[1:] {
		for _, a := range work[0].Args {
			use(a, 0, true)
		}
	}
	for v := range f.Values {
		if v.Op == ir.OpStore && v.Args[1].Op == ir.OpConstruct {
			u.dropWrittenBack(v)
		}
	}
	return u
}

// dropWrittenBack forgets the lanes that a store only puts back where they were. That is how clang sets one lane of a vector.
func (u *uses) dropWrittenBack(store *ir.Value) {
	for lane, x := range store.Args[1].Args {
		if x.Op != ir.OpExtract || x.Int != uint64(lane) || u.consumed[x.ID] {
			continue
		}
		if load := x.Args[0]; load.Op == ir.OpLoad && load.Args[0] == store.Args[0] {
			u.lanes[load.ID] &^= 1 << lane
		}
	}
}

// moves reports whether an instruction passes on one of its arguments as it is.
func moves(v *ir.Value, arg int) bool {
	switch v.Op {
	case ir.OpPhi, ir.OpConstruct, ir.OpExtract, ir.OpBitcast:
		return true
	case ir.OpSelect, ir.OpStore:
		return arg > 0
	default:
		return false
	}
}

// lanesOf returns the lanes of a load that must have been set. A copy that only moves on has none, as it may be of padding.
func (u *uses) lanesOf(v *ir.Value) uint32 {
	if v.Flags&ir.Copied != 0 && !u.consumed[v.ID] {
		return 0
	}
	return u.lanes[v.ID]
}
