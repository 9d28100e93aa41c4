package vk

import (
	"cmp"
	"slices"

	"scoria/backend"
	"scoria/backend/vk/vulkan"
	"scoria/compiler/layout"
)

// format is an OpenCL image format, and what this device can do with it.
type format struct {
	backend.Format
	vk vulkan.Format
	// spirv is the ImageFormat of a storage image, or 0 if SPIR-V has none.
	spirv byte
	unit  uint64
	order *channelOrder
	// swapped is set for BGRA that is RGBA to Vulkan. Views put it right for reading, and kernels for writing.
	swapped bool

	optimal, linear, texels vulkan.FormatFeatures
}

// channelOrder says how an order lies in the channels of a Vulkan format.
type channelOrder struct {
	// stored has the colour channel (0 to 3 for RGBA) at each position in memory.
	stored []int
	// swizzle puts the channels right for reading. Vulkan has none for storage
	// images and texel buffers, so only an order that keeps red in red can be written.
	swizzle  [4]vulkan.Swizzle
	readOnly bool
}

var channelOrders = func() map[backend.ChannelOrder]*channelOrder {
	const (
		r, g, b, a = vulkan.SwizzleR, vulkan.SwizzleG, vulkan.SwizzleB, vulkan.SwizzleA
		zero, one  = vulkan.SwizzleZero, vulkan.SwizzleOne
	)
	type swizzle = [4]vulkan.Swizzle
	return map[backend.ChannelOrder]*channelOrder{
		backend.OrderR:         {stored: []int{0}},
		backend.OrderDepth:     {stored: []int{0}},
		backend.OrderRG:        {stored: []int{0, 1}},
		backend.OrderRGBA:      {stored: []int{0, 1, 2, 3}},
		backend.OrderBGRA:      {stored: []int{2, 1, 0, 3}},
		backend.OrderSRGBA:     {stored: []int{0, 1, 2, 3}, readOnly: true},
		backend.OrderSBGRA:     {stored: []int{2, 1, 0, 3}, readOnly: true},
		backend.OrderIntensity: {stored: []int{0}, swizzle: swizzle{r, r, r, r}},
		backend.OrderLuminance: {stored: []int{0}, swizzle: swizzle{r, r, r, one}},
		backend.OrderA:         {stored: []int{3}, swizzle: swizzle{zero, zero, zero, r}, readOnly: true},
		backend.OrderRA:        {stored: []int{0, 3}, swizzle: swizzle{r, zero, zero, g}, readOnly: true},
		backend.OrderARGB:      {stored: []int{3, 0, 1, 2}, swizzle: swizzle{g, b, a, r}, readOnly: true},
		backend.OrderABGR:      {stored: []int{3, 2, 1, 0}, swizzle: swizzle{a, b, g, r}, readOnly: true},
		backend.OrderRGB:       {stored: []int{0, 1, 2}, swizzle: swizzle{r, g, b, one}, readOnly: true},
	}
}()

// channelType has a type's formats for one, two and four channels, in Vulkan and
// as SPIR-V's ImageFormat numbers them.
type channelType struct {
	size  uint64
	vk    [3]vulkan.Format
	spirv [3]byte
	bgra  vulkan.Format
	// normalised types and floats can be intensities and luminances.
	integer bool
}

var channelTypes = map[backend.ChannelType]channelType{
	backend.UNorm8:  {1, [3]vulkan.Format{vulkan.R8UNorm, vulkan.RG8UNorm, vulkan.RGBA8UNorm}, [3]byte{15, 13, 4}, vulkan.BGRA8UNorm, false},
	backend.SNorm8:  {1, [3]vulkan.Format{vulkan.R8SNorm, vulkan.RG8SNorm, vulkan.RGBA8SNorm}, [3]byte{20, 18, 5}, vulkan.BGRA8SNorm, false},
	backend.UInt8:   {1, [3]vulkan.Format{vulkan.R8UInt, vulkan.RG8UInt, vulkan.RGBA8UInt}, [3]byte{39, 37, 32}, vulkan.BGRA8UInt, true},
	backend.SInt8:   {1, [3]vulkan.Format{vulkan.R8SInt, vulkan.RG8SInt, vulkan.RGBA8SInt}, [3]byte{29, 27, 23}, vulkan.BGRA8SInt, true},
	backend.UNorm16: {2, [3]vulkan.Format{vulkan.R16UNorm, vulkan.RG16UNorm, vulkan.RGBA16UNorm}, [3]byte{14, 12, 10}, 0, false},
	backend.SNorm16: {2, [3]vulkan.Format{vulkan.R16SNorm, vulkan.RG16SNorm, vulkan.RGBA16SNorm}, [3]byte{19, 17, 16}, 0, false},
	backend.UInt16:  {2, [3]vulkan.Format{vulkan.R16UInt, vulkan.RG16UInt, vulkan.RGBA16UInt}, [3]byte{38, 36, 31}, 0, true},
	backend.SInt16:  {2, [3]vulkan.Format{vulkan.R16SInt, vulkan.RG16SInt, vulkan.RGBA16SInt}, [3]byte{28, 26, 22}, 0, true},
	backend.Half:    {2, [3]vulkan.Format{vulkan.R16SFloat, vulkan.RG16SFloat, vulkan.RGBA16SFloat}, [3]byte{9, 7, 2}, 0, false},
	backend.UInt32:  {4, [3]vulkan.Format{vulkan.R32UInt, vulkan.RG32UInt, vulkan.RGBA32UInt}, [3]byte{33, 35, 30}, 0, true},
	backend.SInt32:  {4, [3]vulkan.Format{vulkan.R32SInt, vulkan.RG32SInt, vulkan.RGBA32SInt}, [3]byte{24, 25, 21}, 0, true},
	backend.Float:   {4, [3]vulkan.Format{vulkan.R32SFloat, vulkan.RG32SFloat, vulkan.RGBA32SFloat}, [3]byte{3, 6, 1}, 0, false},
}

// allFormats lists the pairs of order and type that OpenCL allows and Vulkan can express.
func allFormats() []*format {
	var list []*format
	add := func(order backend.ChannelOrder, t backend.ChannelType, vk vulkan.Format, spirv byte, unit uint64) {
		list = append(list, &format{
			Format: backend.Format{Order: order, Type: t}, vk: vk, spirv: spirv, unit: unit, order: channelOrders[order],
		})
	}
	for t, info := range channelTypes {
		orders := []backend.ChannelOrder{backend.OrderR, backend.OrderA, backend.OrderRG, backend.OrderRA, backend.OrderRGBA}
		if !info.integer {
			orders = append(orders, backend.OrderIntensity, backend.OrderLuminance)
		}
		if t == backend.UNorm16 || t == backend.Float {
			orders = append(orders, backend.OrderDepth)
		}
		if info.size == 1 {
			orders = append(orders, backend.OrderARGB, backend.OrderABGR)
			add(backend.OrderBGRA, t, info.bgra, 0, 4)
		}
		for _, order := range orders {
			n := len(channelOrders[order].stored)
			add(order, t, info.vk[n/2], info.spirv[n/2], info.size*uint64(n))
		}
	}
	add(backend.OrderSRGBA, backend.UNorm8, vulkan.RGBA8SRGB, 0, 4)
	add(backend.OrderSBGRA, backend.UNorm8, vulkan.BGRA8SRGB, 0, 4)
	// The 16-bit packed types are left out: GPUs widen their channels to 8 bits
	// before converting them, which is less exact than OpenCL allows.
	add(backend.OrderRGB, backend.UNorm101010, vulkan.ARGB2101010, 0, 4)
	return list
}

func (a *adapter) queryFormats() map[backend.Format]*format {
	formats := map[backend.Format]*format{}
	if !a.config.Images {
		return formats
	}
	for _, f := range allFormats() {
		f.query(a.physical, &a.config)
		formats[f.Format] = f
	}
	return formats
}

// query learns what a device can do with the format.
func (f *format) query(p *vulkan.PhysicalDevice, c *config) {
	has := p.FormatProperties(f.vk)
	if f.Order == backend.OrderBGRA && c.SwappedBGRA {
		const fourChannels = 2
		fetches := has.Buffer & vulkan.CanFetchTexels
		f.swapped = true
		f.vk, f.spirv = channelTypes[f.Type].vk[fourChannels], channelTypes[f.Type].spirv[fourChannels]
		has = p.FormatProperties(f.vk)
		has.Buffer = has.Buffer&vulkan.CanStoreTexels | fetches
	}
	f.optimal, f.linear, f.texels = has.Optimal, has.Linear, has.Buffer
	if f.order.readOnly || f.spirv == 0 && !c.WriteWithoutFormat {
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
	case backend.OrderBGRA:
		return f.Type == backend.UNorm8
	case backend.OrderRGBA:
		return f.Type != backend.SNorm8 && f.Type != backend.SNorm16
	case backend.OrderR:
		return f.Type != backend.SNorm8 && f.Type != backend.SNorm16 && f.Type != backend.UNorm16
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

func (f *format) swizzled() bool { return f.order.swizzle != [4]vulkan.Swizzle{} }

// usage returns what kernels can do with an image, other than one of texels in a buffer.
func (f *format) usage() (usage vulkan.ImageUsage) {
	if f.optimal&vulkan.CanSample != 0 {
		usage |= vulkan.UsageSampled
	}
	if f.optimal&vulkan.CanStore != 0 {
		usage |= vulkan.UsageStorage
	}
	return usage
}

func (a *adapter) support(f *format, shape layout.ImageShape) backend.FormatSupport {
	s := backend.FormatSupport{Format: f.Format}
	depthShape := shape == layout.Image2DDepth || shape == layout.Image2DArrayDepth
	flat := depthShape || shape == layout.Image2D || shape == layout.Image2DArray
	switch depth := f.Order == backend.OrderDepth; {
	case depth && !flat, depthShape && !depth:
	case shape == layout.Image1DBuffer:
		s.Read, s.Write = f.texels&vulkan.CanFetchTexels != 0, f.texels&vulkan.CanStoreTexels != 0
	case f.usage() != 0 && a.physical.SupportsImage(new(a.imageInfo(f, shape, backend.Extent{1, 1, 1}))):
		s.Read, s.Write = f.optimal&vulkan.CanSample != 0, f.optimal&vulkan.CanStore != 0
	}
	if a.inMemory(f, shape) && (s.Read || shape == layout.Image1DBuffer) {
		s.Read, s.Write = true, true
	}
	s.ReadWrite = s.Read && s.Write && !f.swizzled() && (f.spirv != 0 || a.config.ReadWithoutFormat)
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
