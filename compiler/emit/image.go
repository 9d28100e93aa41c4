package emit

import (
	"slices"

	"scoria/compiler/ir"
	"scoria/compiler/layout"
	"scoria/compiler/spirv/spv"
)

// imageKey identifies a variable: an image has one for each type of texel that it is used with.
type imageKey struct {
	binding uint32
	t       id
}

var shapes = [...]struct {
	dim              spv.Dim
	arrayed          id
	sampled, storage spv.Capability
}{
	layout.Image1D:           {spv.Dim1D, 0, spv.CapabilitySampled1D, spv.CapabilityImage1D},
	layout.Image1DArray:      {spv.Dim1D, 1, spv.CapabilitySampled1D, spv.CapabilityImage1D},
	layout.Image1DBuffer:     {spv.DimBuffer, 0, spv.CapabilitySampledBuffer, spv.CapabilityImageBuffer},
	layout.Image2D:           {spv.Dim2D, 0, spv.CapabilityShader, spv.CapabilityShader},
	layout.Image2DDepth:      {spv.Dim2D, 0, spv.CapabilityShader, spv.CapabilityShader},
	layout.Image2DArray:      {spv.Dim2D, 1, spv.CapabilityShader, spv.CapabilityShader},
	layout.Image2DArrayDepth: {spv.Dim2D, 1, spv.CapabilityShader, spv.CapabilityShader},
	layout.Image3D:           {spv.Dim3D, 0, spv.CapabilityShader, spv.CapabilityShader},
}

func (m *module) image(v *ir.Value, binding *ir.Binding, args []id) id {
	texel := v.Type
	if v.Op == ir.OpImageWrite {
		texel = v.Args[1].Type
	}
	component := m.typeOf(texel.Scalar())
	signed := texel.Kind == ir.KindInt && v.Int == 1
	if signed {
		component = m.declareType(spv.OpTypeInt, 32, 1)
	}
	vector, t := m.declareType(spv.OpTypeVector, component, 4), m.imageType(binding, component)
	image := m.op(spv.OpLoad, t, m.descriptor(binding.Image, t, binding.Access))

	var shared []id
	if m.memoryModel && binding.Access == layout.ReadWrite {
		shared = []id{id(spv.ImageOperandsNonPrivateTexel)}
	}
	var result id
	switch {
	case v.Op == ir.OpImageWrite:
		m.needFormatless(binding, spv.CapabilityStorageImageWriteWithoutFormat)
		if signed {
			args[1] = m.op(spv.OpBitcast, vector, args[1])
		}
		m.code.add(spv.OpImageWrite, slices.Concat([]id{image}, args, shared)...)
		return 0
	case v.Op == ir.OpImageSample:
		samplerType := m.declareType(spv.OpTypeSampler)
		sampler := m.op(spv.OpLoad, samplerType, m.descriptor(binding.Sampler, samplerType, layout.Read))
		combined := m.op(spv.OpSampledImage, m.declareType(spv.OpTypeSampledImage, t), image, sampler)
		result = m.op(spv.OpImageSampleExplicitLod, vector, combined, args[0], id(spv.ImageOperandsLod), m.constant(ir.F32, 0))
	case binding.Kind == layout.SampledImage:
		result = m.op(spv.OpImageFetch, vector, image, args[0], id(spv.ImageOperandsLod), m.word(0))
	case binding.Kind == layout.UniformTexelBuffer:
		result = m.op(spv.OpImageFetch, vector, image, args[0])
	default:
		m.needFormatless(binding, spv.CapabilityStorageImageReadWithoutFormat)
		result = m.op(spv.OpImageRead, vector, slices.Concat([]id{image}, args, shared)...)
	}
	if signed {
		return m.op(spv.OpBitcast, m.typeOf(texel), result)
	}
	return result
}

func (m *module) needFormatless(binding *ir.Binding, capability spv.Capability) {
	if binding.Format == id(spv.ImageFormatUnknown) {
		m.need(capability, "")
	}
}

// basicFormats are those that a storage image can have without a further capability.
var basicFormats = []spv.ImageFormat{
	spv.ImageFormatUnknown, spv.ImageFormatRgba32f, spv.ImageFormatRgba16f, spv.ImageFormatR32f, spv.ImageFormatRgba8, spv.ImageFormatRgba8Snorm,
	spv.ImageFormatRgba32i, spv.ImageFormatRgba16i, spv.ImageFormatRgba8i, spv.ImageFormatR32i,
	spv.ImageFormatRgba32ui, spv.ImageFormatRgba16ui, spv.ImageFormatRgba8ui, spv.ImageFormatR32ui,
}

func (m *module) imageType(binding *ir.Binding, component id) id {
	const sampledUse, storageUse = 1, 2
	shape := shapes[binding.Shape]
	use, capability := id(storageUse), shape.storage
	if binding.Access == layout.Read {
		use, capability = sampledUse, shape.sampled
	}
	m.need(capability, "")
	if !slices.Contains(basicFormats, spv.ImageFormat(binding.Format)) {
		m.need(spv.CapabilityStorageImageExtendedFormats, "")
	}
	return m.declareType(spv.OpTypeImage, component, id(shape.dim), 0, shape.arrayed, 0, use, binding.Format)
}

func (m *module) descriptor(binding uint32, t id, access layout.Access) id {
	key := imageKey{binding, t}
	if m.images[key] != 0 {
		return m.images[key]
	}
	variable := m.variable(spv.StorageClassUniformConstant, t)
	m.images[key] = variable
	m.decorate(variable, spv.DecorationDescriptorSet, 0)
	m.decorate(variable, spv.DecorationBinding, binding)
	if access == layout.Write {
		m.decorate(variable, spv.DecorationNonReadable)
	} else if access == layout.ReadWrite && m.synchronises && !m.memoryModel {
		m.decorate(variable, spv.DecorationCoherent)
	}
	return variable
}
