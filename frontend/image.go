package frontend

import (
	"slices"
	"unsafe"

	"scoria/backend"
	"scoria/compiler/layout"
	enum "scoria/packedenums"
)

// ImageDesc describes an image.
type ImageDesc struct {
	Type   enum.MemObjectType
	Format Format
	// Extent counts pixels and layers as regions do.
	Extent backend.Extent
	// Layout is that of the host's memory, a dma-buf or the parent buffer, and else tight.
	// Its Row steps along the second dimension of Extent, which for a 1D array is the layers.
	Layout backend.Pitched
	// Parent is the buffer or image whose memory the image shares, or nil.
	Parent *Memory
}

// Image is what an image has beyond other memory objects.
type Image struct {
	ImageDesc
	// on has an element for each device, which once set does not change.
	on []backend.Image
}

var shapes = map[enum.MemObjectType]layout.ImageShape{
	enum.MemObjectImage1D:       layout.Image1D,
	enum.MemObjectImage1DBuffer: layout.Image1DBuffer,
	enum.MemObjectImage1DArray:  layout.Image1DArray,
	enum.MemObjectImage2D:       layout.Image2D,
	enum.MemObjectImage2DArray:  layout.Image2DArray,
	enum.MemObjectImage3D:       layout.Image3D,
}

var depthShapes = map[enum.MemObjectType]layout.ImageShape{
	enum.MemObjectImage2D:      layout.Image2DDepth,
	enum.MemObjectImage2DArray: layout.Image2DArrayDepth,
}

// IsImageType reports whether t is one of the kinds of image.
func IsImageType(t enum.MemObjectType) bool { return shapes[t] != layout.ShapeUnknown }

// Shape returns the OpenCL C type of the image.
func (d *ImageDesc) Shape() layout.ImageShape {
	if d.Format.Order == enum.OrderDepth {
		return depthShapes[d.Type]
	}
	return shapes[d.Type]
}

// Bytes returns the size of the image in its layout.
func (d *ImageDesc) Bytes() uint64 { return d.Layout.Slice * d.Extent[2] }

// packed returns the layout without padding.
func (d *ImageDesc) packed() backend.Pitched {
	row := d.Extent[0] * d.Format.PixelSize()
	return backend.Pitched{Row: row, Slice: row * d.Extent[1]}
}

// hostRange returns the host memory that a box of pixels covers.
func (d *ImageDesc) hostRange(host unsafe.Pointer, at backend.Pitched, size backend.Extent) []byte {
	size[0] *= d.Format.PixelSize()
	return hostBytes(host, at.End(size))
}

// pitches returns the row and slice pitch as OpenCL reports them.
func (d *ImageDesc) pitches() (row, slice uint64) {
	switch d.Type {
	case enum.MemObjectImage1DArray:
		return d.Layout.Row, d.Layout.Row
	case enum.MemObjectImage2DArray, enum.MemObjectImage3D:
		return d.Layout.Row, d.Layout.Slice
	default:
		return d.Layout.Row, 0
	}
}

// NewImage makes an image.
func NewImage(c *Context, props Properties, flags enum.MemBits, desc ImageDesc, host unsafe.Pointer) (*Memory, error) {
	image := &Image{ImageDesc: desc, on: make([]backend.Image, len(c.Devices))}
	external := importedMemory(props)
	home := c.imageHome(props, &desc)
	device := c.index(home)
	var m *Memory
	if desc.Parent != nil {
		m = newView(desc.Parent, desc.Type, flags, 0, desc.Bytes())
		m.addressed = false
	} else {
		if !flags.Any(enum.MemUseHostPtr) && external.Kind != backend.DMABuf {
			image.Layout = desc.packed()
		}
		store := newStorage(c, image.Bytes(), device, host != nil || external.Kind != backend.NoHandle)
		store.image, store.foreign = image, external.Kind.Foreign()
		m = newMemory(c, desc.Type, flags|when(flags == 0, enum.MemReadWrite), store.size, store)
		m.hostPtr = when(flags.Any(enum.MemUseHostPtr), host)
		m.Home = when(external.Kind != backend.NoHandle, home)
	}
	m.Image, m.properties = image, props
	err := c.allocate(m.Size, func() error { return m.placeNewImage(device, external) })
	if err == nil && host != nil {
		pixels := desc.hostRange(host, desc.Layout, desc.Extent)
		err = allocationError(c.members[device].InitImage(image.on[device], pixels, desc.Layout))
	}
	if err != nil {
		m.drop()
		return nil, err
	}
	return published(m, c.handles)
}

// imageHome returns the device that a new image starts on.
func (c *Context) imageHome(props Properties, desc *ImageDesc) *Device {
	if home := c.Home(props, enum.PropMemDeviceHandleListKHR); home.Supports(desc, 0) {
		return home
	}
	return c.Devices[slices.IndexFunc(c.Devices, func(d *Device) bool { return d.Supports(desc, 0) })]
}

func (m *Memory) placeNewImage(device int, external backend.Handle) error {
	if external.Kind != backend.NoHandle {
		return importError(m.placeImage(device, external), enum.InvalidImageSize, enum.ImageFormatNotSupported)
	}
	return m.placeOn(device)
}

// placeImage makes the back end's image on a device where its parent has been placed.
func (m *Memory) placeImage(device int, external backend.Handle) error {
	image := m.Image
	if image.on[device] != nil {
		return nil
	}
	desc := backend.ImageDesc{Shape: image.Shape(), Format: image.Format.native(), Size: image.Extent, External: external}
	switch parent := m.Parent; {
	case parent == nil:
		desc.ExternalRows = image.Layout
	case parent.Image != nil:
		desc.Parent = parent.Image.on[device]
	default:
		desc.Buffer, desc.RowPitch, desc.SlicePitch = m.span(device, 0, m.Size), image.Layout.Row, image.Layout.Slice
	}
	made, err := m.Context.members[device].NewImage(desc)
	if err == nil {
		image.on[device] = made
	}
	return err
}

func (i *Image) release() {
	for _, image := range i.on {
		if image != nil {
			image.Release()
		}
	}
}

// dimension answers with one element of the extent if the image has one of some types, and else 0.
func dimension(d int, types ...enum.MemObjectType) func(*Memory) Answer {
	return func(m *Memory) Answer { return u64(when(slices.Contains(types, m.Type), m.Image.Extent[d])) }
}

var imageQueries = queries[*Memory]{
	enum.ImageFormat:      func(m *Memory) Answer { return u32(m.Image.Format.Order.ToCL(), m.Image.Format.Type.ToCL()) },
	enum.ImageElementSize: func(m *Memory) Answer { return u64(m.Image.Format.PixelSize()) },
	enum.ImageRowPitch:    func(m *Memory) Answer { return u64(m.Image.Layout.Row) },
	enum.ImageSlicePitch: func(m *Memory) Answer {
		_, slice := m.Image.pitches()
		return u64(slice)
	},
	enum.ImageWidth:  func(m *Memory) Answer { return u64(m.Image.Extent[0]) },
	enum.ImageHeight: dimension(1, enum.MemObjectImage2D, enum.MemObjectImage2DArray, enum.MemObjectImage3D),
	enum.ImageDepth:  dimension(2, enum.MemObjectImage3D),
	enum.ImageArraySize: func(m *Memory) Answer {
		e := m.Image.Extent
		return u64(when(m.Type == enum.MemObjectImage1DArray, e[1]) + when(m.Type == enum.MemObjectImage2DArray, e[2]))
	},
	enum.ImageBuffer:       func(m *Memory) Answer { return handles(m.Parent) },
	enum.ImageNumMipLevels: fixed[*Memory](u32[uint32](0)),
	enum.ImageNumSamples:   fixed[*Memory](u32[uint32](0)),
}

// ImageInfo answers clGetImageInfo.
func (m *Memory) ImageInfo(name enum.ImageInfo) (Answer, error) { return ask(imageQueries, m, name) }

// ImageTransfer copies between an image and host memory.
type ImageTransfer struct {
	Direction Direction
	Image     *Memory
	At        backend.Origin
	Size      backend.Extent
	Host      unsafe.Pointer
	HostAt    backend.Pitched
	// spares is as in BufferTransfer.
	spares bool
}

func (op *ImageTransfer) declare(u *usage) { u.transfers(op.Image, op.Direction) }

func (op *ImageTransfer) run(t *target) error {
	image := op.Image.Image
	host := image.hostRange(op.Host, op.HostAt, op.Size)
	switch {
	case op.Direction == ToDevice:
		return t.stream.WriteImage(image.on[t.device], host, op.At, op.HostAt, op.Size)
	case op.spares:
		return t.stream.ReadImageChanges(host, image.on[t.device], op.HostAt, op.At, op.Size)
	}
	return t.stream.ReadImage(host, image.on[t.device], op.HostAt, op.At, op.Size)
}

// ImageCopy copies between images.
type ImageCopy struct {
	Copy
	SrcAt, DstAt backend.Origin
	Size         backend.Extent
}

func (op *ImageCopy) run(t *target) error {
	return t.CopyImage(op.Dst.Image.on[t.device], op.Src.Image.on[t.device], op.DstAt, op.SrcAt, op.Size)
}

// BufferImageCopy copies from a buffer to an image or the other way.
type BufferImageCopy struct {
	Copy
	// Offset is in the buffer, and At in the image.
	Offset uint64
	At     backend.Origin
	Size   backend.Extent
}

func (op *BufferImageCopy) run(t *target) error {
	if op.Src.IsBuffer() {
		src := op.Src.span(t.device, op.Offset, 0)
		return t.CopyBufferToImage(op.Dst.Image.on[t.device], src.Buffer, op.At, src.Offset, op.Size)
	}
	dst := op.Dst.span(t.device, op.Offset, 0)
	return t.CopyImageToBuffer(dst.Buffer, op.Src.Image.on[t.device], dst.Offset, op.At, op.Size)
}

// ImageFill gives a box of an image one colour.
type ImageFill struct {
	Image *Memory
	At    backend.Origin
	Size  backend.Extent
	Color backend.Color
}

func (op *ImageFill) declare(u *usage) { u.writes(op.Image) }

func (op *ImageFill) run(t *target) error {
	return t.FillImage(op.Image.Image.on[t.device], op.At, op.Size, op.Color)
}
