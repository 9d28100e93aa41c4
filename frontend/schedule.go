package frontend

import (
	"errors"
	"slices"

	"scoria/backend"
	enum "scoria/packedenums"
)

// heldCommands are those that cannot go to the stream yet, because they follow
// a user event, another device, or a command that is held itself.
type heldCommands struct {
	count int
	// barrier is the last held command that all later ones follow.
	barrier *command
	// loose has the held commands since the last one that follows all before it.
	loose []*command
}

// holdsCommands reports whether any command has yet to go to the stream.
func (q *Queue) holdsCommands() bool {
	q.recording.Lock()
	defer q.recording.Unlock()
	return q.held.count > 0 || q.backlog.working
}

// Enqueue adds a command to the queue.
func (q *Queue) Enqueue(kind enum.CommandType, op Op, order Order) error {
	c := q.newCommand(kind)
	if c.op = op; op != nil {
		op.declare(&c.usage)
	}
	return q.enqueue(c, order, nil)
}

// enqueue takes over a command. If keep is not nil, it receives the command's
// event with a hold.
func (q *Queue) enqueue(c *command, order Order, keep **Event) error {
	c.waits = append(c.waits, order.Wait...)
	if c.prints {
		q.prints.Store(true)
	}
	if err := c.prepareEvent(order.Event != nil, keep != nil); err != nil {
		c.dispose()
		return err
	}
	patience := backend.Impatient
	if order.Blocking {
		patience = backend.Awaited
	}
	admitted, err := q.admit(c, order.Blocking, patience)
	if errors.Is(err, backend.ErrWouldWait) {
		// Other threads can enqueue meanwhile. A failure will refuse the command.
		_ = q.waitFor(q.stream.Ticket())
		admitted, err = q.admit(c, order.Blocking, backend.Patient)
	}
	if err == nil && order.Blocking {
		err = admitted.wait(q)
	}
	if admitted.rejected {
		c.dispose()
	}
	if admitted.crowded {
		q.poll()
	}
	if admitted.overflows {
		q.awaitBacklog(maxBacklog / 2)
	}
	admitted.handOver(order.Event, keep, err == nil)
	return err
}

// prepareEvent makes the command's event if anyone will want it.
func (c *command) prepareEvent(public, private bool) error {
	q := c.queue
	if !public && !private && q.track == 0 {
		return nil
	}
	e := c.ensureEvent()
	if q.Flags().Any(enum.QueueProfilingEnable) {
		e.queued = backend.Now()
	}
	if !public {
		return nil
	}
	e.hold()
	return e.publish(q.handles)
}

// An admission is what the caller may know of a command that the queue has
// taken. The command itself may be gone at any moment.
type admission struct {
	// event has a hold, unless it is nil.
	event  *Event
	ticket backend.Ticket
	// rejected says that the command will never run, and is the caller's to dispose of.
	rejected bool
	// crowded says that it is time to look for finished commands.
	crowded bool
	// overflows says that the backlog is full.
	overflows bool
}

func (a admission) wait(q *Queue) error {
	if a.event == nil {
		return q.waitFor(a.ticket)
	}
	if failure := a.event.wait(); failure != enum.Success {
		return failure.Errorf("the command failed, or one that it waited for did")
	}
	return nil
}

func (a admission) handOver(public *uintptr, private **Event, succeeded bool) {
	e := a.event
	switch {
	case public != nil && succeeded:
		*public = e.Handle()
	case public != nil:
		e.Release()
	}
	switch {
	case private != nil && succeeded:
		*private = e
	case e != nil:
		e.drop()
	}
}

// admit issues a command if it can go at once, and else holds it or adds it to the backlog.
// A blocking call has a thread to wait on, so it gets backend.ErrWouldWait, and tries again patiently.
func (q *Queue) admit(c *command, blocking bool, patience backend.Patience) (a admission, err error) {
	q.recording.Lock()
	defer q.recording.Unlock()
	switch {
	case q.block(c):
		a.event = c.heldEvent(blocking)
		return a, nil
	case c.waitFailed():
		a.event, a.rejected = c.heldEvent(blocking), true
		c.fail(enum.ExecStatusErrorForEventsInWaitList)
		return a, nil
	}
	err = q.recordInTurn(c, patience)
	switch {
	case err == nil:
		a.event = c.heldEvent(false)
		a.ticket, a.crowded = q.follow(c)
	case !errors.Is(err, backend.ErrWouldWait):
		a.event, a.rejected = c.heldEvent(false), true
		c.fail(enum.CodeOf(err))
		// Whether the kernel's failure is known by now is chance, so only events and blocking calls tell of it.
		if !blocking && errors.Is(err, backend.ErrKernelFailed) {
			err = nil
		}
	case !blocking || q.backlog.working:
		a.event, err = c.heldEvent(blocking), nil
		q.postpone(c)
		a.overflows = q.backlog.length() > maxBacklog
	}
	return a, err
}

// heldEvent returns the command's event with a hold, or nil if it has none and none is needed.
func (c *command) heldEvent(needed bool) *Event {
	if needed {
		c.ensureEvent()
	}
	if c.event != nil {
		c.event.hold()
	}
	return c.event
}

// block makes a command wait on the host for whatever it must, and reports whether there is anything.
func (q *Queue) block(c *command) bool {
	h := &q.held
	inOrder := !q.Flags().Any(enum.QueueOutOfOrderExecModeEnable)
	isBarrier := c.kind == enum.CommandBarrier
	afterAll := inOrder || len(c.waits) == 0 && (isBarrier || c.kind == enum.CommandMarker)
	c.after(h.barrier)
	if afterAll {
		for _, earlier := range h.loose {
			c.after(earlier)
		}
	}
	for _, e := range c.waits {
		c.await(e)
	}
	if c.blockers == 0 {
		return false
	}
	c.wasHeld = true
	c.keepWaits()
	if c.event != nil {
		c.event.held = c
	}
	if afterAll {
		clear(h.loose)
		h.loose = h.loose[:0]
	}
	if inOrder || isBarrier {
		h.barrier = c
	}
	h.loose = append(h.loose, c)
	h.count++
	return true
}

// after holds c until a command of the same queue has left the host.
func (c *command) after(earlier *command) {
	if earlier != nil && !earlier.left {
		earlier.successors = append(earlier.successors, c)
		c.blockers++
	}
}

// await holds c until an event is complete, unless the device can do the waiting.
func (c *command) await(e *Event) {
	if e.Queue == c.queue {
		c.after(e.held)
		return
	}
	e.mu.Lock()
	onDevice := e.status == enum.Submitted && e.Queue != nil
	free := e.status == enum.Complete || onDevice && e.chainable && e.Queue.Device == c.queue.Device
	if !free {
		e.dependants = append(e.dependants, c)
		c.blockers++
	}
	ticket := e.ticket
	e.mu.Unlock()
	if onDevice && !free {
		e.Queue.watch(ticket)
	}
}

// keepWaits is for a command that is recorded after its call has returned.
func (c *command) keepWaits() {
	for _, e := range c.waits {
		c.keep(&e.lifetime)
	}
}

func (c *command) waitFailed() bool { return slices.ContainsFunc(c.waits, (*Event).Failed) }

func (c *command) fail(code enum.Code) {
	if c.event != nil {
		c.event.complete(code)
	}
}

// unblock tells a held command that one of its events is complete.
func (q *Queue) unblock(c *command) {
	q.hold()
	defer q.drop()
	failed := q.issueReady(c)
	failed.dispose()
}

// issueReady issues c if it waits for nothing else, and every command that this
// frees in turn. It returns those that failed.
func (q *Queue) issueReady(c *command) (failed commandList) {
	q.recording.Lock()
	defer q.recording.Unlock()
	if c.blockers--; c.blockers > 0 {
		return failed
	}
	var ready commandList
	for ; c != nil; c = ready.pop() {
		for _, s := range c.leave() {
			if s.blockers--; s.blockers == 0 {
				ready.push(s)
			}
		}
		if !q.issueLate(c, func() error { return q.recordInTurn(c, backend.Impatient) }) {
			failed.push(c)
		}
	}
	// No call is to come that would flush these commands or notice their end.
	q.watch(q.stream.Ticket())
	return failed
}

// leave takes a command off the host, and returns those that were behind it.
func (c *command) leave() []*command {
	successors := c.successors
	c.left, c.successors = true, nil
	if c.event != nil {
		c.event.held = nil
	}
	h := &c.queue.held
	if h.count--; h.count == 0 {
		*h = heldCommands{}
	}
	return successors
}

// issueLate issues a ready command whose call has returned, or adds it to the backlog.
// It reports false if the command has failed, and is the caller's to dispose of.
func (q *Queue) issueLate(c *command, record func() error) bool {
	if c.waitFailed() {
		c.fail(enum.ExecStatusErrorForEventsInWaitList)
		return false
	}
	switch err := record(); {
	case err == nil:
		q.follow(c)
	case errors.Is(err, backend.ErrWouldWait):
		q.postpone(c)
	default:
		q.Context.report(err)
		c.fail(enum.CodeOf(err))
		return false
	}
	return true
}

// recordInTurn is record for whoever holds the lock, who must not pass the backlog.
func (q *Queue) recordInTurn(c *command, patience backend.Patience) error {
	if q.backlog.working || patience != backend.Patient && q.stream.Crowded() {
		return backend.ErrWouldWait
	}
	return q.record(c, patience)
}

// record gives a ready command to the stream.
func (q *Queue) record(c *command, patience backend.Patience) (err error) {
	defer contain(&err)
	q.target.patient = patience == backend.Patient
	q.stream.SetPatience(patience)
	if err := q.chain(c.waits); err != nil {
		return coded(err)
	}
	if len(q.Context.Devices) > 1 {
		for _, u := range c.uses {
			if err := u.memory.moveTo(&q.target, u.writes); err != nil {
				return allocationError(err)
			}
		}
	}
	e := c.event
	timed := e != nil && (e.Profiled() || q.track != 0)
	if timed {
		e.submitted = backend.Now()
		err = q.stream.Stamp(&e.started)
	}
	if err == nil && c.op != nil {
		err = c.runAcquiring(&q.target, c.foreign)
	}
	if err == nil && timed {
		err = q.stream.Stamp(&e.ended)
	}
	return coded(err)
}

// chain makes the stream wait for the unfinished events of other queues.
func (q *Queue) chain(events []*Event) error {
	for _, e := range events {
		if status, _ := e.state(); e.Queue == q || status == enum.Complete {
			continue
		}
		if err := q.stream.After(e.Queue.stream, e.ticket); err != nil {
			return err
		}
	}
	return nil
}
