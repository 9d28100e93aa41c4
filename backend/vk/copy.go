package vk

import (
	"cmp"
	"iter"

	"scoria/backend"
	"scoria/backend/vk/vulkan"
)

// surface is the corner of a box of pixels, in an image or in linear memory.
// The pixels of a buffer are bytes.
type surface struct {
	unit uint64
	// image is nil for linear memory.
	image  *image
	origin backend.Origin
	// at is counted from the start of the block.
	block *block
	at    backend.Pitched
}

func extentOf(b []byte) backend.Extent { return backend.Extent{uint64(len(b)), 1, 1} }

// inBytes returns the size of a box with its width in bytes.
func inBytes(size backend.Extent, unit uint64) backend.Extent {
	return backend.Extent{size[0] * unit, size[1], size[2]}
}

func volume(size backend.Extent) uint64 { return size[0] * size[1] * size[2] }

// tight packs a box with no gaps.
func tight(size backend.Extent, unit uint64) backend.Pitched {
	return backend.Pitched{Row: size[0] * unit, Slice: size[0] * unit * size[1]}
}

func shifted(p backend.Pitched, by backend.Origin, unit uint64) backend.Pitched {
	p.Offset = p.At(by[1], by[2]) + by[0]*unit
	return p
}

func pitched(p place, at backend.Pitched, unit uint64) surface {
	at.Offset += p.offset
	return surface{unit: unit, block: p.block, at: at}
}

func linear(p place) surface { return pitched(p, backend.Pitched{Row: p.size, Slice: p.size}, 1) }

func (s surface) shifted(by backend.Origin) surface {
	s.at = shifted(s.at, by, s.unit)
	for d := range by {
		s.origin[d] += by[d]
	}
	return s
}

func (s *surface) access(size backend.Extent, write bool) access {
	if s.image != nil {
		return s.image.access(write)
	}
	return s.hull(inBytes(size, s.unit)).access(write)
}

// hull returns the linear memory from the first to the last byte of a box whose width is in bytes.
func (s *surface) hull(size backend.Extent) place {
	return place{s.block, s.at.Offset, s.at.End(size) - s.at.Offset}
}

// pieces cuts a box into boxes of at most limit pixels, in the order of memory.
func pieces(size backend.Extent, limit uint64) iter.Seq2[backend.Origin, backend.Extent] {
	return func(yield func(backend.Origin, backend.Extent) bool) {
		step := pieceSize(size, limit)
		for z := uint64(0); z < size[2]; z += step[2] {
			for y := uint64(0); y < size[1]; y += step[1] {
				for x := uint64(0); x < size[0]; x += step[0] {
					piece := backend.Extent{min(step[0], size[0]-x), min(step[1], size[1]-y), min(step[2], size[2]-z)}
					if !yield(backend.Origin{x, y, z}, piece) {
						return
					}
				}
			}
		}
	}
}

// pieceSize returns the size of the largest of the pieces.
func pieceSize(size backend.Extent, limit uint64) (step backend.Extent) {
	for d := range size {
		step[d] = max(min(size[d], limit), 1)
		limit /= size[d]
	}
	return step
}

// merged joins the rows and slices of a box of bytes that are adjacent on both sides.
func merged(a, b *backend.Pitched, size backend.Extent) backend.Extent {
	for range 2 {
		if size[1] > 1 && (a.Row != size[0] || b.Row != size[0]) {
			break
		}
		size = backend.Extent{size[0] * size[1], size[2], 1}
		a.Row, b.Row = a.Slice, b.Slice
	}
	return size
}

// copy copies a box between any two surfaces with the same size of pixel.
func (b *batch) copy(dst, src surface, size backend.Extent) error {
	if err := cmp.Or(dst.image.prepare(), src.image.prepare()); err != nil {
		return err
	}
	for at, piece := range pieces(size, b.dev.pace.jobBytes/dst.unit) {
		if err := b.copyPiece(dst.shifted(at), src.shifted(at), piece); err != nil {
			return err
		}
	}
	return nil
}

// copyPiece copies no more than one job may.
func (b *batch) copyPiece(dst, src surface, size backend.Extent) error {
	b.spend(float64(volume(size)*dst.unit) * b.dev.pace.perByte)
	switch {
	case dst.image == nil && src.image == nil:
		b.copyLinear(dst, src, size)
	case dst.image != nil && src.image != nil && dst.image.copiesFrom(src.image):
		b.use(vulkan.TransferStage, dst.access(size, true), src.access(size, false))
		b.cmd.CopyImage(dst.image.handle, src.image.handle, dst.image.box(dst.origin, size), src.image.box(src.origin, size))
	case dst.image != nil && src.holdsPixels(size):
		b.use(vulkan.TransferStage, dst.access(size, true), src.access(size, false))
		b.cmd.CopyPixels(dst.image.handle, dst.image.box(dst.origin, size), src.pixels(dst.image, size), true)
	case src.image != nil && dst.holdsPixels(size):
		b.use(vulkan.TransferStage, dst.access(size, true), src.access(size, false))
		b.cmd.CopyPixels(src.image.handle, src.image.box(src.origin, size), dst.pixels(src.image, size), false)
	default:
		return b.copyByWayOfBuffer(dst, src, size)
	}
	return nil
}

// copiesFrom reports whether one Vulkan command can copy between the images.
func (i *image) copiesFrom(src *image) bool {
	return i.info.Type == src.info.Type && (i.dev.config.arrayCopies || i.info.Layers == 1 && src.info.Layers == 1)
}

// holdsPixels reports whether Vulkan can copy between this linear memory and an image.
func (s *surface) holdsPixels(size backend.Extent) bool {
	const maxPitch = 1<<31 - 1
	rows := s.at.Row%s.unit == 0 && s.at.Row <= maxPitch
	return s.image == nil && s.at.Offset%s.unit == 0 &&
		(rows || size[1] == 1 && size[2] == 1) &&
		(size[2] == 1 || s.at.Slice%s.at.Row == 0 && s.at.Slice <= maxPitch)
}

func (s *surface) pixels(i *image, size backend.Extent) vulkan.Pixels {
	p := vulkan.Pixels{Buffer: s.block.buffer, Offset: s.at.Offset}
	if size[1] > 1 || size[2] > 1 {
		p.RowLength = uint32(s.at.Row / s.unit)
	}
	if size[2] > 1 && i.info.Type != vulkan.View1DArray {
		p.Height = uint32(s.at.Slice / s.at.Row)
	}
	return p
}

// maxPiece is the most temporary memory that one step of a command uses.
const maxPiece = 8 << 20

// copyByWayOfBuffer serves misaligned memory, and images that cannot be copied directly.
func (b *batch) copyByWayOfBuffer(dst, src surface, size backend.Extent) error {
	limit := maxPiece / dst.unit
	temporary, err := b.borrow(localPool, volume(pieceSize(size, limit))*dst.unit)
	if err != nil {
		return err
	}
	for at, piece := range pieces(size, limit) {
		between := pitched(temporary, tight(piece, dst.unit), dst.unit)
		if err := b.copy(between, src.shifted(at), piece); err != nil {
			return err
		}
		if err := b.copy(dst.shifted(at), between, piece); err != nil {
			return err
		}
	}
	return nil
}

func (b *batch) copyLinear(dst, src surface, size backend.Extent) {
	to, from := dst.access(size, true), src.access(size, false)
	// Applications read a mapped buffer into its own mapping.
	if to.space == from.space && to.start == from.start && to.end == from.end {
		return
	}
	b.use(vulkan.TransferStage, to, from)
	size = merged(&dst.at, &src.at, inBytes(size, dst.unit))
	rows := b.rows[:0]
	for z := range size[2] {
		for y := range size[1] {
			if len(rows) == cap(rows) {
				b.cmd.CopyBuffer(dst.block.buffer, src.block.buffer, rows)
				b.spend(rowTime * float64(len(rows)))
				rows = rows[:0]
			}
			rows = append(rows, vulkan.BufferCopy{Src: src.at.At(y, z), Dst: dst.at.At(y, z), Size: size[0]})
		}
	}
	b.cmd.CopyBuffer(dst.block.buffer, src.block.buffer, rows)
}

func (b *batch) copyPlace(dst, src place) error {
	return b.copy(linear(dst), linear(src), backend.Extent{src.size, 1, 1})
}

func (s *stream) copy(dst, src surface, size backend.Extent) error {
	return s.recordAs("copy", func(b *batch) error { return b.copy(dst, src, size) })
}

func (s *stream) Copy(dst, src backend.Buffer, dstOffset, srcOffset, size uint64) error {
	written := backend.Span{Buffer: dst, Offset: dstOffset, Size: size}
	if placeOf(src).readsQuickly() && s.bypasses(written) {
		return s.dev.copyOnHost(placeOf(dst).slice(dstOffset, size), placeOf(src).slice(srcOffset, size))
	}
	done, err := s.copyByKernel(written, backend.Span{Buffer: src, Offset: srcOffset, Size: size})
	if size -= done; err != nil || size == 0 {
		return err
	}
	to, from := placeOf(dst).slice(dstOffset+done, size), placeOf(src).slice(srcOffset+done, size)
	return s.copy(linear(to), linear(from), backend.Extent{size, 1, 1})
}

func (s *stream) CopyRect(dst, src backend.Buffer, dstAt, srcAt backend.Pitched, size backend.Extent) error {
	return s.copy(pitched(placeOf(dst), dstAt, 1), pitched(placeOf(src), srcAt, 1), size)
}

func (s *stream) CopyImage(dst, src backend.Image, dstAt, srcAt backend.Origin, size backend.Extent) error {
	return s.copy(surfaceOf(dst, dstAt), surfaceOf(src, srcAt), size)
}

func packed(b backend.Buffer, offset uint64, size backend.Extent, unit uint64) surface {
	return pitched(placeOf(b).slice(offset, 0), tight(size, unit), unit)
}

func (s *stream) CopyBufferToImage(dst backend.Image, src backend.Buffer, dstAt backend.Origin, srcOffset uint64, size backend.Extent) error {
	to := surfaceOf(dst, dstAt)
	return s.copy(to, packed(src, srcOffset, size, to.unit), size)
}

func (s *stream) CopyImageToBuffer(dst backend.Buffer, src backend.Image, dstOffset uint64, srcAt backend.Origin, size backend.Extent) error {
	from := surfaceOf(src, srcAt)
	return s.copy(packed(dst, dstOffset, size, from.unit), from, size)
}
