package irgen

import (
	"scoria/compiler/ir"
	"scoria/compiler/layout"
	"scoria/compiler/openclc/tree"
	"scoria/compiler/openclc/types"
)

// A place is an object in memory, or some lanes of one.
type place struct {
	address  *ir.Value
	align    int
	volatile bool

	// vector is the type at address if the place is only its lanes, or the lane that index names.
	vector *types.Type
	lanes  []uint8
	index  *ir.Value

	// subscripts led to the place through arrays within a variable. Only checked code has any.
	subscripts []subscript
}

func (g *generator) temporary(t *types.Type) place {
	return place{address: g.Variable("", t.Size(), t.Align()), align: t.Align()}
}

func (g *generator) variable(v *tree.Var) place {
	p := place{align: v.Alignment(), volatile: v.Volatile}
	if v.IsStatic() {
		p.address = g.Address(g.globals[v.Index])
		return p
	}
	if g.locals[v.Index] == nil {
		g.locals[v.Index] = g.Variable(v.Name, v.Size(), p.align)
	}
	p.address = g.locals[v.Index]
	return p
}

func (g *generator) offset(p place, bytes int) place {
	return place{address: g.Offset(p.address, bytes), align: tree.AlignmentAt(p.align, bytes), volatile: p.volatile, subscripts: p.subscripts}
}

// place evaluates an object, or any expression of a struct type.
func (g *generator) place(x tree.Expr) place {
	switch x := x.(type) {
	case *tree.VarRef:
		return g.variable(x.Var)
	case *tree.Deref:
		p := g.dereference(x)
		p.volatile = x.Pointer.Type().Target.Volatile
		return p
	case *tree.Member:
		p := g.offset(g.place(x.X), x.Offset)
		p.volatile = p.volatile || x.Qualifiers.Volatile
		return p
	case *tree.Swizzle:
		p := g.place(x.X)
		p.vector, p.lanes = x.X.Type(), x.Lanes
		return p
	case *tree.Lane:
		return g.lanePlace(x)
	case *tree.CompoundLiteral:
		g.initialize(x.Init)
		return g.variable(x.Init.Var)
	}
	return g.structValue(x)
}

func (g *generator) lanePlace(x *tree.Lane) place {
	p := g.place(x.X)
	index := g.value(x.Index)
	if p.vector == nil {
		p.vector, p.index = x.X.Type(), index
		return p
	}
	lanes := make([]*ir.Value, len(p.lanes))
	for i, lane := range p.lanes {
		lanes[i] = g.Int(index.Type, int64(lane))
	}
	p.lanes, p.index = nil, g.ExtractAt(g.Construct(lanes...), index)
	return p
}

// structValue evaluates a struct that is no object.
func (g *generator) structValue(x tree.Expr) place {
	switch x := x.(type) {
	case *tree.Convert:
		return g.place(x.X)
	case *tree.Assign:
		from, to := g.place(x.Value), g.place(x.Target)
		g.copy(to, from, x.T)
		return to
	case *tree.Let:
		g.share(x.Shared)
		return g.place(x.X)
	case *tree.Sequence:
		g.stmt(&tree.Block{List: x.Before})
		return g.place(x.Result)
	}
	result := g.temporary(x.Type())
	switch x := x.(type) {
	case *tree.Call:
		g.call(g.funcs[x.Func], x.Args, result.address)
	case *tree.Conditional:
		g.choose(x, func(side tree.Expr) { g.assign(result, side) })
	}
	return result
}

// pointee evaluates a pointer. An element of an array knows the array's
// alignment, which in a packed struct is less than that of its type.
func (g *generator) pointee(x tree.Expr) place {
	switch x := x.(type) {
	case *tree.AddressOf:
		return g.place(x.X)
	case *tree.Advance:
		p := g.pointee(x.Pointer)
		return g.advance(p, g.value(x.Index), x.Scale)
	}
	return place{address: g.value(x), align: x.Type().Elem.Align()}
}

// advance moves on by some elements of scale bytes.
func (g *generator) advance(p place, index *ir.Value, scale int) place {
	p.subscripts = nil
	if index.IsConst() {
		return g.offset(p, int(index.Signed())*scale)
	}
	bytes := index
	if scale != 1 {
		bytes = g.OpFlags(ir.OpMul, ir.NoSignedWrap, ir.I64, index, g.Int(ir.I64, int64(scale)))
	}
	return place{address: g.PtrAdd(p.address, bytes), align: tree.AlignmentAt(p.align, scale)}
}

func (p place) mark(access *ir.Value) *ir.Value {
	if p.volatile {
		access.Flags |= ir.Volatile
	}
	return access
}

// byLane reports whether lanes are accessed one by one. Other work-items may be
// using the other lanes, unless the vector is private; then it is best kept whole.
func (p place) byLane() bool { return p.address.Type.Space != ir.Private }

func (p place) whole() place { return place{address: p.address, align: p.align, volatile: p.volatile} }

// lane returns the place of the lane that p.index names.
func (g *generator) lane(p place) place {
	size := p.vector.Elem.Size()
	index := g.BinaryInt(ir.OpAnd, p.index, int64(p.vector.PaddedLanes()-1))
	bytes := g.BinaryInt(ir.OpMul, g.Resize(index, ir.I64, false), int64(size))
	return place{address: g.PtrAdd(p.address, bytes), align: tree.AlignmentAt(p.align, size), volatile: p.volatile}
}

func (g *generator) load(p place, t *types.Type) *ir.Value {
	g.checkSubscripts(&p, layout.Reads)
	switch {
	case t.Kind == types.Bool:
		return g.BinaryInt(ir.OpNe, p.mark(g.Load(ir.I8, p.address, p.align)), 0)
	case p.vector == nil:
		return p.mark(g.Load(t.IR(), p.address, p.align))
	case p.index != nil && p.byLane():
		return g.load(g.lane(p), t)
	case p.index != nil:
		return g.ExtractAt(g.load(p.whole(), p.vector), p.index)
	case len(p.lanes) == 1 && int(p.lanes[0]) < p.vector.Len && p.byLane():
		return g.load(g.offset(p, int(p.lanes[0])*t.Size()), t)
	}
	return g.swizzle(g.load(p.whole(), p.vector), p.lanes)
}

func (g *generator) swizzle(x *ir.Value, lanes []uint8) *ir.Value {
	picked := make([]*ir.Value, len(lanes))
	for i, lane := range lanes {
		if lane < x.Type.Lanes {
			picked[i] = g.Extract(x, int(lane))
		} else {
			picked[i] = g.Zero(x.Type.Scalar())
		}
	}
	return g.Construct(picked...)
}

func (g *generator) store(p place, t *types.Type, x *ir.Value) {
	g.checkSubscripts(&p, layout.Writes)
	switch {
	case t.Kind == types.Bool:
		p.mark(g.Store(p.address, g.Resize(x, ir.I8, false), p.align))
	case p.vector == nil:
		p.mark(g.Store(p.address, x, p.align))
	case p.index != nil && p.byLane():
		g.store(g.lane(p), t, x)
	case p.index != nil:
		g.store(p.whole(), p.vector, g.InsertAt(g.load(p.whole(), p.vector), p.index, x))
	default:
		g.storeLanes(p, x)
	}
}

func (g *generator) storeLanes(p place, x *ir.Value) {
	var all []*ir.Value
	if !p.byLane() {
		all = g.Lanes(g.load(p.whole(), p.vector))
	}
	for i, lane := range p.lanes {
		switch elem := p.vector.Elem; {
		case int(lane) >= p.vector.Len:
		case all != nil:
			all[lane] = g.Extract(x, i)
		default:
			g.store(g.offset(p, int(lane)*elem.Size()), elem, g.Extract(x, i))
		}
	}
	if all != nil {
		g.store(p.whole(), p.vector, g.Construct(all...))
	}
}

func (g *generator) copy(to, from place, t *types.Type) {
	if t.Size() > 0 {
		g.checkSubscripts(&from, layout.Reads)
		g.checkSubscripts(&to, layout.Writes)
		to.mark(from.mark(g.Copy(to.address, from.address, t.Size(), min(to.align, from.align))))
	}
}

// assign evaluates x, of any type, into a place.
func (g *generator) assign(to place, x tree.Expr) {
	if t := x.Type(); t.IsAggregate() {
		g.copy(to, g.place(x), t)
	} else {
		g.store(to, t, g.value(x))
	}
}
