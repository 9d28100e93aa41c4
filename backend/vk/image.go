package vk

import (
	"fmt"
	"sync"

	"scoria/backend"
	"scoria/backend/vk/vulkan"
	"scoria/compiler/layout"
)

// image is a Vulkan image or texel buffer, with its views.
//
// The pixels of one made from a buffer are in that buffer, and transfers go
// there. Kernels use a texel buffer, or a linear image in the same memory, or
// else a shadow: an ordinary image that is copied for each launch.
type image struct {
	dev    *device
	format *format
	shape  layout.ImageShape
	size   backend.Extent

	info   vulkan.ImageInfo
	handle vulkan.Image
	memory allocation
	// parent is the image whose handle this one borrows, if any.
	parent *image
	// fetched and stored are the views of a texel buffer, as far as its format has them.
	fetched, stored vulkan.BufferView
	// inMemory is set if kernels cannot bind the image, other than to sample it.
	inMemory bool
	// padded is set if the Vulkan image is larger than size.
	padded bool

	// rows has no block unless the image is made from a buffer.
	rows   surface
	shadow bool

	loan loan
	// foreign is nil unless the Vulkan image is another device's.
	foreign *foreignImage
	// backing is the image's own buffer for rows, if a dma-buf could be imported only as that.
	backing *buffer

	// mu guards what is made on first use.
	mu               sync.Mutex
	setup            pending
	sampled, storage vulkan.ImageView
	// plain is the copy that kernels reach as memory.
	plain allocation
	// exact is the copy for kernels that could tell a padded image, or that need more than a foreign one can do.
	exact *image
	// fetchedExactly is their view of a texel buffer.
	fetchedExactly vulkan.BufferView
}

var viewTypes = [...]vulkan.ViewType{
	layout.Image1D: vulkan.View1D, layout.Image1DArray: vulkan.View1DArray,
	layout.Image2D: vulkan.View2D, layout.Image2DDepth: vulkan.View2D,
	layout.Image2DArray: vulkan.View2DArray, layout.Image2DArrayDepth: vulkan.View2DArray,
	layout.Image3D: vulkan.View3D,
}

// siblingOrders pairs the orders whose 8-bit images can be made from each other.
var siblingOrders = map[layout.ChannelOrder]layout.ChannelOrder{
	layout.OrderRGBA: layout.OrderSRGBA, layout.OrderSRGBA: layout.OrderRGBA,
	layout.OrderBGRA: layout.OrderSBGRA, layout.OrderSBGRA: layout.OrderBGRA,
}

func (a *adapter) imageInfo(f *format, shape layout.ImageShape, size backend.Extent) vulkan.ImageInfo {
	box := boxOf(viewTypes[shape], backend.Origin{}, size)
	info := vulkan.ImageInfo{Type: viewTypes[shape], Format: f.vk, Extent: box.Extent, Layers: box.Layers, Usage: f.usage()}
	sibling := a.formats()[layout.ImageFormat{Order: siblingOrders[f.Order], Type: f.Type}]
	if sibling != nil && shape == layout.Image2D {
		info.Mutable, info.Usage = true, info.Usage|sibling.usage()
	}
	return info
}

// boxOf moves the dimension that counts layers to where Vulkan has it.
func boxOf(t vulkan.ViewType, at backend.Origin, size backend.Extent) vulkan.ImageBox {
	box := vulkan.ImageBox{Layers: 1}
	for d := range size {
		box.Offset[d], box.Extent[d] = uint32(at[d]), uint32(size[d])
		if d == 1 && t == vulkan.View1DArray || d == 2 && t == vulkan.View2DArray {
			box.Layer, box.Layers, box.Offset[d], box.Extent[d] = box.Offset[d], box.Extent[d], 0, 1
		}
	}
	return box
}

func (i *image) box(at backend.Origin, size backend.Extent) vulkan.ImageBox {
	return boxOf(i.info.Type, at, size)
}

func (d *device) NewImage(desc backend.ImageDesc) (backend.Image, error) {
	f := d.formats()[desc.Format]
	if f == nil {
		return nil, fmt.Errorf("image format %#x: %w", desc.Format, backend.ErrUnsupported)
	}
	i := &image{dev: d, format: f, shape: desc.Shape, size: desc.Size, inMemory: d.inMemory(f, desc.Shape)}
	if desc.Buffer.Buffer != nil {
		row := max(desc.RowPitch, desc.Size[0]*f.unit)
		at := backend.Pitched{Offset: desc.Buffer.Offset, Row: row, Slice: max(desc.SlicePitch, row*desc.Size[1])}
		i.rows = pitched(placeOf(desc.Buffer.Buffer), at, f.unit)
	}
	if err := i.create(&desc); err != nil {
		i.Release()
		return nil, err
	}
	return i, nil
}

func (i *image) create(desc *backend.ImageDesc) error {
	d := i.dev
	if desc.Shape == layout.Image1DBuffer {
		return i.createTexelViews()
	}
	i.info = d.imageInfo(i.format, desc.Shape, i.size)
	if parent, ok := desc.Parent.(*image); ok {
		if i.rows = parent.rows; i.rows.block == nil {
			i.handle, i.parent, i.padded = parent.handle, parent, parent.padded
			if parent.foreign != nil {
				i.foreign, i.info = parent.foreign, parent.info
			}
			return nil
		}
	}
	if desc.External.Kind != backend.NoHandle {
		return d.importing(desc.External, func() error { return i.importFrom(desc) })
	}
	if i.pad(); i.rows.block == nil || i.padded || !i.createLinear() {
		i.shadow = i.rows.block != nil
		return i.createOptimal()
	}
	// Others may write the memory of a linear image, and must come second.
	return i.prepare()
}

func (i *image) createTexelViews() (err error) {
	d, f := i.dev, i.format
	if i.rows.at.Offset%d.physical.OffsetAlignment != 0 {
		return fmt.Errorf("the image's buffer is misaligned: %w", backend.ErrUnsupported)
	}
	if i.fetched, err = i.newFetchedView(i.paddedTexels()); err != nil {
		return err
	}
	if f.texels&vulkan.CanStoreTexels != 0 {
		i.stored, err = d.vk.NewBufferView(i.rows.block.buffer, f.vk, i.rows.at.Offset, i.size[0]*f.unit)
	}
	return err
}

// newFetchedView returns 0 if the format has no such view.
func (i *image) newFetchedView(texels uint64) (vulkan.BufferView, error) {
	f := i.format
	if f.texels&vulkan.CanFetchTexels == 0 {
		return 0, nil
	}
	return i.dev.vk.NewBufferView(i.rows.block.buffer, f.fetchedAs(), i.rows.at.Offset, texels*f.unit)
}

func (i *image) FiltersCoarsely() bool {
	f, features := i.format, i.format.optimal
	switch {
	case i.lacks(vulkan.UsageSampled):
	case i.foreign != nil:
		features = i.foreign.features
	case i.info.Linear:
		features = f.linear
	}
	if features&vulkan.CanFilter == 0 {
		// OpenCL does not filter integers either.
		return !f.Type.Integer()
	}
	// Samplers blend sRGB and 10-bit channels with few bits, and take the least
	// 8-bit signed value for less than -1 until they have blended it.
	coarse := f.Type == layout.SNorm8 || f.Type == layout.UNorm101010 || f.Order.SRGB()
	// A GPU's weights have so few bits that they absorb the error of normalising a coordinate. A software
	// driver's pass it on, and among floats a neighbour with next to no weight can still swamp the result.
	coarse = coarse || f.Type == layout.Float32 && isSoftware(i.dev.physical)
	return coarse && i.dev.config.PreciseFiltering.Holds()
}

func (i *image) createHandle() (needs vulkan.Requirements, err error) {
	if !i.dev.physical.SupportsImage(&i.info) {
		return needs, fmt.Errorf("an image of %v pixels in format %#x: %w", i.size, i.format.ImageFormat, backend.ErrUnsupported)
	}
	if i.handle, err = i.dev.vk.NewImage(&i.info); err != nil {
		return needs, err
	}
	i.nameHandle()
	return i.dev.vk.ImageRequirements(i.handle), nil
}

func (i *image) createOptimal() error {
	d := i.dev
	// Some drivers overflow while they add up the size of a huge image.
	if size := volume(i.size) * i.format.unit; size > d.physical.AllocationSize {
		return fmt.Errorf("an image of %d bytes: %w", size, backend.ErrOutOfDeviceMemory)
	}
	needs, err := i.createHandle()
	if err != nil {
		return err
	}
	memoryType := findMemoryType(d.physical, needs.Types, deviceOnly)
	if memoryType < 0 {
		return fmt.Errorf("no type of memory suits the image: %w", backend.ErrUnsupported)
	}
	if i.memory, err = d.allocateAligned(imagePool+poolKind(memoryType), needs.Size, needs.Alignment); err != nil {
		return err
	}
	return d.vk.BindImage(i.handle, i.memory.memory, i.memory.offset)
}

// createLinear tries to lay the image over its buffer.
func (i *image) createLinear() bool {
	const used = vulkan.CanSample | vulkan.CanStore
	d, rows, optimal := i.dev, &i.rows, i.info
	if i.info.Type != vulkan.View2D || !d.config.linearImages || rows.block.external || i.format.optimal&used&^i.format.linear != 0 {
		return false
	}
	i.info.Linear, i.info.Mutable, i.info.Usage = true, false, i.format.usage()
	if needs, err := i.createHandle(); err == nil {
		offset, pitch := d.vk.ImageRows(i.handle)
		fits := offset == 0 && pitch == rows.at.Row && rows.at.Offset%needs.Alignment == 0 &&
			rows.at.Offset+needs.Size <= rows.block.length && needs.Types>>rows.block.memoryType&1 != 0
		if fits && d.vk.BindImage(i.handle, rows.block.memory, rows.at.Offset) == nil {
			return true
		}
	}
	d.vk.Destroy(i.handle)
	i.handle, i.info = 0, optimal
	return false
}

// prepare gives the image its layout before its first use. That takes a
// submission, which programs that only try out sizes should not pay for.
func (i *image) prepare() (err error) {
	if i == nil || i.foreign != nil {
		return nil
	}
	if i.parent != nil {
		return i.parent.prepare()
	}
	i.mu.Lock()
	defer i.mu.Unlock()
	if i.setup == 0 {
		i.setup, err = i.dev.prepare(func(s *stream) error {
			return s.record(func(b *batch) error {
				b.cmd.PrepareImage(i.handle, &i.info)
				return nil
			})
		})
	}
	return err
}

// view returns the view for one use, or 0 if the image has none. It is made
// when first needed, since software drivers compile code for it.
func (i *image) view(usage vulkan.ImageUsage) (_ vulkan.ImageView, err error) {
	if i.handle == 0 || i.format.usage()&usage == 0 {
		return 0, nil
	}
	if err := i.prepare(); err != nil {
		return 0, err
	}
	view, swizzle := &i.sampled, i.format.readingSwizzle()
	if usage == vulkan.UsageStorage {
		view, swizzle = &i.storage, [4]vulkan.Swizzle{}
	}
	i.mu.Lock()
	defer i.mu.Unlock()
	if *view == 0 {
		*view, err = i.dev.vk.NewImageView(i.handle, i.info.Type, i.format.vk, swizzle, usage)
	}
	return *view, err
}

func (i *image) StorageFormat(access layout.Access) byte {
	// Where the device can read the texels, it converts them, as it does those of its other images.
	fetched := access == layout.Read && i.fetched != 0
	if i.inMemory && !fetched {
		return layout.InMemory
	}
	return byte(i.format.spirv)
}

func (i *image) Release() {
	d := i.dev
	d.await(i.setup)
	d.vk.Destroy(i.sampled, i.storage, i.fetched, i.fetchedExactly, i.stored)
	d.free(i.plain)
	if i.exact != nil {
		i.exact.Release()
	}
	if i.parent == nil {
		d.vk.Destroy(i.handle)
		d.free(i.memory)
	}
	if i.backing != nil {
		i.backing.Release()
	}
	i.loan.end()
}

// surfaceOf returns a position in an image for transfers.
func surfaceOf(of backend.Image, at backend.Origin) surface {
	i := of.(*image)
	if i.rows.block != nil {
		return i.rows.shifted(at)
	}
	return surface{unit: i.format.unit, image: i, origin: at}
}

// access describes a use of the Vulkan image or texel buffer.
func (i *image) access(write bool) access {
	if i.rows.block != nil && !i.shadow {
		return i.rows.access(i.size, write)
	}
	return access{space: uint64(i.handle), end: 1, write: write}
}

// samplers makes each kind of sampler once.
type samplers struct {
	mu     sync.Mutex
	byBits [2 * layout.FilterLinear]vulkan.Sampler
}

// Without a mode an application promises to stay inside, so any will do.
var addressModes = map[layout.SamplerBits]vulkan.AddressMode{
	layout.AddressNone: vulkan.ClampToEdge, layout.AddressClampToEdge: vulkan.ClampToEdge,
	layout.AddressClamp: vulkan.ClampToBorder, layout.AddressRepeat: vulkan.Repeat,
	layout.AddressMirroredRepeat: vulkan.MirroredRepeat,
}

func samplerState(bits layout.SamplerBits) (mode vulkan.AddressMode, linear, normalised bool) {
	mode, normalised = addressModes[bits&layout.AddressMask], bits&layout.NormalizedCoords != 0
	// Repeating needs normalised coordinates in both APIs, but only Vulkan forbids the rest.
	if !normalised && mode != vulkan.ClampToBorder {
		mode = vulkan.ClampToEdge
	}
	return mode, bits&layout.FilterLinear != 0, normalised
}

func (d *device) sampler(bits layout.SamplerBits) (_ vulkan.Sampler, err error) {
	d.samplers.mu.Lock()
	defer d.samplers.mu.Unlock()
	s := &d.samplers.byBits[bits%(2*layout.FilterLinear)]
	if *s == 0 {
		*s, err = d.vk.NewSampler(samplerState(bits))
	}
	return *s, err
}
