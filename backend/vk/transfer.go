package vk

import (
	"scoria/backend"
	"scoria/backend/vk/vulkan"
)

const (
	// maxInline is the largest write that travels in the command buffer.
	maxInline = 1 << 10
	// smallRead is the most that the host reads through an uncached mapping, which is then quicker than a submission.
	smallRead = 256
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
	// inPlace says that the host could reach the device's side even if that is not coherent.
	inPlace bool
	// onlyChanges says that the host's side may be read-only.
	onlyChanges bool
}

func linearTransfer(host []byte, b backend.Buffer, offset uint64) transfer {
	size := extentOf(host)
	return transfer{host: host, at: tight(size, 1), device: linear(placeOf(b).slice(offset, size[0])), size: size}
}

func (s *stream) Read(dst []byte, src backend.Buffer, offset uint64) error {
	t := linearTransfer(dst, src, offset)
	t.inPlace = true
	return s.transfer(&t)
}

func (s *stream) ReadChanges(dst []byte, src backend.Buffer, offset uint64) error {
	t := linearTransfer(dst, src, offset)
	t.inPlace, t.onlyChanges = true, true
	return s.transfer(&t)
}

func (s *stream) Write(dst backend.Buffer, offset uint64, src []byte) error {
	t := linearTransfer(src, dst, offset)
	t.toDevice, t.inPlace = true, dst.WritableInPlace(offset, uint64(len(src)))
	return s.transfer(&t)
}

func (s *stream) ReadRect(dst []byte, src backend.Buffer, dstAt, srcAt backend.Pitched, size backend.Extent) error {
	return s.transfer(&transfer{host: dst, at: dstAt, device: pitched(placeOf(src), srcAt, 1), size: size})
}

func (s *stream) WriteRect(dst backend.Buffer, src []byte, dstAt, srcAt backend.Pitched, size backend.Extent) error {
	return s.transfer(&transfer{host: src, at: srcAt, device: pitched(placeOf(dst), dstAt, 1), size: size, toDevice: true})
}

func (s *stream) ReadImage(dst []byte, src backend.Image, dstAt backend.Pitched, srcAt backend.Origin, size backend.Extent) error {
	return s.transfer(&transfer{host: dst, at: dstAt, device: surfaceOf(src, srcAt), size: size})
}

func (s *stream) ReadImageChanges(dst []byte, src backend.Image, dstAt backend.Pitched, srcAt backend.Origin, size backend.Extent) error {
	return s.transfer(&transfer{host: dst, at: dstAt, device: surfaceOf(src, srcAt), size: size, onlyChanges: true})
}

func (s *stream) WriteImage(dst backend.Image, src []byte, dstAt backend.Origin, srcAt backend.Pitched, size backend.Extent) error {
	return s.transfer(&transfer{host: src, at: srcAt, device: surfaceOf(dst, dstAt), size: size, toDevice: true})
}

func (d *device) InitImage(dst backend.Image, src []byte, srcAt backend.Pitched) error {
	i := dst.(*image)
	if err := i.prepare(); err != nil {
		return err
	}
	t := transfer{host: src, at: srcAt, device: surfaceOf(i, backend.Origin{}), size: i.size, toDevice: true}
	filled, err := d.prepare(func(s *stream) error { return s.stage(&t) })
	i.setup = max(i.setup, filled)
	return err
}

func (s *stream) CopyHost(dst, src []byte) error {
	if err := s.catchUp(); err != nil {
		return err
	}
	return s.inTurn(uint64(len(src)), func() error {
		copyHost(dst, src)
		return nil
	})
}

// transfer takes the cheapest way that keeps the stream's order.
func (s *stream) transfer(t *transfer) error {
	bytes := inBytes(t.size, t.device.unit)
	if volume(bytes) == 0 {
		return nil
	}
	t.host, t.at.Offset = t.host[t.at.Offset:t.at.End(bytes)], 0
	if s.leavesToHost(t, bytes) {
		if err := s.catchUp(); err != nil {
			return err
		}
		return s.inTurn(volume(bytes), func() error { return t.copyInPlace(s.dev.vk, bytes) })
	}
	if p, ok := s.dev.exposed.find(t.host); ok {
		return s.recordAs(t.label(), func(b *batch) error { return t.copyOnDevice(b, t.device, pitched(p, t.at, t.device.unit), t.size) })
	}
	return s.stageInOrder(t, volume(bytes))
}

// stageInOrder allows for staging to touch the host's memory early for a write and late
// for a read. That is out of order if other commands touch the same memory.
func (s *stream) stageInOrder(t *transfer, size uint64) error {
	imported := s.dev.imports.mayOverlap(t.host)
	if s.impatient() && imported && !t.toDevice || s.wouldWaitToBorrow(size) {
		return s.refuseToWait()
	}
	if t.toDevice && (imported || s.readsInto(t.host)) {
		if err := s.catchUp(); err != nil {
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

// leavesToHost reports whether a transfer is best done through the mapping of the device's side, once the stream is idle.
func (s *stream) leavesToHost(t *transfer, size backend.Extent) bool {
	b := t.device.block
	if t.device.image != nil || b.mapped == nil || !b.coherent && !t.inPlace {
		return false
	}
	slow := !t.toDevice && !b.readsQuickly()
	if slow && t.device.hull(size).size > smallRead {
		return false
	}
	// A caller who waits anyway is spared a submission.
	spared := s.patience == backend.Awaited && s.begun.Load() == s.submitted.Load()
	return (volume(size) >= largeTransfer || spared || s.idle()) && (!slow || s.dev.queue.ends.letsHostRead())
}

// copyInPlace has the host do the whole transfer, through the mapping of the device's side.
func (t *transfer) copyInPlace(vk *vulkan.Device, size backend.Extent) error {
	touched := t.device.hull(size)
	if t.toDevice {
		t.hostCopy(t.at, touched.mapped, t.device.at, size).run()
		return touched.sync(vk.Flush)
	}
	if err := touched.sync(vk.Invalidate); err != nil {
		return err
	}
	t.hostCopy(t.at, touched.mapped, t.device.at, size).run()
	return nil
}

// hostCopy returns the copy between a part of the transfer's host memory and mapped memory.
func (t *transfer) hostCopy(at backend.Pitched, mapped []byte, mappedAt backend.Pitched, size backend.Extent) hostCopy {
	if t.toDevice {
		return hostCopy{dst: mapped, src: t.host, dstAt: mappedAt, srcAt: at, size: size}
	}
	return hostCopy{dst: t.host, src: mapped, dstAt: at, srcAt: mappedAt, size: size, onlyChanges: t.onlyChanges}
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
		s.makeRoom()
		err := s.inTurn(volume(piece)*unit, func() error {
			return s.add(func(b *batch) error { return b.stagePiece(t, at, piece) }, total > limit)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (b *batch) stagePiece(t *transfer, at backend.Origin, piece backend.Extent) error {
	b.cmd.BeginLabel(t.label())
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
		t.hostCopy(hostAt, staging.bytes(), packing, bytes).run()
	} else {
		b.readbacks.add(t.hostCopy(hostAt, staging.bytes(), packing, bytes))
	}
	return nil
}
