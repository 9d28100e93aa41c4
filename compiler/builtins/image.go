package builtins

import (
	"strings"

	"scoria/compiler/ir"
	"scoria/compiler/layout"
)

// shape is how an image type is addressed.
type shape struct {
	name                      string
	dimensions                int
	layered, depth, unsampled bool
}

var shapes = [...]shape{
	layout.Image1D:           {name: "image1d_t", dimensions: 1},
	layout.Image1DBuffer:     {name: "image1d_buffer_t", dimensions: 1, unsampled: true},
	layout.Image1DArray:      {name: "image1d_array_t", dimensions: 1, layered: true},
	layout.Image2D:           {name: "image2d_t", dimensions: 2},
	layout.Image2DArray:      {name: "image2d_array_t", dimensions: 2, layered: true},
	layout.Image2DDepth:      {name: "image2d_depth_t", dimensions: 2, depth: true},
	layout.Image2DArrayDepth: {name: "image2d_array_depth_t", dimensions: 2, layered: true, depth: true},
	layout.Image3D:           {name: "image3d_t", dimensions: 3},
}

// imagePrototypes repeats a template for the shapes that keep accepts. In it IMAGE
// stands for the type, TEXEL for a texel, and # for the lanes of a coordinate.
func imagePrototypes(template string, keep func(shape) bool) string {
	var all []string
	for _, kind := range layout.ImageShapes {
		if s := shapes[kind]; keep(s) {
			text := strings.ReplaceAll(template, "IMAGE", s.name)
			text = strings.ReplaceAll(text, "TEXEL", choose(s.depth, "S", "S4"))
			all = append(all, strings.ReplaceAll(text, "#", [...]string{"", "2", "4"}[s.dimensions-choose(s.layered, 0, 1)]))
		}
	}
	return strings.Join(all, ";")
}

func imageFamilies() []family {
	families := imageQueries()
	for suffix, bases := range map[string][]ir.Base{"f": onlyFloat, "h": onlyHalf, "i": onlyInt, "ui": onlyUInt} {
		suits := func(s shape) bool { return !s.depth || suffix == "f" }
		sampled := func(s shape) bool { return suits(s) && !s.unsampled }
		access := func(name, template string, keep func(shape) bool, b body) family {
			return define(name+suffix, imagePrototypes(template, keep), bases, scalar, b)
		}
		families = append(families,
			access("read_image", "TEXEL(read_only IMAGE, sampler_t, int#); TEXEL(read_only IMAGE, sampler_t, float#)", sampled, readSampled),
			access("read_image", "TEXEL(read_only IMAGE, int#); TEXEL(read_write IMAGE, int#)", suits, readUnsampled),
			access("write_image", "void(write_only IMAGE, int#, TEXEL); void(read_write IMAGE, int#, TEXEL)", suits, writeImage))
	}
	return where(hasImages, families...)
}

func imageQueries() []family {
	ask := func(name, result string, keep func(shape) bool, queries ...ir.ImageQuery) family {
		template := result + "(read_only IMAGE);" + result + "(write_only IMAGE);" + result + "(read_write IMAGE)"
		return plain("get_image_"+name, imagePrototypes(template, keep), func(e *emitter, a []*ir.Value) *ir.Value {
			return e.vector(e.Func.Result.Lanes, func(i int) *ir.Value {
				if i >= len(queries) {
					return e.i32(0)
				}
				return e.Resize(e.image(a[0]).query(queries[i]), e.result(), false)
			})
		})
	}
	from := func(n int) func(shape) bool { return func(s shape) bool { return s.dimensions >= n } }
	return []family{
		ask("width", "int", from(1), ir.ImageWidth),
		ask("height", "int", from(2), ir.ImageHeight),
		ask("depth", "int", from(3), ir.ImageDepth),
		ask("dim", "int2", func(s shape) bool { return s.dimensions == 2 }, ir.ImageWidth, ir.ImageHeight),
		ask("dim", "int4", from(3), ir.ImageWidth, ir.ImageHeight, ir.ImageDepth),
		ask("array_size", "size_t", func(s shape) bool { return s.layered }, ir.ImageLayers),
		ask("channel_order", "int", from(1), ir.ChannelOrder),
		ask("channel_data_type", "int", from(1), ir.ChannelType),
	}
}

// image writes the accesses to a function's first argument.
type image struct {
	*emitter
	shape
	handle *ir.Value
}

func (e *emitter) image(handle *ir.Value) image {
	return image{e, shapes[e.form.Params[0].Shape], handle}
}

func (m image) query(q ir.ImageQuery) *ir.Value {
	return m.OpInt(ir.OpImageQuery, uint64(q), ir.I32, m.handle)
}

// size is the extent along one coordinate. The layer follows the dimensions.
func (m image) size(axis int) *ir.Value {
	if axis == m.dimensions {
		return m.query(ir.ImageLayers)
	}
	return m.query([...]ir.ImageQuery{ir.ImageWidth, ir.ImageHeight, ir.ImageDepth}[axis])
}

// coordinates returns the lanes of a coordinate that have a meaning.
func (m image) coordinates(coordinate *ir.Value) []*ir.Value {
	return m.Lanes(coordinate)[:m.dimensions+choose(m.layered, 1, 0)]
}

// texelType is how the instructions pass texels of the generic type.
func (m image) texelType() ir.Type {
	return choose(m.generic.Type().Kind == ir.KindFloat, ir.F32, ir.I32).Vector(4)
}

func (m image) access(op ir.Op, t ir.Type, args ...*ir.Value) *ir.Value {
	return m.OpInt(op, choose[uint64](m.signed(), 1, 0), t, append([]*ir.Value{m.handle}, args...)...)
}

// read is access for the instructions that give a texel.
func (m image) read(op ir.Op, args ...*ir.Value) *ir.Value {
	return m.reordered(m.access(op, m.texelType(), args...))
}

// reordered turns a texel's channels from OpenCL's order to Vulkan's, or back. A read-only image's view does that.
func (m image) reordered(texel *ir.Value) *ir.Value {
	if !m.lib.target.SwappedBGRA || m.form.Params[0].Access == layout.Read {
		return texel
	}
	c := m.Lanes(texel)
	return m.Select(m.Binary(ir.OpEq, m.query(ir.ChannelOrder), m.i32(int(layout.OrderBGRA))), m.Construct(c[2], c[1], c[0], c[3]), texel)
}

// fetch reads the texel nearest to integer coordinates. outside says whether
// they miss the image; the layer never does.
func (m image) fetch(at []*ir.Value) (texel, outside *ir.Value) {
	clamped := make([]*ir.Value, len(at))
	outside = m.Bool(false)
	for axis, i := range at {
		clamped[axis] = m.min(m.max(i, m.i32(0), true), m.sub(m.size(axis), m.i32(1)), true)
		if axis < m.dimensions {
			outside = m.or(outside, m.Binary(ir.OpNe, clamped[axis], i))
		}
	}
	if m.lib.target.FetchBySampler && m.form.Params[0].Access == layout.Read && !m.unsampled {
		return m.sampleCentre(clamped), outside
	}
	bound := func() *ir.Value { return m.read(ir.OpImageRead, m.Construct(clamped...)) }
	if !m.mayBeInMemory() {
		return bound(), outside
	}
	return m.Choose(m.inMemory(), m.texelType(), func() *ir.Value { return m.loadFromMemory(clamped) }, bound), outside
}

func (m image) floatSize(axis int) *ir.Value { return m.Op(ir.OpSToF, ir.F32, m.size(axis)) }

// sampleCentre reads the texel at integer coordinates that lie in the image.
func (m image) sampleCentre(at []*ir.Value) *ir.Value {
	centre := mapped(at, func(i *ir.Value) *ir.Value { return m.Op(ir.OpSToF, ir.F32, i) })
	for axis := range m.dimensions {
		size := m.query([...]ir.ImageQuery{ir.PaddedWidth, ir.PaddedHeight, ir.PaddedDepth}[axis])
		step := m.rawDivide(m.Float(ir.F32, 1), m.Op(ir.OpSToF, ir.F32, size))
		centre[axis] = m.fmul(m.fadd(centre[axis], m.Float(ir.F32, 0.5)), step)
	}
	return m.read(ir.OpImageSample, m.i32(int(layout.CentreSampler)), m.Construct(centre...))
}

// returned converts a texel to the function's result.
func (m image) returned(texel *ir.Value) *ir.Value {
	if m.depth {
		return m.Extract(texel, 0)
	}
	return m.narrow(texel, m.Func.Result)
}

func readUnsampled(e *emitter, a []*ir.Value) *ir.Value {
	m := e.image(a[0])
	at := m.coordinates(a[1])
	if e.Checks {
		m.check(layout.Reads, m.misses(at[:m.dimensions]), at)
	}
	texel, _ := m.fetch(at)
	return m.returned(texel)
}

// saturated clamps an integer texel to the image's format, which Vulkan would truncate it to.
func (m image) saturated(texel *ir.Value) *ir.Value {
	signed, format := m.signed(), m.query(ir.ChannelType)
	limit := func(t ir.Type) *ir.Value {
		_, greatest := limits(t, signed)
		return m.Bits(ir.I32, greatest)
	}
	is := func(t layout.ChannelType) *ir.Value { return m.Binary(ir.OpEq, format, m.i32(int(t))) }
	greatest := m.Select(is(choose(signed, layout.SInt16, layout.UInt16)), limit(ir.I16), limit(ir.I32))
	greatest = m.Splat(m.Select(is(choose(signed, layout.SInt8, layout.UInt8)), limit(ir.I8), greatest), 4)
	if signed {
		texel = m.max(texel, m.Not(greatest), true)
	}
	return m.min(texel, greatest, signed)
}

func writeImage(e *emitter, a []*ir.Value) *ir.Value {
	m, texel := e.image(a[0]), a[2]
	switch {
	case m.depth:
		texel = e.Splat(texel, 4)
	case texel.Type.Kind == ir.KindFloat:
		texel = e.convertFloat(texel, m.texelType())
	default:
		texel = m.saturated(texel)
	}
	at := m.coordinates(a[1])
	if e.Checks {
		m.check(layout.Writes, m.misses(at), at)
	}
	m.store(at, texel)
	return nil
}

// store drops a write outside the image, as GPUs do and kernels expect.
func (m image) store(at []*ir.Value, texel *ir.Value) {
	inside := m.Bool(true)
	for axis, i := range at {
		inside = m.and(inside, m.less(i, m.size(axis), false))
	}
	write := func() { m.access(ir.OpImageWrite, ir.Void, m.Construct(at...), m.reordered(texel)) }
	if bound := write; m.mayBeInMemory() {
		write = func() { m.If(m.inMemory(), func() { m.storeToMemory(at, texel) }, bound) }
	}
	m.If(inside, write, nil)
}
