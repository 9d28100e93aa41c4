package lower

import (
	"slices"

	"scoria/compiler/analysis"
	"scoria/compiler/ir"
	"scoria/compiler/layout"
	"scoria/compiler/rewrite"
)

// BindBuffers turns accesses to global and constant memory into accesses to storage buffers, by 32-bit indices.
// The pointers themselves are left for Memory, and are dead unless the kernel looks at their values.
//
//	v = load f32 (ptradd p0 (shl i 2))    →   v = load f32 @buffer0 (trunc i)
//
// A device with addresses gets that only if every pointer of the kernel's has one buffer, so that no memory
// is reached in both ways. On any other, a pointer that may be in several carries the number of its buffer,
// and one that cannot be traced is looked for in all, by the addresses that the runtime has made up for them.
func BindBuffers(k *Kernel) bool {
	if k.Target.DeviceAddresses && (k.Variant.Unbindable || k.Variant.UnalignedPointers) {
		return false
	}
	rewrite.DeadCode(k.Body)
	traces := k.tracePointers()
	accesses := k.bindableAccesses(traces)
	if len(accesses) == 0 {
		return false
	}
	x := binder{Kernel: k, pointerParts: newPointerParts(k.Body, traces), chosen: make([]bool, k.Body.NumValues())}
	for _, v := range accesses {
		x.chosen[v.ID] = true
		if t := traces.of(v.Args[0]); !t.unknown {
			x.want(v.Args[0], x.offsetPart(v, t))
			if len(t.buffers) > 1 {
				x.want(v.Args[0], bufferNumber)
			}
		}
	}
	rewrite.Each(x.b, func(v *ir.Value) *ir.Value {
		if x.chosen[v.ID] {
			return x.bind(v)
		}
		x.define(v)
		return nil
	})
	x.completePhis()
	return true
}

// bindableAccesses returns the accesses that are to go through bindings.
func (k *Kernel) bindableAccesses(traces *pointerTraces) (accesses []*ir.Value) {
	for v := range k.Body.Values {
		if v.IsDeviceAccess() {
			accesses = append(accesses, v)
		}
	}
	if !k.Target.DeviceAddresses {
		return accesses
	}
	// The runtime's own buffers are apart from all others, and not worth a descriptor.
	accesses = slices.DeleteFunc(accesses, func(v *ir.Value) bool {
		_, isOwn := k.addressedBy(analysis.RootOf(v.Args[0]))
		return isOwn
	})
	used := map[int]bool{}
	for _, v := range accesses {
		t := traces.of(v.Args[0])
		if t.unknown || len(t.buffers) != 1 {
			return nil
		}
		used[t.buffers[0]] = true
	}
	if len(used) > int(k.Target.MaxStorageBuffers) || max(k.constants.size, k.globals.size) > int(k.Target.MaxStorageRange) {
		return nil
	}
	// Two accesses repay the load of one descriptor.
	if k.Target.CostlyBindings && len(accesses) <= 2*len(used) {
		return nil
	}
	return accesses
}

type binder struct {
	*Kernel
	*pointerParts
	chosen []bool // by the ID of an access
}

// unitOf returns the binary logarithm of the bytes in which an access counts its place.
func (x binder) unitOf(v *ir.Value) part {
	if t := v.AccessType(); !x.needsWord(v) {
		return part(rewrite.Log2(ir.Stride(t)))
	}
	if v.Align >= wordSize {
		return inWords
	}
	return inBytes
}

func (x binder) needsWord(v *ir.Value) bool {
	return x.WholeWordLoads[v] || !hasStorage(x.Target, v.AccessType())
}

// offsetPart returns the unit in which the offset of an access is best computed.
func (x binder) offsetPart(v *ir.Value, t pointerTrace) part {
	return min(x.unitOf(v), t.coarsestUnit())
}

func (x binder) bind(v *ir.Value) *ir.Value {
	p, t := v.Args[0], x.traces.of(v.Args[0])
	if t.unknown {
		return x.search(v, x.searchable(v))
	}
	unit := x.offsetPart(v, t)
	return x.choose(v, t.buffers, x.b.BinaryInt(ir.OpLShr, x.get(p, unit), int64(x.unitOf(v)-unit)))
}

// choose does an access in the one of some buffers that its pointer has the number of.
func (x binder) choose(v *ir.Value, buffers []int, index *ir.Value) *ir.Value {
	if len(buffers) == 0 {
		return x.nothing(v) // The pointer is null.
	}
	first := func() *ir.Value { return x.access(v, x.traces.buffers[buffers[0]], index) }
	if len(buffers) == 1 {
		return first()
	}
	inFirst := x.b.BinaryInt(ir.OpEq, x.get(v.Args[0], bufferNumber), int64(buffers[0]))
	return rewrite.Choose(x.b, inFirst, v.Type, first, func() *ir.Value { return x.choose(v, buffers[1:], index) })
}

func (x binder) nothing(v *ir.Value) *ir.Value {
	if v.Type == ir.Void {
		return rewrite.Dropped
	}
	return x.b.Zero(v.Type)
}

// access repeats v in a buffer, at an index in the unit of v.
func (x binder) access(v *ir.Value, buffer layout.Input, index *ir.Value) *ir.Value {
	b := x.b
	bound := rewrite.Duplicate(x.Body, v, v.Type, v.Args...)
	bound.Aux, bound.Args[0] = x.buffer(b, buffer), index
	switch {
	case !x.needsWord(v):
		return b.Insert(bound)
	case x.unitOf(v) == inWords:
		return accessWordPart(b, bound, index, b.Zero(ir.I32))
	}
	return accessWordPart(b, bound, b.BinaryInt(ir.OpLShr, index, int64(inWords)), b.BinaryInt(ir.OpAnd, index, wordSize-1))
}
