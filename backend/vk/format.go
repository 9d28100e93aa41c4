package vk

import (
	"cmp"
	"slices"

	"scoria/backend"
	"scoria/backend/vk/vulkan"
	"scoria/compiler/layout"
	"scoria/compiler/spirv/spv"
)

// format is an OpenCL image format, and what this device can do with it.
type format struct {
	layout.ImageFormat
	storage
	unit  uint64
	order channelOrder
	// swapped is set for BGRA that is RGBA to Vulkan. Views put it right for reading, and kernels for writing.
	swapped bool

	optimal, linear, texels vulkan.FormatFeatures
}

// storage names a layout of pixels in Vulkan and, unless that has no name for it, in SPIR-V.
type storage struct {
	vk    vulkan.Format
	spirv spv.ImageFormat
}

// channelOrder says how an order lies in the channels of a Vulkan format.
type channelOrder struct {
	// swizzle puts the channels right for reading. Vulkan has none for storage
	// images and texel buffers, so only an order that keeps red in red can be written.
	swizzle  [4]vulkan.Swizzle
	readOnly bool
}

// channelOrders has the orders that Vulkan can express.
var channelOrders = func() map[layout.ChannelOrder]channelOrder {
	const (
		r, g, b, a = vulkan.SwizzleR, vulkan.SwizzleG, vulkan.SwizzleB, vulkan.SwizzleA
		zero, one  = vulkan.SwizzleZero, vulkan.SwizzleOne
	)
	type swizzle = [4]vulkan.Swizzle
	return map[layout.ChannelOrder]channelOrder{
		layout.OrderR:         {},
		layout.OrderDepth:     {},
		layout.OrderRG:        {},
		layout.OrderRGBA:      {},
		layout.OrderBGRA:      {},
		layout.OrderSRGBA:     {readOnly: true},
		layout.OrderSBGRA:     {readOnly: true},
		layout.OrderIntensity: {swizzle: swizzle{r, r, r, r}},
		layout.OrderLuminance: {swizzle: swizzle{r, r, r, one}},
		layout.OrderA:         {swizzle: swizzle{zero, zero, zero, r}, readOnly: true},
		layout.OrderRA:        {swizzle: swizzle{r, zero, zero, g}, readOnly: true},
		layout.OrderARGB:      {swizzle: swizzle{g, b, a, r}, readOnly: true},
		layout.OrderABGR:      {swizzle: swizzle{a, b, g, r}, readOnly: true},
		layout.OrderRGB:       {swizzle: swizzle{r, g, b, one}, readOnly: true},
	}
}()

// plainStorage goes by the type and the number of channels.
var plainStorage = map[layout.ChannelType]map[int]storage{
	layout.UNorm8: {
		1: {vulkan.R8UNorm, spv.ImageFormatR8}, 2: {vulkan.RG8UNorm, spv.ImageFormatRg8}, 4: {vulkan.RGBA8UNorm, spv.ImageFormatRgba8},
	},
	layout.SNorm8: {
		1: {vulkan.R8SNorm, spv.ImageFormatR8Snorm}, 2: {vulkan.RG8SNorm, spv.ImageFormatRg8Snorm}, 4: {vulkan.RGBA8SNorm, spv.ImageFormatRgba8Snorm},
	},
	layout.UInt8: {
		1: {vulkan.R8UInt, spv.ImageFormatR8ui}, 2: {vulkan.RG8UInt, spv.ImageFormatRg8ui}, 4: {vulkan.RGBA8UInt, spv.ImageFormatRgba8ui},
	},
	layout.SInt8: {
		1: {vulkan.R8SInt, spv.ImageFormatR8i}, 2: {vulkan.RG8SInt, spv.ImageFormatRg8i}, 4: {vulkan.RGBA8SInt, spv.ImageFormatRgba8i},
	},
	layout.UNorm16: {
		1: {vulkan.R16UNorm, spv.ImageFormatR16}, 2: {vulkan.RG16UNorm, spv.ImageFormatRg16}, 4: {vulkan.RGBA16UNorm, spv.ImageFormatRgba16},
	},
	layout.SNorm16: {
		1: {vulkan.R16SNorm, spv.ImageFormatR16Snorm}, 2: {vulkan.RG16SNorm, spv.ImageFormatRg16Snorm}, 4: {vulkan.RGBA16SNorm, spv.ImageFormatRgba16Snorm},
	},
	layout.UInt16: {
		1: {vulkan.R16UInt, spv.ImageFormatR16ui}, 2: {vulkan.RG16UInt, spv.ImageFormatRg16ui}, 4: {vulkan.RGBA16UInt, spv.ImageFormatRgba16ui},
	},
	layout.SInt16: {
		1: {vulkan.R16SInt, spv.ImageFormatR16i}, 2: {vulkan.RG16SInt, spv.ImageFormatRg16i}, 4: {vulkan.RGBA16SInt, spv.ImageFormatRgba16i},
	},
	layout.Half: {
		1: {vulkan.R16SFloat, spv.ImageFormatR16f}, 2: {vulkan.RG16SFloat, spv.ImageFormatRg16f}, 4: {vulkan.RGBA16SFloat, spv.ImageFormatRgba16f},
	},
	layout.UInt32: {
		1: {vulkan.R32UInt, spv.ImageFormatR32ui}, 2: {vulkan.RG32UInt, spv.ImageFormatRg32ui}, 4: {vulkan.RGBA32UInt, spv.ImageFormatRgba32ui},
	},
	layout.SInt32: {
		1: {vulkan.R32SInt, spv.ImageFormatR32i}, 2: {vulkan.RG32SInt, spv.ImageFormatRg32i}, 4: {vulkan.RGBA32SInt, spv.ImageFormatRgba32i},
	},
	layout.Float32: {
		1: {vulkan.R32SFloat, spv.ImageFormatR32f}, 2: {vulkan.RG32SFloat, spv.ImageFormatRg32f}, 4: {vulkan.RGBA32SFloat, spv.ImageFormatRgba32f},
	},
}

// specialStorage has the formats that Vulkan names apart, and SPIR-V not at all. The 16-bit packed types are left
// out: GPUs widen their channels to 8 bits before converting them, which is less exact than OpenCL allows.
var specialStorage = map[layout.ImageFormat]vulkan.Format{
	{Order: layout.OrderBGRA, Type: layout.UNorm8}:     vulkan.BGRA8UNorm,
	{Order: layout.OrderBGRA, Type: layout.SNorm8}:     vulkan.BGRA8SNorm,
	{Order: layout.OrderBGRA, Type: layout.UInt8}:      vulkan.BGRA8UInt,
	{Order: layout.OrderBGRA, Type: layout.SInt8}:      vulkan.BGRA8SInt,
	{Order: layout.OrderSRGBA, Type: layout.UNorm8}:    vulkan.RGBA8SRGB,
	{Order: layout.OrderSBGRA, Type: layout.UNorm8}:    vulkan.BGRA8SRGB,
	{Order: layout.OrderRGB, Type: layout.UNorm101010}: vulkan.ARGB2101010,
}

func plainStorageOf(f layout.ImageFormat) (s storage, exists bool) {
	s, exists = plainStorage[f.Type][len(f.Order.Stored())]
	return s, exists
}

func storageOf(f layout.ImageFormat) (s storage, exists bool) {
	if special, ok := specialStorage[f]; ok {
		return storage{vk: special}, true
	}
	return plainStorageOf(f)
}

// allFormats lists the pairs of order and type that OpenCL allows and Vulkan can express.
func allFormats() []*format {
	var list []*format
	for order, how := range channelOrders {
		for _, t := range order.Types() {
			f := layout.ImageFormat{Order: order, Type: t}
			if s, exists := storageOf(f); exists {
				list = append(list, &format{ImageFormat: f, storage: s, unit: f.PixelSize(), order: how})
			}
		}
	}
	return list
}

func (a *adapter) queryFormats() map[layout.ImageFormat]*format {
	formats := map[layout.ImageFormat]*format{}
	if !a.config.Images {
		return formats
	}
	for _, f := range allFormats() {
		f.query(a.physical, &a.config)
		formats[f.ImageFormat] = f
	}
	return formats
}

// query learns what a device can do with the format.
func (f *format) query(p *vulkan.PhysicalDevice, c *config) {
	has := p.FormatProperties(f.vk)
	if f.Order == layout.OrderBGRA && c.SwappedBGRA {
		fetches := has.Buffer & vulkan.CanFetchTexels
		f.swapped = true
		f.storage, _ = plainStorageOf(f.ImageFormat)
		has = p.FormatProperties(f.vk)
		has.Buffer = has.Buffer&vulkan.CanStoreTexels | fetches
	}
	f.optimal, f.linear, f.texels = has.Optimal, has.Linear, has.Buffer
	if f.order.readOnly || f.spirv == spv.ImageFormatUnknown && !c.WriteWithoutFormat {
		f.optimal &^= vulkan.CanStore
		f.texels &^= vulkan.CanStoreTexels
	}
	if f.swizzled() {
		f.texels = 0
	}
}

// mandatory reports whether OpenCL asks for the format in every shape. It asks for those of one
// channel only where images can be both read and written by one kernel.
func (f *format) mandatory() bool {
	switch f.Order {
	case layout.OrderBGRA:
		return f.Type == layout.UNorm8
	case layout.OrderRGBA:
		return f.Type != layout.SNorm8 && f.Type != layout.SNorm16
	case layout.OrderR:
		return f.Type != layout.SNorm8 && f.Type != layout.SNorm16 && f.Type != layout.UNorm16
	default:
		return false
	}
}

// bindable reports whether descriptors give kernels all access to the format, in one shape.
func (f *format) bindable(shape layout.ImageShape) bool {
	const texelAccess = vulkan.CanFetchTexels | vulkan.CanStoreTexels
	if shape == layout.Image1DBuffer {
		return f.texels&texelAccess == texelAccess
	}
	return f.optimal&vulkan.CanStore != 0
}

// inMemory reports whether kernels always get such an image as plain memory, unless they only sample it.
func (a *adapter) inMemory(f *format, shape layout.ImageShape) bool {
	return a.config.ImagesInMemory && f.mandatory() && !f.bindable(shape)
}

// readingSwizzle puts the channels right for a sampled view.
func (f *format) readingSwizzle() [4]vulkan.Swizzle {
	if f.swapped {
		return [4]vulkan.Swizzle{vulkan.SwizzleB, vulkan.SwizzleG, vulkan.SwizzleR, vulkan.SwizzleA}
	}
	return f.order.swizzle
}

// fetchedAs returns the format in which a texel buffer is read, since that has no swizzle.
func (f *format) fetchedAs() vulkan.Format {
	if f.swapped {
		return specialStorage[f.ImageFormat]
	}
	return f.vk
}

func (f *format) swizzled() bool { return f.order.swizzle != [4]vulkan.Swizzle{} }

// usage returns what kernels can do with an image, other than one of texels in a buffer.
func (f *format) usage() vulkan.ImageUsage { return usageOf(f.optimal) }

func usageOf(features vulkan.FormatFeatures) (usage vulkan.ImageUsage) {
	if features&vulkan.CanSample != 0 {
		usage |= vulkan.UsageSampled
	}
	if features&vulkan.CanStore != 0 {
		usage |= vulkan.UsageStorage
	}
	return usage
}

func (a *adapter) support(f *format, shape layout.ImageShape) backend.FormatSupport {
	s := backend.FormatSupport{ImageFormat: f.ImageFormat}
	depthShape := shape == layout.Image2DDepth || shape == layout.Image2DArrayDepth
	flat := depthShape || shape == layout.Image2D || shape == layout.Image2DArray
	switch depth := f.Order == layout.OrderDepth; {
	case depth && !flat, depthShape && !depth:
	case shape == layout.Image1DBuffer:
		s.Read, s.Write = f.texels&vulkan.CanFetchTexels != 0, f.texels&vulkan.CanStoreTexels != 0
	case f.usage() != 0 && a.physical.SupportsImage(new(a.imageInfo(f, shape, backend.Extent{1, 1, 1}))):
		s.Read, s.Write = f.optimal&vulkan.CanSample != 0, f.optimal&vulkan.CanStore != 0
	}
	if a.inMemory(f, shape) && (s.Read || shape == layout.Image1DBuffer) {
		s.Read, s.Write = true, true
	}
	s.ReadWrite = s.Read && s.Write && !f.swizzled() && (f.spirv != spv.ImageFormatUnknown || a.config.ReadWithoutFormat)
	return s
}

func (a *adapter) ImageFormats(shape layout.ImageShape) []backend.FormatSupport {
	return a.supported[shape]()
}

func (a *adapter) listFormats(shape layout.ImageShape) []backend.FormatSupport {
	var list []backend.FormatSupport
	for _, f := range a.formats() {
		if s := a.support(f, shape); s.Read || s.Write {
			list = append(list, s)
		}
	}
	slices.SortFunc(list, func(a, b backend.FormatSupport) int {
		return cmp.Or(cmp.Compare(a.Order, b.Order), cmp.Compare(a.Type, b.Type))
	})
	return list
}
