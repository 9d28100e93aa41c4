package builtins

import (
	"slices"

	"scoria/compiler/ir"
)

var signedAtomics = map[ir.AtomicOp]ir.AtomicOp{ir.AtomicUMin: ir.AtomicSMin, ir.AtomicUMax: ir.AtomicSMax}

var fetchOps = []struct {
	name string
	op   ir.AtomicOp
}{
	{"add", ir.AtomicAdd}, {"sub", ir.AtomicSub}, {"and", ir.AtomicAnd}, {"or", ir.AtomicOr}, {"xor", ir.AtomicXor},
	{"min", ir.AtomicUMin}, {"max", ir.AtomicUMax},
}

func atomicFamilies() []family {
	return slices.Concat(
		legacyAtomics(ints32),
		[]family{define("atomic_xchg", "T(volatile shared T*, T)", onlyFloat, scalar, legacyAtomic(ir.AtomicExchange))},
		c11Atomics(ints32, onlyFloat),
		flagAtomics(),
		where(hasInt64Atomics, slices.Concat(legacyAtomics(ints64), c11Atomics(ints64, onlyDouble))...),
	)
}

// legacyAtomics are those of OpenCL C 1.x. Kernels use both spellings at both widths.
func legacyAtomics(bases []ir.Base) []family {
	legacy := func(name, operands string, b body) family {
		return define("atom_"+name+" atomic_"+name, "T(volatile shared T*"+operands+")", bases, scalar, b)
	}
	byOne := func(op ir.AtomicOp) body {
		return func(e *emitter, a []*ir.Value) *ir.Value {
			return legacyAtomic(op)(e, []*ir.Value{a[0], e.Int(e.result(), 1)})
		}
	}
	families := []family{
		legacy("inc", "", byOne(ir.AtomicAdd)),
		legacy("dec", "", byOne(ir.AtomicSub)),
		legacy("xchg", ", T", legacyAtomic(ir.AtomicExchange)),
		legacy("cmpxchg", ", T, T", func(e *emitter, a []*ir.Value) *ir.Value {
			return legacyAtomic(ir.AtomicCompareExchange)(e, []*ir.Value{a[0], a[2], a[1]})
		}),
	}
	for _, f := range fetchOps {
		families = append(families, legacy(f.name, ", T", legacyAtomic(f.op)))
	}
	return families
}

func legacyAtomic(op ir.AtomicOp) body {
	return func(e *emitter, a []*ir.Value) *ir.Value {
		scope := choose(a[0].Type.Space == ir.Local, ir.ScopeWorkGroup, ir.ScopeDevice)
		return e.atomic(op, atomicObject{a[0], e.i32(ir.Relaxed), e.i32(scope)}, a[1:]...)
	}
}

// atomicObject is an address, with the order and scope of an operation on it.
type atomicObject struct{ address, order, scope *ir.Value }

// object reads the arguments of a C11 function whose order, if any, is a[order].
// Its scope follows so many orders.
func (e *emitter) object(a []*ir.Value, order, orders int) atomicObject {
	return atomicObject{a[0], e.optional(a, order, ir.SeqCst), e.optional(a, order+orders, ir.ScopeDevice)}
}

// atomic applies op to the bits of an object of the generic type. It returns nil for a store.
func (e *emitter) atomic(op ir.AtomicOp, o atomicObject, operands ...*ir.Value) *ir.Value {
	if signed, ok := signedAtomics[op]; ok && e.signed() {
		op = signed
	}
	t := e.generic.Type()
	old := e.Atomic(op, t.AsInt(), o.address, o.order, o.scope, mapped(operands, e.asInt)...)
	if op == ir.AtomicStore {
		return nil
	}
	return e.Bitcast(old, t)
}

// c11 defines a function and its _explicit forms. The prototype lacks its
// closing parenthesis, and orders lists the parameters that follow it.
func c11(name, prototype, orders string, bases []ir.Base, b body) []family {
	explicit := prototype + orders
	return []family{
		define(name, prototype+")", bases, scalar, b),
		define(name+"_explicit", explicit+");"+explicit+", int)", bases, scalar, b),
	}
}

func c11Atomics(ints, reals []ir.Base) []family {
	const update, oneOrder, twoOrders = "T(atomic shared T*, T", ", int", ", int, int"
	const exchange = "bool(atomic shared T*, writable T*, T"
	all := slices.Concat(ints, reals)
	families := slices.Concat(
		[]family{define("atomic_init", "void(atomic shared T*, T)", all, scalar, func(e *emitter, a []*ir.Value) *ir.Value {
			e.Store(a[0], a[1], a[1].Type.Size())
			return nil
		})},
		c11("atomic_load", "T(atomic shared T*", oneOrder, all, c11Atomic(ir.AtomicLoad, 0)),
		c11("atomic_store", "void(atomic shared T*, T", oneOrder, all, c11Atomic(ir.AtomicStore, 1)),
		c11("atomic_exchange", update, oneOrder, all, c11Atomic(ir.AtomicExchange, 1)),
		c11("atomic_compare_exchange_strong", exchange, twoOrders, all, compareExchange),
		c11("atomic_compare_exchange_weak", exchange, twoOrders, all, compareExchange),
		c11("atomic_fetch_add", update, oneOrder, reals, floatAtomicAdd),
		c11("atomic_fetch_sub", update, oneOrder, reals, floatAtomicSub),
		c11("atomic_fetch_min", update, oneOrder, reals, atomicWith("fmin")),
		c11("atomic_fetch_max", update, oneOrder, reals, atomicWith("fmax")),
	)
	for _, f := range fetchOps {
		families = append(families, c11("atomic_fetch_"+f.name, update, oneOrder, ints, c11Atomic(f.op, 1))...)
	}
	return families
}

func c11Atomic(op ir.AtomicOp, operands int) body {
	return func(e *emitter, a []*ir.Value) *ir.Value {
		return e.atomic(op, e.object(a, 1+operands, 1), a[1:1+operands]...)
	}
}

// compareExchange uses the order for success, which is the stronger, on failure too.
func compareExchange(e *emitter, a []*ir.Value) *ir.Value {
	t := a[2].Type
	expected := e.Load(t, a[1], t.Size())
	old := e.atomic(ir.AtomicCompareExchange, e.object(a, 3, 2), a[2], expected)
	failed := e.Binary(ir.OpNe, e.asInt(old), e.asInt(expected))
	e.If(failed, func() { e.Store(a[1], old, t.Size()) }, nil)
	return e.Not(failed)
}

func flagAtomics() []family {
	return slices.Concat(
		c11("atomic_flag_test_and_set", "bool(atomic shared int*", ", int", onlyInt, func(e *emitter, a []*ir.Value) *ir.Value {
			return e.isNonZero(e.atomic(ir.AtomicExchange, e.object(a, 1, 1), e.i32(1)))
		}),
		c11("atomic_flag_clear", "void(atomic shared int*", ", int", onlyInt, func(e *emitter, a []*ir.Value) *ir.Value {
			return e.atomic(ir.AtomicStore, e.object(a, 1, 1), e.i32(0))
		}),
	)
}

func floatAtomicAdd(e *emitter, a []*ir.Value) *ir.Value {
	o, x := e.object(a, 2, 1), a[1]
	native := choose(x.Type == ir.F64, e.lib.target.AtomicAddFloat64, e.lib.target.AtomicAddFloat32) && !e.lib.emulatesDenormals(x.Type)
	if native && o.address.Type.Space == ir.GlobalSpace {
		return e.Atomic(ir.AtomicFAdd, x.Type, o.address, o.order, o.scope, x)
	}
	return e.atomicUpdate(o, func(old *ir.Value) *ir.Value { return e.fadd(old, x) })
}

func floatAtomicSub(e *emitter, a []*ir.Value) *ir.Value {
	return floatAtomicAdd(e, slices.Concat([]*ir.Value{a[0], e.fneg(a[1])}, a[2:]))
}

// atomicWith combines an object and an operand by a built-in function.
func atomicWith(function string) body {
	return func(e *emitter, a []*ir.Value) *ir.Value {
		return e.atomicUpdate(e.object(a, 2, 1), func(old *ir.Value) *ir.Value { return e.call(function, old, a[1]) })
	}
}

// atomicUpdate replaces an object's value in a compare-and-swap loop, and returns the old one.
func (e *emitter) atomicUpdate(o atomicObject, next func(old *ir.Value) *ir.Value) *ir.Value {
	// Fences around the loop give the order, so that a retry costs none.
	relaxed := atomicObject{o.address, e.i32(ir.Relaxed), o.scope}
	fence := func() { e.Op(ir.OpFence, ir.Void, e.i32(ir.FenceLocal|ir.FenceGlobal), o.order, o.scope) }
	fence()
	old := e.NewVar(e.atomic(ir.AtomicLoad, relaxed))
	e.While(func() *ir.Value {
		expected := e.Get(old)
		seen := e.atomic(ir.AtomicCompareExchange, relaxed, next(expected), expected)
		e.Set(old, seen)
		return e.Binary(ir.OpNe, e.asInt(seen), e.asInt(expected))
	}, nil)
	fence()
	return e.Get(old)
}
