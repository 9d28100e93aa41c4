package spirv

import (
	"encoding/binary"
	"fmt"

	"scoria/compiler/ir"
	"scoria/compiler/layout"
	"scoria/compiler/spirv/spv"
)

// declared returns the value of an id that is defined outside functions. Its
// code goes to the entry block, so that one copy serves the whole function.
func (r *reader) declared(id uint32) value {
	if r.depth++; r.depth > maxDepth {
		failf("constants are nested deeper than the limit of %d", maxDepth)
	}
	block := r.Block
	r.Block = r.Entry()
	defer func() { r.Block, r.depth = block, r.depth-1 }()

	in := r.def(id)
	if in.Op() == spv.OpSpecConstantOp {
		// The operation is an ordinary instruction with its opcode among its operands.
		if r.instruction(operation(in)); r.Block != r.Entry() {
			failf("the OpSpecConstantOp %%%d is not supported", id)
		}
		return r.values[id]
	}
	t := r.valueType(in.Type())
	r.values[id] = value{Value: r.constant(in, t), typ: t}
	return r.values[id]
}

// operation returns the instruction that an OpSpecConstantOp stands for.
func operation(in spv.Inst) spv.Inst {
	inner := append(spv.Inst{uint32(len(in)-1)<<16 | in[3]&0xffff, in[1], in[2]}, in[4:]...)
	framed := append([]uint32{spv.Magic, 0, 0, 0, 0}, inner...)
	if spv.CheckFraming(framed) != nil || inner.Type() == 0 || inner.Op() == spv.OpSpecConstantOp || inner.Op() == spv.OpPhi {
		failf("the OpSpecConstantOp %%%d is invalid", in[2])
	}
	return inner
}

func (r *reader) constant(in spv.Inst, t *typ) *ir.Value {
	if bits, ok := r.scalarBits(in); ok && !t.aggregate {
		return r.Bits(t.ir, bits)
	}
	switch in.Op() {
	case spv.OpConstantNull, spv.OpUndef:
		return r.zero(t)
	case spv.OpConstantComposite, spv.OpSpecConstantComposite:
		// A table's content is evaluated, so an evaluation that made tables could go round for ever.
		if t.aggregate && !r.evaluating {
			return r.Address(r.table(in.Result(), t))
		}
		return r.compositeConstruct(in, t)
	case spv.OpVariable:
		if g := r.globals[in.Result()]; g != nil {
			return r.Address(g)
		}
		if which, ok := r.literal(in.Result(), spv.DecorationBuiltIn); ok {
			return r.builtInVariable(spv.BuiltIn(which), r.pointee(t))
		}
	default:
	}
	failf("%%%d, an %v, cannot be used here", in.Result(), in.Op())
	return nil
}

func (r *reader) zero(t *typ) *ir.Value {
	if !t.aggregate {
		return r.Zero(t.ir)
	}
	p := r.temporary(t)
	r.Clear(p, t.size, t.align)
	return p
}

// scalarBits returns the bits of a constant that spells them out.
func (m *Module) scalarBits(in spv.Inst) (bits uint64, ok bool) {
	switch in.Op() {
	case spv.OpConstantTrue, spv.OpConstantFalse, spv.OpSpecConstantTrue, spv.OpSpecConstantFalse:
		isTrue := in.Op() == spv.OpConstantTrue || in.Op() == spv.OpSpecConstantTrue
		return bit(m.specialised(in, bit(isTrue)) != 0), true
	case spv.OpConstant, spv.OpSpecConstant:
		return m.specialised(in, wide(in[3:])), true
	case spv.OpConstantSampler:
		// The addressing modes are in the same order in both languages.
		return uint64(in[3])<<1 | bit(in[4] != 0) | uint64(layout.FilterNearest)<<in[5], true
	default:
		return 0, false
	}
}

func (m *Module) specialised(in spv.Inst, byDefault uint64) uint64 {
	if id, ok := m.literal(in.Result(), spv.DecorationSpecId); ok {
		if bits, ok := m.options.SpecConstants[id]; ok {
			return bits
		}
	}
	return byDefault
}

// wide joins the one or two words of a literal number.
func wide(words []uint32) uint64 {
	if len(words) > 1 {
		return uint64(words[1])<<32 | uint64(words[0])
	}
	return uint64(words[0])
}

func bit(x bool) uint64 {
	if x {
		return 1
	}
	return 0
}

// table returns a variable that holds an aggregate constant.
func (m *Module) table(id uint32, t *typ) *ir.Global {
	m.mu.Lock()
	g := m.tables[id]
	m.mu.Unlock()
	if g != nil {
		return g
	}
	g = &ir.Global{Name: fmt.Sprint("constant", id), Space: ir.Constant, Size: t.size, Align: t.align}
	m.initialise(g, id)
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.tables[id] == nil {
		m.tables[id] = g
	}
	return m.tables[id]
}

// initialise gives g the value of a constant.
func (m *Module) initialise(g *ir.Global, id uint32) {
	in := m.def(id)
	if in.Op() == spv.OpConstantNull || in.Op() == spv.OpUndef {
		return
	}
	m.mu.Lock()
	m.dataSize += g.Size
	over := m.dataSize > maxData
	m.mu.Unlock()
	if over {
		failf("the module's initial values are over the limit of %d MiB", maxData>>20)
	}
	g.Init = make([]byte, g.Size)
	m.write(g, 0, id, m.typeOf(in.Type()))
}

// write puts the constant id, of type t, into g at an offset.
func (m *Module) write(g *ir.Global, offset int, id uint32, t *typ) {
	in := m.def(id)
	switch op := in.Op(); {
	case offset+t.size > g.Size:
		failf("the initial value of %q does not fit it", g.Name)
	case t.size == 0 || op == spv.OpConstantNull || op == spv.OpUndef:
	case op == spv.OpConstantComposite || op == spv.OpSpecConstantComposite:
		for i, partID := range in[3:] {
			part, partOffset := t.part(uint32(i))
			m.write(g, offset+partOffset, partID, part)
		}
	case t.aggregate:
		failf("the constant %%%d cannot be computed", id)
	default:
		size := t.stored().ElemSize()
		for i, lane := range m.evaluate(id, int(t.ir.Lanes)) {
			if lane.base != nil {
				g.Refs = append(g.Refs, ir.Ref{Offset: offset, Target: lane.base, Addend: int64(lane.bits)})
				continue
			}
			copy(g.Init[offset+i*size:], binary.LittleEndian.AppendUint64(nil, lane.bits)[:size])
		}
	}
}

// integer returns the value of an integer constant.
func (m *Module) integer(id uint32) uint64 { return m.evaluate(id, 1)[0].bits }
