package builtins

import (
	"math"
	"slices"

	"scoria/compiler/ir"
)

// OpenCL requires denormals of doubles, and Vulkan lets a driver flush them. On such a driver comparisons are
// replaced, and a pass guards arithmetic. That would slow the polynomials of the long built-in functions,
// so their instructions are Raw, and they deal with denormals where those can arise.

// emulatesDenormals reports whether the library makes up for denormals of t that the driver flushes.
func (l *Library) emulatesDenormals(t ir.Type) bool {
	return t.Scalar() == ir.F64 && !l.opts.DenormsAreZero && !l.opts.UnsafeMath && l.target.FlushesDoubles.Holds()
}

// These name the functions of gradual.cl.
var (
	gradualArithmetic  = map[ir.Op]string{ir.OpFAdd: "add", ir.OpFMul: "multiply", ir.OpFDiv: "divide", ir.OpNative: "fma"}
	gradualComparisons = map[ir.Op]string{ir.OpFEq: "equal", ir.OpFNe: "unequal", ir.OpFLt: "less", ir.OpFLe: "less_or_equal"}
)

// Gradual implements ir.Library.
func (l *Library) Gradual(op ir.Op) *ir.Func {
	if !l.emulatesDenormals(ir.F64) {
		return nil
	}
	return l.sourceFunc("gradual.cl", ir.F64.Bits, gradualArithmetic[op])
}

// shortSources are the files whose instructions on doubles keep denormals as a program's do.
var shortSources = []string{"basic.cl", "common.cl", "prescribed.cl"}

// keepRaw is a Fold that marks arithmetic on doubles, and comparisons of them. A Raw division would not be exact.
func keepRaw(b *ir.Builder, v *ir.Value) *ir.Value {
	if len(v.Args) == 0 || v.Args[0].Type.Scalar() != ir.F64 {
		return nil
	}
	if callee, ok := v.Aux.(*ir.Func); ok && callee.Name == "mad" {
		return b.OpFlags(ir.OpMad, ir.Raw, v.Type, v.Args...)
	}
	if class := v.Op.Class(); class == ir.FloatArithmetic && v.Op != ir.OpFDiv || class == ir.FloatComparison {
		v.Flags |= ir.Raw
	}
	return nil
}

// keepAllRaw applies keepRaw to the functions of a source file, unless that is a short one.
func keepAllRaw(file string, m *ir.Module) {
	if slices.Contains(shortSources, file) {
		return
	}
	// Static functions are listed only as callees.
	pending, seen := slices.Clone(m.Funcs), map[*ir.Func]bool{}
	for i := 0; i < len(pending); i++ {
		f := pending[i]
		if seen[f] {
			continue
		}
		seen[f] = true
		for _, callee := range f.Callees {
			pending = append(pending, callee.Func)
		}
		emit := f.Emit
		f.Emit = func(b *ir.Builder) {
			b.Fold = func(v *ir.Value) *ir.Value { return keepRaw(b, v) }
			emit(b)
		}
	}
}

// slopes has the derivative at zero of each function that is zero there.
var slopes = map[string]float64{
	"asin": 1, "asinh": 1, "atan": 1, "atanh": 1, "expm1": 1, "log1p": 1, "sin": 1, "sincos": 1, "sinh": 1, "tan": 1, "tanh": 1,
	"sinpi": math.Pi, "tanpi": math.Pi, "asinpi": 1 / math.Pi, "atanpi": 1 / math.Pi, "erf": 2 / math.SqrtPi,
}

// linearNearZero takes those of b's functions that have a slope for straight lines, where their own steps might underflow.
func linearNearZero(b body) body {
	return func(e *emitter, a []*ir.Value) *ir.Value {
		result := b(e, a)
		slope, ok := slopes[e.Func.Name]
		if !ok || !e.lib.emulatesDenormals(a[0].Type) {
			return result
		}
		x := a[0]
		line := x
		if slope != 1 {
			line = e.fmul(x, e.Float(x.Type, slope))
		}
		return e.Select(e.Binary(ir.OpFLt, e.call("fabs", x), e.Float(x.Type, 0x1p-900)), line, result)
	}
}

// angleInHalfTurns is atan2pi. libclc's loses denormal operands and results.
func angleInHalfTurns(e *emitter, a []*ir.Value) *ir.Value {
	if !e.lib.emulatesDenormals(a[0].Type) {
		return callLibclc(e, a)
	}
	return e.Binary(ir.OpFDiv, e.call("atan2", a...), e.Float(ir.F64, math.Pi))
}
