package vk

import (
	"encoding/binary"

	"scoria/backend"
	"scoria/compiler/layout"
)

// value returns an input as a number, which for memory is its address.
func (l *launch) value(in layout.Input) uint64 {
	switch {
	case in.Source.Indexing() == layout.ByArgument:
		return l.argValue(in)
	case in.Source.Indexing() == layout.ByDimension:
		return l.dimensionValue(in)
	case in.Source == layout.LiteralSampler:
		return uint64(in.Index)
	case in.Source == layout.CheckValue:
		return l.checkPlan.Parameter(layout.CheckParameter(in.Index))
	case in.Source == layout.WorkDim:
		return uint64(l.Range.Dims)
	case in.Source == layout.SubgroupMaxSize:
		return uint64(l.kernel.dev.physical.SubgroupSize)
	}
	return l.memory(in).deviceAddress()
}

func (l *launch) argValue(in layout.Input) uint64 {
	switch arg, i := &l.Args[in.Index], l.image(in); {
	case in.Source == layout.ArgBytes:
		var word [8]byte
		copy(word[:], arg.Bytes)
		return binary.LittleEndian.Uint64(word[:])
	case in.Source == layout.ArgMemory && arg.Memory.Buffer == nil && i == nil:
		return arg.Address
	case in.Source == layout.ArgMemory:
		return l.memory(in).deviceAddress()
	case in.Source == layout.ArgMemorySize:
		return l.memory(layout.Input{Source: layout.ArgMemory, Index: in.Index}).size
	case in.Source == layout.ArgSampler:
		return uint64(arg.Sampler)
	case in.Source == layout.ArgNormalSampler:
		return uint64(arg.Sampler | layout.NormalizedCoords)
	case in.Source == layout.ArgLocalLength:
		return arg.LocalSize
	case i != nil:
		return i.value(in.Source, l.kernel.boundSize(i))
	}
	return 0
}

func (i *image) value(source layout.Source, bound backend.Extent) uint64 {
	switch box := i.box(backend.Origin{}, i.size); source {
	case layout.ArgPaddedWidth:
		return bound[0]
	case layout.ArgPaddedHeight:
		return bound[1]
	case layout.ArgPaddedDepth:
		return bound[2]
	case layout.ArgChannelOrder:
		return uint64(i.format.Order)
	case layout.ArgChannelType:
		return uint64(i.format.Type)
	case layout.ArgImageWidth:
		return uint64(box.Extent[0])
	case layout.ArgImageHeight:
		return uint64(box.Extent[1])
	case layout.ArgImageDepth:
		return uint64(box.Extent[2])
	default:
		return uint64(box.Layers)
	}
}

func (l *launch) dimensionValue(in layout.Input) uint64 {
	r, d := &l.Range, in.Index
	switch in.Source {
	case layout.LocalSize:
		return l.region[d].local
	case layout.FlatLocalSize:
		if d > 0 {
			return 1
		}
		return l.groupSize()
	case layout.EnqueuedLocalSize:
		return r.Local[d]
	case layout.GlobalSize:
		return r.Global[d]
	case layout.GlobalOffset:
		return r.Offset[d]
	case layout.GroupCount:
		return groupGrid(r)[d]
	case layout.RegionOffset:
		return r.Offset[d] + l.region[d].first*r.Local[d]
	default:
		return l.region[d].first
	}
}

// groupSize returns the work-items in each group of the current region.
func (l *launch) groupSize() uint64 { return l.region[0].local * l.region[1].local * l.region[2].local }

// memory returns the buffer that an input stands for, or the null place.
func (l *launch) memory(in layout.Input) place {
	switch k := l.kernel; {
	case in.Source == layout.ArgMemory && l.Args[in.Index].Memory.Buffer != nil:
		span := &l.Args[in.Index].Memory
		return placeOf(span.Buffer).slice(span.Offset, span.Size)
	case in.Source == layout.ArgMemory && l.image(in) != nil:
		return l.image(in).pixels()
	case in.Source == layout.BlockData:
		return l.blocks[in.Index]
	case in.Source == layout.ConstantData && k.constants != nil:
		return k.constants.place
	case in.Source == layout.GlobalData && k.has(layout.GlobalData) && l.Globals != nil:
		return placeOf(l.Globals)
	case in.Source == layout.PrintfBuffer:
		return l.printf
	case in.Source == layout.CheckBuffer:
		return l.checks
	case in.Source == layout.FailureReport:
		return l.failure
	case in.Source == layout.Scratch:
		return l.scratch
	case in.Source == layout.PointerMap:
		return l.pointerMap
	}
	return place{}
}

// image returns the image that an input's argument is, or nil.
func (l *launch) image(in layout.Input) *image {
	if in.Source.Indexing() != layout.ByArgument {
		return nil
	}
	i, _ := l.Args[in.Index].Image.(*image)
	return i
}
