package vk

import (
	"scoria/backend"
	"scoria/backend/vk/vulkan"
	"scoria/internal/round"
)

// Memory that is not coherent is flushed and invalidated in whole granules. A flush stores every byte of
// a cache line that the host has written to, and an invalidation drops it. So the host writes in place
// only to granules that it has to itself, and the rest of such memory is never dirty.

// sync flushes or invalidates the granules of a place, if its memory needs that.
func (p place) sync(sync func(vulkan.Memory, uint64, uint64) error) error {
	if p.mapped == nil || p.coherent {
		return nil
	}
	start := p.offset &^ (granule - 1)
	return sync(p.memory, start, round.Up(p.offset+p.size, granule)-start)
}

func (b *buffer) Coherent() bool { return b.coherent }

func (b *buffer) WritableInPlace(offset, size uint64) bool {
	end := offset + size
	return b.coherent || offset%granule == 0 && (end%granule == 0 || end == b.size)
}

func (s *stream) Map(span backend.Span) error {
	mapped := span.Buffer.(*buffer)
	mapped.lent.Store(true)
	p := mapped.slice(span.Offset, span.Size)
	if s.idle() {
		return p.sync(s.dev.vk.Invalidate)
	}
	return s.record(func(b *batch) error {
		b.readbacks.addStale(p)
		return nil
	})
}

func (s *stream) Unmap(span backend.Span) error {
	p := placeOf(span.Buffer).slice(span.Offset, span.Size)
	if s.readsInto(p.bytes()) {
		if err := s.catchUp(); err != nil {
			return err
		}
	}
	return p.sync(s.dev.vk.Flush)
}
