package passes

import (
	"slices"

	"scoria/compiler/ir"
	"scoria/compiler/layout"
)

var imageFields = [...]layout.Source{
	ir.ImageWidth: layout.ArgImageWidth, ir.ImageHeight: layout.ArgImageHeight, ir.ImageDepth: layout.ArgImageDepth,
	ir.ImageLayers: layout.ArgImageLayers, ir.ChannelOrder: layout.ArgChannelOrder, ir.ChannelType: layout.ArgChannelType,
}

// lowerImages ties each image instruction to descriptors, and answers queries from fields.
//
//	imagesample p0 sampler xy    →   imagesample @binding xy
func lowerImages(u *unit) bool {
	changed := rewriteOps(u.f, func(b *ir.Builder, v *ir.Value) *ir.Value {
		return u.imageInstruction(b, v, v.Args)
	}, ir.OpImageRead, ir.OpImageSample, ir.OpImageWrite, ir.OpImageQuery)
	if changed {
		removeDeadCode(u)
	}
	// Later passes must not see the accesses to memory of images that are bound.
	if changed && u.target.ImagesInMemory {
		tidy(u)
	}
	return changed
}

func (u *unit) imageInstruction(b *ir.Builder, v *ir.Value, args []*ir.Value) *ir.Value {
	if v.Op == ir.OpImageQuery && ir.ImageQuery(v.Int) == ir.FiltersCoarsely {
		return b.Resize(b.Bool(u.variant.CoarseFiltering), ir.I32, false)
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
				return u.imageInstruction(b, v, slices.Replace(slices.Clone(args), i, i+1, handle.Args[which]))
			}
		}
		return choose(b, handle.Args[0], v.Type, side(1), side(2))
	}
	if args[0].Op != ir.OpParam {
		failAt(v, "the image cannot be traced to an argument of the kernel")
	}
	index := int(args[0].Int)
	if v.Op == ir.OpImageQuery {
		return u.imageQuery(b, ir.ImageQuery(v.Int), index)
	}
	// These are on paths that the variant never takes, and must not get descriptors.
	if u.inMemory(index) || v.Op == ir.OpImageSample && u.variant.CoarseFiltering && mayFilter(args[1]) {
		if v.Op == ir.OpImageWrite {
			return dropped
		}
		return b.Splat(b.Zero(v.Type.Scalar()), 4)
	}
	binding := u.imageBinding(index)
	if v.Op == ir.OpImageSample {
		binding.Sampler = u.descriptor(u.samplerInput(v, args[1]), layout.SamplerState)
	}
	if v.Op == ir.OpImageWrite {
		u.out.ArgAccess[index] |= layout.Write
	} else {
		u.out.ArgAccess[index] |= layout.Read
	}
	lowered := duplicate(u.f, v, v.Type, args[handles:]...)
	lowered.Aux = binding
	return b.Insert(lowered)
}

func mayFilter(sampler *ir.Value) bool {
	return !sampler.IsConst() || layout.SamplerBits(sampler.Int)&layout.FilterLinear != 0
}

func (u *unit) inMemory(index int) bool {
	return index < len(u.variant.ImageFormats) && u.variant.ImageFormats[index] == layout.InMemory
}

func (u *unit) imageQuery(b *ir.Builder, query ir.ImageQuery, index int) *ir.Value {
	switch {
	case query == ir.ImageInMemory:
		return b.Resize(b.Bool(u.inMemory(index)), ir.I32, false)
	case u.inMemory(index) && (query == ir.ChannelOrder || query == ir.ChannelType):
		// As constants of the pipeline, they let the driver drop the other formats' code.
		return u.specConstant(b, u.specID(inputOf(imageFields[query], index), 0))
	case query != ir.ImageAddress:
		return u.field(b, imageFields[query], index, ir.I32)
	case !u.inMemory(index):
		return b.Zero(ir.I64)
	}
	u.out.ArgAccess[index] |= u.signature.Args[index].Access
	return u.field(b, layout.ArgMemory, index, ir.I64)
}

func (u *unit) imageBinding(index int) *ir.Binding {
	arg := u.signature.Args[index]
	binding := &ir.Binding{Kind: layout.StorageImage, Shape: arg.Shape, Access: arg.Access}
	switch texels := arg.Shape == layout.Image1DBuffer; {
	case arg.Access == layout.Read && texels:
		binding.Kind = layout.UniformTexelBuffer
	case arg.Access == layout.Read:
		binding.Kind = layout.SampledImage
	case texels:
		binding.Kind = layout.StorageTexelBuffer
	}
	if arg.Access != layout.Read && index < len(u.variant.ImageFormats) {
		binding.Format = uint32(u.variant.ImageFormats[index])
	}
	binding.Image = u.descriptor(inputOf(layout.ArgMemory, index), binding.Kind)
	return binding
}

func (u *unit) samplerInput(user, sampler *ir.Value) layout.Input {
	if sampler.IsConst() {
		return inputOf(layout.LiteralSampler, int(layout.SamplerBits(sampler.Int)|layout.NormalizedCoords))
	}
	in, ok := sampler.Aux.(*ir.Input)
	if !ok || in.Kind != ir.SpecInput || u.out.SpecConstants[in.SpecID].Source != layout.ArgSampler {
		failAt(user, "the sampler is neither a constant nor an argument of the kernel")
	}
	return inputOf(layout.ArgNormalSampler, int(u.out.SpecConstants[in.SpecID].Index))
}

// descriptor returns the binding number of an input.
func (u *unit) descriptor(in layout.Input, kind layout.DescriptorKind) uint32 {
	i := slices.IndexFunc(u.out.Descriptors, func(d layout.Descriptor) bool { return d.Input == in })
	if i < 0 {
		i = len(u.out.Descriptors)
		u.out.Descriptors = append(u.out.Descriptors, layout.Descriptor{Input: in, Kind: kind, Binding: uint32(i)})
	}
	return uint32(i)
}
