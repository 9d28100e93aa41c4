package frontend

import (
	"slices"
	"sync"

	"scoria/backend"
	"scoria/internal/host"
	enum "scoria/packedenums"
)

// Event is the state of a command, or a user event.
type Event struct {
	Object
	Context *Context
	// Queue is nil for a user event.
	Queue *Queue
	kind  enum.CommandType
	// held is the event's command while it waits on the host. Queue.recording guards it.
	held *command
	// The times are final once the event is complete.
	queued, submitted, started, ended uint64

	mu     sync.Mutex
	status enum.ExecutionStatus
	// failure is why a complete event did not succeed.
	failure enum.Code
	// ticket is valid once the event of a command is submitted.
	ticket backend.Ticket
	// chainable says that the device alone can wait for ticket: nothing before it is left to the host.
	chainable  bool
	dependants []*command
	// sequels are Scoria's own work, and callbacks the application's.
	sequels   []func(failure enum.Code)
	callbacks []eventCallback
	// done is made by the first goroutine that has to sleep, and closed on completion.
	done chan struct{}
}

type eventCallback struct {
	status enum.ExecutionStatus
	call   func(status int32)
}

// newEvent returns an event that has no handle yet, with one hold.
func newEvent(c *Context, q *Queue, kind enum.CommandType, status enum.ExecutionStatus) *Event {
	e := &Event{Context: c, Queue: q, kind: kind, status: status}
	e.begin(e)
	e.parent().hold()
	return e
}

// newGate returns an event that the host completes.
func newGate(c *Context) *Event {
	c.closedGates.Add(1)
	return newEvent(c, nil, enum.CommandUser, enum.Submitted)
}

// open completes a gate that nothing else completes, and lets go of it.
func (e *Event) open(failure enum.Code) {
	_ = e.SetStatus(failure)
	e.drop()
}

// NewUserEvent returns an event that the application completes.
func NewUserEvent(c *Context) (*Event, error) { return published(newGate(c), c.handles) }

func (e *Event) parent() *lifetime {
	if e.Queue != nil {
		return &e.Queue.lifetime
	}
	return &e.Context.lifetime
}

func (e *Event) destroy() {
	e.unpublish()
	e.parent().drop()
}

// reached reports whether status is at or past goal. Statuses count down to Complete.
func reached(status, goal enum.ExecutionStatus) bool { return status.ToCL() <= goal.ToCL() }

// rawStatus is a status as the application sees it, where a failure is negative.
func rawStatus(status enum.ExecutionStatus, failure enum.Code) int32 {
	if failure != enum.Success {
		return int32(failure)
	}
	return int32(status.ToCL())
}

func (e *Event) state() (enum.ExecutionStatus, enum.Code) {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.status, e.failure
}

// Failed reports whether the event is known to have failed.
func (e *Event) Failed() bool {
	_, failure := e.state()
	return failure != enum.Success
}

// advance moves the event on and posts the callbacks that are due. e.mu is held.
func (e *Event) advance(status enum.ExecutionStatus, failure enum.Code) {
	e.status, e.failure = status, failure
	for _, step := range [...]enum.ExecutionStatus{enum.Submitted, enum.Running, enum.Complete} {
		if len(e.callbacks) == 0 || !reached(status, step) {
			break
		}
		e.callbacks = slices.DeleteFunc(e.callbacks, func(c eventCallback) bool {
			if c.status == step {
				e.Context.callbacks.post(func() {
					c.call(rawStatus(step, failure))
					e.drop()
				})
			}
			return c.status == step
		})
	}
	if status == enum.Complete && e.done != nil {
		close(e.done)
	}
}

func (e *Event) submit(ticket backend.Ticket, chainable bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.ticket, e.chainable = ticket, chainable
	e.advance(enum.Submitted, enum.Success)
}

// complete ends the event, and reports false if it had ended before. The caller
// follows it with wakeDependants once it holds no lock.
func (e *Event) complete(failure enum.Code) bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.status == enum.Complete {
		return false
	}
	e.advance(enum.Complete, failure)
	return true
}

func (e *Event) wakeDependants() {
	e.mu.Lock()
	dependants, sequels, failure := e.dependants, e.sequels, e.failure
	e.dependants, e.sequels = nil, nil
	e.mu.Unlock()
	for _, c := range dependants {
		c.queue.unblock(c)
	}
	for _, sequel := range sequels {
		sequel(failure)
	}
}

// then has some work done once the event is complete, with no lock held. Unlike
// a callback it waits for no other callback, and so must not block.
func (e *Event) then(sequel func(failure enum.Code)) {
	e.mu.Lock()
	status, failure, ticket := e.status, e.failure, e.ticket
	if status != enum.Complete {
		e.sequels = append(e.sequels, sequel)
	}
	e.mu.Unlock()
	switch {
	case status == enum.Complete:
		sequel(failure)
	case status == enum.Submitted && e.Queue != nil:
		e.Queue.watch(ticket)
	}
}

// SetStatus completes a user event, with a failure if the code is negative.
func (e *Event) SetStatus(code enum.Code) error {
	if !e.complete(code) {
		return enum.InvalidOperation.Errorf("the user event's status has been set before")
	}
	e.Context.closedGates.Add(-1)
	e.wakeDependants()
	return nil
}

// OnStatus has a callback called once the event has reached a status or failed.
func (e *Event) OnStatus(status enum.ExecutionStatus, call func(status int32)) {
	e.mu.Lock()
	now, failure, ticket := e.status, e.failure, e.ticket
	if !reached(now, status) {
		e.hold()
		e.callbacks = append(e.callbacks, eventCallback{status, call})
	}
	e.mu.Unlock()
	switch {
	case reached(now, status):
		call(rawStatus(status, failure))
	case now == enum.Submitted && e.Queue != nil:
		e.Queue.watch(ticket)
	}
}

// wait returns when the event is complete, with the reason if it failed.
func (e *Event) wait() enum.Code {
	e.mu.Lock()
	status, ticket := e.status, e.ticket
	onDevice := status == enum.Submitted && e.Queue != nil
	if status != enum.Complete && !onDevice && e.done == nil {
		e.done = make(chan struct{})
	}
	done := e.done
	e.mu.Unlock()
	switch {
	case onDevice:
		_ = e.Queue.waitFor(ticket) // A failure reaches the event.
	case status != enum.Complete:
		host.Await(done)
	}
	_, failure := e.state()
	return failure
}

// WaitForEvents returns when every event is complete.
func WaitForEvents(events []*Event) error {
	for _, e := range events[1:] {
		if e.Queue != nil && e.Queue != events[0].Queue {
			_ = e.Queue.Flush() // So that queues work side by side. A failure reaches the event.
		}
	}
	var err error
	for i, e := range events {
		if failure := e.wait(); failure != enum.Success {
			err = enum.ExecStatusErrorForEventsInWaitList.Errorf("event %d of the list failed with %v", i, failure)
		}
	}
	events[0].Context.callbacks.settle()
	return err
}

// refresh returns the state after a look at the device. It also flushes, because
// programs poll events without having done so.
func (e *Event) refresh() (enum.ExecutionStatus, enum.Code) {
	if status, _ := e.state(); status == enum.Submitted && e.Queue != nil {
		_ = e.Queue.Flush() // A failure reaches the event.
		e.Queue.poll()
	}
	return e.state()
}

var eventQueries = queries[*Event]{
	enum.EventCommandQueue:           func(e *Event) Answer { return handles(e.Queue) },
	enum.EventContext:                func(e *Event) Answer { return handles(e.Context) },
	enum.EventCommandType:            func(e *Event) Answer { return u32(e.kind.ToCL()) },
	enum.EventReferenceCount:         (*Event).refCount,
	enum.EventCommandExecutionStatus: func(e *Event) Answer { return u32(uint32(rawStatus(e.refresh()))) },
}

// Info answers clGetEventInfo.
func (e *Event) Info(name enum.EventInfo) (Answer, error) { return ask(eventQueries, e, name) }

var profilingQueries = queries[*Event]{
	enum.ProfilingCommandQueued:   func(e *Event) Answer { return u64(e.queued) },
	enum.ProfilingCommandSubmit:   func(e *Event) Answer { return u64(e.submitted) },
	enum.ProfilingCommandStart:    func(e *Event) Answer { return u64(e.started) },
	enum.ProfilingCommandEnd:      func(e *Event) Answer { return u64(e.ended) },
	enum.ProfilingCommandComplete: func(e *Event) Answer { return u64(e.ended) },
}

// Profiled reports whether the event belongs to a queue that was profiling when it was enqueued.
func (e *Event) Profiled() bool { return e.queued != 0 }

// ProfilingInfo answers clGetEventProfilingInfo.
func (e *Event) ProfilingInfo(name enum.ProfilingInfo) (Answer, error) {
	if status, failure := e.refresh(); status != enum.Complete || failure != enum.Success {
		return nil, enum.ProfilingInfoNotAvailable.Errorf("the command has not completed successfully")
	}
	return ask(profilingQueries, e, name)
}
