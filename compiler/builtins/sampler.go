package builtins

import (
	"slices"

	"scoria/compiler/ir"
	"scoria/compiler/layout"
)

// sampler applies the addressing and filtering formulas of the specification.
// With a literal sampler, all but one case of each folds away.
type sampler struct {
	image
	bits *ir.Value
}

func readSampled(e *emitter, a []*ir.Value) *ir.Value {
	s := sampler{e.image(a[0]), a[1]}
	at := s.coordinates(a[2])
	if e.Checks {
		s.checkUnaddressed(at)
	}
	switch {
	case a[2].Type.Kind == ir.KindInt:
		return s.returned(s.texel(at))
	case s.texelType().Kind == ir.KindInt:
		return s.returned(s.nearest(at))
	}
	linear := func() *ir.Value { return s.linear(at) }
	if byKernel := linear; e.lib.target.PreciseFiltering.Holds() {
		linear = func() *ir.Value {
			coarse := s.isNonZero(s.query(ir.FiltersCoarsely))
			return e.Choose(coarse, s.texelType(), byKernel, func() *ir.Value { return s.linearByDevice(at) })
		}
	}
	return s.returned(e.Choose(s.has(layout.FilterLinear), s.texelType(), linear, func() *ir.Value { return s.nearest(at) }))
}

func (s sampler) has(bit layout.SamplerBits) *ir.Value {
	return s.isNonZero(s.and(s.bits, s.i32(int(bit))))
}

func (s sampler) addressing(mode layout.SamplerBits) *ir.Value {
	return s.Binary(ir.OpEq, s.and(s.bits, s.i32(int(layout.AddressMask))), s.i32(int(mode)))
}

func (s sampler) f32(x float64) *ir.Value     { return s.Float(ir.F32, x) }
func (s sampler) toInt(x *ir.Value) *ir.Value { return s.Op(ir.OpFToS, ir.I32, x) }

func (s sampler) border() *ir.Value {
	order, opaque := s.query(ir.ChannelOrder), s.Bool(false)
	for _, o := range layout.ChannelOrders() {
		if o.OpaqueBorder() {
			opaque = s.or(opaque, s.Binary(ir.OpEq, order, s.i32(int(o))))
		}
	}
	t := s.texelType().Scalar()
	zero := s.Zero(t)
	return s.Construct(zero, zero, zero, s.Select(opaque, choose(t == ir.F32, s.f32(1), s.i32(1)), zero))
}

// texel returns what lies at integer coordinates: the border, or the nearest edge, if they are outside.
func (s sampler) texel(at []*ir.Value) *ir.Value {
	texel, outside := s.fetch(at)
	return s.Select(s.and(outside, s.addressing(layout.AddressClamp)), s.border(), texel)
}

// position scales a coordinate to texels. It stays within one texel of the
// image, so that it can be converted to an integer.
func (s sampler) position(x *ir.Value, axis int) *ir.Value {
	repeated := s.fsub(x, s.call("floor", x))
	mirrored := s.call("fabs", s.fsub(x, s.fmul(s.f32(2), s.call("rint", s.fmul(s.f32(0.5), x)))))
	x = s.Select(s.addressing(layout.AddressRepeat), repeated, s.Select(s.addressing(layout.AddressMirroredRepeat), mirrored, x))
	size := s.floatSize(axis)
	x = s.Select(s.has(layout.NormalizedCoords), s.fmul(x, size), x)
	return s.call("clamp", x, s.f32(-1), s.fadd(size, s.f32(1)))
}

// wrap brings an index that is just outside a repeating image back into it.
func (s sampler) wrap(i *ir.Value, axis int) *ir.Value {
	size := s.size(axis)
	wrapped := s.Select(s.isNegative(i), s.add(i, size), s.Select(s.less(i, size, true), i, s.sub(i, size)))
	return s.Select(s.addressing(layout.AddressRepeat), wrapped, i)
}

// layer returns, as a float, the layer that the coordinates name, if the image has layers.
func (s sampler) layer(at []*ir.Value) []*ir.Value {
	return mapped(at[s.dimensions:], func(x *ir.Value) *ir.Value {
		return s.call("clamp", s.call("rint", x), s.f32(0), s.fsub(s.floatSize(s.dimensions), s.f32(1)))
	})
}

func (s sampler) nearest(at []*ir.Value) *ir.Value {
	indices := make([]*ir.Value, s.dimensions)
	for axis := range indices {
		indices[axis] = s.wrap(s.toInt(s.call("floor", s.position(at[axis], axis))), axis)
	}
	return s.texel(slices.Concat(indices, mapped(s.layer(at), s.toInt)))
}

func (s sampler) linear(at []*ir.Value) *ir.Value {
	return s.blend(at[:s.dimensions], mapped(s.layer(at), s.toInt))
}

// blend interpolates along the axes of at; fixed has the indices along the later ones.
func (s sampler) blend(at, fixed []*ir.Value) *ir.Value {
	if len(at) == 0 {
		return s.texel(fixed)
	}
	axis := len(at) - 1
	x := s.fsub(s.position(at[axis], axis), s.f32(0.5))
	if s.lib.truncates(ir.F32) {
		x = s.snapped(x)
	}
	whole := s.call("floor", x)
	fraction := s.fsub(x, whole)
	side := func(step int) *ir.Value {
		i := s.wrap(s.add(s.toInt(whole), s.i32(step)), axis)
		return s.blend(at[:axis], slices.Concat([]*ir.Value{i}, fixed))
	}
	return s.mad(side(1), s.Splat(fraction, 4), s.fmul(side(0), s.Splat(s.fsub(s.f32(1), fraction), 4)))
}

// snapped takes a position that truncation has left just short of a texel for that texel, whose neighbour then has no weight.
func (s sampler) snapped(x *ir.Value) *ir.Value {
	texel := s.call("rint", x)
	tolerance := s.fmul(s.fadd(s.call("fabs", x), s.f32(1)), s.f32(0x1p-22))
	return s.Select(s.Binary(ir.OpFLe, s.call("fabs", s.fsub(x, texel)), tolerance), texel, x)
}

func (s sampler) linearByDevice(at []*ir.Value) *ir.Value {
	normal := make([]*ir.Value, s.dimensions)
	for axis := range normal {
		normal[axis] = s.Select(s.has(layout.NormalizedCoords), at[axis], s.rawDivide(at[axis], s.floatSize(axis)))
	}
	return s.read(ir.OpImageSample, s.bits, s.Construct(slices.Concat(normal, s.layer(at))...))
}
