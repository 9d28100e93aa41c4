package builtins

import (
	"slices"

	"scoria/compiler/ir"
)

// emulatesDenormals reports whether the library makes up for denormals of t that the
// driver flushes. OpenCL requires them of doubles. Only functions that are a few
// operations long do so: it makes an operation several times slower.
func (l *Library) emulatesDenormals(t ir.Type) bool {
	return t.Scalar() == ir.F64 && !l.opts.UnsafeMath && l.target.FlushesDoubles.Holds()
}

// gradual applies op to each lane, or else the function of gradual.cl that emulates it.
func (e *emitter) gradual(name string, op ir.Op, x, y *ir.Value) *ir.Value {
	if !e.lib.emulatesDenormals(x.Type) {
		return e.Binary(op, x, y)
	}
	return e.vector(x.Type.Lanes, func(i int) *ir.Value {
		return e.callSource("gradual.cl", x.Type.Bits, name, e.Extract(x, i), e.Extract(y, i))
	})
}

func (e *emitter) gradualAdd(x, y *ir.Value) *ir.Value { return e.gradual("add", ir.OpFAdd, x, y) }
func (e *emitter) gradualMul(x, y *ir.Value) *ir.Value { return e.gradual("multiply", ir.OpFMul, x, y) }

func (e *emitter) gradualSub(x, y *ir.Value) *ir.Value {
	if !e.lib.emulatesDenormals(x.Type) {
		return e.fsub(x, y)
	}
	return e.gradualAdd(x, e.fneg(y))
}

// likeIdentity names the functions whose value at a denormal is that denormal.
var likeIdentity = []string{"asin", "asinh", "atan", "atanh", "expm1", "log1p", "sin", "sinh", "tan", "tanh"}

// keepingDenormals makes those of b's functions that are like the identity return a denormal argument.
func keepingDenormals(b body) body {
	return func(e *emitter, a []*ir.Value) *ir.Value {
		result := b(e, a)
		if !e.lib.emulatesDenormals(a[0].Type) || !slices.Contains(likeIdentity, e.Func.Name) {
			return result
		}
		const exponentBits = 0x7ff << 52
		return e.vector(result.Type.Lanes, func(i int) *ir.Value {
			x := e.Extract(a[0], i)
			return e.Select(e.isZero(e.BinaryInt(ir.OpAnd, e.asInt(x), exponentBits)), x, e.Extract(result, i))
		})
	}
}
