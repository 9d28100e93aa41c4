package frontend

import (
	"slices"
	"sync"

	"scoria/backend"
	enum "scoria/packedenums"
)

// Op is the work of a command. A nil Op does nothing, as a marker does.
type Op interface {
	// declare lists the memory that the operation uses.
	declare(*usage)
	// run records the operation.
	run(*target) error
}

// A target is where operations are recorded: a queue's stream or a command buffer's recorder.
type target struct {
	backend.Commands
	// stream is nil for a recorder, which is never given an operation that involves the host.
	stream backend.Stream
	// device is an index into the context's devices.
	device int
	// patient says that the operation may wait for the device. If not, it may do nothing and return backend.ErrWouldWait.
	patient bool
}

// A usage is what a command needs to stay alive, and on its device.
type usage struct {
	uses  []use
	holds []*lifetime
	// foreign has the memory among uses that belongs to other devices.
	foreign []*storage
	// host says that the operation touches host memory or a semaphore, and so needs a stream.
	host bool
	// prints says that a kernel calls printf.
	prints bool
}

// hasHostPart reports whether the operation is not done until the host has played its part.
func (u *usage) hasHostPart() bool { return u.host || u.prints }

type use struct {
	memory *Memory
	writes bool
}

func (u *usage) reads(m *Memory)  { u.access(m, false) }
func (u *usage) writes(m *Memory) { u.access(m, true) }

func (u *usage) access(m *Memory, writes bool) {
	u.keep(&m.lifetime)
	u.uses = append(u.uses, use{m, writes})
	u.noteForeign(m.store)
}

func (u *usage) keep(l *lifetime) {
	l.hold()
	u.holds = append(u.holds, l)
}

// tryAccess is access for memory that may be gone.
func (u *usage) tryAccess(m *Memory, writes bool) bool {
	if !m.tryHold() {
		return false
	}
	u.holds = append(u.holds, &m.lifetime)
	u.uses = append(u.uses, use{m, writes})
	u.noteForeign(m.store)
	return true
}

// release lets go of everything, and last of the queue, whose context keeps the device open. No lock must be held.
func (u *usage) release() {
	for _, l := range slices.Backward(u.holds) {
		l.dropAfterUse()
	}
	clear(u.holds)
	clear(u.uses)
	*u = usage{uses: u.uses[:0], holds: u.holds[:0]}
}

// Order says how a command is placed among the others.
type Order struct {
	// Wait has the events that the command follows. It is not kept.
	Wait []*Event
	// Event, if not nil, receives the handle of a new event for the command.
	Event *uintptr
	// Blocking makes the call wait for the command.
	Blocking bool
}

// A command is an operation on its way through a queue.
type command struct {
	usage
	queue *Queue
	kind  enum.CommandType
	op    Op
	// launch is the storage for the op of a kernel launch, so that none is allocated.
	launch launch
	// event is nil if nobody can ask about the command.
	event *Event
	waits []*Event

	// wasHeld says that other commands may still point at this one.
	wasHeld, left bool
	// blockers counts the events and commands that a held command waits for.
	blockers   int
	successors []*command

	ticket backend.Ticket
	next   *command
}

var commands = sync.Pool{New: func() any { return new(command) }}

func (q *Queue) newCommand(kind enum.CommandType) *command {
	c, _ := commands.Get().(*command)
	c.queue, c.kind = q, kind
	c.keep(&q.lifetime)
	return c
}

// ensureEvent gives the command an event, which it holds.
func (c *command) ensureEvent() *Event {
	if c.event == nil {
		c.event = newEvent(c.queue.Context, c.queue, c.kind, enum.Queued)
		c.holds = append(c.holds, &c.event.lifetime)
	}
	return c.event
}

// dispose ends a command whose event, if any, is complete. No lock must be held.
func (c *command) dispose() {
	if c.event != nil {
		c.event.wakeDependants()
	}
	c.release()
	c.launch.reset()
	clear(c.waits)
	c.op, c.event, c.next, c.waits = nil, nil, nil, c.waits[:0]
	if !c.wasHeld {
		c.queue = nil
		commands.Put(c)
	}
}

// A commandList is a queue of commands, linked through their next fields.
type commandList struct{ first, last *command }

func (l *commandList) push(c *command) {
	if l.last == nil {
		l.first = c
	} else {
		l.last.next = c
	}
	l.last = c
}

func (l *commandList) pop() *command {
	c := l.first
	if c != nil {
		if l.first, c.next = c.next, nil; l.first == nil {
			l.last = nil
		}
	}
	return c
}

func (l *commandList) dispose() {
	for c := l.pop(); c != nil; c = l.pop() {
		c.dispose()
	}
}
