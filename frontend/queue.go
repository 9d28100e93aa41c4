package frontend

import (
	"bytes"
	"sync"
	"sync/atomic"

	"scoria/backend"
	"scoria/internal/host"
	"scoria/internal/trace"
	enum "scoria/packedenums"
)

// Queue is a command queue. Its commands go to one stream, on the caller's
// thread if they are ready. The others are held on the host until they are (see
// schedule.go), and those that would make the caller wait go to the backlog. An
// out-of-order queue lets ready commands pass held ones; the stream overlaps
// those that do not conflict in any kind of queue.
//
// Locks are taken in the order recording, tracking, Event.mu.
type Queue struct {
	Object
	Context *Context
	Device  *Device

	properties Properties
	flags      atomic.Uint64
	target     target
	stream     backend.Stream
	track      trace.Track

	// recording guards the held commands, the backlog and, while that is empty, the stream's recording calls.
	recording host.Mutex
	held      heldCommands
	backlog   backlog

	// tracking guards the commands that the stream has been given.
	tracking sync.Mutex
	flight   flight

	output output
	// prints is set once a command that may print has been enqueued.
	prints atomic.Bool
}

// Priorities has the values of CL_QUEUE_PRIORITY_KHR.
var Priorities = map[enum.PriorityBits]backend.Priority{
	enum.QueuePriorityHighKHR: backend.HighPriority, enum.QueuePriorityMedKHR: backend.NormalPriority, enum.QueuePriorityLowKHR: backend.LowPriority,
}

// NewQueue makes a queue.
func NewQueue(c *Context, d *Device, flags enum.QueueBits, props Properties) (*Queue, error) {
	index := c.index(d)
	q := &Queue{Context: c, Device: d, properties: props}
	priority := Priorities[enum.PriorityBits(props.Value(enum.PropQueuePriorityKHR, 0))]
	stream, err := c.members[index].NewStream(backend.StreamOptions{Print: q.printer(), Priority: priority})
	if err != nil {
		return nil, coded(err)
	}
	q.stream = stream
	q.target = target{Commands: stream, stream: stream, device: index}
	q.flags.Store(uint64(flags))
	if trace.Enabled() {
		q.track = trace.NewTrack("Queue on " + d.Limits.Name)
	}
	q.begin(q)
	c.hold()
	c.mu.Lock()
	c.queues[q] = struct{}{}
	c.mu.Unlock()
	return published(q, c.handles)
}

// printer returns the function that takes kernels' output, or nil for standard output.
func (q *Queue) printer() func([]byte, bool) {
	if q.Context.hooks.Print == nil {
		return nil
	}
	// Streams print with their lock held, and output must have arrived when a
	// wait returns. So the text is kept until the queue next retires commands.
	return q.output.add
}

func (q *Queue) destroy() {
	c := q.Context
	c.mu.Lock()
	delete(c.queues, q)
	c.mu.Unlock()
	orphans.Delete(q)
	q.stream.Release()
	q.unpublish()
	c.drop()
}

// Flags returns the queue's properties.
func (q *Queue) Flags() enum.QueueBits { return enum.QueueBits(q.flags.Load()) }

// SetFlags switches properties for the commands that follow, and returns the old ones.
func (q *Queue) SetFlags(flags enum.QueueBits, enable bool) (enum.QueueBits, error) {
	if flags.Any(enum.QueueOutOfOrderExecModeEnable) {
		if err := q.Finish(); err != nil {
			return q.Flags(), err
		}
	}
	if enable {
		return enum.QueueBits(q.flags.Or(uint64(flags))), nil
	}
	return enum.QueueBits(q.flags.And(^uint64(flags))), nil
}

// Flush sends the ready commands to the device. Held ones follow by themselves,
// and what is read or printed arrives with no further call.
func (q *Queue) Flush() error {
	var start uint64
	if q.track != 0 {
		start = backend.Now()
	}
	err := q.stream.Flush()
	if err != nil {
		q.poll()
	}
	q.watchHostParts()
	if q.track != 0 {
		traceSince(start, "submit", "flush", nil)
	}
	return coded(err)
}

// Finish returns when every command enqueued so far is complete.
func (q *Queue) Finish() error {
	var err error
	if q.holdsCommands() {
		err = q.Enqueue(enum.CommandMarker, nil, Order{Blocking: true})
	} else {
		err = q.waitFor(q.stream.Ticket())
	}
	q.Context.callbacks.settle()
	return err
}

var queueQueries = queries[*Queue]{
	enum.QueueContext:         func(q *Queue) Answer { return handles(q.Context) },
	enum.QueueDevice:          func(q *Queue) Answer { return handles(q.Device) },
	enum.QueueReferenceCount:  (*Queue).refCount,
	enum.QueueProperties:      func(q *Queue) Answer { return u64(q.Flags()) },
	enum.QueuePropertiesArray: func(q *Queue) Answer { return u64(q.properties.Raw...) },
	enum.QueueDeviceDefault:   fixed[*Queue](u64(0)),
}

// Info answers clGetCommandQueueInfo.
func (q *Queue) Info(name enum.CommandQueueInfo) (Answer, error) { return ask(queueQueries, q, name) }

// traceSince puts work of the calling thread on the timeline.
func traceSince(start uint64, category, name string, args map[string]string) {
	if trace.Enabled() {
		trace.Add(trace.Span{Track: trace.Thread(), Category: category, Name: name, Start: start, End: backend.Now(), Args: args})
	}
}

// output keeps the text that kernels have printed until the application can be given it.
type output struct {
	// delivering keeps a wait from returning while another goroutine still has its text.
	delivering host.Mutex

	mu    sync.Mutex
	texts []printed
}

type printed struct {
	text     []byte
	complete bool
}

func (o *output) add(text []byte, complete bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.texts = append(o.texts, printed{bytes.Clone(text), complete})
}

func (o *output) deliver(print func([]byte, bool)) {
	o.delivering.Lock()
	defer o.delivering.Unlock()
	o.mu.Lock()
	texts := o.texts
	o.texts = nil
	o.mu.Unlock()
	for _, p := range texts {
		print(p.text, p.complete)
	}
}
