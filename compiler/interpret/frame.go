package interpret

import (
	"slices"

	"scoria/compiler/ir"
)

// A lane is a scalar, or one element of a vector.
type lane struct {
	bits  uint64
	doubt Doubt
}

// A function is a body with a place for each of its values.
type function struct {
	body      *ir.Body
	inLibrary bool
	// starts has the index of each value's first lane, plus one.
	starts []int32
	// initial is the lanes of a new frame, in which the constants are set.
	initial   []lane
	variables []*ir.Value
}

func prepare(body *ir.Body) *function {
	f := &function{body: body, starts: make([]int32, body.NumValues())}
	for _, param := range body.Params {
		f.place(param)
	}
	for _, b := range body.Blocks {
		for _, v := range b.Values {
			f.place(v)
			for _, arg := range v.Args {
				f.place(arg)
			}
		}
		if b.Control != nil {
			f.place(b.Control)
		}
	}
	return f
}

func (f *function) place(v *ir.Value) {
	if f.starts[v.ID] != 0 {
		return
	}
	first := len(f.initial)
	f.starts[v.ID] = int32(first + 1)
	f.initial = append(f.initial, make([]lane, v.Type.Lanes)...)
	if v.Op == ir.OpConst {
		f.initial[first].bits = v.Int
	}
	if v.Op == ir.OpGlobal {
		f.variables = append(f.variables, v)
	}
}

func (m *machine) function(declared *ir.Func, inLibrary bool) *function {
	f := m.functions[declared]
	if f == nil {
		f = prepare(m.module.Definition(declared).Generate())
		f.inLibrary = inLibrary
		m.functions[declared] = f
	}
	return f
}

// A frame is one call of a function.
type frame struct {
	*workItem
	*function
	values  []lane
	allocas []uint64
}

// lanesPerStep converts the work of making a frame to steps.
const lanesPerStep = 16

func (w *workItem) newFrame(fn *function) *frame {
	w.spend(1 + len(fn.initial)/lanesPerStep)
	f := &frame{workItem: w, function: fn, values: slices.Clone(fn.initial)}
	for _, v := range fn.variables {
		f.lanes(v)[0].bits = w.variable(v.Aux.(*ir.Global))
	}
	return f
}

func (f *frame) lanes(v *ir.Value) []lane {
	first := f.starts[v.ID] - 1
	return f.values[first : first+int32(v.Type.Lanes)]
}

func (f *frame) scalar(v *ir.Value) lane { return f.values[f.starts[v.ID]-1] }

// run returns the function's result.
func (f *frame) run() []lane {
	var incoming []lane
	var from *ir.Block
	for b := f.body.Entry(); ; from, b = b, f.successor(b) {
		f.spend(len(b.Values) + 1)
		phis := b.Phis()
		// Phis take their values at once.
		incoming = incoming[:0]
		for _, phi := range phis {
			incoming = append(incoming, f.lanes(phi.Args[b.PredIndex(from)])...)
		}
		rest := incoming
		for _, phi := range phis {
			rest = rest[copy(f.lanes(phi), rest):]
		}
		for _, v := range b.Values[len(phis):] {
			f.execute(v, f.lanes(v))
		}
		if b.Exit == ir.Return {
			return f.leave(b.Control)
		}
	}
}

func (f *frame) leave(result *ir.Value) []lane {
	for _, address := range f.allocas {
		f.release(address)
	}
	if result == nil {
		return nil
	}
	return f.lanes(result)
}

func (f *frame) successor(b *ir.Block) *ir.Block {
	if b.Exit == ir.Jump {
		return b.Succs[0]
	}
	if b.Exit == ir.Unreachable {
		f.fail(&ir.Value{}, "reaches code that is marked as unreachable")
	}
	control := f.scalar(b.Control)
	if call := f.builtin; call != nil {
		call.doubt = max(call.doubt, control.doubt)
	} else {
		f.rely(b.Control, "branches on", control.doubt)
	}
	if b.Exit == ir.If {
		return b.Succs[1-control.bits]
	}
	for _, c := range b.Cases {
		if c.Value == control.bits {
			return c.Target
		}
	}
	return b.Succs[0]
}

func (f *frame) call(v *ir.Value, result []lane) {
	declared := v.Aux.(*ir.Func)
	// A function lists its callees, except those of the library.
	listed := slices.ContainsFunc(f.body.Func.Callees, func(c ir.Callee) bool { return c.Func == declared })
	callee := f.newFrame(f.machine.function(declared, f.inLibrary || !listed))
	for i, param := range callee.body.Params {
		copy(callee.lanes(param), f.lanes(v.Args[i]))
	}
	f.calls = append(f.calls, v)
	if callee.inLibrary && !f.inLibrary {
		f.callBuiltin(v, callee, result)
	} else {
		copy(result, callee.run())
	}
	f.calls = f.calls[:len(f.calls)-1]
}
