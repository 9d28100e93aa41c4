package quirks

import (
	"slices"
	"sync"

	"scoria/compiler/analysis"
	"scoria/compiler/ir"
	"scoria/compiler/lower"
	"scoria/compiler/rewrite"
	"scoria/compiler/spirv/spv"
)

// harmless is what a load reads in code that no work-item is running.
var harmless = &ir.Global{Name: "harmless", Space: ir.Constant, Size: analysis.MaxAccessSize, Align: analysis.MaxAccessSize}

// IdleLoads serves a driver that runs short branches and loop bodies even
// when no work-item takes them, and masks only the loads whose addresses differ
// between work-items. A guarded load of a null pointer would crash the host.
//
//	if (p) x = *p;    →   if (p) x = *(ballot(true) ? p : &harmless);
func IdleLoads(k *lower.Kernel) bool {
	running := runningInLoopHeads(k.Body)
	divergent := analysis.Divergence(k.Body)
	// A value that outlives a loop is kept only for the work-items that ran it. So this is computed before any.
	spareAddress := sync.OnceValue(func() *ir.Value { return k.ConstantAddress(ir.NewBuilder(k.Body), harmless) })
	return rewrite.Ops(k.Body, func(b *ir.Builder, v *ir.Value) *ir.Value {
		if !isDeviceLoad(v) || b.Block == k.Body.Entry() {
			return nil
		}
		if running[b.Block] == nil {
			running[b.Block] = anyRunning(b)
		}
		// A ballot is slow. This lets the driver drop it where it masks the load anyway.
		safe := running[b.Block].Resolve()
		for dim := range lower.Dimensions {
			if divergent[v.ID]&(1<<dim) != 0 {
				safe = b.Binary(ir.OpOr, safe, idVaries(k, b, dim))
			}
		}
		spare := b.Word(0) // Even a null buffer's binding has a first element.
		if !v.IsBound() {
			spare = spareAddress()
		}
		return rewrite.LoadLike(b, v, v.Type, b.Select(safe, v.Args[0], spare), int(v.Align))
	}, ir.OpLoad)
}

func isDeviceLoad(v *ir.Value) bool { return v.Op == ir.OpLoad && v.IsDeviceAccess() }

func anyRunning(b *ir.Builder) *ir.Value {
	lanes := b.Native(lower.Ballot, ir.I32.Vector(4), b.Word(int(spv.ScopeSubgroup)), b.Bool(true))
	return b.BinaryInt(ir.OpNe, b.Extract(lanes, 0), 0)
}

// runningInLoopHeads asks before each loop that ends with its only test whether any work-item runs its head. The
// answer holds in every iteration, since the driver goes round again only if some work-item does, unless it unrolls the loop.
func runningInLoopHeads(f *ir.Body) map[*ir.Block]*ir.Value {
	running := map[*ir.Block]*ir.Value{}
	b := ir.NewBuilder(f)
	loops := analysis.FindLoops(f)
	// Outer loops come first, as the loops does not know the new blocks before inner ones.
	for _, l := range slices.Backward(loops.All) {
		if l.HasOneEntry() && slices.Equal(loops.Exits(l), []*ir.Block{l.Latch}) && slices.ContainsFunc(l.Head.Values, isDeviceLoad) {
			b.Block, l.Head.Unroll = l.Preheader(f), ir.UnrollNever
			running[l.Head] = anyRunning(b)
		}
	}
	return running
}

// idVaries reports whether the driver takes the ids of one dimension to differ within a sub-group.
func idVaries(k *lower.Kernel, b *ir.Builder, dim int) *ir.Value {
	varies := b.BinaryInt(ir.OpNe, k.LocalSize(b, dim), 1)
	if dim > 0 && k.Target.DerivedIDs {
		return b.Binary(ir.OpAnd, varies, b.Not(hasWholeRows(k, b)))
	}
	return varies
}
