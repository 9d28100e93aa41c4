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

// PixelSize returns the bytes of one pixel, or 0 if the order or type is unknown.
func (f Format) PixelSize() uint64 { return f.native().PixelSize() }

// Valid reports whether OpenCL allows the order with the type.
func (f Format) Valid() bool { return f.native().Valid() }

func (f Format) native() layout.ImageFormat {
	return layout.ImageFormat{Order: layout.ChannelOrder(f.Order.ToCL()), Type: layout.ChannelType(f.Type.ToCL())}
}

// allows reports whether kernels can use a format in the ways that memory flags ask for.
func (d *Device) allows(s backend.FormatSupport, flags enum.MemBits) bool {
	switch {
	case flags.Any(enum.MemKernelReadAndWrite):
		return s.ReadWrite && d.Has("__opencl_c_read_write_images")
	case flags.Any(KernelsOnlyRead):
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
	return slices.DeleteFunc(slices.Clone(all), func(s backend.FormatSupport) bool { return s.Order == layout.OrderDepth })
}

// Supports reports whether the device has an image's format, for the kernel
// access that flags name, or for any if they name none.
func (d *Device) Supports(desc *ImageDesc, flags enum.MemBits) bool {
	native := desc.Format.native()
	return slices.ContainsFunc(d.formats(desc.Shape()), func(s backend.FormatSupport) bool {
		return s.ImageFormat == native && d.allows(s, flags)
	})
}

// ImageFormats returns the formats that some device of the context has for a type of image.
func (c *Context) ImageFormats(flags enum.MemBits, kind enum.MemObjectType) []Format {
	flags |= when(!flags.Any(KernelAccess|KernelsOnlyRead), enum.MemReadWrite)
	var list []Format
	for _, d := range c.Devices {
		if kind == enum.MemObjectImage3D && !flags.Any(KernelsOnlyRead|enum.MemReadWrite) && !d.Has("cl_khr_3d_image_writes") {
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
	limit := d.largestImage(desc.Type)
	for i, size := range desc.Extent {
		if size > limit[i] {
			return false
		}
	}
	return true
}
