package main

import (
	"unsafe"

	"scoria/frontend"
	enum "scoria/packedenums"
	"scoria/validation"
)

// rawFormat is a cl_image_format.
type rawFormat struct{ order, channelType uint32 }

func readFormat(pointer unsafe.Pointer) *frontend.Format {
	raw := (*rawFormat)(pointer)
	if raw == nil {
		return nil
	}
	return &frontend.Format{Order: enum.ChannelOrderFromCL(raw.order), Type: enum.ChannelTypeFromCL(raw.channelType)}
}

// rawImageDesc is a cl_image_desc.
type rawImageDesc struct {
	imageType                       uint32
	width, height, depth, arraySize uint64
	rowPitch, slicePitch            uint64
	mipLevels, samples              uint32
	parent                          uintptr
}

func readImageDesc(pointer unsafe.Pointer) *validation.ImageDesc {
	raw := (*rawImageDesc)(pointer)
	if raw == nil {
		return nil
	}
	return &validation.ImageDesc{
		Type:  enum.MemObjectTypeFromCL(raw.imageType),
		Width: raw.width, Height: raw.height, Depth: raw.depth, ArraySize: raw.arraySize,
		RowPitch: raw.rowPitch, SlicePitch: raw.slicePitch, MipLevels: raw.mipLevels, Samples: raw.samples,
		Parent: optional[frontend.Memory](raw.parent), AnyType: raw.imageType == 0,
	}
}

func createImage(c *frontend.Context, flags enum.MemBits, format *frontend.Format, desc, host unsafe.Pointer) (*frontend.Memory, error) {
	return createImageWithProperties(c, frontend.Properties{}, flags, format, desc, host)
}

func createImageWithProperties(c *frontend.Context, props frontend.Properties, flags enum.MemBits, format *frontend.Format,
	given, host unsafe.Pointer,
) (*frontend.Memory, error) {
	desc, err := validation.CreateImage(c, props, flags, format, readImageDesc(given), host)
	if err != nil {
		return nil, err
	}
	return frontend.NewImage(c, props, flags, desc, host)
}

func createOldImage(c *frontend.Context, flags enum.MemBits, format *frontend.Format, given *validation.ImageDesc, host unsafe.Pointer) (*frontend.Memory, error) {
	desc, err := validation.CreateOldImage(c, flags, format, given, host)
	if err != nil {
		return nil, err
	}
	return frontend.NewImage(c, frontend.Properties{}, flags, desc, host)
}

func createImage2D(c *frontend.Context, flags enum.MemBits, format *frontend.Format, width, height, row uint64, host unsafe.Pointer) (*frontend.Memory, error) {
	desc := validation.ImageDesc{Type: enum.MemObjectImage2D, Width: width, Height: height, RowPitch: row}
	return createOldImage(c, flags, format, &desc, host)
}

func createImage3D(c *frontend.Context, flags enum.MemBits, format *frontend.Format, width, height, depth, row, slice uint64,
	host unsafe.Pointer,
) (*frontend.Memory, error) {
	desc := validation.ImageDesc{Type: enum.MemObjectImage3D, Width: width, Height: height, Depth: depth, RowPitch: row, SlicePitch: slice}
	return createOldImage(c, flags, format, &desc, host)
}

func getSupportedImageFormats(c *frontend.Context, flags enum.MemBits, kind enum.MemObjectType, out outList) error {
	if err := validation.GetSupportedImageFormats(c, flags, kind, out.results()); err != nil {
		return err
	}
	putList(out, c.ImageFormats(flags, kind), func(f frontend.Format) rawFormat { return rawFormat{f.Order.ToCL(), f.Type.ToCL()} })
	return nil
}

func getImageRequirementsInfoEXT(c *frontend.Context, props frontend.Properties, flags enum.MemBits, format *frontend.Format,
	given unsafe.Pointer, name enum.ImageRequirement, out query,
) error {
	desc, err := validation.GetImageRequirementsInfo(c, props, flags, format, readImageDesc(given), name)
	if err != nil {
		return err
	}
	return out.reply(c.ImageRequirement(&desc, name))
}

func getImageInfo(m *frontend.Memory, name enum.ImageInfo, out query) error {
	if err := validation.Image(m); err != nil {
		return err
	}
	return out.reply(m.ImageInfo(name))
}

func box(origin, region *[3]uint64) validation.Box {
	return validation.Box{Origin: origin, Region: region}
}

func enqueueReadImage(q *frontend.Queue, m *frontend.Memory, blocking bool, origin, region *[3]uint64, row, slice uint64,
	host unsafe.Pointer, o validation.Order,
) error {
	op, err := validation.TransferImage(validation.InQueue(q, o), frontend.ToHost, m, box(origin, region), row, slice, host)
	return enqueue(q, enum.CommandReadImage, placed(o, blocking), op, err)
}

func enqueueWriteImage(q *frontend.Queue, m *frontend.Memory, blocking bool, origin, region *[3]uint64, row, slice uint64,
	host unsafe.Pointer, o validation.Order,
) error {
	op, err := validation.TransferImage(validation.InQueue(q, o), frontend.ToDevice, m, box(origin, region), row, slice, host)
	return enqueue(q, enum.CommandWriteImage, placed(o, blocking), op, err)
}

func enqueueCopyImage(q *frontend.Queue, src, dst *frontend.Memory, srcOrigin, dstOrigin, region *[3]uint64, o validation.Order) error {
	op, err := validation.CopyImage(validation.InQueue(q, o), src, dst, srcOrigin, dstOrigin, region)
	return enqueue(q, enum.CommandCopyImage, placed(o, false), op, err)
}

func enqueueCopyBufferToImage(q *frontend.Queue, src, dst *frontend.Memory, offset uint64, origin, region *[3]uint64, o validation.Order) error {
	op, err := validation.CopyBufferToImage(validation.InQueue(q, o), src, dst, offset, box(origin, region))
	return enqueue(q, enum.CommandCopyBufferToImage, placed(o, false), op, err)
}

func enqueueCopyImageToBuffer(q *frontend.Queue, src, dst *frontend.Memory, origin, region *[3]uint64, offset uint64, o validation.Order) error {
	op, err := validation.CopyImageToBuffer(validation.InQueue(q, o), src, dst, box(origin, region), offset)
	return enqueue(q, enum.CommandCopyImageToBuffer, placed(o, false), op, err)
}

func enqueueFillImage(q *frontend.Queue, m *frontend.Memory, color unsafe.Pointer, origin, region *[3]uint64, o validation.Order) error {
	op, err := validation.FillImage(validation.InQueue(q, o), m, color, box(origin, region))
	return enqueue(q, enum.CommandFillImage, placed(o, false), op, err)
}

func enqueueMapImage(q *frontend.Queue, m *frontend.Memory, blocking bool, flags enum.MapBits, origin, region *[3]uint64,
	rowPitch, slicePitch *uint64, o validation.Order,
) (unsafe.Pointer, error) {
	if err := validation.MapImage(validation.InQueue(q, o), m, flags, box(origin, region), rowPitch, slicePitch); err != nil {
		return nil, err
	}
	row, slice := m.Pitches()
	if *rowPitch = row; slicePitch != nil {
		*slicePitch = slice
	}
	return q.MapImage(m, flags, *origin, *region, placed(o, blocking))
}
