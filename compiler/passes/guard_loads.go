package passes

import (
	"slices"

	"scoria/compiler/ir"
	"scoria/compiler/layout"
	"scoria/compiler/spirv/spv"
)

var ballot = &ir.Native{
	Name: "ballot", Opcode: uint32(spv.OpGroupNonUniformBallot), Convergent: true,
	Capabilities: []uint32{uint32(spv.CapabilityGroupNonUniform), uint32(spv.CapabilityGroupNonUniformBallot)},
}

// harmless is what a load reads in code that no work-item is running.
var harmless = &ir.Global{Name: "harmless", Space: ir.Constant, Size: maxAccessSize, Align: maxAccessSize}

// guardIdleLoads serves a driver that runs short branches and loop bodies even
// when no work-item takes them, and masks only the loads whose addresses differ
// between work-items. A guarded load of a null pointer would crash the host.
//
//	if (p) x = *p;    →   if (p) x = *(ballot(true) ? p : &harmless);
func guardIdleLoads(u *unit) bool {
	if !u.target.IdleLoads {
		return false
	}
	running := runningInLoopHeads(u.f)
	varying := mustVary(u.f)
	return rewriteOps(u.f, func(b *ir.Builder, v *ir.Value) *ir.Value {
		if !isDeviceLoad(v) || b.Block == u.f.Entry() {
			return nil
		}
		if running[b.Block] == nil {
			running[b.Block] = anyRunning(b)
		}
		// A ballot is slow. This lets the driver drop it where it masks the load anyway.
		safe := running[b.Block].Resolve()
		for dim := range dimensions {
			if varying[v.ID]&(1<<dim) != 0 {
				safe = b.Binary(ir.OpOr, safe, u.idVaries(b, dim))
			}
		}
		spare := b.BinaryInt(ir.OpAdd, u.field(b, layout.ConstantData, 0, ir.I64), int64(u.constants.place(harmless)))
		return loadLike(b, v, v.Type, b.Select(safe, v.Args[0], spare), int(v.Align))
	}, ir.OpLoad)
}

func isDeviceLoad(v *ir.Value) bool { return v.Op == ir.OpLoad && v.Aux == nil }

func anyRunning(b *ir.Builder) *ir.Value {
	lanes := b.Native(ballot, ir.I32.Vector(4), int32Const(b, int(spv.ScopeSubgroup)), b.Bool(true))
	return b.BinaryInt(ir.OpNe, b.Extract(lanes, 0), 0)
}

// runningInLoopHeads asks before each loop that ends with its only test whether any work-item runs its head. The
// answer holds in every iteration, since the driver goes round again only for somebody, unless it unrolls the loop.
func runningInLoopHeads(f *ir.Body) map[*ir.Block]*ir.Value {
	running := map[*ir.Block]*ir.Value{}
	b := ir.NewBuilder(f)
	forest := findLoops(f)
	// Outer loops come first, as the forest does not know the new blocks before inner ones.
	for _, l := range slices.Backward(forest.loops) {
		if l.hasOneEntry() && slices.Equal(forest.exits(l), []*ir.Block{l.latch}) && slices.ContainsFunc(l.head.Values, isDeviceLoad) {
			b.Block, l.head.Unroll = l.preheader(f), ir.UnrollNever
			running[l.head] = anyRunning(b)
		}
	}
	return running
}

// idVaries reports whether the driver takes the ids of one dimension to differ within a sub-group.
func (u *unit) idVaries(b *ir.Builder, dim int) *ir.Value {
	varies := b.BinaryInt(ir.OpNe, u.localSize(b, dim), 1)
	if dim > 0 && u.target.DerivedIDs {
		return b.Binary(ir.OpAnd, varies, b.Not(u.hasWholeRows(b)))
	}
	return varies
}
