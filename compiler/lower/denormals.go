package lower

import (
	"encoding/binary"
	"math"
	"slices"

	"scoria/compiler/ir"
	"scoria/compiler/layout"
	"scoria/compiler/rewrite"
	"scoria/compiler/spirv/spv"
)

// Denormals serves a driver that flushes double denormals. It gathers arithmetic into runs, which the driver
// computes as usual. A few tests show whether a run can have met a denormal, and only then is it repeated with
// the library's gradual arithmetic. That is long, so a run is repeated by a loop over a table of its steps.
//
//	p = fmul x y; s = fadd p z    →   p = fmul x y; s = fadd p z; if tiny(x) | tiny(y) | tiny(z) { s = add(multiply(x, y), z) }
func Denormals(k *Kernel) bool {
	if k.library == nil || !k.Body.Contains(mayFlush) || k.library.Gradual(ir.OpFAdd) == nil {
		return false
	}
	runs := findRuns(k.Body)
	b := ir.NewBuilder(k.Body)
	r := repeater{Kernel: k, b: b, slots: &ir.Array{Name: "slots", Space: ir.Private, Elem: ir.F64}}
	results := map[*ir.Value]*ir.Value{}
	return rewrite.Each(b, func(v *ir.Value) *ir.Value {
		if run := runs[v]; run != nil && v == run.members[0] {
			r.speculate(run, results)
		}
		return results[v]
	})
}

// mayFlush reports whether v is arithmetic on doubles that must keep denormals.
func mayFlush(v *ir.Value) bool {
	arithmetic := v.Op.Class() == ir.FloatArithmetic && v.Op != ir.OpFNeg
	if n, ok := v.Aux.(*ir.Native); ok {
		arithmetic = spv.GLSL(n.GLSL) == spv.GLSLFma || spv.Op(n.Opcode) == spv.OpFmaKHR
	}
	return arithmetic && v.Type == ir.F64 && v.Flags&ir.Raw == 0
}

// repeater writes the two forms of each run.
type repeater struct {
	*Kernel
	b *ir.Builder
	// slots is a private array for the operands and results of a run.
	slots *ir.Array
}

// maxInlineRun is the most steps that are quicker for a driver to compile than the loop is.
const maxInlineRun = 3

// speculate writes a run and its repetition, and enters in results what takes the place of each member.
func (r repeater) speculate(run *run, results map[*ir.Value]*ir.Value) {
	b := r.b
	guard := newUnderflowGuard(b)
	for _, v := range run.members {
		v.ResolveArgs()
		args := slices.Clone(v.Args)
		for i, a := range args {
			if copied := results[a]; copied != nil {
				args[i] = copied
			}
		}
		results[v] = b.Insert(rewrite.Duplicate(r.Body, v, v.Type, args...))
		guard.admit(results[v])
	}
	repeat := r.repeatInLoop
	if len(run.steps()) <= maxInlineRun {
		repeat = r.repeatInline
	}
	var repeated []*ir.Value
	b.If(guard.suspect, func() {
		resultOf := repeat(run.steps())
		for _, v := range run.outputs {
			source, negated := withoutNegation(v)
			repeated = append(repeated, r.negateIf(negated, resultOf(source)))
		}
	}, nil)
	for i, v := range run.outputs {
		results[v] = rewrite.NewPhi(r.Body, b.Block, v.Type, repeated[i], results[v])
	}
}

func withoutNegation(v *ir.Value) (source *ir.Value, negated bool) {
	for ; v.Op == ir.OpFNeg; v = v.Args[0] {
		negated = !negated
	}
	return v, negated
}

func (r repeater) negateIf(negated bool, x *ir.Value) *ir.Value {
	if negated {
		return r.b.Op(ir.OpFNeg, x.Type, x)
	}
	return x
}

// gradual computes an operation with denormals. ir.OpNative stands for fma.
func (r repeater) gradual(op ir.Op, args ...*ir.Value) *ir.Value {
	switch op {
	case ir.OpFSub:
		return r.gradual(ir.OpFAdd, args[0], r.negateIf(true, args[1]))
	case ir.OpMad:
		return r.gradual(ir.OpFAdd, r.gradual(ir.OpFMul, args[0], args[1]), args[2])
	default:
		body := r.Inlined(r.library.Gradual(op))
		return rewrite.Inline(r.b, body, args[:len(body.Params)])
	}
}

func (r repeater) repeatInline(steps []*ir.Value) (resultOf func(step *ir.Value) *ir.Value) {
	results := map[*ir.Value]*ir.Value{}
	for _, v := range steps {
		args := slices.Clone(v.Args)
		for i, a := range args {
			if source, negated := withoutNegation(a); results[source] != nil {
				args[i] = r.negateIf(negated, results[source])
			}
		}
		results[v] = r.gradual(v.Op, args...)
	}
	return func(step *ir.Value) *ir.Value { return results[step] }
}

// A step in a table is a word with three operands, and then the index of its operation in tableOps.
// An operand is the number of a slot, and a bit that negates it. Step n leaves its result in slot n.
const (
	slotsPerStep = 4
	slotBits     = 9
	operandBits  = slotBits + 1
	maxRun       = 1 << slotBits / slotsPerStep
)

var tableOps = []ir.Op{ir.OpMad, ir.OpFDiv, ir.OpNative}

func (r repeater) repeatInLoop(steps []*ir.Value) (resultOf func(step *ir.Value) *ir.Value) {
	b := r.b
	table, ops := r.tabulate(steps)
	rewrite.Repeat(b, b.Word(0), func(n *ir.Value) (next, again *ir.Value) {
		n.Block.Unroll = ir.UnrollNever
		offset := b.BinaryInt(ir.OpMul, b.ResizeUnsigned(n, ir.I64), int64(ir.I32.Size()))
		word := r.loadFrom(b, ir.I32, inputOf(layout.ConstantData, 0), b.BinaryInt(ir.OpAdd, offset, int64(r.constants.place(table))))
		r.setSlot(n, r.interpret(word, ops))
		next = b.BinaryInt(ir.OpAdd, n, 1)
		return next, b.BinaryInt(ir.OpULt, next, int64(len(steps)))
	})
	return func(step *ir.Value) *ir.Value { return r.slot(b.Word(slices.Index(steps, step))) }
}

func (r repeater) slot(n *ir.Value) *ir.Value {
	load := r.b.Load(ir.F64, n, ir.F64.Size())
	load.Aux = r.slots
	return load
}

func (r repeater) setSlot(n, x *ir.Value) { r.b.Store(n, x, ir.F64.Size()).Aux = r.slots }

// tabulate stores the inputs of a run in their slots. It returns the table, and those of tableOps that it has.
func (r repeater) tabulate(steps []*ir.Value) (table *ir.Global, ops []ir.Op) {
	table = &ir.Global{Name: "steps", Space: ir.Constant, Align: 4}
	inSlots := slices.Clone(steps)
	for _, v := range steps {
		op, operands := r.tableForm(v)
		if !slices.Contains(ops, op) {
			ops = append(ops, op)
		}
		word := slices.Index(tableOps, op) << (3 * operandBits)
		for i, operand := range operands {
			source, negated := withoutNegation(operand)
			slot := slices.Index(inSlots, source)
			if slot < 0 {
				slot, inSlots = len(inSlots), append(inSlots, source)
				r.setSlot(r.b.Word(slot), source)
			}
			if negated {
				slot |= 1 << slotBits
			}
			word |= slot << (i * operandBits)
		}
		table.Init = binary.LittleEndian.AppendUint32(table.Init, uint32(word))
	}
	table.Size, r.slots.Length = len(table.Init), max(r.slots.Length, len(inSlots))
	return table, ops
}

// tableForm restates a step as one of tableOps.
func (r repeater) tableForm(v *ir.Value) (op ir.Op, operands []*ir.Value) {
	x, y := v.Args[0], v.Args[1]
	switch v.Op {
	case ir.OpFAdd:
		return ir.OpMad, []*ir.Value{y, r.b.Float(ir.F64, 1), x}
	case ir.OpFSub:
		return ir.OpMad, []*ir.Value{y, r.b.Float(ir.F64, -1), x}
	case ir.OpFMul:
		return ir.OpMad, []*ir.Value{x, y, r.b.Float(ir.F64, math.Copysign(0, -1))}
	default:
		return v.Op, v.Args
	}
}

// interpret computes the step that a word of the table describes, which is one of ops.
func (r repeater) interpret(word *ir.Value, ops []ir.Op) *ir.Value {
	b := r.b
	field := func(shift, bits int) *ir.Value {
		return b.BinaryInt(ir.OpAnd, b.BinaryInt(ir.OpLShr, word, int64(shift)), 1<<bits-1)
	}
	operands := make([]*ir.Value, 3)
	for i := range operands {
		x := r.slot(field(i*operandBits, slotBits))
		operands[i] = b.Select(b.BinaryInt(ir.OpEq, field(i*operandBits+slotBits, 1), 0), x, r.negateIf(true, x))
	}
	result := r.gradual(ops[0], operands...)
	for _, op := range ops[1:] {
		isOp := b.BinaryInt(ir.OpEq, b.BinaryInt(ir.OpLShr, word, 3*operandBits), int64(slices.Index(tableOps, op)))
		result = b.Select(isOp, r.gradual(op, operands...), result)
	}
	return result
}
