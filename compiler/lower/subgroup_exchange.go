package lower

import (
	"scoria/compiler/ir"
	"scoria/compiler/layout"
	"scoria/compiler/rewrite"
	"scoria/compiler/spirv/spv"
	"scoria/internal/round"
)

// exchange emulates sub-groups through local memory. That takes work-group barriers, so the whole group
// goes through the kernel in lock step, and those work-items that the source has elsewhere contribute nothing.
type exchange struct {
	*Kernel
	// wave is how many neighbours the hardware combines without memory.
	wave  uint32
	cells map[ir.Type]*ir.Global
	// voteCell has the group's latest vote to go on with a loop.
	voteCell *ir.Global
	// active says whether the work-item takes part in the present operation.
	active *ir.Value
}

func newExchange(k *Kernel) *exchange {
	e := &exchange{Kernel: k, wave: 1, cells: map[ir.Type]*ir.Global{}}
	e.voteCell = &ir.Global{Name: "vote", Space: ir.Local, Size: 4, Align: 4}
	if k.subgroups.Hardware != 0 && k.Target.SubgroupOps.Has(layout.SubgroupArithmetic) {
		e.wave = k.subgroups.Hardware
	}
	return e
}

func (e *exchange) serve() {
	LockStep(e.Body, Stepping{Meets: (*ir.Value).IsConvergent, Replace: e.replace, Vote: e.vote})
}

func (e *exchange) replace(b *ir.Builder, v, active *ir.Value) *ir.Value {
	if !v.IsSubgroupOperation() {
		b.Block.Append(v)
		return rewrite.Dropped
	}
	e.active = active
	return e.emulate(b, e, v)
}

// vote leaves the number of the test in a cell, which so need not be cleared. If it starts
// with the number of the first, that only costs an iteration in which nobody is active.
func (e *exchange) vote(b *ir.Builder, condition, number *ir.Value) *ir.Value {
	cell := b.Address(e.voteCell)
	b.If(condition, func() {
		b.Atomic(ir.AtomicStore, ir.I32, cell, b.Word(ir.Relaxed), b.Word(ir.ScopeWorkGroup), number)
	}, nil)
	localBarrier(b)
	voted := b.Binary(ir.OpEq, b.Load(ir.I32, cell, 4), number)
	localBarrier(b)
	return voted
}

// cell returns the address of a work-item's value. Words and floats share an array.
func (e *exchange) cell(b *ir.Builder, t ir.Type, index *ir.Value) *ir.Value {
	if e.cells[t] == nil {
		items := e.subgroups.GroupLimit
		if fixed := e.signature.RequiredGroupSize; fixed[0] != 0 {
			items = min(items, fixed[0]*fixed[1]*fixed[2])
		}
		size := round.Up(int(items), int(e.subgroups.Size)) * t.Size()
		e.cells[t] = &ir.Global{Name: "exchange." + t.String(), Space: ir.Local, Size: size, Align: t.Size()}
	}
	return b.PtrAdd(b.Address(e.cells[t]), b.ResizeUnsigned(b.BinaryInt(ir.OpMul, index, int64(t.Size())), ir.I64))
}

func cellType(t ir.Type) ir.Type {
	if t == ir.F32 {
		return ir.I32
	}
	return t
}

// share shows x to the group while read runs.
func (e *exchange) share(b *ir.Builder, x *ir.Value, read func(at func(index *ir.Value) *ir.Value) *ir.Value) *ir.Value {
	t := cellType(x.Type)
	b.Store(e.cell(b, t, e.localIndex(b)), b.Bitcast(x, t), t.Size())
	localBarrier(b)
	result := read(func(index *ir.Value) *ir.Value {
		return b.Bitcast(b.Load(t, e.cell(b, t, index), t.Size()), x.Type)
	})
	localBarrier(b)
	return result
}

// startOf returns the linear local id at which the work-item's run of span lanes begins.
func (e *exchange) startOf(b *ir.Builder, span uint32) *ir.Value {
	return b.BinaryInt(ir.OpAnd, e.localIndex(b), -int64(span))
}

func (e *exchange) shuffle(b *ir.Builder, x, lane *ir.Value) *ir.Value {
	// An inactive work-item may hold any lane.
	lane = b.BinaryInt(ir.OpAnd, lane, int64(e.subgroups.Size-1))
	return e.share(b, x, func(at func(*ir.Value) *ir.Value) *ir.Value {
		return at(b.Binary(ir.OpOr, e.startOf(b, e.subgroups.Size), lane))
	})
}

func (e *exchange) ballot(b *ir.Builder, vote *ir.Value) []*ir.Value {
	lane := e.emulatedSubgroupQuery(b, ir.SubgroupLocalID)
	bit := b.Binary(ir.OpShl, b.ResizeUnsigned(vote, ir.I32), b.BinaryInt(ir.OpAnd, lane, 31))
	join := collective{spv.OpGroupNonUniformBitwiseOr, spv.GroupOperationReduce, e.subgroups.Size}
	var words []*ir.Value
	for word := range int64(e.subgroups.Size+31) / 32 {
		belongs := b.BinaryInt(ir.OpEq, b.BinaryInt(ir.OpLShr, lane, 5), word)
		words = append(words, e.collect(b, join, b.Select(belongs, bit, b.Word(0))))
	}
	return words
}

// collect has each wave combine its own lanes, and then each work-item the totals of the waves that count for it.
func (e *exchange) collect(b *ir.Builder, c collective, x *ir.Value) *ir.Value {
	x = b.Select(e.active, x, c.identity(b, x.Type))
	if 1 < c.span && c.span <= e.wave {
		return c.inHardwareClusters(b, x)
	}
	if c.span == 1 {
		return x
	}
	start := e.startOf(b, c.span)
	end := e.startOf(b, e.wave)
	if c.kind == spv.GroupOperationReduce {
		end = lesser(b, b.BinaryInt(ir.OpAdd, start, int64(c.span)), e.groupVolume(b))
	}
	total := e.share(b, e.withinWave(b, c, spv.GroupOperationReduce, x), func(at func(*ir.Value) *ir.Value) *ir.Value {
		return e.overWaves(b, start, end, c.identity(b, x.Type), func(total, index *ir.Value) *ir.Value {
			return c.combine(b, total, at(index))
		})
	})
	if c.kind == spv.GroupOperationReduce {
		return total
	}
	return c.combine(b, total, e.withinWave(b, c, c.kind, x))
}

func (e *exchange) withinWave(b *ir.Builder, c collective, kind spv.GroupOperation, x *ir.Value) *ir.Value {
	if e.wave == 1 {
		c.kind = kind
		return loneWorkItem{}.collect(b, c, x)
	}
	return c.onHardware(b, kind, x)
}

// overWaves emits a loop that carries a total through the first work-item of each wave from start, below end.
func (e *exchange) overWaves(b *ir.Builder, start, end, initial *ir.Value, step func(total, index *ir.Value) *ir.Value) *ir.Value {
	head, body, done := b.NewBlock(), b.NewBlock(), b.NewBlock()
	b.Start(head)
	index := rewrite.NewPhi(b.Body, head, ir.I32, start)
	total := rewrite.NewPhi(b.Body, head, initial.Type, initial)
	b.Branch(b.Binary(ir.OpULt, index, end), body, done)
	b.Start(body)
	total.Args = append(total.Args, step(total, index))
	index.Args = append(index.Args, b.BinaryInt(ir.OpAdd, index, int64(e.wave)))
	b.Jump(head)
	b.Start(done)
	return total
}

func (*exchange) barrier(b *ir.Builder, v *ir.Value) *ir.Value {
	scope := v.Args[1]
	if scope.Is(ir.ScopeSubgroup) {
		scope = b.Word(ir.ScopeWorkGroup)
	}
	b.OpInt(ir.OpBarrier, ir.ScopeWorkGroup, ir.Void, v.Args[0], scope)
	return rewrite.Dropped
}
