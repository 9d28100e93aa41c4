package passes

import (
	"bytes"
	"strings"

	"scoria/compiler/ir"
	"scoria/compiler/layout"
	"scoria/internal/round"
)

// lowerPrintf makes each printf reserve a record in the buffer that
// layout.Printf describes, and store its arguments there for the host to format.
func lowerPrintf(u *unit) bool {
	return rewriteOps(u.f, func(b *ir.Builder, v *ir.Value) *ir.Value {
		if u.out.Printf == nil {
			u.out.Printf = &layout.Printf{StringsInConstants: true, Extra: u.variant.ExtraPrintf}
		}
		return u.printf(b, v, v.Args[0], maxFormatChoices)
	}, ir.OpPrintf)
}

// maxFormatChoices bounds the nesting of conditionals that pick a format.
const maxFormatChoices = 4

func (u *unit) printf(b *ir.Builder, call, format *ir.Value, choices int) *ir.Value {
	if pick := uncast(format); pick.Op == ir.OpSelect && choices > 0 {
		side := func(i int) func() *ir.Value {
			return func() *ir.Value { return u.printf(b, call, pick.Args[i], choices-1) }
		}
		return choose(b, pick.Args[0], ir.I32, side(1), side(2))
	}
	g, start := constantAt(format)
	if g == nil {
		failAt(call, "the format of printf is not a constant string")
	}
	text, _, _ := bytes.Cut(g.Init[min(start, len(g.Init)):], []byte{0})
	record := layout.PrintfFormat{ID: uint32(len(u.out.Printf.Formats) + 1), Text: string(text)}

	values := []*ir.Value{int32Const(b, int(record.ID))}
	size := 4
	conversions := printfConversions(record.Text)
	for i, arg := range call.Args[1:] {
		arg = u.printfArgument(b, arg, i < len(conversions) && conversions[i] == 's')
		values = append(values, arg)
		record.ArgSizes = append(record.ArgSizes, uint32(round.Up(arg.Type.Size(), 4)))
		size += round.Up(arg.Type.Size(), 4)
	}
	u.out.Printf.Formats = append(u.out.Printf.Formats, record)
	return u.appendRecord(b, values, size)
}

// printfConversions returns the conversion letter of each argument that a format takes.
func printfConversions(format string) []byte {
	var letters []byte
	for {
		_, rest, found := strings.Cut(format, "%")
		end := strings.IndexAny(rest, "%diouxXfFeEgGaAcsp")
		if !found || end < 0 {
			return letters
		}
		if rest[end] != '%' {
			letters = append(letters, rest[end])
		}
		format = rest[end+1:]
	}
}

func (u *unit) printfArgument(b *ir.Builder, arg *ir.Value, isString bool) *ir.Value {
	switch t := arg.Type; {
	case t.Kind == ir.KindPointer && isString:
		if g, offset := constantAt(arg); g != nil {
			return int32Const(b, u.constants.place(g)+offset)
		}
		offset := b.Binary(ir.OpSub, toBits(b, arg), u.field(b, layout.ConstantData, 0, ir.I64))
		return b.Resize(offset, ir.I32, false)
	case t.Kind == ir.KindPointer:
		return toBits(b, arg)
	case t == ir.F16:
		return b.Op(ir.OpFConvert, ir.F32, arg)
	case t.Bits < 32 && !t.IsVector():
		return b.Resize(arg, ir.I32, false)
	}
	return arg
}

func (u *unit) appendRecord(b *ir.Builder, values []*ir.Value, size int) *ir.Value {
	capacity := (layout.PrintfBufferSize+int(u.out.Printf.Extra))/4 - 1
	buffer := u.address(b, layout.PrintfBuffer)
	atomic := func(op ir.AtomicOp, operands ...*ir.Value) *ir.Value {
		return b.Atomic(op, ir.I32, buffer, int32Const(b, ir.Relaxed), int32Const(b, ir.ScopeDevice), operands...)
	}
	start := atomic(ir.AtomicAdd, int32Const(b, size/4))
	fits := b.BinaryInt(ir.OpULe, start, int64(capacity-size/4))
	return choose(b, fits, ir.I32, func() *ir.Value {
		record := b.PtrAdd(buffer, b.BinaryInt(ir.OpMul, b.Resize(start, ir.I64, false), 4))
		offset := 4
		for _, v := range values {
			b.Store(b.Offset(record, offset), v, 4)
			offset += round.Up(v.Type.Size(), 4)
		}
		return b.Zero(ir.I32)
	}, func() *ir.Value {
		// Hold the count just past the end, so that it cannot wrap round to it again.
		atomic(ir.AtomicUMin, int32Const(b, 2*capacity))
		return int32Const(b, -1)
	})
}
