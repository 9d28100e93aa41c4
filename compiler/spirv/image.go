package spirv

import (
	"scoria/compiler/ir"
	"scoria/compiler/layout"
	"scoria/compiler/spirv/spv"
)

var imageExpressions = map[spv.Op]expression{
	spv.OpImage:                  (*reader).same,
	spv.OpImageRead:              (*reader).readImage,
	spv.OpImageFetch:             (*reader).readImage,
	spv.OpImageSampleExplicitLod: (*reader).readImage,
	spv.OpImageQuerySize:         (*reader).imageSize,
	spv.OpImageQuerySizeLod:      (*reader).imageSize,
	spv.OpImageQueryOrder:        channelQuery(ir.ChannelOrder),
	spv.OpImageQueryFormat:       channelQuery(ir.ChannelType),
}

var imageStatements = map[spv.Op]statement{
	spv.OpImageWrite: (*reader).writeImage,
	spv.OpSampledImage: func(r *reader, in spv.Inst) {
		image := r.operand(in[3])
		image.sampler = r.arg(in, 4)
		r.values[in.Result()] = image
	},
}

// imageAxes lists what each coordinate of an image measures.
var imageAxes = [...][]ir.ImageQuery{
	layout.Image1D: {ir.ImageWidth}, layout.Image1DBuffer: {ir.ImageWidth}, layout.Image1DArray: {ir.ImageWidth, ir.ImageLayers},
	layout.Image2D: {ir.ImageWidth, ir.ImageHeight}, layout.Image2DArray: {ir.ImageWidth, ir.ImageHeight, ir.ImageLayers},
	layout.Image2DDepth: {ir.ImageWidth, ir.ImageHeight}, layout.Image2DArrayDepth: {ir.ImageWidth, ir.ImageHeight, ir.ImageLayers},
	layout.Image3D: {ir.ImageWidth, ir.ImageHeight, ir.ImageDepth},
}

// coordinates returns an operand with the lanes that OpenCL C's functions take for an image.
func (r *reader) coordinates(image value, id uint32) value {
	n := len(imageAxes[image.typ.shape])
	if n == 0 {
		failf("the coordinates %%%d are not for an image", id)
	}
	given := r.operand(id)
	lanes := r.Lanes(given.Value)
	if n == 3 {
		n = 4
	}
	for len(lanes) < n {
		lanes = append(lanes, r.Zero(given.Type.Scalar()))
	}
	return plain(r.Construct(lanes[:n]...))
}

// accessImage calls a read_image or write_image function. Before SPIR-V 1.4 a
// module does not say whether an integer texel is signed, so the image is asked.
func (r *reader) accessImage(name string, texel, result ir.Type, operands []uint32, args ...value) *ir.Value {
	call := func(suffix string) *ir.Value { return r.builtin(name+suffix, signed, result, args...) }
	var mask spv.ImageOperands
	if len(operands) > 0 {
		mask = spv.ImageOperands(operands[0])
	}
	switch {
	case texel.Scalar() == ir.F16:
		return call("h")
	case texel.Kind == ir.KindFloat:
		return call("f")
	case mask&spv.ImageOperandsSignExtend != 0:
		return call("i")
	case mask&spv.ImageOperandsZeroExtend != 0:
		return call("ui")
	}
	format := r.channelNumber(ir.ChannelType, args[0].Value)
	isSigned := r.BinaryInt(ir.OpULt, r.BinaryInt(ir.OpSub, format, int64(spv.ImageChannelDataTypeSignedInt8)), 3)
	if result == ir.Void {
		r.If(isSigned, func() { call("i") }, func() { call("ui") })
		return nil
	}
	return r.Choose(isSigned, result, func() *ir.Value { return call("i") }, func() *ir.Value { return call("ui") })
}

func (r *reader) readImage(in spv.Inst, t *typ) *ir.Value {
	image := r.operand(in[3])
	args := []value{image}
	if in.Op() == spv.OpImageSampleExplicitLod && image.sampler != nil {
		args = append(args, plain(image.sampler))
	}
	return r.accessImage("read_image", t.ir, t.ir, in[5:], append(args, r.coordinates(image, in[4]))...)
}

func (r *reader) writeImage(in spv.Inst) {
	image, texel := r.operand(in[1]), r.operand(in[3])
	r.accessImage("write_image", texel.Type, ir.Void, in[4:], image, r.coordinates(image, in[2]), texel)
}

func (r *reader) imageSize(in spv.Inst, t *typ) *ir.Value {
	image := r.operand(in[3])
	var lanes []*ir.Value
	for _, axis := range imageAxes[image.typ.shape] {
		lanes = append(lanes, r.resized(r.OpInt(ir.OpImageQuery, uint64(axis), ir.I32, image.Value), t.ir, unsigned))
	}
	return r.vector(t, lanes)
}

func channelQuery(query ir.ImageQuery) expression {
	return func(r *reader, in spv.Inst, t *typ) *ir.Value {
		return r.resized(r.channelNumber(query, r.arg(in, 3)), t.ir, unsigned)
	}
}

// firstChannelValue has what SPIR-V numbers as zero. The others follow in the order of the CL_ values.
var firstChannelValue = map[ir.ImageQuery]int64{ir.ChannelOrder: int64(layout.OrderR), ir.ChannelType: int64(layout.SNorm8)}

func (r *reader) channelNumber(query ir.ImageQuery, image *ir.Value) *ir.Value {
	return r.BinaryInt(ir.OpSub, r.OpInt(ir.OpImageQuery, uint64(query), ir.I32, image), firstChannelValue[query])
}
