package vk

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"scoria/backend"
	"scoria/backend/vk/vulkan"
	"scoria/internal/host"
	"scoria/internal/trace"
)

const (
	// Waking from sleep takes tens of microseconds, which is lost in a wait longer than spinTime.
	spinTime = time.Millisecond
	// Sleeps are short so that an exiting process never waits long for one.
	sleepTime = 50 * time.Millisecond

	maxSpareBatches = 2 * maxBatchesInFlight
)

// queue runs the batches of all of a device's streams, and retires them in
// order. It has no goroutine: whoever polls or waits does the work.
type queue struct {
	dev *device
	// lost is the error that ended the device's life.
	lost atomic.Pointer[error]
	// urgent counts the streams of high priority.
	urgent atomic.Int32

	mu      sync.Mutex
	running []*batch
	spare   []*batch
	ends    openEnds
	// next is a batch that was begun while there was nothing to do but wait.
	next atomic.Pointer[batch]

	// turn holds a token while a goroutine that has no thread of the host's waits for the device.
	turn chan struct{}

	// retiring is held through the host's part of a batch, and guards clock and sightings.
	retiring  host.Mutex
	clock     clock
	sightings sightings
}

func (q *queue) err() error {
	if err := q.lost.Load(); err != nil {
		return *err
	}
	return nil
}

// note remembers an error that the device cannot recover from.
func (q *queue) note(err error) {
	if errors.Is(err, backend.ErrDeviceLost) || errors.Is(err, backend.ErrExiting) {
		q.lost.CompareAndSwap(nil, new(err))
	}
}

// begin returns an empty batch.
func (q *queue) begin(reusable bool) (b *batch, err error) {
	if !reusable {
		if b := q.next.Swap(nil); b != nil {
			return b, nil
		}
	}
	q.mu.Lock()
	if last := len(q.spare) - 1; last >= 0 {
		b, q.spare = q.spare[last], q.spare[:last]
	}
	q.mu.Unlock()
	if b == nil {
		if b, err = q.dev.newBatch(); err != nil {
			return nil, err
		}
	}
	if err := b.begin(reusable); err != nil {
		b.destroy()
		return nil, err
	}
	return b, nil
}

// beginAhead takes the beginning of a batch off the next command's path.
func (q *queue) beginAhead() {
	if q.next.Load() != nil {
		return
	}
	// The next command will meet any failure for itself.
	if b, err := q.begin(false); err == nil && !q.next.CompareAndSwap(nil, b) {
		b.destroy()
	}
}

// discard ends a batch that is not running.
func (q *queue) discard(b *batch) {
	b.release()
	b.destroy()
}

func (q *queue) submit(b *batch) error {
	if err := b.end(); err != nil {
		return err
	}
	b.stamps.submitted = q.dev.now()
	q.mu.Lock()
	defer q.mu.Unlock()
	if err := b.submitJobs(); err != nil {
		return err
	}
	if trace.Enabled() {
		traceSpan("submit", b.stamps.submitted, "commands", strconv.Itoa(b.commands))
	}
	q.running = append(q.running, b)
	q.ends.submit(b)
	b.stream.borrowed.Add(int64(b.heldBytes))
	b.stream.submitted.Store(uint64(b.ticket))
	return nil
}

// advance retires batches up to a submitted ticket of a stream. Unless it may
// block, it stops at the first that is not ready.
func (q *queue) advance(s *stream, to backend.Ticket, block bool) {
	if block && s.retired.Load() < uint64(to) && !host.OnHostThread() {
		if !q.takeTurn(s, to) {
			return
		}
		defer func() { <-q.turn }()
	}
	for s.retired.Load() < uint64(to) {
		b := q.oldest(s, to)
		if b == nil {
			return
		}
		ready := q.ready(b, block) && q.retire(b, block)
		q.leave(b)
		if !ready && !block {
			return
		}
	}
}

// takeTurn reports false if the ticket was retired first. Batches retire in order, so one
// sleeper in the driver serves any number of waiting goroutines, which then need no thread.
func (q *queue) takeTurn(s *stream, to backend.Ticket) bool {
	select {
	case q.turn <- struct{}{}:
		return true
	default:
	}
	for progress := q.progressOf(s, to); progress != nil; progress = q.progressOf(s, to) {
		select {
		case q.turn <- struct{}{}:
			return true
		case <-progress:
		}
	}
	return false
}

// progressOf returns a channel that is closed when the stream's next batch retires, or nil if the ticket has.
func (q *queue) progressOf(s *stream, to backend.Ticket) <-chan struct{} {
	q.mu.Lock()
	defer q.mu.Unlock()
	if s.retired.Load() >= uint64(to) {
		return nil
	}
	if s.progress == nil {
		s.progress = make(chan struct{})
	}
	return s.progress
}

// oldest returns the first running batch, to be left later, or nil if the
// ticket has been retired meanwhile.
func (q *queue) oldest(s *stream, to backend.Ticket) *batch {
	q.mu.Lock()
	defer q.mu.Unlock()
	if s.retired.Load() >= uint64(to) {
		return nil
	}
	q.running[0].waiters++
	return q.running[0]
}

func (q *queue) leave(b *batch) {
	q.mu.Lock()
	defer q.mu.Unlock()
	switch b.waiters--; {
	case b.waiters > 0 || !b.retired:
	case len(q.spare) < maxSpareBatches:
		q.spare = append(q.spare, b)
	default:
		b.destroy()
	}
}

// ready reports whether the device has finished with a batch. Even a lost one
// may use its objects until a wait says so.
func (q *queue) ready(b *batch, block bool) bool {
	var spin, sleep time.Duration
	if block {
		if sleep = sleepTime; q.dev.config.spin {
			spin = spinTime
			q.beginAhead()
		}
	}
	// A wait that keeps failing leaves no way to know what the device is doing.
	const patience = 3
	for failures := 0; ; spin = 0 {
		start := q.dev.now()
		signalled, err := q.dev.vk.WaitFence(b.submission.Fence, spin, sleep)
		if err == nil {
			b.meter.observe(start, q.dev.now(), signalled)
			if signalled || !block {
				return signalled
			}
			continue
		}
		if failures++; failures == patience {
			err = fmt.Errorf("%w: %w", backend.ErrDeviceLost, err)
		}
		if q.note(err); q.err() != nil {
			return true
		}
	}
}

// retire finishes the oldest batch, unless another goroutine has. It reports
// false if it would have had to wait for that one.
func (q *queue) retire(b *batch, block bool) bool {
	if block {
		q.retiring.Lock()
	} else if !q.retiring.TryLock() {
		return false
	}
	defer q.retiring.Unlock()
	if b.retired {
		return true
	}
	s := b.stream
	if b.launches > 0 {
		q.dev.ran.Do(vulkan.GuardExit)
	}
	// After a failure the stream's host memory is no longer ours to write.
	err, follows := q.err(), s.done.Load() == s.retired.Load()
	if err == nil && follows {
		err = b.finish()
	}
	if err != nil {
		s.fail(err)
	}
	// A driver may take long to destroy one.
	b.releasePipelines()

	q.mu.Lock()
	defer q.mu.Unlock()
	q.running = slices.Delete(q.running, 0, 1)
	q.ends.retire(b)
	s.borrowed.Add(-int64(b.heldBytes))
	b.release()
	b.retired = true
	if err == nil && follows {
		s.done.Store(uint64(b.ticket))
	}
	s.retired.Store(uint64(b.ticket))
	if s.progress != nil {
		close(s.progress)
		s.progress = nil
	}
	return true
}

// readsInto reports whether a running batch has yet to write some host memory.
func (q *queue) readsInto(host []byte) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return slices.ContainsFunc(q.running, func(b *batch) bool { return b.readbacks.overlap(host) })
}

// idleWithin reports whether the batches that are running end within a time.
func (q *queue) idleWithin(limit time.Duration) bool {
	q.mu.Lock()
	if len(q.running) == 0 {
		q.mu.Unlock()
		return true
	}
	last := q.running[len(q.running)-1]
	last.waiters++
	q.mu.Unlock()
	defer q.leave(last)
	signalled, err := q.dev.vk.WaitFence(last.submission.Fence, 0, limit)
	q.note(err)
	return signalled && err == nil
}
