package spirv

import (
	"scoria/compiler/ir"
	"scoria/compiler/spirv/spv"
)

var conversionExpressions = map[spv.Op]expression{
	spv.OpConvertFToU:    conversion(ir.OpFToU, signed, unsigned),
	spv.OpConvertFToS:    conversion(ir.OpFToS, signed, signed),
	spv.OpConvertSToF:    conversion(ir.OpSToF, signed, signed),
	spv.OpConvertUToF:    conversion(ir.OpUToF, unsigned, signed),
	spv.OpFConvert:       conversion(ir.OpFConvert, signed, signed),
	spv.OpUConvert:       conversion(ir.OpZExt, unsigned, unsigned),
	spv.OpSConvert:       conversion(ir.OpSExt, signed, signed),
	spv.OpSatConvertSToU: saturated(signed, unsigned),
	spv.OpSatConvertUToS: saturated(unsigned, signed),

	spv.OpConvertPtrToU: func(r *reader, in spv.Inst, t *typ) *ir.Value {
		return r.resized(r.Op(ir.OpPtrToInt, ir.I64, r.arg(in, 3)), t.ir, unsigned)
	},
	spv.OpConvertUToPtr: func(r *reader, in spv.Inst, t *typ) *ir.Value {
		return r.Op(ir.OpIntToPtr, t.ir, r.resized(r.arg(in, 3), ir.I64, unsigned))
	},
	spv.OpPtrCastToGeneric: (*reader).spaceCast,
	spv.OpGenericCastToPtr: (*reader).spaceCast,
	spv.OpGenericCastToPtrExplicit: func(r *reader, in spv.Inst, t *typ) *ir.Value {
		return r.Select(r.inSpace(r.arg(in, 3), t.ir.Space), r.spaceCast(in, t), r.Zero(t.ir))
	},
	spv.OpBitcast: (*reader).bitcast,
}

// roundingSuffix returns the ending of an OpenCL C name for a rounding mode.
func roundingSuffix(mode uint32) string {
	suffixes := [...]string{
		spv.FPRoundingModeRTE: "_rte", spv.FPRoundingModeRTZ: "_rtz", spv.FPRoundingModeRTP: "_rtp", spv.FPRoundingModeRTN: "_rtn",
	}
	if int(mode) >= len(suffixes) {
		failf("the rounding mode %d is unknown", mode)
	}
	return suffixes[mode]
}

func conversion(op ir.Op, from, to sign) expression {
	return func(r *reader, in spv.Inst, t *typ) *ir.Value {
		x, suffix := r.operand(in[3]), ""
		if t.ir.Kind == ir.KindInt && r.decoration(in.Result(), spv.DecorationSaturatedConversion) != nil {
			suffix = "_sat"
		}
		if mode, ok := r.literal(in.Result(), spv.DecorationFPRoundingMode); ok {
			suffix += roundingSuffix(mode)
		}
		switch {
		case suffix != "":
			return r.builtin("convert_"+numberName(t.ir, to)+suffix, from, t.ir, x)
		case op == ir.OpZExt || op == ir.OpSExt || x.Type == t.ir:
			return r.resized(x.Value, t.ir, from)
		}
		return r.Op(op, t.ir, x.Value)
	}
}

func saturated(from, to sign) expression {
	return func(r *reader, in spv.Inst, t *typ) *ir.Value {
		return r.builtin("convert_"+numberName(t.ir, to)+"_sat", from, t.ir, r.operand(in[3]))
	}
}

func (r *reader) spaceCast(in spv.Inst, t *typ) *ir.Value {
	return r.SpaceCast(r.arg(in, 3), t.ir.Space)
}

func (r *reader) bitcast(in spv.Inst, t *typ) *ir.Value {
	x := r.arg(in, 3)
	switch fromPointer, toPointer := x.Type.Kind == ir.KindPointer, t.ir.Kind == ir.KindPointer; {
	case fromPointer && toPointer:
		return x
	case fromPointer:
		return r.Bitcast(r.Op(ir.OpPtrToInt, ir.I64, x), t.ir)
	case toPointer:
		return r.Op(ir.OpIntToPtr, t.ir, r.Bitcast(x, ir.I64))
	}
	return r.Bitcast(x, t.ir)
}
