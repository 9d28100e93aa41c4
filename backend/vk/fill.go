package vk

import (
	"bytes"
	"encoding/binary"

	"scoria/backend"
	"scoria/backend/vk/vulkan"
)

func (s *stream) Fill(dst backend.Span, pattern []byte) error {
	to := placeOf(dst.Buffer).slice(dst.Offset, dst.Size)
	if s.bypasses(dst) {
		return s.dev.fillOnHost(to, pattern)
	}
	return s.recordAs("fill", func(b *batch) error { return b.fill(to, pattern) })
}

func (s *stream) FillImage(dst backend.Image, at backend.Origin, size backend.Extent, color backend.Color) error {
	to := surfaceOf(dst, at)
	pixel := dst.(*image).format.encode(color)
	return s.recordAs("fill", func(b *batch) error {
		limit := maxPiece / to.unit
		source, err := b.borrow(localPool, volume(pieceSize(size, limit))*to.unit)
		if err != nil {
			return err
		}
		if err := b.fill(source, pixel); err != nil {
			return err
		}
		for at, piece := range pieces(size, limit) {
			if err := b.copy(to.shifted(at), pitched(source, tight(piece, to.unit), to.unit), piece); err != nil {
				return err
			}
		}
		return nil
	})
}

// fill repeats a pattern. Vulkan can do that only with a word, over whole words.
func (b *batch) fill(dst place, pattern []byte) error {
	for half := len(pattern) / 2; half >= 4 && bytes.Equal(pattern[:half], pattern[half:]); half /= 2 {
		pattern = pattern[:half]
	}
	head := -dst.offset % 4
	if len(pattern) > 4 || dst.size < head+4 {
		return b.fillByCopying(dst, pattern)
	}
	var word [4]byte
	repeat(word[:], pattern)
	middle := dst.slice(head, (dst.size-head)&^3)
	b.fillWords(middle, binary.LittleEndian.Uint32(word[:]))
	if err := b.fillByCopying(dst.slice(0, head), pattern); err != nil {
		return err
	}
	return b.fillByCopying(dst.slice(head+middle.size, dst.size-head-middle.size), pattern)
}

func (b *batch) fillWords(dst place, word uint32) {
	b.use(vulkan.TransferStage, dst.access(true))
	pace := &b.dev.pace
	for done := uint64(0); done < dst.size; done += pace.jobBytes {
		size := min(dst.size-done, pace.jobBytes)
		b.spend(float64(size) * pace.perByte)
		b.cmd.FillBuffer(dst.buffer, dst.offset+done, size, word)
	}
}

// fillByCopying uploads the start, and doubles it until it reaches the end.
func (b *batch) fillByCopying(dst place, pattern []byte) error {
	if dst.size == 0 {
		return nil
	}
	seed, err := b.upload(min(dst.size, scratchChunk/2))
	if err != nil {
		return err
	}
	repeat(seed.bytes(), pattern)
	err = b.copyPlace(dst, seed)
	for filled := seed.size; err == nil && filled < dst.size; filled *= 2 {
		size := min(filled, dst.size-filled)
		err = b.copyPlace(dst.slice(filled, size), dst.slice(0, size))
	}
	return err
}

// repeat never reads dst, which may be slow to read.
func repeat(dst, pattern []byte) {
	for len(dst) > 0 {
		dst = dst[copy(dst, pattern):]
	}
}
