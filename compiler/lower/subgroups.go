package lower

import (
	"slices"

	"scoria/compiler/ir"
	"scoria/compiler/rewrite"
	"scoria/compiler/spirv/spv"
)

// Subgroups rewrites the sub-group instructions of a kernel whose sub-groups are not the hardware's. Narrower
// ones are clusters of lanes, and wider ones talk through local memory. A sub-group of one needs neither.
//
//	shuffle x lane    →   shuffle x (SubgroupLocalInvocationId & -16 | lane)
//	shuffle x lane    →   memory[id] = x; barrier; memory[id & -64 | lane]; barrier
func Subgroups(k *Kernel) bool {
	if !k.Body.Contains((*ir.Value).IsSubgroupOperation) {
		return false
	}
	switch s := k.subgroups; {
	case s.IsNative():
		return limitClusters(k.Body, s.Size)
	case s.Size == 1:
		k.replaceSubgroupOperations(loneWorkItem{})
	case s.Size < s.Hardware:
		k.replaceSubgroupOperations(clusters{k})
	default:
		newExchange(k).serve()
	}
	return true
}

// subgroupEmulation is the operations from which the others are made.
type subgroupEmulation interface {
	// shuffle returns the word x of a lane, which is below the size of a sub-group.
	shuffle(b *ir.Builder, x, lane *ir.Value) *ir.Value
	// ballot returns a word for each 32 lanes of the sub-group.
	ballot(b *ir.Builder, vote *ir.Value) []*ir.Value
	collect(b *ir.Builder, c collective, x *ir.Value) *ir.Value
	// barrier returns what takes the place of v, as a visitor of rewrite.Each does.
	barrier(b *ir.Builder, v *ir.Value) *ir.Value
}

func (k *Kernel) replaceSubgroupOperations(e subgroupEmulation) {
	b := rewrite.Folding(k.Body)
	rewrite.Each(b, func(v *ir.Value) *ir.Value {
		if !v.IsSubgroupOperation() {
			return nil
		}
		return k.emulate(b, e, v)
	})
}

// emulate returns the result of a sub-group operation. An instruction's first argument is its scope.
func (k *Kernel) emulate(b *ir.Builder, e subgroupEmulation, v *ir.Value) *ir.Value {
	if v.Op == ir.OpBarrier {
		return e.barrier(b, v)
	}
	args := v.Args[1:]
	anyVote := func(vote *ir.Value) *ir.Value {
		found := b.Bool(false)
		for _, word := range e.ballot(b, vote) {
			found = b.Binary(ir.OpOr, found, b.BinaryInt(ir.OpNe, word, 0))
		}
		return found
	}
	switch spv.Op(v.Aux.(*ir.Native).Opcode) {
	case spv.OpGroupNonUniformShuffle:
		return e.shuffle(b, args[0], args[1])
	case spv.OpGroupNonUniformBallot:
		words := e.ballot(b, args[0])
		for len(words) < int(v.Type.Lanes) {
			words = append(words, b.Word(0))
		}
		return b.Construct(words...)
	case spv.OpGroupNonUniformAny:
		return anyVote(args[0])
	case spv.OpGroupNonUniformAll:
		return b.Not(anyVote(b.Not(args[0])))
	case spv.OpGroupNonUniformElect:
		return b.Binary(ir.OpEq, k.emulatedSubgroupQuery(b, ir.SubgroupLocalID), k.firstActiveLane(b, e))
	case spv.OpGroupNonUniformBroadcastFirst:
		return e.shuffle(b, args[0], k.firstActiveLane(b, e))
	default:
		return e.collect(b, collectiveOf(v, k.subgroups.Size), args[0])
	}
}

var lowestBit = &ir.Native{Name: "lowest-bit", GLSL: uint32(spv.GLSLFindILsb)}

func (k *Kernel) firstActiveLane(b *ir.Builder, e subgroupEmulation) *ir.Value {
	first := b.Word(0)
	for i, word := range slices.Backward(e.ballot(b, b.Bool(true))) {
		lane := b.BinaryInt(ir.OpAdd, b.Native(lowestBit, ir.I32, word), int64(32*i))
		first = b.Select(b.BinaryInt(ir.OpEq, word, 0), first, lane)
	}
	return first
}

// limitClusters cuts clusters to the size of a sub-group. The library has a branch for every size, and Vulkan forbids the larger.
func limitClusters(f *ir.Body, size uint32) (changed bool) {
	for v := range f.Values {
		if v.Op == ir.OpNative && v.IsSubgroupOperation() && isClustered(v) && v.Args[2].Int > uint64(size) {
			v.Args[2], changed = f.Const(ir.I32, uint64(size)), true
		}
	}
	return changed
}

// loneWorkItem emulates sub-groups of one.
type loneWorkItem struct{}

func (loneWorkItem) shuffle(_ *ir.Builder, x, _ *ir.Value) *ir.Value { return x }

func (loneWorkItem) ballot(b *ir.Builder, vote *ir.Value) []*ir.Value {
	return []*ir.Value{b.ResizeUnsigned(vote, ir.I32)}
}

func (loneWorkItem) collect(b *ir.Builder, c collective, x *ir.Value) *ir.Value {
	if c.kind == spv.GroupOperationExclusiveScan {
		return c.identity(b, x.Type)
	}
	return x
}

// barrier keeps the ordering of memory, which other sub-groups may see.
func (loneWorkItem) barrier(b *ir.Builder, v *ir.Value) *ir.Value {
	if scope := v.Args[1]; !scope.Is(ir.ScopeSubgroup) {
		b.Op(ir.OpFence, ir.Void, v.Args[0], b.Word(ir.AcqRel), scope)
	}
	return rewrite.Dropped
}
