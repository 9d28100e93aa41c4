package validation

import (
	"unsafe"

	"scoria/backend"
	"scoria/frontend"
	enum "scoria/packedenums"
)

// Box is a part of an image, in pixels.
type Box struct{ Origin, Region *[3]uint64 }

// image checks an image that a command uses, and the part of it.
func (s Site) image(m *frontend.Memory, box Box) error {
	if err := first(s.owns(m), Image(m)); err != nil {
		return err
	}
	size, err := extent(box.Region)
	if err = first(m.UsableOn(s.queue.Device), Required(box.Origin, "origin"), err); err != nil {
		return err
	}
	for d, limit := range m.Image.Extent {
		if add(box.Origin[d], size[d]) > limit {
			return enum.InvalidValue.Errorf("the region %d at %d reaches past the image's size %d", size, *box.Origin, m.Image.Extent)
		}
	}
	return nil
}

func layered(m *frontend.Memory) bool {
	_, slice := m.Pitches()
	return slice != 0
}

// TransferImage checks clEnqueueReadImage and clEnqueueWriteImage.
func TransferImage(s Site, direction frontend.Direction, m *frontend.Memory, box Box, rowPitch, slicePitch uint64, host unsafe.Pointer) (frontend.Op, error) {
	if err := first(s.image(m, box), Required(host, "ptr")); err != nil {
		return nil, err
	}
	if slicePitch != 0 && !layered(m) {
		return nil, enum.InvalidValue.Errorf("the slice pitch is not 0 for an image without slices")
	}
	at, err := hostLayout(&m.Image.ImageDesc, *box.Region, rowPitch, slicePitch)
	return &frontend.ImageTransfer{Direction: direction, Image: m, At: *box.Origin, Size: *box.Region, Host: host, HostAt: at},
		first(err, hostMay(m, direction))
}

// CopyImage checks a copy between images.
func CopyImage(s Site, src, dst *frontend.Memory, srcOrigin, dstOrigin, region *[3]uint64) (frontend.Op, error) {
	if err := first(s.image(src, Box{srcOrigin, region}), s.image(dst, Box{dstOrigin, region}), changeable(dst)); err != nil {
		return nil, err
	}
	if src.Image.Format != dst.Image.Format {
		return nil, enum.ImageFormatMismatch.Errorf("the images have the formats %v and %v", src.Image.Format, dst.Image.Format)
	}
	overlaps := src == dst
	for d, size := range region {
		overlaps = overlaps && overlap(srcOrigin[d], dstOrigin[d], size)
	}
	if overlaps {
		return nil, errOverlap
	}
	return &frontend.ImageCopy{Copy: frontend.Copy{Src: src, Dst: dst}, SrcAt: *srcOrigin, DstAt: *dstOrigin, Size: *region}, nil
}

func (s Site) bufferAndImage(copied frontend.Copy, buffer, image *frontend.Memory, offset uint64, box Box) (frontend.Op, error) {
	if err := first(s.buffer(buffer), s.image(image, box), changeable(copied.Dst)); err != nil {
		return nil, err
	}
	if image.Type == enum.MemObjectImage1DBuffer && image.Parent == buffer {
		return nil, enum.InvalidMemObject.Errorf("the image was made from the buffer")
	}
	size := backend.Extent(*box.Region)
	return &frontend.BufferImageCopy{Copy: copied, Offset: offset, At: *box.Origin, Size: size},
		within(buffer, offset, size[0]*size[1]*size[2]*image.Image.Format.PixelSize())
}

// CopyBufferToImage checks a copy from a buffer to an image.
func CopyBufferToImage(s Site, src, dst *frontend.Memory, offset uint64, box Box) (frontend.Op, error) {
	return s.bufferAndImage(frontend.Copy{Src: src, Dst: dst}, src, dst, offset, box)
}

// CopyImageToBuffer checks a copy from an image to a buffer.
func CopyImageToBuffer(s Site, src, dst *frontend.Memory, box Box, offset uint64) (frontend.Op, error) {
	return s.bufferAndImage(frontend.Copy{Src: src, Dst: dst}, dst, src, offset, box)
}

// FillImage checks the filling of an image.
func FillImage(s Site, m *frontend.Memory, color unsafe.Pointer, box Box) (frontend.Op, error) {
	if err := first(s.image(m, box), Required(color, "fill_color"), changeable(m)); err != nil {
		return nil, err
	}
	op := &frontend.ImageFill{Image: m, At: *box.Origin, Size: *box.Region}
	channels := len(op.Color)
	if m.Image.Format.Order == enum.OrderDepth {
		channels = 1
	}
	copy(op.Color[:], unsafe.Slice((*uint32)(color), channels))
	return op, nil
}

// MapImage checks clEnqueueMapImage.
func MapImage(s Site, m *frontend.Memory, flags enum.MapBits, box Box, rowPitch, slicePitch *uint64) error {
	if err := s.image(m, box); err != nil {
		return err
	}
	err := first(hostMayMap(m, flags), Required(rowPitch, "image_row_pitch"))
	if layered(m) {
		err = first(err, Required(slicePitch, "image_slice_pitch"))
	}
	return err
}
