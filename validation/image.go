package validation

import (
	"cmp"
	"slices"
	"unsafe"

	"scoria/backend"
	"scoria/frontend"
	enum "scoria/packedenums"
)

// ImageDesc is a cl_image_desc.
type ImageDesc struct {
	Type                            enum.MemObjectType
	Width, Height, Depth, ArraySize uint64
	RowPitch, SlicePitch            uint64
	MipLevels, Samples              uint32
	Parent                          Optional[frontend.Memory]
	// AnyType says that the type was given as 0, which some queries allow.
	AnyType bool
}

func (d *ImageDesc) extent() backend.Extent {
	switch d.Type {
	case enum.MemObjectImage1DArray:
		return backend.Extent{d.Width, d.ArraySize, 1}
	case enum.MemObjectImage2D:
		return backend.Extent{d.Width, d.Height, 1}
	case enum.MemObjectImage2DArray:
		return backend.Extent{d.Width, d.Height, d.ArraySize}
	case enum.MemObjectImage3D:
		return backend.Extent{d.Width, d.Height, d.Depth}
	default:
		return backend.Extent{d.Width, 1, 1}
	}
}

func contextHasImages(c *frontend.Context) error {
	if c != nil && !c.Any((*frontend.Device).HasImages) {
		return enum.InvalidOperation.Errorf("no device of the context has images")
	}
	return Context(c)
}

func imageFormat(f *frontend.Format) error {
	if f == nil || f.PixelSize() == 0 {
		return enum.InvalidImageFormatDescriptor.Errorf("image_format is null, or has an unknown order or type")
	}
	if !f.Valid() {
		return enum.InvalidImageFormatDescriptor.Errorf("%v cannot have the type %v", f.Order, f.Type)
	}
	return nil
}

// CreateImage checks clCreateImage and clCreateImageWithProperties.
func CreateImage(c *frontend.Context, props frontend.Properties, flags enum.MemBits, format *frontend.Format, d *ImageDesc, host unsafe.Pointer) (desc frontend.ImageDesc, err error) {
	if err := contextHasImages(c); err != nil {
		return desc, err
	}
	if err := first(memoryProperties(c, props, flags), creationFlags(flags, imageFlags)); err != nil {
		return desc, err
	}
	if format, d, err = importedImage(props, format, d); err != nil {
		return desc, err
	}
	if err := first(imageFormat(format), imageDesc(d), hostPointer(flags, host)); err != nil {
		return desc, err
	}
	desc = frontend.ImageDesc{Type: d.Type, Format: *format, Extent: d.extent(), Parent: d.Parent.Object}
	if !c.Any(func(dev *frontend.Device) bool { return dev.Fits(&desc) }) {
		return desc, enum.InvalidImageSize.Errorf("an image of %d pixels exceeds the limits of every device", desc.Extent)
	}
	if err := first(initialContent(props, flags, desc.Parent != nil), d.alignedInBuffer(c, &desc)); err != nil {
		return desc, err
	}
	if desc.Layout, err = d.layout(&desc, host != nil || desc.Parent != nil || len(props.Items) > 0); err != nil {
		return desc, err
	}
	if desc.Parent != nil {
		if err := imageParent(c, flags, &desc); err != nil {
			return desc, err
		}
	}
	return desc, imageSupported(c, flags, &desc)
}

// CreateOldImage checks clCreateImage2D and clCreateImage3D, which call every fault of the geometry a size.
func CreateOldImage(c *frontend.Context, flags enum.MemBits, format *frontend.Format, d *ImageDesc, host unsafe.Pointer) (frontend.ImageDesc, error) {
	desc, err := CreateImage(c, frontend.Properties{}, flags, format, d, host)
	switch {
	case enum.CodeOf(err) == enum.InvalidImageDescriptor:
		return desc, enum.InvalidImageSize.Errorf("%v", err)
	case err == nil && d.Type == enum.MemObjectImage3D && d.Depth == 1:
		return desc, enum.InvalidImageSize.Errorf("image_depth is not more than 1")
	}
	return desc, err
}

func imageGeometry(d *ImageDesc) error {
	if d == nil || !frontend.IsImageType(d.Type) {
		return enum.InvalidImageDescriptor.Errorf("image_desc is null, or its type is not that of an image")
	}
	size := d.extent()
	switch {
	case slices.Contains(size[:], 0):
		return enum.InvalidImageDescriptor.Errorf("a dimension of the image is 0: %d", size)
	case d.MipLevels != 0 || d.Samples != 0:
		return enum.InvalidImageDescriptor.Errorf("num_mip_levels or num_samples is not 0")
	}
	return nil
}

func imageDesc(d *ImageDesc) error {
	if err := imageGeometry(d); err != nil {
		return err
	}
	switch needsParent := d.Type == enum.MemObjectImage1DBuffer; {
	case d.Parent.Object == nil && (d.Parent.Given || needsParent), d.Parent.Object != nil && d.Parent.Object.IsPipe():
		return enum.InvalidImageDescriptor.Errorf("mem_object is not a valid buffer or image")
	}
	return nil
}

// alignedInBuffer checks the pitches that were given for an image that is made from a buffer, and the buffer's host_ptr.
func (d *ImageDesc) alignedInBuffer(c *frontend.Context, desc *frontend.ImageDesc) error {
	if desc.Parent == nil || !desc.Parent.IsBuffer() {
		return nil
	}
	switch pitch, base := c.BufferAlignments(desc); {
	case d.RowPitch%pitch != 0 || d.layered() && d.SlicePitch%pitch != 0:
		return enum.InvalidImageFormatDescriptor.Errorf("the pitches %d and %d are not both multiples of %d", d.RowPitch, d.SlicePitch, pitch)
	case uint64(uintptr(desc.Parent.HostPtr()))%base != 0:
		return enum.InvalidImageFormatDescriptor.Errorf("the buffer's host_ptr is not aligned to %d bytes", base)
	}
	return nil
}

func (d *ImageDesc) layered() bool {
	return d.Type == enum.MemObjectImage1DArray || d.Type == enum.MemObjectImage2DArray || d.Type == enum.MemObjectImage3D
}

// layout returns the pitches of the memory that an image is made from.
func (d *ImageDesc) layout(desc *frontend.ImageDesc, hasMemory bool) (backend.Pitched, error) {
	pixel := desc.Format.PixelSize()
	slicePitch := d.SlicePitch
	if !d.layered() {
		slicePitch = 0
	}
	at, err := hostLayout(desc, desc.Extent, d.RowPitch, slicePitch)
	row := cmp.Or(d.RowPitch, pixel*d.Width)
	switch {
	case !hasMemory && (d.RowPitch != 0 || slicePitch != 0):
		return at, enum.InvalidImageDescriptor.Errorf("an image without host_ptr cannot have pitches")
	case err != nil:
		return at, enum.InvalidImageDescriptor.Errorf("%v", err)
	case row%pixel != 0 || slicePitch%row != 0:
		return at, enum.InvalidImageDescriptor.Errorf("the row pitch is not a multiple of the pixel size, or the slice pitch of the row pitch")
	}
	return at, nil
}

// hostLayout returns how a box of pixels lies in host memory. A pitch of 0 means no padding.
func hostLayout(image *frontend.ImageDesc, size backend.Extent, rowPitch, slicePitch uint64) (backend.Pitched, error) {
	width := size[0] * image.Format.PixelSize()
	row := cmp.Or(rowPitch, width)
	rows := size[1]
	if image.Type == enum.MemObjectImage1DArray {
		rows = 1
	}
	at := backend.Pitched{Row: row, Slice: cmp.Or(slicePitch, mul(row, rows))}
	switch {
	case row < width:
		return at, enum.InvalidValue.Errorf("the row pitch %d is less than the %d bytes of a row", row, width)
	case at.Slice < mul(row, rows):
		return at, enum.InvalidValue.Errorf("the slice pitch %d is less than %d rows of %d bytes", at.Slice, rows, row)
	case image.Type == enum.MemObjectImage1DArray:
		at = backend.Pitched{Row: at.Slice, Slice: mul(at.Slice, size[1])}
	}
	if mul(at.Slice, size[2]) > addressSpace {
		return at, enum.InvalidValue.Errorf("the pitches are larger than memory")
	}
	return at, nil
}

// viewOrders pairs the channel orders in which one image can be seen.
var viewOrders = map[enum.ChannelOrder]enum.ChannelOrder{
	enum.OrderSBGRA: enum.OrderBGRA, enum.OrderSRGBA: enum.OrderRGBA, enum.OrderSRGB: enum.OrderRGB,
	enum.OrderSRGBx: enum.OrderRGBx, enum.OrderDepth: enum.OrderR,
}

// imageParent checks the object that an image is made from. A view of an image takes its layout.
func imageParent(c *frontend.Context, flags enum.MemBits, desc *frontend.ImageDesc) error {
	parent := desc.Parent
	if err := first(sameContext(c, parent.Context, "parent object"), inheritedFlags(flags, parent)); err != nil {
		return err
	}
	if parent.Immutable() && !flags.Any(enum.MemImmutableEXT) {
		return enum.InvalidValue.Errorf("an image that is made from an immutable object needs CL_MEM_IMMUTABLE_EXT")
	}
	if parent.IsBuffer() {
		return imageBuffer(desc)
	}
	a, b := desc.Format, parent.Image.Format
	switch {
	case desc.Type != enum.MemObjectImage2D || parent.Type != desc.Type || parent.Image.Extent != desc.Extent:
		return enum.InvalidImageDescriptor.Errorf("only a 2D image can be made from an image, and that must be 2D and of the same size")
	case a.Type != b.Type || a.Order != b.Order && viewOrders[a.Order] != b.Order && viewOrders[b.Order] != a.Order:
		return enum.InvalidImageFormatDescriptor.Errorf("an image of %v cannot be seen as %v", b, a)
	}
	desc.Layout = parent.Image.Layout
	return nil
}

func imageBuffer(desc *frontend.ImageDesc) error {
	if desc.Bytes() > desc.Parent.Size {
		return enum.InvalidImageSize.Errorf("the image needs %d bytes, and the buffer has %d", desc.Bytes(), desc.Parent.Size)
	}
	return nil
}

func imageSupported(c *frontend.Context, flags enum.MemBits, desc *frontend.ImageDesc) error {
	if !c.Any(func(d *frontend.Device) bool { return d.Supports(desc, flags) }) {
		return enum.ImageFormatNotSupported.Errorf("no device has %v images of %v for %v", desc.Type, desc.Format, flags)
	}
	size := desc.Extent[0] * desc.Extent[1] * desc.Extent[2] * desc.Format.PixelSize()
	if allocationSize(c, size) != nil {
		return enum.MemObjectAllocationFailure.Errorf("the image's %d bytes are more than CL_DEVICE_MAX_MEM_ALLOC_SIZE", size)
	}
	return nil
}

// GetSupportedImageFormats checks clGetSupportedImageFormats.
func GetSupportedImageFormats(c *frontend.Context, flags enum.MemBits, kind enum.MemObjectType, results Results) error {
	if c != nil && !frontend.IsImageType(kind) {
		return enum.InvalidValue.Errorf("image_type is not the type of an image")
	}
	return first(Context(c), creationFlags(flags, imageFlags), results.roomy())
}

// Image checks the handle of an image.
func Image(m *frontend.Memory) error {
	if m != nil && m.Image == nil {
		return enum.InvalidMemObject.Errorf("the memory object is not an image")
	}
	return Memory(m)
}
