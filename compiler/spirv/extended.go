package spirv

import (
	"fmt"
	"strings"

	"scoria/compiler/ir"
	"scoria/compiler/spirv/spv"
)

// isDebugSet reports whether an extended instruction set has no effect on results.
func isDebugSet(name string) bool {
	return name == "OpenCL.DebugInfo.100" || name == "DebugInfo" || name == "SPIRV.debug" || strings.HasPrefix(name, "NonSemantic.")
}

// renamed has the instructions of OpenCL.std whose functions are named otherwise.
var renamed = map[spv.OpenCL]string{spv.OpenCLFclamp: "clamp", spv.OpenCLFmaxCommon: "max", spv.OpenCLFminCommon: "min"}

// extended translates an OpExtInst. Most are a function of the same name, after a prefix for the sign.
func (r *reader) extended(in spv.Inst, t *typ) *ir.Value {
	if set := r.text(in[3]); isDebugSet(set) {
		return nil
	} else if set != "OpenCL.std" {
		failf("the instruction set %q is not supported", set)
	}
	op := spv.OpenCL(in[4])
	switch {
	case op == spv.OpenCLPrefetch:
		return nil
	case op == spv.OpenCLPrintf:
		return r.printf(in)
	case spv.OpenCLVloadn <= op && op <= spv.OpenCLVstoreaHalfnR:
		return r.vectorAccess(op, in, t)
	}
	name, isUnsigned := strings.CutPrefix(strings.TrimPrefix(op.String(), "s_"), "u_")
	if other, ok := renamed[op]; ok {
		name = other
	}
	return r.builtin(name, sign(!isUnsigned), t.ir, r.operands(in[5:])...)
}

// vectorAccess translates vloadn, vstorea_halfn_r and their kin. A final n
// stands for the lanes, and _r for a rounding mode in the last operand.
func (r *reader) vectorAccess(op spv.OpenCL, in spv.Inst, t *typ) *ir.Value {
	name, rounded := strings.CutSuffix(op.String(), "_r")
	data, args := t.ir, []value{r.operand(at(in, 5)), r.operand(at(in, 6))}
	if strings.HasPrefix(name, "vstore") {
		data, args = args[0].Type, append(args, r.operand(at(in, 7)))
	}
	if name = strings.TrimSuffix(name, "n"); data.IsVector() {
		name += fmt.Sprint(data.Lanes)
	} else {
		// One element needs no more than its own alignment.
		name = strings.Replace(name, "a_half", "_half", 1)
	}
	if rounded {
		name += roundingSuffix(at(in, 8))
	}
	return r.builtin(name, unsigned, t.ir, args...)
}

func (r *reader) printf(in spv.Inst) *ir.Value {
	args := []*ir.Value{r.arg(in, 5)}
	for _, arg := range r.operands(in[6:]) {
		switch arg.Type {
		case ir.Bool, ir.I8, ir.I16:
			arg.Value = r.resized(arg.Value, ir.I32, unsigned)
		case ir.F16:
			arg.Value = r.Op(ir.OpFConvert, ir.F32, arg.Value)
		}
		args = append(args, arg.Value)
	}
	return r.Op(ir.OpPrintf, ir.I32, args...)
}
