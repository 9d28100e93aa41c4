package lower

import (
	"slices"

	"scoria/compiler/analysis"
	"scoria/compiler/ir"
	"scoria/compiler/layout"
	"scoria/compiler/rewrite"
)

// searchable returns the buffers in which an access through a pointer that cannot be traced may be.
func (x binder) searchable(v *ir.Value) (buffers []layout.Input) {
	writes := analysis.AccessKind(v)&layout.Write != 0
	for i, arg := range x.signature.Args {
		if arg.Kind == layout.GlobalPointer || arg.Kind == layout.ConstantPointer && !writes || x.inMemory(i) {
			buffers = append(buffers, inputOf(layout.ArgMemory, i))
		}
	}
	if x.globals.size > 0 {
		x.Out.UsesGlobals = true
		buffers = append(buffers, inputOf(layout.GlobalData, 0))
	}
	if x.constants.size > 0 && !writes {
		buffers = append(buffers, inputOf(layout.ConstantData, 0))
	}
	if root := analysis.RootOf(v.Args[0]); root.Op == ir.OpIntToPtr && x.isForeign(root.Args[0], foreignDepth) {
		x.noteForeignPointer(v, len(buffers) > 0)
	}
	return buffers
}

// search does an access in the first of some buffers that its address is in, or else fails the launch.
func (x binder) search(v *ir.Value, buffers []layout.Input) *ir.Value {
	b := x.b
	if len(buffers) == 0 {
		failure := "a pointer was in none of the kernel's buffers"
		if v.Pos != nil {
			failure += " at " + v.Pos.String()
		}
		x.storeFailure(b, failure+". To reach any other needs "+missingAddresses)
		return x.nothing(v)
	}
	buffer := buffers[0]
	offset := b.Binary(ir.OpSub, b.Op(ir.OpPtrToInt, ir.I64, v.Args[0]), x.field(b, buffer.Source, int(buffer.Index), ir.I64))
	return rewrite.Choose(b, b.Binary(ir.OpULt, offset, x.sizeOf(buffer)), v.Type, func() *ir.Value {
		return x.access(v, buffer, b.BinaryInt(ir.OpLShr, b.ResizeUnsigned(offset, ir.I32), int64(x.unitOf(v))))
	}, func() *ir.Value { return x.search(v, buffers[1:]) })
}

func (x binder) sizeOf(buffer layout.Input) *ir.Value {
	switch buffer.Source {
	case layout.GlobalData:
		return x.b.Int(ir.I64, int64(x.globals.size))
	case layout.ConstantData:
		return x.b.Int(ir.I64, int64(x.constants.size))
	default:
		return x.field(x.b, layout.ArgMemorySize, int(buffer.Index), ir.I64)
	}
}

// foreignDepth is enough for an address that is put together from bytes.
const foreignDepth = 10

// isForeign reports whether an address is only the bits of an argument, or of what a buffer
// holds. The host or another kernel made it, so it may well be that of any buffer.
func (x binder) isForeign(address *ir.Value, depth int) bool {
	switch in, _ := address.Aux.(*ir.Input); {
	case in != nil:
		f := x.inputs.parts[in]
		return f != nil && f.Source == layout.ArgBytes
	case address.Op == ir.OpLoad:
		buffer, bound := address.Aux.(*ir.Buffer)
		return bound && x.Out.Descriptors[buffer.Binding].Source == layout.ArgMemory
	case depth == 0 || !address.IsPure() || len(address.Args) == 0 || address.Op == ir.OpPtrToInt:
		return false
	}
	return !slices.ContainsFunc(address.Args, func(a *ir.Value) bool { return !a.IsConst() && !x.isForeign(a, depth-1) })
}

// noteForeignPointer refuses a kernel that has no buffer for such a pointer to be in, and warns once of any other.
func (x binder) noteForeignPointer(v *ir.Value, hasBuffers bool) {
	const problem = "this pointer comes from outside the kernel. To reach a buffer that is no argument needs"
	if !hasBuffers {
		needAddresses(v.Pos, problem)
	}
	if len(x.Out.Warnings) == 0 {
		x.Out.Warnings = append(x.Out.Warnings, diagnostic(v.Pos, "warning", problem+" "+missingAddresses))
	}
}
