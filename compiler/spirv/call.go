package spirv

import (
	"regexp"
	"strconv"
	"strings"

	"scoria/compiler/ir"
	"scoria/compiler/spirv/spv"
)

var callExpressions = map[spv.Op]expression{
	spv.OpFunctionCall: (*reader).call,
	spv.OpExtInst:      (*reader).extended,
}

func (r *reader) call(in spv.Inst, t *typ) *ir.Value {
	f := r.funcs[in[3]]
	if f == nil || len(f.params) != len(in[4:]) {
		failf("the call %%%d is invalid", in.Result())
	}
	if name, s := demangle(f.Name); f.Emit == nil && name != "" {
		if args := r.operands(in[4:]); r.bestForm(name, s, t.ir, args) != nil {
			return r.builtin(name, s, t.ir, args...)
		}
	}
	var args []*ir.Value
	if f.result.aggregate {
		args = append(args, r.temporary(f.result))
	}
	for i, arg := range r.operands(in[4:]) {
		// The callee gets copies of structures, in private memory.
		if t := arg.typ; t.aggregate {
			arg.Value = r.load(t, arg.Value, t.align, 0)
		} else if id := f.params[i].Result(); r.hasAttribute(id, spv.FunctionParameterAttributeByVal) {
			t = r.pointee(t)
			duplicate := r.Variable("", t.size, r.alignment(id, t))
			r.Copy(duplicate, arg.Value, t.size, t.align)
			arg.Value = r.SpaceCast(duplicate, arg.Type.Space)
		}
		args = append(args, arg.Value)
	}
	result := r.Call(f.Func, args...)
	if f.result.aggregate {
		return args[0]
	}
	return result
}

var (
	mangledName = regexp.MustCompile(`^_Z([0-9]+)(.+)$`)
	// mangledInteger finds the letter of a first parameter that is an integer, or a vector of or a pointer to one.
	mangledInteger = regexp.MustCompile(`^(?:[PKV]|U3AS[0-9]|U7_Atomic|Dv[0-9]+_)*([cahstijlm])`)
)

// demangle returns the name in a C++ symbol, or "", and the sign of its first
// parameter. clang's own back end imports some built-in functions that way.
func demangle(symbol string) (name string, s sign) {
	parts := mangledName.FindStringSubmatch(symbol)
	if parts == nil {
		return "", signed
	}
	length, err := strconv.Atoi(parts[1])
	if err != nil || length > len(parts[2]) {
		return "", signed
	}
	letter := mangledInteger.FindStringSubmatch(parts[2][length:])
	return parts[2][:length], sign(letter == nil || !strings.ContainsAny(letter[1], "htjm"))
}

// sign says how to take integers, which have none in SPIR-V.
type sign bool

const (
	signed   sign = true
	unsigned sign = false
)

// plain is a scalar or a vector that has no SPIR-V type.
func plain(v *ir.Value) value { return value{Value: v} }

// builtinOf translates an instruction whose operands are those of a built-in function.
func builtinOf(name string, s sign) expression {
	return func(r *reader, in spv.Inst, t *typ) *ir.Value { return r.builtin(name, s, t.ir, r.operands(in[3:])...) }
}

// builtin calls the form of an OpenCL C function that best fits the arguments and the result.
// A Bool stands for an int, either way.
func (r *reader) builtin(name string, s sign, result ir.Type, args ...value) *ir.Value {
	best := r.bestForm(name, s, result, args)
	if best == nil {
		types := make([]string, len(args))
		for i, arg := range args {
			types[i] = arg.Type.String()
		}
		failf("the built-in function %v %s(%s) is not available on this device", result, name, strings.Join(types, ", "))
	}
	converted := make([]*ir.Value, len(args))
	for i, arg := range args {
		converted[i] = r.adapt(arg.Value, best.Func.Params[i])
	}
	return r.adapt(r.Call(best.Func, converted...), result)
}

func (r *reader) bestForm(name string, s sign, result ir.Type, args []value) (best *ir.Builtin) {
	if r.evaluating || r.options.Library == nil {
		return nil
	}
	least := noFit
	for _, form := range r.options.Library.Overloads(name) {
		if cost := r.formCost(form, s, result, args); cost < least {
			best, least = form, cost
		}
	}
	return best
}

// The costs of passing an argument, each worse than any sum of the ones before.
const (
	otherSign    = 1
	otherPointee = 1 << 4
	otherWidth   = 1 << 8
	noFit        = 1 << 12
)

func (r *reader) formCost(form *ir.Builtin, s sign, result ir.Type, args []value) int {
	if len(form.Params) != len(args) {
		return noFit
	}
	cost := typeCost(form.Func.Result, result)
	for i, param := range form.Params {
		arg := args[i]
		cost += typeCost(arg.Type, param.Type())
		if param.Elem().Kind == ir.KindInt && param.Base.IsSigned() != bool(s) {
			cost += otherSign
		}
		switch t := arg.typ; {
		case t == nil:
		case t.op == spv.OpTypePointer && r.pointee(t).ir != param.Elem():
			cost += otherPointee
		case t.op == spv.OpTypeImage && (t.shape != param.Shape || t.access != param.Access):
			return noFit
		}
	}
	return cost
}

func typeCost(from, to ir.Type) int {
	integral := func(t ir.Type) bool { return t.Kind == ir.KindInt || t.Kind == ir.KindBool }
	switch {
	case from == to:
		return 0
	case integral(from) && integral(to) && from.Lanes == to.Lanes:
		return otherWidth
	}
	return noFit
}

// adapt converts between the types that typeCost lets fit.
func (r *reader) adapt(x *ir.Value, t ir.Type) *ir.Value {
	if t.Kind == ir.KindBool && x.Type != t {
		return r.BinaryInt(ir.OpNe, x, 0)
	}
	return r.Resize(x, t, false)
}

// builtInFunctions names the function that gives each built-in variable.
var builtInFunctions = map[spv.BuiltIn]string{
	spv.BuiltInGlobalInvocationId: "get_global_id", spv.BuiltInLocalInvocationId: "get_local_id",
	spv.BuiltInWorkgroupId: "get_group_id", spv.BuiltInGlobalOffset: "get_global_offset",
	spv.BuiltInGlobalSize: "get_global_size", spv.BuiltInWorkgroupSize: "get_local_size",
	spv.BuiltInEnqueuedWorkgroupSize: "get_enqueued_local_size", spv.BuiltInNumWorkgroups: "get_num_groups",
	spv.BuiltInWorkDim: "get_work_dim", spv.BuiltInGlobalLinearId: "get_global_linear_id",
	spv.BuiltInLocalInvocationIndex: "get_local_linear_id",

	spv.BuiltInSubgroupSize: "get_sub_group_size", spv.BuiltInSubgroupMaxSize: "get_max_sub_group_size",
	spv.BuiltInNumSubgroups: "get_num_sub_groups", spv.BuiltInNumEnqueuedSubgroups: "get_enqueued_num_sub_groups",
	spv.BuiltInSubgroupId: "get_sub_group_id", spv.BuiltInSubgroupLocalInvocationId: "get_sub_group_local_id",
	spv.BuiltInSubgroupEqMask: "get_sub_group_eq_mask",
	spv.BuiltInSubgroupGeMask: "get_sub_group_ge_mask", spv.BuiltInSubgroupGtMask: "get_sub_group_gt_mask",
	spv.BuiltInSubgroupLeMask: "get_sub_group_le_mask", spv.BuiltInSubgroupLtMask: "get_sub_group_lt_mask",
}

// builtInVariable returns the address of a private copy of a built-in variable.
func (r *reader) builtInVariable(which spv.BuiltIn, t *typ) *ir.Value {
	name, ok := builtInFunctions[which]
	if !ok {
		failf("the built-in variable %v is not supported", which)
	}
	p := r.temporary(t)
	if t.ir.Lanes != 3 {
		r.Store(p, r.builtin(name, unsigned, t.ir), t.align)
		return p
	}
	lanes := make([]*ir.Value, 3)
	for dim := range lanes {
		lanes[dim] = r.builtin(name, unsigned, t.ir.Scalar(), plain(r.Int(ir.I32, int64(dim))))
	}
	r.Store(p, r.Construct(lanes...), t.align)
	return p
}
