package lower

import (
	"slices"

	"scoria/compiler/analysis"
	"scoria/compiler/ir"
	"scoria/compiler/layout"
	"scoria/compiler/rewrite"
)

var imageFields = [...]layout.Source{
	ir.ImageWidth: layout.ArgImageWidth, ir.ImageHeight: layout.ArgImageHeight, ir.ImageDepth: layout.ArgImageDepth,
	ir.ImageLayers: layout.ArgImageLayers, ir.ChannelOrder: layout.ArgChannelOrder, ir.ChannelType: layout.ArgChannelType,
	ir.PaddedWidth: layout.ArgPaddedWidth, ir.PaddedHeight: layout.ArgPaddedHeight, ir.PaddedDepth: layout.ArgPaddedDepth,
}

// Images ties each image instruction to descriptors, and answers queries from fields.
//
//	imagesample p0 sampler xy    →   imagesample @binding xy
func Images(k *Kernel) bool {
	changed := rewrite.Ops(k.Body, func(b *ir.Builder, v *ir.Value) *ir.Value {
		return k.imageInstruction(b, v, v.Args)
	}, ir.OpImageRead, ir.OpImageSample, ir.OpImageWrite, ir.OpImageQuery)
	if changed {
		rewrite.DeadCode(k.Body)
	}
	return changed
}

func (k *Kernel) imageInstruction(b *ir.Builder, v *ir.Value, args []*ir.Value) *ir.Value {
	if v.Op == ir.OpImageQuery && ir.ImageQuery(v.Int) == ir.FiltersCoarsely {
		return b.ResizeUnsigned(b.Bool(k.Variant.CoarseFiltering), ir.I32)
	}
	handles := 1
	if v.Op == ir.OpImageSample {
		handles = 2
	}
	// A descriptor cannot be chosen by a value, so the instruction is chosen instead.
	for i, handle := range args[:handles] {
		if handle.Op != ir.OpSelect {
			continue
		}
		side := func(which int) func() *ir.Value {
			return func() *ir.Value {
				return k.imageInstruction(b, v, slices.Replace(slices.Clone(args), i, i+1, handle.Args[which]))
			}
		}
		return rewrite.Choose(b, handle.Args[0], v.Type, side(1), side(2))
	}
	if args[0].Op != ir.OpParam {
		ir.FailAt(v, "the image cannot be traced to an argument of the kernel")
	}
	index := int(args[0].Int)
	if v.Op == ir.OpImageQuery {
		return k.imageQuery(b, ir.ImageQuery(v.Int), index)
	}
	// These are on paths that the variant never takes, and must not get descriptors.
	if k.inMemory(index) || v.Op == ir.OpImageSample && k.Variant.CoarseFiltering && analysis.MayFilter(args[1]) {
		if v.Op == ir.OpImageWrite {
			return rewrite.Dropped
		}
		return b.Splat(b.Zero(v.Type.Scalar()), 4)
	}
	binding := k.imageBinding(index)
	if v.Op == ir.OpImageSample {
		binding.Sampler = k.descriptor(k.samplerInput(v, args[1]), layout.SamplerState)
	}
	if v.Op == ir.OpImageWrite {
		k.Out.ArgAccess[index] |= layout.Write
	} else {
		k.Out.ArgAccess[index] |= layout.Read
	}
	lowered := rewrite.Duplicate(k.Body, v, v.Type, args[handles:]...)
	lowered.Aux = binding
	return b.Insert(lowered)
}

func (k *Kernel) inMemory(index int) bool {
	return index < len(k.Variant.ImageFormats) && k.Variant.ImageFormats[index] == layout.InMemory
}

func (k *Kernel) imageQuery(b *ir.Builder, query ir.ImageQuery, index int) *ir.Value {
	switch {
	case query == ir.ImageInMemory:
		return b.ResizeUnsigned(b.Bool(k.inMemory(index)), ir.I32)
	case k.inMemory(index) && (query == ir.ChannelOrder || query == ir.ChannelType):
		// As constants of the pipeline, they let the driver drop the other formats' code.
		return k.specConstant(b, k.specID(inputOf(imageFields[query], index), 0))
	case query != ir.ImageAddress:
		return k.field(b, imageFields[query], index, ir.I32)
	case !k.inMemory(index):
		return b.Zero(ir.I64)
	}
	k.Out.ArgAccess[index] |= k.signature.Args[index].Access
	return k.field(b, layout.ArgMemory, index, ir.I64)
}

func (k *Kernel) imageBinding(index int) *ir.Binding {
	arg := k.signature.Args[index]
	binding := &ir.Binding{Kind: layout.StorageImage, Shape: arg.Shape, Access: arg.Access}
	switch texels := arg.Shape == layout.Image1DBuffer; {
	case arg.Access == layout.Read && texels:
		binding.Kind = layout.UniformTexelBuffer
	case arg.Access == layout.Read:
		binding.Kind = layout.SampledImage
	case texels:
		binding.Kind = layout.StorageTexelBuffer
	}
	if arg.Access != layout.Read && index < len(k.Variant.ImageFormats) {
		binding.Format = uint32(k.Variant.ImageFormats[index])
	}
	binding.Image = k.descriptor(inputOf(layout.ArgMemory, index), binding.Kind)
	return binding
}

func (k *Kernel) samplerInput(user, sampler *ir.Value) layout.Input {
	if sampler.IsConst() {
		return inputOf(layout.LiteralSampler, int(layout.SamplerBits(sampler.Int)|layout.NormalizedCoords))
	}
	in, ok := sampler.Aux.(*ir.Input)
	if !ok || in.Kind != ir.SpecInput || k.Out.SpecConstants[in.SpecID].Source != layout.ArgSampler {
		ir.FailAt(user, "the sampler is neither a constant nor an argument of the kernel")
	}
	return inputOf(layout.ArgNormalSampler, int(k.Out.SpecConstants[in.SpecID].Index))
}

// descriptor returns the binding number of an input.
func (k *Kernel) descriptor(in layout.Input, kind layout.DescriptorKind) uint32 {
	i := slices.IndexFunc(k.Out.Descriptors, func(d layout.Descriptor) bool { return d.Input == in && d.Kind == kind })
	if i < 0 {
		i = len(k.Out.Descriptors)
		k.Out.Descriptors = append(k.Out.Descriptors, layout.Descriptor{Input: in, Kind: kind, Binding: uint32(i)})
	}
	return uint32(i)
}
