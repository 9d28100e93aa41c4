package interpret

import (
	"slices"

	"scoria/compiler/ir"
)

// execute runs an instruction that is no phi.
func (f *frame) execute(v *ir.Value, result []lane) {
	switch v.Op {
	case ir.OpAlloca:
		address := f.add(f.newVariable(ir.Private, v.Int), uint64(v.Align))
		result[0], f.allocas = lane{bits: address}, append(f.allocas, address)
	case ir.OpLoad:
		f.load(v, result)
	case ir.OpStore:
		f.store(v)
	case ir.OpAtomic:
		f.atomic(v, result)
	case ir.OpCopy:
		f.copyMemory(v)
	case ir.OpZero:
		f.clearMemory(v)
	case ir.OpCall:
		f.call(v, result)
	case ir.OpNative:
		f.native(v, result)
	case ir.OpWorkItem:
		dimension := f.scalar(v.Args[0])
		result[0] = lane{f.query(ir.Query(v.Int), dimension.bits), dimension.doubt}
	case ir.OpBarrier:
		f.wait(v, f.scalar(v.Args[0]).bits)
	case ir.OpFence, ir.OpPrintf:
	case ir.OpTrap:
		f.fail(v, "calls __builtin_trap")
	case ir.OpImageRead, ir.OpImageSample, ir.OpImageWrite, ir.OpImageQuery:
		unsupported("kernels with images")
	case ir.OpInput:
		result[0] = lane{bits: f.input(v)}
	case ir.OpGet:
		clear(result)
		copy(result, f.registers[v.Aux.(*ir.Register)])
	case ir.OpSet:
		register := v.Aux.(*ir.Register)
		f.registers[register] = append(f.registers[register][:0], f.lanes(v.Args[0])...)
	case ir.OpForget:
		// A zero could pass for right.
		const rubbish = 0xa5a5a5a5a5a5a5a5
		register := v.Aux.(*ir.Register)
		f.registers[register] = slices.Repeat([]lane{{bits: rubbish & register.Type.Scalar().Mask()}}, int(register.Type.Lanes))
	default:
		f.rearrange(v, result)
	}
}

// rearrange runs the instructions that move lanes and bytes, or else computes.
func (f *frame) rearrange(v *ir.Value, result []lane) {
	switch v.Op {
	case ir.OpConstruct:
		for _, arg := range v.Args {
			result = result[copy(result, f.lanes(arg)):]
		}
	case ir.OpExtract:
		result[0] = f.lanes(v.Args[0])[v.Int]
	case ir.OpBitcast:
		var bytes [maxValueSize]byte
		var doubts [maxValueSize]Doubt
		scratch := region{bytes: bytes[:], doubts: doubts[:]}
		scratch.write(0, v.Args[0].Type, f.lanes(v.Args[0]))
		scratch.read(0, v.Type, result)
	default:
		for i := range result {
			operands := f.operands(v, i)
			result[i] = f.compute(v, operands[0], operands[1], operands[2])
		}
	}
}

// maxValueSize is that of sixteen doubles.
const maxValueSize = 128

// operands returns one lane of each argument. A scalar stands for every lane.
func (f *frame) operands(v *ir.Value, i int) (operands [3]lane) {
	for n, arg := range v.Args {
		operands[n] = f.lanes(arg)[min(i, int(arg.Type.Lanes)-1)]
	}
	return operands
}

// compute returns one lane of an instruction's result.
func (f *frame) compute(v *ir.Value, x, y, z lane) lane {
	from := v.Args[0].Type
	var result lane
	switch {
	case v.Op == ir.OpSelect:
		if x.bits == 0 {
			y = z
		}
		return lane{y.bits, max(x.doubt, y.doubt)}
	case from.Kind == ir.KindPointer || v.Type.Kind == ir.KindPointer:
		return f.onPointers(v, x, y)
	case from.Kind == ir.KindFloat || v.Type.Kind == ir.KindFloat:
		result = f.onFloats(v, x.bits, y.bits, z.bits)
	case isDecidedByOne(v.Op, from, x, y):
		return integer(v.Op, from, v.Type, x.bits, y.bits)
	case v.Op == ir.OpSub && x.doubt == Address && y.doubt == Address && sameRegion(x.bits, y.bits):
		return integer(v.Op, from, v.Type, x.bits, y.bits)
	default:
		result = integer(v.Op, from, v.Type, x.bits, y.bits)
		if v.Flags&ir.NoSignedWrap != 0 && f.inProgram() && overflows(v.Op, from, x.bits, y.bits) {
			f.overflow(v, max(x.doubt, y.doubt))
		}
	}
	result.doubt = max(result.doubt, x.doubt, y.doubt, z.doubt)
	return result
}

// inProgram reports whether the running code is as the program's author wrote it.
func (f *frame) inProgram() bool { return f.judges() && !f.inLibrary }

func (f *frame) overflow(v *ir.Value, operands Doubt) {
	const problem = "overflows a signed integer"
	if operands == Certain {
		f.fail(v, problem)
	}
	f.noteLapse(v, problem)
}

// isDecidedByOne reports whether a certain operand settles the result, whatever the other is.
func isDecidedByOne(op ir.Op, t ir.Type, operands ...lane) bool {
	return op == ir.OpAnd && slices.Contains(operands, lane{}) || op == ir.OpOr && slices.Contains(operands, lane{bits: t.Mask()})
}

func (f *frame) onPointers(v *ir.Value, x, y lane) lane {
	doubt := max(x.doubt, y.doubt)
	switch v.Op {
	case ir.OpSpaceCast:
		return x
	case ir.OpPtrToInt:
		return lane{x.bits, max(doubt, Address)}
	case ir.OpIntToPtr:
		return asPointer(x)
	case ir.OpPtrAdd:
		if f.judges() && doubt == Certain && !sameRegion(x.bits, x.bits+y.bits) {
			f.fail(v, "moves a pointer by %d bytes, far out of its object", int64(y.bits))
		}
		return lane{x.bits + y.bits, doubt}
	case ir.OpInSpace:
		r := f.regionAt(x.bits)
		return lane{truth(r != nil && r.space.Memory() == ir.Space(v.Int).Memory()), doubt}
	default:
	}
	if v.Op != ir.OpEq && v.Op != ir.OpNe && !sameRegion(x.bits, y.bits) {
		doubt = max(doubt, Address)
	}
	return lane{integer(v.Op, ir.I64, v.Type, x.bits, y.bits).bits, doubt}
}

// asPointer returns the bits of an address as the pointer that they came from.
func asPointer(x lane) lane {
	if x.doubt == Address {
		x.doubt = Certain
	}
	return x
}
