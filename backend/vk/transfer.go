package vk

import (
	"slices"

	"scoria/backend"
	"scoria/backend/vk/vulkan"
)

const (
	// maxInline is the largest write that travels in the command buffer.
	maxInline = 1 << 10
	// largeTransfer is the size from which one copy is worth waiting for the device.
	largeTransfer = 1 << 20
)

// transfer is a copy between the host and the device.
type transfer struct {
	host     []byte
	at       backend.Pitched
	device   surface
	size     backend.Extent
	toDevice bool
}

func (s *stream) Read(dst []byte, src backend.Buffer, offset uint64) error {
	at := tight(extentOf(dst), 1)
	return s.ReadRect(dst, src, at, shifted(at, backend.Origin{offset}, 1), extentOf(dst))
}

func (s *stream) Write(dst backend.Buffer, offset uint64, src []byte) error {
	at := tight(extentOf(src), 1)
	return s.WriteRect(dst, src, shifted(at, backend.Origin{offset}, 1), at, extentOf(src))
}

func (s *stream) ReadRect(dst []byte, src backend.Buffer, dstAt, srcAt backend.Pitched, size backend.Extent) error {
	return s.transfer(&transfer{dst, dstAt, pitched(placeOf(src), srcAt, 1), size, false})
}

func (s *stream) WriteRect(dst backend.Buffer, src []byte, dstAt, srcAt backend.Pitched, size backend.Extent) error {
	return s.transfer(&transfer{src, srcAt, pitched(placeOf(dst), dstAt, 1), size, true})
}

func (s *stream) ReadImage(dst []byte, src backend.Image, dstAt backend.Pitched, srcAt backend.Origin, size backend.Extent) error {
	return s.transfer(&transfer{dst, dstAt, surfaceOf(src, srcAt), size, false})
}

func (s *stream) WriteImage(dst backend.Image, src []byte, dstAt backend.Origin, srcAt backend.Pitched, size backend.Extent) error {
	return s.transfer(&transfer{src, srcAt, surfaceOf(dst, dstAt), size, true})
}

func (s *stream) CopyHost(dst, src []byte) error {
	if err := s.drain(); err != nil {
		return err
	}
	copyHost(dst, src)
	return nil
}

// transfer takes the cheapest way that keeps the stream's order.
func (s *stream) transfer(t *transfer) error {
	bytes := inBytes(t.size, t.device.unit)
	if volume(bytes) == 0 {
		return nil
	}
	t.host, t.at.Offset = t.host[t.at.Offset:t.at.End(bytes)], 0
	if t.hostCanCopy() && (volume(bytes) >= largeTransfer || s.idle()) {
		if err := s.drain(); err != nil {
			return err
		}
		t.copyOnHost(t.at, t.device.block.mapped, t.device.at, bytes)
		return nil
	}
	if p, ok := s.dev.exposed.find(t.host); ok {
		return s.record(func(b *batch) error { return t.copyOnDevice(b, t.device, pitched(p, t.at, t.device.unit), t.size) })
	}
	// Staging touches the host's memory early for a write and late for a read.
	// That is out of order if other commands touch the same memory.
	imported := s.dev.imports.mayOverlap(t.host)
	if t.toDevice && (imported || s.readsInto(t.host)) {
		if err := s.drain(); err != nil {
			return err
		}
	}
	if err := s.stage(t); err != nil {
		// The pieces that were recorded must not write the host's memory later.
		_ = s.drain()
		return err
	}
	if imported && !t.toDevice {
		return s.drain()
	}
	return nil
}

func (t *transfer) hostCanCopy() bool {
	b := t.device.block
	return t.device.image == nil && b.mapped != nil && (t.toDevice || b.cached && !b.window)
}

// copyOnHost copies between a part of the transfer's host memory and mapped memory.
func (t *transfer) copyOnHost(at backend.Pitched, mapped []byte, mappedAt backend.Pitched, size backend.Extent) {
	if t.toDevice {
		hostCopy{mapped, t.host, mappedAt, at, size}.run()
	} else {
		hostCopy{t.host, mapped, at, mappedAt, size}.run()
	}
}

func (t *transfer) copyOnDevice(b *batch, device, host surface, size backend.Extent) error {
	if t.toDevice {
		return b.copy(device, host, size)
	}
	return b.copy(host, device, size)
}

func (s *stream) readsInto(host []byte) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.open != nil && s.open.readbacks.overlap(host) || s.dev.queue.readsInto(host)
}

// stage goes through staging memory. A large transfer is cut into batches, so
// that the host copies one piece while the device copies another.
func (s *stream) stage(t *transfer) error {
	unit := t.device.unit
	total := volume(t.size) * unit
	limit := min(max(total/8, largeTransfer), maxPiece)
	for at, piece := range pieces(t.size, limit/unit) {
		if err := s.add(func(b *batch) error { return b.stagePiece(t, at, piece) }, total > limit); err != nil {
			return err
		}
	}
	return nil
}

func (b *batch) stagePiece(t *transfer, at backend.Origin, piece backend.Extent) error {
	device := t.device.shifted(at)
	hostAt, bytes := shifted(t.at, at, device.unit), inBytes(piece, device.unit)
	size, packing := volume(bytes), tight(bytes, 1)
	if t.toDevice && device.image == nil && size == bytes[0] && size <= maxInline && (size|device.at.Offset)%4 == 0 {
		b.use(vulkan.TransferStage, device.access(piece, true))
		b.cmd.UpdateBuffer(device.block.buffer, device.at.Offset, t.host[hostAt.Offset:][:size])
		return nil
	}
	staging, err := b.download(size)
	if err != nil {
		return err
	}
	if err := t.copyOnDevice(b, device, pitched(staging, packing, device.unit), piece); err != nil {
		return err
	}
	if t.toDevice {
		t.copyOnHost(hostAt, staging.bytes(), packing, bytes)
	} else {
		b.readbacks.add(hostCopy{t.host, staging.bytes(), hostAt, packing, bytes})
	}
	return nil
}

// readbacks are the copies out of staging memory that follow a batch.
type readbacks struct {
	list []hostCopy
	// hull covers all their destinations.
	hull access
}

func hostAccess(host []byte) access {
	return access{start: addressOf(host), end: addressOf(host) + uint64(len(host)), write: true}
}

func (r *readbacks) add(c hostCopy) {
	a := hostAccess(c.destination())
	if len(r.list) > 0 {
		a.start, a.end = min(a.start, r.hull.start), max(a.end, r.hull.end)
	}
	r.list, r.hull = append(r.list, c), a
}

func (r *readbacks) overlap(host []byte) bool {
	a := hostAccess(host)
	return a.conflicts(r.hull) &&
		slices.ContainsFunc(r.list, func(c hostCopy) bool { return a.conflicts(hostAccess(c.destination())) })
}

func (r *readbacks) finish() {
	for _, c := range r.list {
		c.run()
	}
}
