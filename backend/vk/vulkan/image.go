package vulkan

// #include "glue.h"
import "C"

// ImageInfo describes a colour image of one level, which can be copied to and from.
type ImageInfo struct {
	Type   ViewType
	Format Format
	Extent [3]uint32
	Layers uint32
	Usage  ImageUsage
	// Linear images have rows like a buffer's, and keep what their memory holds.
	Linear bool
	// RowPitch, if not 0, is given to the driver for a linear and external image. That needs ExtModifiers.
	RowPitch uint64
	// Mutable images can be viewed in other formats, and need Usage only of those.
	Mutable  bool
	External MemoryHandle
}

var imageTypes = [...]C.VkImageType{
	View1D: C.VK_IMAGE_TYPE_1D, View1DArray: C.VK_IMAGE_TYPE_1D,
	View2D: C.VK_IMAGE_TYPE_2D, View2DArray: C.VK_IMAGE_TYPE_2D,
	View3D: C.VK_IMAGE_TYPE_3D,
}

func extent(v [3]uint32) C.VkExtent3D {
	return C.VkExtent3D{width: C.uint32_t(v[0]), height: C.uint32_t(v[1]), depth: C.uint32_t(v[2])}
}

func (i *ImageInfo) toC() C.VkImageCreateInfo {
	info := C.VkImageCreateInfo{
		sType: C.VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO, imageType: imageTypes[i.Type], format: C.VkFormat(i.Format),
		extent: extent(i.Extent), mipLevels: 1, arrayLayers: C.uint32_t(i.Layers), samples: C.VK_SAMPLE_COUNT_1_BIT,
		usage: C.VkFlags(i.Usage) | C.VK_IMAGE_USAGE_TRANSFER_SRC_BIT | C.VK_IMAGE_USAGE_TRANSFER_DST_BIT,
	}
	if i.Linear {
		info.tiling = C.VK_IMAGE_TILING_LINEAR
	}
	if i.RowPitch != 0 {
		info.tiling = C.VK_IMAGE_TILING_DRM_FORMAT_MODIFIER_EXT
	}
	if i.Linear && i.External == 0 {
		info.initialLayout = C.VK_IMAGE_LAYOUT_PREINITIALIZED
	}
	if i.Mutable {
		info.flags = C.VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT | C.VK_IMAGE_CREATE_EXTENDED_USAGE_BIT
	}
	return info
}

// NewImage makes an image. It needs memory, and then Commands.PrepareImage.
func (d *Device) NewImage(info *ImageInfo) (Image, error) {
	if err := d.imitation.checkImage(info); err != nil {
		return 0, err
	}
	image, err := create[Image](d, "vkCreateImage", func() C.made {
		return C.svk_create_image(d.c, info.toC(), C.VkFlags(info.External), C.uint64_t(info.RowPitch))
	})
	d.imitation.note(image, record{linearTiling: info.Linear})
	return image, err
}

// ImageRequirements returns what memory an image needs.
func (d *Device) ImageRequirements(i Image) Requirements {
	needs := d.requirements(d.c.GetImageMemoryRequirements, uint64(i))
	needs.Types = d.imitation.imageTypes(needs.Types)
	return needs
}

// ImageRows returns where the first row of a linear image is, and the distance to the next.
func (d *Device) ImageRows(i Image) (offset, pitch uint64) {
	layout := C.svk_image_layout(d.c, C.VkImage(i))
	return uint64(layout.offset), uint64(layout.rowPitch)
}

// BindImage gives an image its memory.
func (d *Device) BindImage(i Image, m Memory, offset uint64) error {
	return try("vkBindImageMemory", func() C.VkResult {
		return C.svk_bind(d.c, proc(d.c.BindImageMemory), C.uint64_t(i), C.VkDeviceMemory(m), C.uint64_t(offset))
	})
}

// NewImageView makes a view of a whole image, for one use.
func (d *Device) NewImageView(i Image, t ViewType, f Format, s [4]Swizzle, usage ImageUsage) (ImageView, error) {
	r, err := d.imitation.checkImageView(i, f, usage)
	if err != nil {
		return 0, err
	}
	mapping := C.VkComponentMapping{
		r: C.VkComponentSwizzle(s[0]), g: C.VkComponentSwizzle(s[1]),
		b: C.VkComponentSwizzle(s[2]), a: C.VkComponentSwizzle(s[3]),
	}
	view, err := create[ImageView](d, "vkCreateImageView", func() C.made {
		return C.svk_create_image_view(d.c, C.VkImage(i), C.VkImageViewType(t), C.VkFormat(f), mapping, C.VkFlags(usage))
	})
	d.imitation.note(view, r)
	return view, err
}

// NewSampler makes a sampler whose border is all zero.
func (d *Device) NewSampler(mode AddressMode, linear, normalized bool) (Sampler, error) {
	filter := C.VkFilter(C.VK_FILTER_NEAREST)
	if linear {
		filter = C.VK_FILTER_LINEAR
	}
	sampler, err := create[Sampler](d, "vkCreateSampler", func() C.made {
		return C.svk_create_sampler(d.c, filter, C.VkSamplerAddressMode(mode), C.bool(normalized))
	})
	if linear {
		d.imitation.note(sampler, record{filtering: linearSampler})
	}
	return sampler, err
}

// ImageBox is a part of an image.
type ImageBox struct {
	Offset, Extent [3]uint32
	Layer, Layers  uint32
}

func (b *ImageBox) offset() C.VkOffset3D {
	return C.VkOffset3D{x: C.int32_t(b.Offset[0]), y: C.int32_t(b.Offset[1]), z: C.int32_t(b.Offset[2])}
}

func (b *ImageBox) layers() C.VkImageSubresourceLayers {
	return C.VkImageSubresourceLayers{
		aspectMask: C.VK_IMAGE_ASPECT_COLOR_BIT, baseArrayLayer: C.uint32_t(b.Layer), layerCount: C.uint32_t(b.Layers),
	}
}

// PrepareImage puts a new image in the general layout, where it stays.
func (c *Commands) PrepareImage(i Image, info *ImageInfo) {
	C.svk_prepare_image(c.device, c.handle, C.VkImage(i), info.toC().initialLayout)
}

// CopyImage copies between boxes of the same size, in images of the same type.
func (c *Commands) CopyImage(dst, src Image, to, from ImageBox) {
	C.svk_copy_image(c.device, c.handle, C.VkImage(dst), C.VkImage(src), C.VkImageCopy{
		srcSubresource: from.layers(), srcOffset: from.offset(),
		dstSubresource: to.layers(), dstOffset: to.offset(), extent: extent(from.Extent),
	})
}

// Pixels places an image's pixels in a buffer.
type Pixels struct {
	Buffer Buffer
	Offset uint64
	// RowLength is in pixels, and Height in rows. They are the distances between
	// rows and between slices or layers.
	RowLength, Height uint32
}

// CopyPixels copies a buffer to an image, or the other way.
func (c *Commands) CopyPixels(i Image, box ImageBox, p Pixels, toImage bool) {
	C.svk_copy_pixels(c.device, c.handle, C.VkImage(i), C.VkBuffer(p.Buffer), C.VkBufferImageCopy{
		bufferOffset: C.VkDeviceSize(p.Offset), bufferRowLength: C.uint32_t(p.RowLength),
		bufferImageHeight: C.uint32_t(p.Height),
		imageSubresource:  box.layers(), imageOffset: box.offset(), imageExtent: extent(box.Extent),
	}, C.bool(toImage))
}
