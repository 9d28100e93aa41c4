package frontend

import (
	"slices"

	"scoria/backend"
	"scoria/compiler/layout"
	enum "scoria/packedenums"
)

// Format is a cl_image_format.
type Format struct {
	Order enum.ChannelOrder
	Type  enum.ChannelType
}

var channelCounts = [...]uint64{
	enum.OrderR: 1, enum.OrderA: 1, enum.OrderIntensity: 1, enum.OrderLuminance: 1, enum.OrderDepth: 1,
	enum.OrderRG: 2, enum.OrderRA: 2, enum.OrderRx: 2,
	enum.OrderRGB: 3, enum.OrderRGx: 3, enum.OrderSRGB: 3,
	enum.OrderRGBA: 4, enum.OrderBGRA: 4, enum.OrderARGB: 4, enum.OrderABGR: 4,
	enum.OrderRGBx: 4, enum.OrderSRGBx: 4, enum.OrderSRGBA: 4, enum.OrderSBGRA: 4,
}

var channelSizes = map[enum.ChannelType]uint64{
	enum.SnormInt8: 1, enum.UnormInt8: 1, enum.SignedInt8: 1, enum.UnsignedInt8: 1,
	enum.SnormInt16: 2, enum.UnormInt16: 2, enum.SignedInt16: 2, enum.UnsignedInt16: 2, enum.HalfFloat: 2,
	enum.SignedInt32: 4, enum.UnsignedInt32: 4, enum.Float: 4,
}

// packedSizes has the types that hold a whole pixel.
var packedSizes = map[enum.ChannelType]uint64{
	enum.UnormShort565: 2, enum.UnormShort555: 2, enum.UnormInt101010: 4, enum.UnormInt1010102: 4,
}

// Packed reports whether the channels share one integer.
func (f Format) Packed() bool { return packedSizes[f.Type] != 0 }

// PixelSize returns the bytes of one pixel, or 0 if the order or type is unknown.
func (f Format) PixelSize() uint64 {
	if f.Packed() && f.Order != enum.ChannelOrderInvalid {
		return packedSizes[f.Type]
	}
	return channelCounts[f.Order] * channelSizes[f.Type]
}

func (f Format) native() backend.Format {
	return backend.Format{Order: backend.ChannelOrder(f.Order.ToCL()), Type: backend.ChannelType(f.Type.ToCL())}
}

// allows reports whether kernels can use a format in the ways that memory flags ask for.
func (d *Device) allows(s backend.FormatSupport, flags enum.MemBits) bool {
	switch {
	case flags.Any(enum.MemKernelReadAndWrite):
		return s.ReadWrite && d.Has("__opencl_c_read_write_images")
	case flags.Any(enum.MemReadOnly):
		return s.Read
	case flags.Any(enum.MemWriteOnly):
		return s.Write
	case flags.Any(enum.MemReadWrite):
		return s.Read && s.Write
	}
	return s.Read || s.Write
}

func (d *Device) formats(shape layout.ImageShape) []backend.FormatSupport {
	if !d.HasImages() || shape == layout.ShapeUnknown {
		return nil
	}
	all := d.adapter.ImageFormats(shape)
	if d.Has("cl_khr_depth_images") {
		return all
	}
	return slices.DeleteFunc(slices.Clone(all), func(s backend.FormatSupport) bool { return s.Order == backend.OrderDepth })
}

// Supports reports whether the device has an image's format, for the kernel
// access that flags name, or for any if they name none.
func (d *Device) Supports(desc *ImageDesc, flags enum.MemBits) bool {
	native := desc.Format.native()
	return slices.ContainsFunc(d.formats(desc.Shape()), func(s backend.FormatSupport) bool {
		return s.Format == native && d.allows(s, flags)
	})
}

// ImageFormats returns the formats that some device of the context has for a type of image.
func (c *Context) ImageFormats(flags enum.MemBits, kind enum.MemObjectType) []Format {
	flags |= when(!flags.Any(KernelAccess), enum.MemReadWrite)
	var list []Format
	for _, d := range c.Devices {
		if kind == enum.MemObjectImage3D && !flags.Any(enum.MemReadOnly|enum.MemReadWrite) && !d.Has("cl_khr_3d_image_writes") {
			continue
		}
		for _, s := range slices.Concat(d.formats(shapes[kind]), d.formats(depthShapes[kind])) {
			f := Format{enum.ChannelOrderFromCL(uint32(s.Order)), enum.ChannelTypeFromCL(uint32(s.Type))}
			if d.allows(s, flags) && !slices.Contains(list, f) {
				list = append(list, f)
			}
		}
	}
	return list
}

// Fits reports whether an image is within the device's limits on size.
func (d *Device) Fits(desc *ImageDesc) bool {
	l := d.Limits.Images
	limit := [3]uint32{l.Max2D, l.Max2D, l.MaxLayers}
	switch desc.Type {
	case enum.MemObjectImage1DBuffer:
		limit[0] = l.MaxBuffer
	case enum.MemObjectImage1DArray:
		limit[1] = l.MaxLayers
	case enum.MemObjectImage3D:
		limit = [3]uint32{l.Max3D, l.Max3D, l.Max3D}
	default:
	}
	for i, size := range desc.Extent {
		if size > uint64(limit[i]) {
			return false
		}
	}
	return true
}
