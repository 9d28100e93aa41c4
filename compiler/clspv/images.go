package clspv

import (
	"errors"
	"slices"

	"scoria/compiler/layout"
	"scoria/compiler/spirv/spv"
)

// AdaptImages returns a kernel that does by itself what the device's images lack, as the built-in compiler's
// kernels do: it filters if the variant asks for that, and swaps the channels of BGRA storage images.
func AdaptImages(k *layout.Kernel, target *layout.Target, variant layout.Variant) (*layout.Kernel, error) {
	swaps := target.SwappedBGRA && slices.ContainsFunc(k.Descriptors, isStorageImage)
	if !swaps && !variant.CoarseFiltering {
		return k, nil
	}
	adapted := *k
	adapted.SpecConstants, adapted.NearestSamplers = slices.Clone(k.SpecConstants), variant.CoarseFiltering
	a := &imageAdapter{editor: newEditor(k.SPIRV), kernel: &adapted, module: scan(k.SPIRV), inputs: map[layout.Input]uint32{}}
	_, calls := pushConstantUses(k.SPIRV[spv.HeaderWords:])
	var err error
	adapted.SPIRV, err = a.rewrite(reachable(a.entry(), calls), func(in spv.Inst) error {
		switch op := in.Op(); {
		case op == spv.OpImageSampleExplicitLod && variant.CoarseFiltering:
			return a.filter(in)
		case op == spv.OpImageWrite && swaps:
			return a.swapWritten(in)
		case op == spv.OpImageRead && swaps:
			return a.swapRead(in)
		}
		return nil
	})
	return &adapted, err
}

func isStorageImage(d layout.Descriptor) bool {
	return d.Kind == layout.StorageImage || d.Kind == layout.StorageTexelBuffer
}

type imageAdapter struct {
	*editor
	kernel *layout.Kernel
	module *module
	// inputs has the specialisation constants that were added.
	inputs map[layout.Input]uint32
}

func (a *imageAdapter) entry() uint32 {
	for function, in := range a.module.entries {
		if name, _ := in.Text(3); name == a.kernel.Entry {
			return function
		}
	}
	return 0
}

var errUntraced = errors.New("this device needs to know which argument each image and sampler is, " +
	"and the module passes one to a function; compile it with clspv's -inline-entry-points")

// descriptorOf returns the input that an image or a sampler was loaded from.
func (a *imageAdapter) descriptorOf(value uint32) (layout.Input, error) {
	load := a.definitions[value]
	for load.Op() == spv.OpCopyObject {
		load = a.definitions[load[3]]
	}
	if load.Op() != spv.OpLoad {
		return layout.Input{}, errUntraced
	}
	binding, bound := a.module.bindings[load[3]]
	for _, d := range a.kernel.Descriptors {
		if bound && d.Binding == binding && d.Set == a.module.sets[load[3]] {
			return d.Input, nil
		}
	}
	return layout.Input{}, errUntraced
}

// input returns a specialisation constant that has an input's value.
func (a *imageAdapter) input(in layout.Input) uint32 {
	if a.inputs[in] == 0 {
		// clspv numbers its own from zero, and has fewer than the module has ids.
		specID := a.nextID
		a.inputs[in] = a.specConstant(specID)
		a.kernel.SpecConstants = append(a.kernel.SpecConstants, layout.SpecConstant{Input: in, ID: specID})
	}
	return a.inputs[in]
}

// swapped returns a texel of an image with its first and third channels exchanged, if the image is a BGRA one.
func (a *imageAdapter) swapped(image, texelType, texel uint32) (uint32, error) {
	arg, err := a.descriptorOf(image)
	if err != nil {
		return 0, err
	}
	order := a.input(layout.Input{Source: layout.ArgChannelOrder, Index: arg.Index})
	isBGRA := a.op(spv.OpIEqual, a.boolType(), order, a.word(uint32(layout.OrderBGRA)))
	return a.choose(texelType, isBGRA, a.op(spv.OpVectorShuffle, texelType, texel, texel, 2, 1, 0, 3), texel), nil
}

func hasFourLanes(t spv.Inst) bool { return t.Op() == spv.OpTypeVector && t[3] == 4 }

func (a *imageAdapter) swapWritten(in spv.Inst) (err error) {
	texelType := a.typeOfValue(in[3])
	if !hasFourLanes(texelType) {
		return nil
	}
	write := slices.Clone(in)
	write[3], err = a.swapped(in[1], texelType.Result(), in[3])
	a.code = append(a.code, write...)
	return err
}

func (a *imageAdapter) swapRead(in spv.Inst) error {
	if !hasFourLanes(a.definitions[in.Type()]) {
		return nil
	}
	texel, err := a.swapped(in[3], in.Type(), a.op(spv.OpImageRead, in.Type(), in[3:]...))
	a.conclude(in, texel)
	return err
}

// conclude gives the result of a replaced instruction its value.
func (a *imageAdapter) conclude(replaced spv.Inst, value uint32) {
	a.code = append(a.code, encode(spv.OpCopyObject, replaced.Type(), replaced.Result(), value)...)
}

// filter blends samples at the centres of the nearest texels. They are taken with the same sampler, less
// its filter, so that the device still does the addressing.
func (a *imageAdapter) filter(in spv.Inst) error {
	if lane := a.definitions[in.Type()][2]; lane != a.floatType() {
		return nil
	}
	combined := a.definitions[in[3]]
	if combined.Op() != spv.OpSampledImage {
		return errUntraced
	}
	sampler, err := a.descriptorOf(combined[4])
	if err != nil || sampler.Source == layout.LiteralSampler && layout.SamplerBits(sampler.Index)&layout.FilterLinear == 0 {
		return err
	}
	has := func(bit layout.SamplerBits) uint32 {
		masked := a.op(spv.OpBitwiseAnd, a.wordType(), a.input(sampler), a.word(uint32(bit)))
		return a.op(spv.OpINotEqual, a.boolType(), masked, a.word(0))
	}
	axes := a.axes(combined[3], in[4], has(layout.NormalizedCoords))
	blended := a.blend(in, axes, in[4])
	a.conclude(in, a.choose(in.Type(), has(layout.FilterLinear), blended, a.op(in.Op(), in.Type(), in[3:]...)))
	return nil
}

// axis has the coordinates of the two texels on either side of a position, and their weights.
type axis struct{ centres, weights [2]uint32 }

func (a *imageAdapter) axes(image, position, normalised uint32) []axis {
	imageType, float := a.typeOfValue(image), a.floatType()
	dimensions, layered := uint32(1), imageType[5]
	if dim := spv.Dim(imageType[3]); dim == spv.Dim2D || dim == spv.Dim3D {
		dimensions += imageType[3]
	}
	sizeType := a.wordType()
	if lanes := dimensions + layered; lanes > 1 {
		sizeType = a.typeOf(spv.OpTypeVector, sizeType, lanes)
	}
	a.capabilities = encode(spv.OpCapability, uint32(spv.CapabilityImageQuery))
	sizes := a.op(spv.OpImageQuerySizeLod, sizeType, image, a.word(0))
	half, one := a.float(0.5), a.float(1)
	axes := make([]axis, dimensions)
	for i := range dimensions {
		size := a.op(spv.OpConvertUToF, float, a.lane(sizeType, sizes, i))
		scale := a.op(spv.OpSelect, float, normalised, size, one)
		inTexels := a.op(spv.OpFMul, float, a.lane(a.definitions[position].Type(), position, i), scale)
		x := a.op(spv.OpFSub, float, inTexels, half)
		whole := a.floor(x)
		fraction := a.op(spv.OpFSub, float, x, whole)
		axes[i].weights = [2]uint32{a.op(spv.OpFSub, float, one, fraction), fraction}
		for side, offset := range []uint32{half, a.float(1.5)} {
			axes[i].centres[side] = a.op(spv.OpFDiv, float, a.op(spv.OpFAdd, float, whole, offset), scale)
		}
	}
	return axes
}

// lane returns one lane of a vector, or a scalar itself.
func (a *imageAdapter) lane(t, value, i uint32) uint32 {
	if vector := a.definitions[t]; vector.Op() == spv.OpTypeVector {
		return a.op(spv.OpCompositeExtract, vector[2], value, i)
	}
	return value
}

// blend interpolates along some axes; position has the centres along the later ones.
func (a *imageAdapter) blend(sample spv.Inst, axes []axis, position uint32) uint32 {
	texelType, positionType := sample.Type(), a.typeOfValue(sample[4])
	if len(axes) == 0 {
		return a.op(sample.Op(), texelType, slices.Concat([]uint32{sample[3], position}, sample[5:])...)
	}
	last := len(axes) - 1
	var terms [2]uint32
	for side, centre := range axes[last].centres {
		if positionType.Op() == spv.OpTypeVector {
			centre = a.op(spv.OpCompositeInsert, positionType.Result(), centre, position, uint32(last))
		}
		terms[side] = a.op(spv.OpVectorTimesScalar, texelType, a.blend(sample, axes[:last], centre), axes[last].weights[side])
	}
	return a.op(spv.OpFAdd, texelType, terms[0], terms[1])
}
