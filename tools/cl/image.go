package cl

import "unsafe"

// An ImageFormat is a cl_image_format.
type ImageFormat struct {
	Order, Type uint32
}

func (f ImageFormat) String() string {
	return ChannelOrders.Name(uint64(f.Order)) + " " + ChannelTypes.Name(uint64(f.Type))
}

// An ImageDesc is a cl_image_desc.
type ImageDesc struct {
	Type                            uint32
	Width, Height, Depth, ArraySize int
	RowPitch, SlicePitch            int
	MipLevels, Samples              uint32
	Parent                          Mem
}

// CreateImage creates an image.
func (c Context) CreateImage(flags uint64, format ImageFormat, desc ImageDesc, host []byte) (Mem, error) {
	return Create[Mem]("clCreateImage", uintptr(c), uintptr(flags),
		uintptr(unsafe.Pointer(&format)), uintptr(unsafe.Pointer(&desc)), uintptr(Pointer(host)))
}

// ImageFormats returns the formats that images of a type can have with the given MEM_ bits.
func (c Context) ImageFormats(flags uint64, imageType uint32) ([]ImageFormat, error) {
	return list[ImageFormat]("clGetSupportedImageFormats", uintptr(c), uintptr(flags), uintptr(imageType))
}

// ImageInfo returns clGetImageInfo.
func (m Mem) ImageInfo() Query { return newQuery("clGetImageInfo", uintptr(m)) }

// ReadImage copies a region of the image to data. The origin in at is the image's; its pitches are those of data.
func (q Queue) ReadImage(m Mem, at Rect, region [3]int, data []byte, options ...Option) error {
	return q.transferImage("clEnqueueReadImage", m, at, region, data, merge(options))
}

// WriteImage is the reverse of [Queue.ReadImage].
func (q Queue) WriteImage(m Mem, at Rect, region [3]int, data []byte, options ...Option) error {
	return q.transferImage("clEnqueueWriteImage", m, at, region, data, merge(options))
}

func (q Queue) transferImage(function string, m Mem, at Rect, region [3]int, data []byte, o Option) error {
	return o.enqueue(function, uintptr(q), uintptr(m), o.blocking(), uintptr(triple(at.Origin)), uintptr(triple(region)),
		uintptr(at.RowPitch), uintptr(at.SlicePitch), uintptr(Pointer(data)))
}

// FillImage sets a region to a colour of four floats or four 32-bit integers.
func (q Queue) FillImage(m Mem, color []byte, origin, region [3]int, options ...Option) error {
	return merge(options).enqueue("clEnqueueFillImage", uintptr(q), uintptr(m), uintptr(Pointer(color)),
		uintptr(triple(origin)), uintptr(triple(region)))
}

// CopyImage copies a region between images.
func (q Queue) CopyImage(src, dst Mem, from, to, region [3]int, options ...Option) error {
	return merge(options).enqueue("clEnqueueCopyImage", uintptr(q), uintptr(src), uintptr(dst),
		uintptr(triple(from)), uintptr(triple(to)), uintptr(triple(region)))
}

// CopyImageToBuffer copies a region of an image to a buffer, tightly packed.
func (q Queue) CopyImageToBuffer(src, dst Mem, origin, region [3]int, offset int, options ...Option) error {
	return merge(options).enqueue("clEnqueueCopyImageToBuffer", uintptr(q), uintptr(src), uintptr(dst),
		uintptr(triple(origin)), uintptr(triple(region)), uintptr(offset))
}

// CopyBufferToImage is the reverse of [Queue.CopyImageToBuffer].
func (q Queue) CopyBufferToImage(src, dst Mem, offset int, origin, region [3]int, options ...Option) error {
	return merge(options).enqueue("clEnqueueCopyBufferToImage", uintptr(q), uintptr(src), uintptr(dst),
		uintptr(offset), uintptr(triple(origin)), uintptr(triple(region)))
}

// An ImageMapping is a mapped region of an image. Data ends with the region's last pixel.
type ImageMapping struct {
	Data                 []byte
	RowPitch, SlicePitch int
}

// MapImage maps a region of the image with the given MAP_ bits.
func (q Queue) MapImage(m Mem, flags uint64, origin, region [3]int, options ...Option) (ImageMapping, error) {
	var mapping ImageMapping
	o := merge(options)
	p, err := o.enqueueMap("clEnqueueMapImage", uintptr(q), uintptr(m), o.blocking(), uintptr(flags),
		uintptr(triple(origin)), uintptr(triple(region)),
		uintptr(unsafe.Pointer(&mapping.RowPitch)), uintptr(unsafe.Pointer(&mapping.SlicePitch)))
	if err != nil {
		return mapping, err
	}
	pixel, err := Info[int](m.ImageInfo(), IMAGE_ELEMENT_SIZE)
	if err != nil {
		return mapping, err
	}
	// The second coordinate of a 1D array counts slices.
	step := mapping.RowPitch
	if kind, err := Info[uint32](m, MEM_TYPE); err == nil && kind == MEM_OBJECT_IMAGE1D_ARRAY {
		step = mapping.SlicePitch
	}
	mapping.Data = unsafe.Slice((*byte)(p), (region[2]-1)*mapping.SlicePitch+(region[1]-1)*step+region[0]*pixel)
	return mapping, nil
}

// CreateSampler creates a sampler in the way of OpenCL 1.0.
func (c Context) CreateSampler(normalized bool, addressing, filter uint32) (Sampler, error) {
	return Create[Sampler]("clCreateSampler", uintptr(c), boolean(normalized), uintptr(addressing), uintptr(filter))
}

// CreateSamplerWithProperties creates a sampler in the way of OpenCL 2.0.
func (c Context) CreateSamplerWithProperties(properties ...uint64) (Sampler, error) {
	return Create[Sampler]("clCreateSamplerWithProperties", uintptr(c), uintptr(propertyList(properties)))
}
