package backend

import "scoria/compiler/layout"

// Image is device memory with a format and a shape.
type Image interface {
	// StorageFormat is the image's byte of layout.Variant.ImageFormats, for an argument with that access.
	StorageFormat(layout.Access) byte
	// FiltersCoarsely reports whether sampling the image needs layout.Variant.CoarseFiltering.
	FiltersCoarsely() bool
	Release()
}

// ImageDesc describes a new image, whose content is undefined unless it is made
// from other memory. At most one of Buffer, Parent and External is set.
type ImageDesc struct {
	Shape  layout.ImageShape
	Format layout.ImageFormat
	// Size counts pixels and layers as OpenCL's regions do: layers are the
	// second dimension of a 1D array and the third of a 2D array.
	Size Extent
	// Buffer holds the pixels. Commands see it and the image as the same memory.
	Buffer Span
	// The pitches step along the second and the third dimension of Size. Zero means no gaps.
	RowPitch, SlicePitch uint64
	// Parent is an image of the same size whose pixels are read in a new channel order.
	Parent Image
	// External is memory of another API.
	External Handle
	// ExternalRows places the pixels in a DMABuf.
	ExternalRows Pitched
}

// Origin is a position in an image, counted as ImageDesc.Size is.
type Origin [3]uint64

// Color is four 32-bit floats or integers, whichever the image's type takes, in RGBA order.
type Color [4]uint32

// FormatSupport says what kernels can do with a format.
type FormatSupport struct {
	layout.ImageFormat
	// ReadWrite is for read_write arguments.
	Read, Write, ReadWrite bool
}
