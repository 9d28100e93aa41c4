package lower

import (
	"bytes"

	"scoria/compiler/analysis"
	"scoria/compiler/ir"
	"scoria/compiler/layout"
	"scoria/compiler/printf"
	"scoria/compiler/rewrite"
	"scoria/internal/round"
)

// Printf makes each printf reserve a record in the buffer that
// layout.Printf describes, and store its arguments there for the host to format.
func Printf(k *Kernel) bool {
	return rewrite.Ops(k.Body, func(b *ir.Builder, v *ir.Value) *ir.Value {
		if k.Out.Printf == nil {
			k.Out.Printf = &layout.Printf{StringsInConstants: true, Truncates: k.Target.Float32.Truncates.Holds(), Extra: k.Variant.ExtraPrintf}
		}
		return k.printf(b, v, v.Args[0], maxFormatChoices)
	}, ir.OpPrintf)
}

// maxFormatChoices bounds the nesting of conditionals that pick a format.
const maxFormatChoices = 4

func (k *Kernel) printf(b *ir.Builder, call, format *ir.Value, choices int) *ir.Value {
	if pick := analysis.Uncast(format); pick.Op == ir.OpSelect && choices > 0 {
		side := func(i int) func() *ir.Value {
			return func() *ir.Value { return k.printf(b, call, pick.Args[i], choices-1) }
		}
		return rewrite.Choose(b, pick.Args[0], ir.I32, side(1), side(2))
	}
	g, start := analysis.ConstantAt(format)
	if g == nil {
		ir.FailAt(call, "the format of printf is not a constant string")
	}
	text, _, _ := bytes.Cut(g.Init[min(start, len(g.Init)):], []byte{0})
	record := layout.PrintfFormat{ID: uint32(len(k.Out.Printf.Formats) + 1), Text: string(text)}

	values := []*ir.Value{b.Word(int(record.ID))}
	size := 4
	conversions := printf.Verbs(record.Text)
	for i, arg := range call.Args[1:] {
		arg = k.printfArgument(b, arg, i < len(conversions) && conversions[i] == 's')
		values = append(values, arg)
		record.ArgSizes = append(record.ArgSizes, uint32(round.Up(arg.Type.Size(), 4)))
		size += round.Up(arg.Type.Size(), 4)
	}
	k.Out.Printf.Formats = append(k.Out.Printf.Formats, record)
	return k.appendRecord(b, values, size)
}

func (k *Kernel) printfArgument(b *ir.Builder, arg *ir.Value, isString bool) *ir.Value {
	switch t := arg.Type; {
	case t.Kind == ir.KindPointer && isString:
		if g, offset := analysis.ConstantAt(arg); g != nil {
			return b.Word(k.constants.place(g) + offset)
		}
		offset := b.Binary(ir.OpSub, rewrite.ToBits(b, arg), k.field(b, layout.ConstantData, 0, ir.I64))
		return b.ResizeUnsigned(offset, ir.I32)
	case t.Kind == ir.KindPointer:
		return rewrite.ToBits(b, arg)
	case t == ir.F16:
		return b.Op(ir.OpFConvert, ir.F32, arg)
	case t.Bits < 32 && !t.IsVector():
		return b.ResizeUnsigned(arg, ir.I32)
	}
	return arg
}

func (k *Kernel) appendRecord(b *ir.Builder, values []*ir.Value, size int) *ir.Value {
	capacity := (layout.PrintfBufferSize+int(k.Out.Printf.Extra))/4 - 1
	buffer := k.address(b, layout.PrintfBuffer)
	atomic := func(op ir.AtomicOp, operands ...*ir.Value) *ir.Value {
		return b.Atomic(op, ir.I32, buffer, b.Word(ir.Relaxed), b.Word(ir.ScopeDevice), operands...)
	}
	start := atomic(ir.AtomicAdd, b.Word(size/4))
	fits := b.BinaryInt(ir.OpULe, start, int64(capacity-size/4))
	return rewrite.Choose(b, fits, ir.I32, func() *ir.Value {
		record := b.PtrAdd(buffer, b.BinaryInt(ir.OpMul, b.ResizeUnsigned(start, ir.I64), 4))
		offset := 4
		for _, v := range values {
			b.Store(b.Offset(record, offset), v, 4)
			offset += round.Up(v.Type.Size(), 4)
		}
		return b.Zero(ir.I32)
	}, func() *ir.Value {
		// Hold the count just past the end, so that it cannot wrap round to it again.
		atomic(ir.AtomicUMin, b.Word(2*capacity))
		return b.Word(-1)
	})
}
