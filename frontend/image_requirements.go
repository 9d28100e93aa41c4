package frontend

import (
	"math"

	"scoria/backend"
	enum "scoria/packedenums"
)

// largestPixel is the size of four 32-bit channels.
const largestPixel = 16

// BufferAlignments returns those, in bytes, of the pitches and of the host pointer of a buffer that an image is made from.
// Only a 2D image can lie in its buffer's memory, so only that gains from more than whole pixels.
// A type or a format that is zero stands for any.
func (c *Context) BufferAlignments(desc *ImageDesc) (pitch, base uint64) {
	pixel := uint64(largestPixel)
	if size := desc.Format.PixelSize(); size != 0 {
		pixel = size & -size
	}
	if desc.Type == enum.MemObjectImage1DBuffer {
		return pixel, 1
	}
	pitch, base = pixel, pixel
	if desc.Type == enum.MemObjectImage2D || !IsImageType(desc.Type) {
		for _, d := range c.Devices {
			pitch = max(pitch, pixel*uint64(d.Limits.Images.PitchAlignment))
			base = max(base, pixel*uint64(d.Limits.Images.BaseAlignment))
		}
	}
	return pitch, base
}

// An ImageAxis is a size of an image: the place in the extent of each type of image that has it.
type ImageAxis map[enum.MemObjectType]int

// ImageAxes has the axis whose limit each query asks for.
var ImageAxes = map[enum.ImageRequirement]ImageAxis{
	enum.ImageRequirementsMaxWidthEXT: {
		enum.MemObjectImage1D: 0, enum.MemObjectImage1DBuffer: 0, enum.MemObjectImage1DArray: 0,
		enum.MemObjectImage2D: 0, enum.MemObjectImage2DArray: 0, enum.MemObjectImage3D: 0,
	},
	enum.ImageRequirementsMaxHeightEXT:    {enum.MemObjectImage2D: 1, enum.MemObjectImage2DArray: 1, enum.MemObjectImage3D: 1},
	enum.ImageRequirementsMaxDepthEXT:     {enum.MemObjectImage3D: 2},
	enum.ImageRequirementsMaxArraySizeEXT: {enum.MemObjectImage1DArray: 1, enum.MemObjectImage2DArray: 2},
}

// longest returns the size that every device with images allows.
func (c *Context) longest(axis ImageAxis, of enum.MemObjectType) uint32 {
	limit := uint64(math.MaxUint32)
	for t, d := range axis {
		for _, device := range c.Devices {
			if device.HasImages() && (t == of || !IsImageType(of)) {
				limit = min(limit, device.largestImage(t)[d])
			}
		}
	}
	return uint32(limit)
}

func (d *Device) largestImage(t enum.MemObjectType) backend.Extent {
	l := d.Limits.Images
	limit := [3]uint32{l.Max2D, l.Max2D, l.MaxLayers}
	switch t {
	case enum.MemObjectImage1DBuffer:
		limit[0] = l.MaxBuffer
	case enum.MemObjectImage1DArray:
		limit[1] = l.MaxLayers
	case enum.MemObjectImage3D:
		limit = [3]uint32{l.Max3D, l.Max3D, l.Max3D}
	default:
	}
	return widen(limit)
}

// ImageRequirement answers clGetImageRequirementsInfoEXT. Only the query of the size needs a whole description.
func (c *Context) ImageRequirement(desc *ImageDesc, name enum.ImageRequirement) (Answer, error) {
	pitch, base := c.BufferAlignments(desc)
	switch axis := ImageAxes[name]; {
	case axis != nil:
		return u32(c.longest(axis, desc.Type)), nil
	case name == enum.ImageRequirementsSizeEXT:
		return u64(desc.Bytes()), nil
	case name == enum.ImageRequirementsBaseAddressAlignmentEXT:
		return u64(base), nil
	case name == enum.ImageRequirementsRowPitchAlignmentEXT, name == enum.ImageRequirementsSlicePitchAlignmentEXT:
		return u64(pitch), nil
	}
	return unknownQuery(name)
}
