package builtins

import "scoria/compiler/ir"

func loadStoreFamilies() []family {
	var families []family
	for i, n := range anyLanes {
		lanes, suffix := anyLanes[i:i+1], laneSuffix(n)
		if n > 1 {
			families = append(families,
				define("vload"+suffix, "T(size_t, const any S*)", numbers, lanes, vload),
				define("vstore"+suffix, "void(T, size_t, writable S*)", numbers, lanes, vstore))
		}
		for _, aligned := range []bool{false, true} {
			stem := choose(aligned, "a_half", "_half") + suffix
			stores := "vstore" + stem
			for _, r := range roundings {
				stores += " vstore" + stem + r.suffix
			}
			families = append(families,
				define("vload"+stem, "T(size_t, const any half*)", onlyFloat, lanes, vloadHalf(aligned)),
				define(stores, "void(T, size_t, writable half*)", wideFloats, lanes, vstoreHalf(aligned)))
		}
	}
	return families
}

func vload(e *emitter, a []*ir.Value) *ir.Value {
	t := e.Func.Result
	return e.Load(t, e.element(a[1], a[0], t.Size()), t.ElemSize())
}

func vstore(e *emitter, a []*ir.Value) *ir.Value {
	t := a[0].Type
	e.Store(e.element(a[2], a[1], t.Size()), a[0], t.ElemSize())
	return nil
}

// paddedSize is sizeof t, which counts three lanes as four.
func paddedSize(t ir.Type) int { return t.ElemSize() * int(choose(t.Lanes == 3, 4, t.Lanes)) }

// halfAddress finds the halves at an index into p. Their type is an integer
// where the device cannot convert them.
func (e *emitter) halfAddress(p, index *ir.Value, aligned bool) (address *ir.Value, t ir.Type, align int) {
	t = choose(e.lib.convertsHalves(), ir.F16, ir.I16).Vector(int(e.generic.Lanes))
	if aligned {
		return e.element(p, index, paddedSize(t)), t, paddedSize(t)
	}
	return e.element(p, index, t.Size()), t, t.ElemSize()
}

func vloadHalf(aligned bool) body {
	return func(e *emitter, a []*ir.Value) *ir.Value {
		address, t, align := e.halfAddress(a[1], a[0], aligned)
		halves := e.Load(t, address, align)
		if t.Kind == ir.KindFloat {
			return e.convertFloat(halves, e.Func.Result)
		}
		return e.Construct(mapped(e.Lanes(halves), e.halfBitsToFloat)...)
	}
}

func vstoreHalf(aligned bool) body {
	return func(e *emitter, a []*ir.Value) *ir.Value {
		_, mode := cutRounding(e.Func.Name, byDefault)
		if mode == byDefault {
			// It is the rounding of the type that is stored from, as the device may have no halves.
			mode = e.lib.defaultRounding(a[0].Type)
		}
		address, t, align := e.halfAddress(a[2], a[1], aligned)
		halves := mapped(e.Lanes(a[0]), func(x *ir.Value) *ir.Value {
			if t.Kind == ir.KindFloat {
				return e.roundFloat(x, ir.F16, mode)
			}
			return e.Resize(e.narrowedBits(x, ir.F16, mode), ir.I16, false)
		})
		e.Store(address, e.Construct(halves...), align)
		return nil
	}
}
