package vk

import (
	"cmp"
	"sync/atomic"

	"scoria/backend"
	"scoria/internal/host"
)

const (
	// A stream that is this far ahead of the device waits for it.
	maxBatchesInFlight = 64
	maxBytesInFlight   = 64 << 20
	// yieldingBatches is the limit for a stream that gives way to others. It is just enough to keep the device busy.
	yieldingBatches = 2
	// setupLead multiplies those for the stream that sets up new objects, whose callers cannot put that off.
	setupLead = 8

	// A batch grows with the number of batches ahead of it, between these sizes.
	smallBatch = 8
	largeBatch = 256
	// heavyBatch is the borrowed memory that makes a batch worth sending at once.
	heavyBatch   = 1 << 20
	heavyReports = maxBytesInFlight / 4
)

// stream numbers its batches from 1, and those numbers are its tickets.
type stream struct {
	dev     *device
	options backend.StreamOptions
	// reusable is set in a recorder, whose one batch is never submitted as such.
	reusable bool
	patience backend.Patience

	mu   host.Mutex
	open *batch

	// The last ticket begun, submitted, retired and retired without failure.
	begun, submitted, retired, done atomic.Uint64
	borrowed                        atomic.Int64
	failure                         atomic.Pointer[error]
	// progress is for goroutines that wait their turn. The queue's lock guards it.
	progress chan struct{}
}

func (d *device) NewStream(options backend.StreamOptions) (backend.Stream, error) {
	if options.Priority == backend.HighPriority {
		d.queue.urgent.Add(1)
	}
	d.queue.ends.streams.Add(1)
	return &stream{dev: d, options: options}, nil
}

// record adds a command, and submits the batch if that is due.
func (s *stream) record(command func(*batch) error) error { return s.add(command, false) }

// recordAs is record for a command that tools show by a name.
func (s *stream) recordAs(label string, command func(*batch) error) error {
	return s.record(func(b *batch) error {
		b.cmd.BeginLabel(label)
		return command(b)
	})
}

// send adds a command, and submits the batch.
func (s *stream) send(command func(*batch) error) error { return s.add(command, true) }

func (s *stream) add(command func(*batch) error, submit bool) error {
	s.makeRoom()
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.err(); err != nil {
		return err
	}
	if s.open == nil {
		b, err := s.dev.queue.begin(s.reusable)
		if err != nil {
			return err
		}
		b.stream, b.ticket, s.open = s, backend.Ticket(s.begun.Add(1)), b
		b.followOpenEnd()
	}
	s.open.commands++
	err := command(s.open)
	s.open.cmd.EndLabel()
	if err != nil {
		s.dev.queue.note(err)
		return err
	}
	if submit || s.due() {
		return s.submit()
	}
	return nil
}

func (s *stream) SetPatience(p backend.Patience) { s.patience = p }

// impatient reports whether commands must not wait for the device.
func (s *stream) impatient() bool { return s.patience != backend.Patient }

func (s *stream) Crowded() bool {
	if !s.leadsBy(1) {
		return false
	}
	s.poll()
	return s.leadsBy(1)
}

// leadsBy reports whether some multiple of the limits is in flight.
func (s *stream) leadsBy(factor uint64) bool {
	return s.inFlight() >= factor*s.batchLimit() || s.borrowed.Load() > int64(factor*maxBytesInFlight)
}

// batchLimit is all that a priority does, since Vulkan runs batches in the order that they come.
func (s *stream) batchLimit() uint64 {
	priority := s.options.Priority
	if priority == backend.LowPriority || priority == backend.NormalPriority && s.dev.queue.urgent.Load() > 0 {
		return yieldingBatches
	}
	return maxBatchesInFlight
}

// makeRoom waits, if it may, while the stream is too far ahead of the device.
func (s *stream) makeRoom() {
	if s.impatient() || !s.Crowded() {
		return
	}
	lead := uint64(1)
	if s == s.dev.setup.stream {
		lead = setupLead
	}
	for s.leadsBy(lead) {
		s.dev.queue.advance(s, backend.Ticket(min(s.retired.Load()+1, s.submitted.Load())), true)
	}
}

// wouldWaitToBorrow reports whether a command that borrows some bytes must be put off.
func (s *stream) wouldWaitToBorrow(size uint64) bool {
	return s.impatient() && uint64(s.borrowed.Load())+size > maxBytesInFlight
}

// refuseToWait returns the error for a command that must be put off.
func (s *stream) refuseToWait() error { return cmp.Or(s.err(), backend.ErrWouldWait) }

// catchUp is drain for a command that has yet to do anything, and may not be allowed to wait.
func (s *stream) catchUp() error {
	if s.impatient() && !s.idle() {
		return s.refuseToWait()
	}
	return s.drain()
}

func (s *stream) inFlight() uint64 {
	retired := s.retired.Load()
	return s.submitted.Load() - retired
}

// due decides whether to submit without being asked. An idle device gets a
// kernel at once, and a busy one gets larger batches the further it lags.
func (s *stream) due() bool {
	b := s.open
	switch {
	case s.reusable:
		return false
	case b.open || b.rerun != nil || b.commands >= 2*largeBatch || b.stamps.full():
		return true
	case b.stamps.timing:
		// A submission between two stamps would count as the command's time.
		return false
	case b.heldBytes-b.reportBytes >= heavyBatch || b.reportBytes >= heavyReports:
		return true
	case b.launches > 0 && s.inFlight() == 0:
		return true
	case b.commands < min(smallBatch<<min(s.inFlight(), 8), largeBatch):
		return false
	}
	s.poll()
	return true
}

// submit needs the lock.
func (s *stream) submit() error {
	b := s.open
	if b == nil {
		return s.err()
	}
	s.open = nil
	err := s.err()
	if err == nil {
		err = s.dev.queue.submit(b)
	}
	if err != nil {
		s.dev.queue.discard(b)
		s.fail(err)
		return s.err()
	}
	return nil
}

func (s *stream) fail(err error) {
	s.dev.queue.note(err)
	s.failure.CompareAndSwap(nil, new(err))
}

// err returns the failure of the stream or the device. It first lets running
// batches end, since the caller will take their memory back.
func (s *stream) err() error {
	err := s.dev.queue.err()
	if own := s.failure.Load(); own != nil {
		err = cmp.Or(err, *own)
	}
	if err != nil {
		s.dev.queue.advance(s, backend.Ticket(s.submitted.Load()), true)
	}
	return err
}

func (s *stream) poll() { s.dev.queue.advance(s, backend.Ticket(s.submitted.Load()), false) }

// idle reports whether every command is done, so that the host can do the next itself.
func (s *stream) idle() bool {
	if s.begun.Load() == s.submitted.Load() {
		s.poll()
	}
	return s.done.Load() == s.begun.Load() && s.dev.queue.err() == nil
}

// drain waits for every command.
func (s *stream) drain() error { return cmp.Or(s.Wait(s.Ticket()), s.err()) }

func (s *stream) Ticket() backend.Ticket { return backend.Ticket(s.begun.Load()) }

func (s *stream) Flush() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.submit()
}

// flushTo makes sure that a ticket has been submitted.
func (s *stream) flushTo(t backend.Ticket) error {
	if uint64(t) <= s.submitted.Load() {
		return nil
	}
	return s.Flush()
}

func (s *stream) Poll() (backend.Ticket, error) {
	s.poll()
	err := s.err()
	return backend.Ticket(s.done.Load()), err
}

func (s *stream) Wait(t backend.Ticket) error {
	if uint64(t) <= s.done.Load() {
		return nil
	}
	if err := s.flushTo(t); err != nil {
		return err
	}
	s.dev.queue.advance(s, min(t, backend.Ticket(s.submitted.Load())), true)
	if uint64(t) <= s.done.Load() {
		return nil
	}
	return s.err()
}

func (s *stream) After(earlier backend.Stream, t backend.Ticket) error {
	other := earlier.(*stream)
	if other == s || uint64(t) <= other.done.Load() {
		return nil
	}
	if err := other.flushTo(t); err != nil {
		return err
	}
	// The queue keeps the order. A batch here makes waits, and the host's own transfers, keep it too.
	return s.record(func(b *batch) error {
		b.followOpenEnd()
		return nil
	})
}

func (s *stream) Release() {
	// There is nobody left to tell of a failure.
	_ = s.drain()
	s.dev.queue.ends.streams.Add(-1)
	if s.options.Priority == backend.HighPriority {
		s.dev.queue.urgent.Add(-1)
	}
}

// restart forgets a failure, once the commands before it have ended.
func (s *stream) restart() {
	_ = s.drain()
	last := s.submitted.Load()
	s.begun.Store(last)
	s.done.Store(last)
	s.failure.Store(nil)
}
