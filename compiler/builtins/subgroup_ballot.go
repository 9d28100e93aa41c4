package builtins

import "scoria/compiler/ir"

// A ballot is four words with a bit for each work-item of a sub-group.
var ballotType = ir.I32.Vector(4)

// laneBound is one end of a range of lanes.
type laneBound func(*emitter) *ir.Value

func firstLane(e *emitter) *ir.Value { return e.i32(0) }
func nextLane(e *emitter) *ir.Value  { return e.add(e.laneID(), e.i32(1)) }

func subgroupBallots() []family {
	thisLane, end := (*emitter).laneID, (*emitter).maxSubgroupSize
	mask := func(name string, from, below laneBound) family {
		return plain("get_sub_group_"+name+"_mask", "uint4()", nullary(func(e *emitter) *ir.Value {
			return e.and(e.lanesBelow(below(e)), e.Not(e.lanesBelow(from(e))))
		}))
	}
	count := func(name string, below laneBound) family {
		return plain("sub_group_ballot_"+name, "uint(uint4)", func(e *emitter, a []*ir.Value) *ir.Value {
			words := e.Lanes(e.and(a[0], e.lanesBelow(below(e))))
			return e.fold(ir.OpAdd, e.Construct(mapped(words, e.countOnes)...))
		})
	}
	return []family{
		plain("sub_group_ballot", "uint4(int)", func(e *emitter, a []*ir.Value) *ir.Value { return e.ballot(e.isNonZero(a[0])) }),
		plain("sub_group_inverse_ballot", "int(uint4)", func(e *emitter, a []*ir.Value) *ir.Value { return e.ballotBit(a[0], e.laneID()) }),
		plain("sub_group_ballot_bit_extract", "int(uint4, uint)", func(e *emitter, a []*ir.Value) *ir.Value { return e.ballotBit(a[0], a[1]) }),
		count("bit_count", (*emitter).maxSubgroupSize),
		count("inclusive_scan", nextLane),
		count("exclusive_scan", thisLane),
		plain("sub_group_ballot_find_lsb", "uint(uint4)", searchBallot(findLSB, 3, 2, 1, 0)),
		plain("sub_group_ballot_find_msb", "uint(uint4)", searchBallot(findMSB, 0, 1, 2, 3)),
		mask("eq", thisLane, nextLane),
		mask("ge", thisLane, end),
		mask("gt", nextLane, end),
		mask("le", firstLane, nextLane),
		mask("lt", firstLane, thisLane),
	}
}

func (e *emitter) ballot(vote *ir.Value) *ir.Value {
	return e.subgroupOp(groupBallot, ballotType, vote)
}

// ballotBit returns a lane's bit, as an I32.
func (e *emitter) ballotBit(ballot, lane *ir.Value) *ir.Value {
	word := e.ExtractAt(ballot, e.shiftRight(lane, 5, false))
	return e.and(e.wrappingShift(ir.OpLShr, word, lane), e.i32(1))
}

// lanesBelow is the ballot of the first n lanes.
func (e *emitter) lanesBelow(n *ir.Value) *ir.Value {
	return e.vector(4, func(i int) *ir.Value {
		count := e.max(e.sub(n, e.i32(32*i)), e.i32(0), true)
		word := e.Select(e.less(count, e.i32(32), false), e.Not(e.wrappingShift(ir.OpShl, e.i32(-1), count)), e.i32(-1))
		return e.Select(e.less(e.i32(32*i), e.maxSubgroupSize(), false), word, e.i32(0))
	})
}

// searchBallot applies a search to the last word, in the order given, that has a bit set.
func searchBallot(search *ir.Native, order ...int) body {
	return func(e *emitter, a []*ir.Value) *ir.Value {
		words := e.Lanes(e.and(a[0], e.lanesBelow(e.maxSubgroupSize())))
		found := e.i32(-1)
		for _, i := range order {
			found = e.Select(e.isZero(words[i]), found, e.add(e.Native(search, ir.I32, words[i]), e.i32(32*i)))
		}
		return found
	}
}
