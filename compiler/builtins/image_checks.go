package builtins

import (
	"math"

	"scoria/compiler/ir"
	"scoria/compiler/layout"
)

// misses reports whether integer coordinates are outside the image.
func (m image) misses(at []*ir.Value) *ir.Value {
	outside := m.Bool(false)
	for axis, i := range at {
		outside = m.or(outside, m.Binary(ir.OpULe, m.size(axis), i))
	}
	return outside
}

// check asks for a report of an access at integer coordinates, if it is a fault.
func (m image) check(action layout.Action, fault *ir.Value, at []*ir.Value) {
	high := m.i32(0)
	for i, c := range at[1:] {
		short := m.min(m.max(c, m.i32(math.MinInt16), true), m.i32(math.MaxInt16), true)
		high = m.or(high, m.BinaryInt(ir.OpShl, m.and(short, m.i32(math.MaxUint16)), int64(16*i)))
	}
	m.OpInt(ir.OpCheck, uint64(action), ir.Void, fault, m.join(at[0], high), m.handle)
}

// checkUnaddressed checks a read whose sampler may have no addressing mode, and so leaves it to the kernel to stay inside.
func (s sampler) checkUnaddressed(at []*ir.Value) {
	unaddressed := s.addressing(layout.AddressNone)
	if at[0].Type.Kind == ir.KindInt {
		s.check(layout.Reads, s.and(unaddressed, s.misses(at[:s.dimensions])), at)
		return
	}
	// The far edge is still inside for a filter, and for normalised coordinates, which may have been rounded up to it.
	hasEdge := s.or(s.has(layout.FilterLinear), s.has(layout.NormalizedCoords))
	inside := s.Bool(true)
	texels := make([]*ir.Value, len(at))
	for axis, x := range at {
		size := s.floatSize(axis)
		if axis < s.dimensions {
			x = s.Select(s.has(layout.NormalizedCoords), s.fmul(x, size), x)
			below := s.Select(hasEdge, s.Binary(ir.OpFLe, x, size), s.Binary(ir.OpFLt, x, size))
			inside = s.and(inside, s.and(s.Binary(ir.OpFLe, s.f32(0), x), below))
		}
		const farOutside = 1 << 30
		texels[axis] = s.toInt(s.call("floor", s.call("clamp", x, s.f32(-farOutside), s.f32(farOutside))))
	}
	s.check(layout.Reads, s.and(unaddressed, s.Not(inside)), texels)
}
