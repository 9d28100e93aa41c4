package interpret

import "scoria/compiler/ir"

func (f *frame) atomic(v *ir.Value, result []lane) {
	op, t := ir.AtomicOp(v.Int), v.AccessType()
	s := f.locate(v, v.Args[0], t.Size(), "updates")
	var held [1]lane
	s.read(s.offset, t, held[:])
	old, updated := held[0], held[0]
	if op != ir.AtomicLoad {
		operand, last := f.scalar(v.Args[3]), f.scalar(v.Args[len(v.Args)-1])
		updated = lane{f.update(op, t, old.bits, operand.bits, last.bits), max(operand.doubt, last.doubt)}
		if op != ir.AtomicStore && op != ir.AtomicExchange {
			updated.doubt = max(updated.doubt, old.doubt)
		}
	}
	if f.judges() && volume(f.Global) > 1 {
		old.doubt = max(old.doubt, Approximate)
		if !f.noteAtomic(v, s, op) {
			updated.doubt = max(updated.doubt, Approximate)
		}
	}
	s.write(s.offset, t, []lane{updated})
	copy(result, []lane{old})
}

var atomicInstructions = map[ir.AtomicOp]ir.Op{
	ir.AtomicAdd: ir.OpAdd, ir.AtomicSub: ir.OpSub, ir.AtomicAnd: ir.OpAnd, ir.AtomicOr: ir.OpOr, ir.AtomicXor: ir.OpXor,
}

// update returns what an atomic operation leaves in memory.
func (m *machine) update(op ir.AtomicOp, t ir.Type, old, operand, comparand uint64) uint64 {
	var replaces bool
	switch op {
	case ir.AtomicFAdd:
		return m.round(t, sum(t, ir.FloatValue(t, old), ir.FloatValue(t, operand))).bits
	case ir.AtomicStore, ir.AtomicExchange:
		replaces = true
	case ir.AtomicCompareExchange:
		replaces = old == comparand
	case ir.AtomicUMin:
		replaces = operand < old
	case ir.AtomicUMax:
		replaces = operand > old
	case ir.AtomicSMin:
		replaces = t.SignExtend(operand) < t.SignExtend(old)
	case ir.AtomicSMax:
		replaces = t.SignExtend(operand) > t.SignExtend(old)
	default:
		return integer(atomicInstructions[op], t, t, old, operand).bits
	}
	if replaces {
		return operand
	}
	return old
}

// commute reports whether two atomic operations leave the same in either order.
func commute(a, b ir.AtomicOp) bool {
	sums := func(op ir.AtomicOp) bool { return op == ir.AtomicAdd || op == ir.AtomicSub }
	switch a {
	case ir.AtomicStore, ir.AtomicExchange, ir.AtomicCompareExchange, ir.AtomicFAdd:
		return false
	default:
		return a == b || sums(a) && sums(b)
	}
}
