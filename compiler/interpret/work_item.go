package interpret

import (
	"errors"
	"fmt"
	"slices"

	"scoria/compiler/ir"
	"scoria/compiler/layout"
)

// A workItem is a coroutine that pauses at each barrier.
type workItem struct {
	*machine
	localID [3]uint64
	// index is the linear local id.
	index uint32

	resume func() (barrier, bool)
	pause  func(barrier) bool
	err    error

	// calls are the instructions that led to the running function. The first userCalls are in the program's own functions.
	calls     []*ir.Value
	userCalls int
	// builtin is the state of the outermost built-in function, or nil in the program's own code.
	builtin *builtinCall

	// Lowered code keeps its variables here.
	arrays    map[*ir.Array]*region
	registers map[*ir.Register][]lane
}

// A barrier is where a work-item waits.
type barrier struct {
	instruction *ir.Value
	fences      uint64
}

var errAbandoned = errors.New("another work-item has failed")

func (w *workItem) run(kernel *function, pause func(barrier) bool) {
	defer ir.Catch(&w.err)
	w.pause = pause
	f := w.newFrame(kernel)
	if w.shader == nil {
		for i, param := range kernel.body.Params {
			w.passArgument(i, param.Type, f.lanes(param))
		}
	} else {
		w.arrays, w.registers = map[*ir.Array]*region{}, map[*ir.Register][]lane{}
	}
	f.run()
}

// advance runs to the next barrier, and reports false at the kernel's end.
func (w *workItem) advance() (reached barrier, waits bool) {
	reached, waits = w.resume()
	if w.err != nil {
		ir.Fail(w.err)
	}
	return reached, waits
}

func (w *workItem) wait(v *ir.Value, fences uint64) {
	if v.Int != ir.ScopeWorkGroup {
		unsupported("sub-group functions")
	}
	if !w.pause(barrier{v, fences}) {
		ir.Fail(errAbandoned)
	}
}

func (w *workItem) passArgument(i int, t ir.Type, into []lane) {
	arg, param := &w.Args[i], &w.signature.Args[i]
	switch {
	case param.Kind == layout.LocalPointer:
		if w.group.args[i] == 0 {
			w.group.args[i] = w.add(w.newVariable(ir.Local, arg.LocalSize), fullAlignment)
		}
		into[0].bits = w.group.args[i]
	case param.Kind == layout.GlobalPointer || param.Kind == layout.ConstantPointer:
		into[0].bits = w.pointer(i)
	case t.Kind == ir.KindPointer:
		structure := w.newRegion(ir.Private, uint64(len(arg.Bytes)), Certain)
		copy(structure.bytes, arg.Bytes)
		into[0].bits = w.add(structure, fullAlignment)
	case len(arg.Bytes) < t.Size():
		ir.Fail(fmt.Errorf("argument %d has %d bytes, and its parameter %d", i, len(arg.Bytes), t.Size()))
	default:
		certain(arg.Bytes).read(0, t, into)
	}
}

func (w *workItem) globalID() (id [3]uint64) {
	for d := range id {
		id[d] = w.Offset[d] + w.group.id[d]*w.Local[d] + w.localID[d]
	}
	return id
}

// query answers OpWorkItem.
func (w *workItem) query(q ir.Query, dimension uint64) uint64 {
	var answers [3]uint64
	switch q {
	case ir.WorkDim:
		return uint64(w.Dimensions)
	case ir.GlobalID:
		answers = w.globalID()
	case ir.LocalID:
		answers = w.localID
	case ir.GroupID:
		answers = w.group.id
	case ir.GlobalOffset:
		answers = w.Offset
	case ir.GlobalSize:
		answers = w.Global
	case ir.LocalSize:
		answers = w.group.size
	case ir.EnqueuedLocalSize:
		answers = w.Local
	case ir.GroupCount:
		answers = w.groupCount()
	default:
		unsupported("sub-group functions")
	}
	if dimension >= uint64(len(answers)) {
		return truth(q.IsSize())
	}
	return answers[dimension]
}

// describe places a problem of an instruction in the program's own code.
func (w *workItem) describe(v *ir.Value, problem string) *Undefined {
	if w.builtin != nil {
		v = w.calls[w.userCalls-1]
	}
	return &Undefined{Pos: v.Pos, WorkItem: w.globalID(), Problem: problem}
}

func (w *workItem) fail(v *ir.Value, format string, args ...any) {
	ir.Fail(w.describe(v, fmt.Sprintf(format, args...)))
}

func (w *workItem) noteLapse(v *ir.Value, problem string) {
	if w.report.Lapse == nil {
		w.report.Lapse = w.describe(v, problem)
	}
}

// rely notes that the course of the work-item depends on a value, in the way that a phrase such as "branches on" says.
func (w *workItem) rely(v *ir.Value, use string, doubt Doubt) {
	switch {
	case doubt == Certain:
	case doubt <= Address:
		w.report.Approximate = true
	default:
		w.fail(v, "%s %v", use, doubt)
	}
}

// callBuiltin runs a function of the library for the program. What is in doubt within it is in doubt only in its results.
func (w *workItem) callBuiltin(v *ir.Value, callee *frame, result []lane) {
	call := &builtinCall{approximates: isApproximate(callee.body.Func.Name)}
	if call.approximates {
		call.doubt = Approximate
	}
	for _, param := range callee.body.Params {
		if slices.ContainsFunc(callee.lanes(param), func(x lane) bool { return isDenormal(param.Type, x.bits) }) {
			call.doubt = Approximate
		}
	}
	w.builtin, w.userCalls = call, len(w.calls)
	copy(result, callee.run())
	w.builtin = nil
	for i := range result {
		result[i].doubt = max(result[i].doubt, call.doubt, floatDoubt(v.Type, result[i].bits))
	}
}
