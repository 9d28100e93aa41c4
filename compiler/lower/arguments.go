package lower

import (
	"slices"

	"scoria/compiler/analysis"
	"scoria/compiler/ir"
	"scoria/compiler/layout"
	"scoria/compiler/rewrite"
)

// Arguments fills the empty entry point: it reads the arguments that are
// plain data, and inlines the kernel. Pointers and images stay parameters, so
// that later passes can trace them.
func Arguments(k *Kernel) bool {
	body := k.function
	b := rewrite.Folding(k.Body)
	args := slices.Clone(k.Body.Params)
	for i, arg := range k.signature.Args {
		switch arg.Kind {
		case layout.ByValue:
			args[i] = k.byValue(b, i, args[i].Type)
		case layout.Sampler:
			// As a constant of the pipeline, it lets the driver drop the other modes' code.
			args[i] = k.specConstant(b, k.specID(inputOf(layout.ArgSampler, i), 0))
		default:
		}
	}
	k.Out.GuardsRange = k.Variant.GuardRange || analysis.Summarize(body).AlwaysGuardsRange
	if k.Out.GuardsRange {
		b.If(k.withinRange(b), func() { rewrite.Inline(b, body, args) }, nil)
	} else {
		rewrite.Inline(b, body, args)
	}
	b.Return(nil)
	return true
}

// withinRange has no test left, once the driver knows the local size, for a dimension in which that is 1.
func (k *Kernel) withinRange(b *ir.Builder) *ir.Value {
	within, width := b.Bool(true), ir.I32
	if k.Variant.WideIndex {
		width = ir.I64
	}
	for d := range Dimensions {
		ask := func(query ir.Query) *ir.Value { return b.ResizeUnsigned(b.WorkItem(query, b.Word(d)), width) }
		inside := b.Binary(ir.OpULt, b.Binary(ir.OpSub, ask(ir.GlobalID), ask(ir.GlobalOffset)), ask(ir.GlobalSize))
		within = b.Binary(ir.OpAnd, within, b.Binary(ir.OpOr, inside, b.BinaryInt(ir.OpEq, ask(ir.LocalSize), 1)))
	}
	return within
}

func (k *Kernel) byValue(b *ir.Builder, index int, t ir.Type) *ir.Value {
	arg := k.signature.Args[index]
	size, word := int(arg.Size), ir.I32
	if t.Kind != ir.KindPointer && t.Bits == 64 {
		word = ir.I64
	}
	var words []*ir.Value
	for offset := 0; offset < size; offset += word.Size() {
		words = append(words, k.fieldPart(b, inputOf(layout.ArgBytes, index), size, offset, word))
	}
	switch t.Kind {
	case ir.KindBool:
		return b.BinaryInt(ir.OpNe, b.ResizeUnsigned(words[0], ir.I8), 0)
	case ir.KindPointer:
		copied := b.Alloca(4*len(words), max(int(arg.Align), 4))
		if k.Target.ChecksKernels() {
			copied.Aux = &ir.Label{Name: arg.Name, Space: ir.Private}
		}
		for i, w := range words {
			b.Store(b.Offset(copied, 4*i), w, 4)
		}
		return copied
	default:
		return b.Construct(rewrite.Repack(b, words, t.Scalar())[:t.Lanes]...)
	}
}
