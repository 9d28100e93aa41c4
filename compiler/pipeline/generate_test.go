package pipeline

import (
	"math"
	"math/rand/v2"
	"slices"

	"scoria/compiler/ir"
	"scoria/compiler/layout"
)

// objectSize is the size of every piece of memory in a random kernel.
const objectSize = 32

// generator writes a random function that terminates and stays within its objects.
type generator struct {
	*ir.Builder
	rng     *rand.Rand
	vars    []ir.Var
	types   []ir.Type
	objects []*ir.Value // writable
	table   *ir.Value
	helpers []*ir.Func
	fuel    ir.Var
	// plain keeps to one type of access, so that arrays stay typed.
	plain ir.Type
}

func pick[T any](rng *rand.Rand, choices ...T) T { return choices[rng.IntN(len(choices))] }

func (g *generator) integer() ir.Type { return pick(g.rng, ir.I8, ir.I16, ir.I32, ir.I32, ir.I64) }

// randomKernel returns a kernel of (global *out, local *scratch, i32, i64, struct).
func randomKernel(seed uint64) *ir.Func {
	table := &ir.Global{Name: "table", Space: ir.Constant, Size: objectSize, Align: 16, Init: []byte("a table of constants")}
	shared := &ir.Global{Name: "shared", Space: ir.Local, Size: objectSize, Align: 16}
	start := func(b *ir.Builder, stream int, helpers []*ir.Func) *generator {
		g := &generator{Builder: b, rng: rand.New(rand.NewPCG(seed, uint64(stream))), helpers: helpers, table: b.Address(table)}
		if seed%3 == 0 {
			g.plain = []ir.Type{ir.I32, ir.I8, ir.I64, ir.I32.Vector(4)}[seed/3%4]
		}
		return g
	}
	var helpers []*ir.Func
	for i := range 2 {
		earlier := slices.Clone(helpers)
		helpers = append(helpers, &ir.Func{
			Name: "helper", Params: []ir.Type{ir.Pointer(ir.Generic), ir.I32}, Result: ir.I32.Vector(2),
			Emit: func(b *ir.Builder) {
				g := start(b, i+1, earlier)
				g.objects = []*ir.Value{b.Params[0]}
				g.body(2, b.Params[1])
				b.Return(g.expression(b.Func.Result, 1))
			},
		})
	}
	return &ir.Func{
		Name:   "random",
		Params: []ir.Type{ir.Pointer(ir.GlobalSpace), ir.Pointer(ir.Local), ir.I32, ir.I64, ir.Pointer(ir.Private)},
		Kernel: &layout.Signature{Args: []layout.Arg{
			{Kind: layout.GlobalPointer}, {Kind: layout.LocalPointer, Align: 16}, {Size: 4}, {Size: 8}, {Size: objectSize, Align: 16},
		}},
		Emit: func(b *ir.Builder) {
			g := start(b, 0, helpers)
			g.objects = []*ir.Value{b.Params[0], b.Params[1], b.Params[4], b.Address(shared)}
			g.body(4, b.Params[2], b.Params[3])
			for i, object := range g.objects[1:] {
				if g.plain == ir.Void {
					b.Copy(b.Offset(b.Params[0], objectSize*(i+1)), object, objectSize, 1<<g.rng.IntN(5))
				}
			}
			for i, v := range g.vars {
				b.Store(b.Offset(b.Params[0], outputSize/2+8*i), b.Get(v), 8)
			}
		},
	}
}

const outputSize = 16 * objectSize

func (g *generator) body(size int, inputs ...*ir.Value) {
	g.fuel = g.NewVar(g.Int(ir.I32, 20))
	for range 6 {
		t := g.integer()
		initial := g.Resize(pick(g.rng, append(inputs, g.constant(ir.I64))...), t, true)
		g.vars, g.types = append(g.vars, g.NewVar(initial)), append(g.types, t)
	}
	for range 2 {
		object := g.Alloca(objectSize, 16)
		if g.plain == ir.Void {
			g.Copy(object, g.table, objectSize, 16)
		}
		for offset := 0; g.plain != ir.Void && offset < objectSize; offset += g.plain.Size() {
			g.Store(g.Offset(object, offset), g.constant(g.plain), g.plain.Size())
		}
		g.objects = append(g.objects, object)
	}
	g.statements(size, size/2+1)
}

func (g *generator) constant(t ir.Type) *ir.Value {
	return g.Bits(t, pick(g.rng, 0, 1, 2, 8, 255, math.MaxUint64, t.SignBit(), 1<<32-1, g.rng.Uint64(), g.rng.Uint64N(64)))
}

func (g *generator) expression(t ir.Type, depth int) *ir.Value {
	operand := func() *ir.Value { return g.expression(t, depth-1) }
	choice := g.rng.IntN(12)
	if depth <= 0 {
		choice %= 3
	}
	switch choice {
	case 0:
		return g.constant(t)
	case 1, 2:
		lanes := make([]*ir.Value, t.Lanes)
		for i := range lanes {
			lanes[i] = g.Resize(g.Get(pick(g.rng, g.vars...)), t.Scalar(), g.rng.IntN(2) == 0)
		}
		return g.Construct(lanes...)
	case 3:
		return g.Resize(g.expression(g.integer().Vector(int(t.Lanes)), depth-1), t, g.rng.IntN(2) == 0)
	case 4:
		return g.Binary(pick(g.rng, ir.OpShl, ir.OpLShr, ir.OpAShr), operand(), g.BinaryInt(ir.OpAnd, operand(), int64(t.Bits-1)))
	case 5:
		return g.Select(g.condition(depth-1), operand(), operand())
	case 6:
		return g.Splat(g.Resize(g.condition(depth-1), t.Scalar(), g.rng.IntN(2) == 0), int(t.Lanes))
	case 7:
		if t.Bits < 64 {
			divisor := g.BinaryInt(ir.OpOr, operand(), pick[int64](g.rng, 2, 4))
			return g.Binary(pick(g.rng, ir.OpUDiv, ir.OpSDiv, ir.OpURem, ir.OpSRem, ir.OpSMulHi), operand(), divisor)
		}
		return g.Binary(ir.OpUMulHi, operand(), operand())
	default:
		return g.Binary(pick(g.rng, ir.OpAdd, ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpAnd, ir.OpOr, ir.OpXor), operand(), operand())
	}
}

func (g *generator) condition(depth int) *ir.Value {
	t := g.integer()
	cond := g.Binary(pick(g.rng, ir.OpEq, ir.OpNe, ir.OpULt, ir.OpULe, ir.OpSLt, ir.OpSLe), g.expression(t, depth), g.expression(t, depth))
	if g.rng.IntN(4) == 0 {
		return g.Not(cond)
	}
	return cond
}

// object returns a pointer to the start of some object, perhaps by a roundabout way.
func (g *generator) object() *ir.Value {
	p := pick(g.rng, g.objects...)
	generic := func() *ir.Value { return g.SpaceCast(pick(g.rng, g.objects...), ir.Generic) }
	switch g.rng.IntN(40) {
	case 0:
		return g.Select(g.condition(0), generic(), generic())
	case 1:
		return g.Choose(g.condition(0), ir.Pointer(ir.Generic), generic, func() *ir.Value { g.statements(1, 0); return generic() })
	case 2:
		pair := g.Alloca(16, 8)
		g.Store(pair, generic(), 8)
		g.Store(g.Offset(pair, 8), generic(), 8)
		return g.Load(ir.Pointer(ir.Generic), g.PtrAdd(pair, g.BinaryInt(ir.OpAnd, g.expression(ir.I64, 0), 8)), 8)
	case 3:
		return g.Op(ir.OpIntToPtr, p.Type, g.BinaryInt(ir.OpAnd, g.Op(ir.OpPtrToInt, ir.I64, p), -16))
	default:
		return p
	}
}

// place returns an aligned place for size bytes in an object.
func (g *generator) place(object *ir.Value, size int) (p *ir.Value, align int) {
	align = 1 << g.rng.IntN(5)
	if g.plain != ir.Void {
		align = g.plain.Size()
	}
	if size <= 16 && g.rng.IntN(5) == 0 {
		index := g.Resize(g.BinaryInt(ir.OpAnd, g.expression(ir.I32, 1), int64(16/align-1)), ir.I64, true)
		return g.PtrAdd(object, g.BinaryInt(ir.OpMul, index, int64(align))), align
	}
	return g.Offset(object, g.rng.IntN((objectSize-size)/align+1)*align), align
}

func (g *generator) accessType() ir.Type {
	if g.plain != ir.Void {
		return g.plain
	}
	return g.integer().Vector(pick(g.rng, 1, 1, 1, 2, 3, 4))
}

// mix makes a variable depend on a value.
func (g *generator) mix(x *ir.Value) {
	i := g.rng.IntN(len(g.vars))
	for _, lane := range g.Lanes(x) {
		g.Set(g.vars[i], g.Binary(ir.OpAdd, g.BinaryInt(ir.OpMul, g.Get(g.vars[i]), 3), g.Resize(lane, g.types[i], false)))
	}
}

func (g *generator) statements(n, depth int) {
	for range 1 + g.rng.IntN(n) {
		if depth > 0 && g.rng.IntN(2) == 0 {
			g.control(depth - 1)
		} else {
			g.simple()
		}
	}
}

func (g *generator) simple() {
	t := g.accessType()
	switch choice := g.rng.IntN(11); {
	case choice < 3:
		p, align := g.place(g.object(), t.Size())
		g.Store(p, g.expression(t, 2), align)
	case choice < 6:
		p, align := g.place(pick(g.rng, g.object(), g.object(), g.table), t.Size())
		g.mix(g.Load(t, p, align))
	case choice == 6 && g.plain == ir.Void:
		size, scratch := 1+g.rng.IntN(objectSize), g.Alloca(objectSize, 16)
		from, align := g.place(g.object(), size)
		g.Copy(scratch, from, size, align)
		to, align := g.place(g.object(), size)
		g.Copy(to, scratch, size, align)
		g.Clear(g.Offset(g.object(), 5), size/4, 1)
	case choice == 7 && len(g.helpers) > 0:
		g.mix(g.Call(pick(g.rng, g.helpers...), g.SpaceCast(g.object(), ir.Generic), g.expression(ir.I32, 1)))
	case choice == 8:
		x, y := g.SpaceCast(g.object(), ir.Generic), g.SpaceCast(g.object(), ir.Generic)
		g.mix(g.Op(ir.OpZExt, ir.I32, g.Binary(ir.OpEq, x, y)))
	default:
		g.mix(g.expression(g.integer(), 3))
	}
}

func (g *generator) control(depth int) {
	inner := func() { g.statements(2, depth) }
	switch g.rng.IntN(4) {
	case 0:
		g.If(g.condition(1), inner, pick(g.rng, inner, nil))
	case 1:
		g.countedLoop(inner)
	default:
		g.tangle(func() { g.statements(1, depth-1) })
	}
}

func (g *generator) countedLoop(inner func()) {
	i, head, body, done := g.NewVar(g.Zero(ir.I32)), g.NewBlock(), g.NewBlock(), g.NewBlock()
	head.Unroll = pick(g.rng, 0, ir.UnrollFully, 2, 4)
	fixed := pick(g.rng, g.Int(ir.I32, g.rng.Int64N(4)), g.BinaryInt(ir.OpAnd, g.expression(ir.I32, 0), 7))
	limit := func() *ir.Value {
		if g.plain != ir.Void || g.rng.IntN(3) > 0 {
			return fixed
		}
		return g.BinaryInt(ir.OpAnd, g.Load(ir.I32, g.objects[0], 4), 7)
	}
	g.Start(head)
	g.Branch(g.Binary(pick(g.rng, ir.OpSLt, ir.OpULt, ir.OpSLe), g.Get(i), limit()), body, done)
	g.Start(body)
	g.Set(i, g.BinaryInt(ir.OpAdd, g.Get(i), 1+g.rng.Int64N(2)))
	inner()
	if g.rng.IntN(2) == 0 {
		rest := g.NewBlock()
		g.Branch(g.condition(0), pick(g.rng, head, done), rest)
		g.Start(rest)
	}
	g.mix(g.Get(i))
	g.Jump(head)
	g.Start(done)
}

// tangle emits blocks that jump to each other at random. A jump backwards burns fuel.
func (g *generator) tangle(inner func()) {
	blocks := make([]*ir.Block, 3+g.rng.IntN(6))
	for i := range blocks {
		blocks[i] = g.NewBlock()
	}
	for i, block := range blocks[:len(blocks)-1] {
		g.Start(block)
		if g.rng.IntN(3) > 0 {
			inner()
		}
		forward := func() *ir.Block { return pick(g.rng, blocks[i+1:]...) }
		switch g.rng.IntN(5) {
		case 0, 1:
			g.Set(g.fuel, g.BinaryInt(ir.OpSub, g.Get(g.fuel), 1))
			again := g.Binary(ir.OpAnd, g.condition(0), g.Binary(ir.OpSLt, g.Zero(ir.I32), g.Get(g.fuel)))
			g.Branch(again, pick(g.rng, blocks[:i+1]...), forward())
		case 2:
			selector := g.BinaryInt(ir.OpAnd, g.expression(g.integer(), 1), 3)
			g.Switch(selector, forward(), []ir.Case{{Value: 0, Target: forward()}, {Value: 1, Target: forward()}, {Value: 3, Target: forward()}})
		default:
			g.Branch(g.condition(0), blocks[i+1], forward())
		}
	}
	g.Start(blocks[len(blocks)-1])
}
