package passes

import (
	"slices"

	"scoria/compiler/ir"
	"scoria/compiler/layout"
)

// hugeKernel is the number of instructions from which a driver takes seconds for each
// pipeline. Applications that tune themselves try many local sizes, and so need many.
const hugeKernel = 30_000

// lowerArguments fills the empty entry point: it reads the arguments that are
// plain data, and inlines the kernel. Pointers and images stay parameters, so
// that later passes can trace them.
func lowerArguments(u *unit) bool {
	body := u.prepareKernel(u.f.Func)
	b := foldingBuilder(u.f)
	args := slices.Clone(u.f.Params)
	for i, arg := range u.signature.Args {
		switch arg.Kind {
		case layout.ByValue:
			args[i] = u.byValue(b, i, args[i].Type)
		case layout.Sampler:
			// As a constant of the pipeline, it lets the driver drop the other modes' code.
			args[i] = u.specConstant(b, u.specID(inputOf(layout.ArgSampler, i), 0))
		default:
		}
	}
	u.out.GuardsRange = u.variant.GuardRange ||
		body.NumValues() >= hugeKernel && u.ignoresGroups(body)
	if u.out.GuardsRange {
		b.If(withinRange(b), func() { inline(b, body, args) }, nil)
	} else {
		inline(b, body, args)
	}
	b.Return(nil)
	return true
}

func withinRange(b *ir.Builder) *ir.Value {
	within := b.Bool(true)
	for d := range dimensions {
		dim := int32Const(b, d)
		index := b.Binary(ir.OpSub, b.WorkItem(ir.GlobalID, dim), b.WorkItem(ir.GlobalOffset, dim))
		within = b.Binary(ir.OpAnd, within, b.Binary(ir.OpULt, index, b.WorkItem(ir.GlobalSize, dim)))
	}
	return within
}

func (u *unit) byValue(b *ir.Builder, index int, t ir.Type) *ir.Value {
	arg := u.signature.Args[index]
	size, word := int(arg.Size), ir.I32
	if t.Kind != ir.KindPointer && t.Bits == 64 {
		word = ir.I64
	}
	var words []*ir.Value
	for offset := 0; offset < size; offset += word.Size() {
		words = append(words, u.fieldPart(b, inputOf(layout.ArgBytes, index), size, offset, word))
	}
	switch t.Kind {
	case ir.KindBool:
		return b.BinaryInt(ir.OpNe, b.Resize(words[0], ir.I8, false), 0)
	case ir.KindPointer:
		copied := b.Alloca(4*len(words), max(int(arg.Align), 4))
		for i, w := range words {
			b.Store(b.Offset(copied, 4*i), w, 4)
		}
		return copied
	default:
		return b.Construct(repack(b, words, t.Scalar())[:t.Lanes]...)
	}
}
