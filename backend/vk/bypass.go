package vk

import (
	"scoria/backend"
	"scoria/internal/host"
)

// All streams share one Vulkan queue, so a small command of an idle stream would run after
// another's long kernel. Where the host can reach the memory, it does the command instead.

// bypasses reports whether the host should write a span itself.
func (s *stream) bypasses(dst backend.Span) bool {
	b := dst.Buffer.(*buffer)
	reachable := b.mapped != nil && b.WritableInPlace(dst.Offset, dst.Size)
	return reachable && dst.Size <= maxPiece && !s.reusable && s.idle() && s.dev.queue.busy()
}

func (q *queue) busy() bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return len(q.running) > 0
}

func (d *device) fillOnHost(dst place, pattern []byte) error {
	seed := make([]byte, min(dst.size, scratchChunk))
	repeat(seed, pattern)
	step := uint64(len(seed))
	whole := dst.size / step
	host.CopyRows(host.Rows{Bytes: dst.bytes(), Pitch: step}, host.Rows{Bytes: seed}, step, whole)
	copyHost(dst.bytes()[whole*step:], seed[:dst.size%step])
	return dst.sync(d.vk.Flush)
}

// readsQuickly reports whether the block's mapping is one for the host to read.
func (b *block) readsQuickly() bool { return b.mapped != nil && b.cached && b.kind != windowPool }

func (d *device) copyOnHost(dst, src place) error {
	if err := src.sync(d.vk.Invalidate); err != nil {
		return err
	}
	copyHost(dst.bytes(), src.bytes())
	return dst.sync(d.vk.Flush)
}
