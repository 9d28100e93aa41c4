package ir

import (
	"math/bits"
	"slices"
)

func wellTyped(v *Value) bool {
	if _, lowered := v.Aux.(*Binding); lowered {
		return true
	}
	if n := opTable[v.Op].args; n != anyArgs && int(n) != len(v.Args) {
		return false
	}
	t := v.Type
	switch class := v.Op.Class(); class {
	case Leaf:
		return false
	case Bitwise:
		return allAre(t, v.Args...) && (t.Kind == KindInt || t.Kind == KindBool)
	case IntArithmetic, Shift:
		return allAre(t, v.Args...) && t.Kind == KindInt
	case FloatArithmetic:
		return allAre(t, v.Args...) && t.Kind == KindFloat
	case IntComparison, FloatComparison:
		x := v.Args[0].Type
		return allAre(x, v.Args...) && t == Bool.Vector(int(x.Lanes)) && (x.Kind == KindFloat) == (class == FloatComparison)
	case BitConversion, FloatConversion, PointerConversion:
		return converts(v.Op, v.Args[0].Type, t)
	case Access:
		return v.Memory() != NoMemory && wellTypedAccess(v)
	case Bulk:
		return isAligned(v) && !slices.ContainsFunc(v.Args, func(a *Value) bool { return !a.IsPointer() })
	default:
		return wellTypedOther(v)
	}
}

func isAligned(v *Value) bool { return bits.OnesCount32(v.Align) == 1 }

func allAre(t Type, values ...*Value) bool {
	return !slices.ContainsFunc(values, func(v *Value) bool { return v.Type != t })
}

func converts(op Op, from, to Type) bool {
	if op != OpBitcast && from.Lanes != to.Lanes {
		return false
	}
	switch op {
	case OpTrunc:
		return from.Kind == KindInt && to.Kind == KindInt && to.Bits < from.Bits
	case OpZExt, OpSExt:
		return (from.Kind == KindInt || from.Kind == KindBool) && to.Kind == KindInt && to.Bits > from.Bits
	case OpFConvert:
		return from.Kind == KindFloat && to.Kind == KindFloat && from != to
	case OpFToS, OpFToU:
		return from.Kind == KindFloat && to.Kind == KindInt
	case OpSToF, OpUToF:
		return from.Kind == KindInt && to.Kind == KindFloat
	case OpBitcast:
		return from.IsNumber() && to.IsNumber() && from.Size() == to.Size()
	case OpPtrToInt:
		return from.Kind == KindPointer && to == I64
	case OpIntToPtr:
		return from == I64 && to.Kind == KindPointer
	}
	return from.Kind == KindPointer && to.Kind == KindPointer
}

func wellTypedAccess(v *Value) bool {
	if v.Op != OpAtomic {
		t := v.AccessType()
		return isAligned(v) && (t.IsNumber() || t.IsHandle())
	}
	want := 4
	switch AtomicOp(v.Int) {
	case AtomicLoad:
		want = 3
	case AtomicCompareExchange:
		want = 5
	default:
	}
	if len(v.Args) != want || !allAre(I32, v.Args[1:3]...) {
		return false
	}
	t := v.Type
	if AtomicOp(v.Int) == AtomicStore {
		t = v.Args[3].Type
	}
	return allAre(t, v.Args[3:]...) && t.Bits >= 32 && !t.IsVector() && (t.Kind == KindFloat) == (AtomicOp(v.Int) == AtomicFAdd)
}

func wellTypedOther(v *Value) bool {
	t := v.Type
	switch v.Op {
	case OpPhi:
		return allAre(t, v.Args...)
	case OpPtrAdd:
		return v.IsPointer() && v.Args[0].Type == t && v.Args[1].Type == I64
	case OpInSpace:
		return v.Args[0].IsPointer() && t == Bool
	case OpSelect:
		cond := v.Args[0].Type
		return (cond == Bool || cond == Bool.Vector(int(t.Lanes))) && allAre(t, v.Args[1:]...)
	case OpConstruct:
		return t.IsVector() && len(v.Args) == int(t.Lanes) && allAre(t.Scalar(), v.Args...)
	case OpExtract:
		from := v.Args[0].Type
		return from.IsVector() && t == from.Scalar() && v.Int < uint64(from.Lanes)
	case OpFence, OpBarrier, OpWorkItem:
		return allAre(I32, v.Args...)
	case OpCall:
		f, ok := v.Aux.(*Func)
		return ok && t == f.Result && slices.EqualFunc(v.Args, f.Params, func(a *Value, p Type) bool { return a.Type == p })
	case OpPrintf:
		return len(v.Args) > 0 && v.Args[0].Type.Kind == KindPointer && t == I32
	case OpImageRead, OpImageSample, OpImageWrite, OpImageQuery:
		return v.Args[0].Type == Image
	}
	return v.Op != OpInvalid
}
