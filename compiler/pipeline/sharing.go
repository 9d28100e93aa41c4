package pipeline

import (
	"slices"

	"scoria/compiler/analysis"
	"scoria/compiler/ir"
	"scoria/compiler/layout"
)

// leastShared is the size of the smallest function whose calls may share a copy.
const leastShared = 1500

// A form is a function with the lower.Function.LeastShared that it is inlined with.
type form struct {
	*ir.Func
	leastShared int
}

// mayRound reports whether v could give another result where a driver's compiler sees more constants.
// A kernel with such an instruction could not change its form once it is hot, so it copies its calls from the start.
func mayRound(v *ir.Value) bool {
	isFloat := func(a *ir.Value) bool { return a.Type.Kind == ir.KindFloat }
	return v.Op.Class() == ir.FloatArithmetic || v.Op.Class() == ir.FloatConversion ||
		(v.Op == ir.OpNative || v.Op == ir.OpImageSample) && slices.ContainsFunc(v.Args, isFloat)
}

// sharedForm returns the plain form, unless a kernel is huge and sharing at least halves it.
func (p *Pipeline) sharedForm(kernel *ir.Func) form {
	plain, target := form{Func: kernel}, p.program.Target
	whole := p.inlineForm(plain)
	switch {
	case !target.ShareAlways && (!target.ShareCalls || whole.Size() < analysis.HugeKernel), target.ChecksKernels():
		return plain
	// A format cannot be chosen in a loop.
	case whole.Contains(func(v *ir.Value) bool { return v.Op == ir.OpPrintf }):
		return plain
	case target.ShareAlways:
		return form{kernel, 1}
	case whole.Contains(mayRound):
		return plain
	}
	// A function that is shared gains nothing from constant arguments, so the largest go first.
	shared := form{kernel, whole.Size() / 2}
	for shared.leastShared/2 >= leastShared && p.inlineForm(shared).Size() >= analysis.HugeKernel {
		shared.leastShared /= 2
	}
	if 2*p.inlineForm(shared).Size() > whole.Size() {
		return plain
	}
	return shared
}

// lowerShared returns nil if the variant has no shared calls.
func (p *Pipeline) lowerShared(kernel *ir.Func, variant layout.Variant) (_ *layout.Kernel, err error) {
	defer ir.Catch(&err)
	if variant.CopiesCalls {
		return nil, nil
	}
	if shared := p.sharedForm(kernel); shared.leastShared > 0 {
		return p.lower(shared, variant, "")
	}
	return nil, nil
}
