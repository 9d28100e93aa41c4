package lower

import (
	"scoria/compiler/ir"
	"scoria/compiler/rewrite"
)

// Inline replaces every call by the callee's prepared body. Vulkan cannot
// pass a cast private pointer to a function, and drivers inline everything anyway.
func Inline(f *Function) bool {
	return rewrite.Ops(f.Body, func(b *ir.Builder, call *ir.Value) *ir.Value {
		return rewrite.Inline(b, f.Inlined(call.Aux.(*ir.Func)), call.Args)
	}, ir.OpCall)
}
