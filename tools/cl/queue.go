package cl

import "unsafe"

// CreateQueue creates a queue with the given QUEUE_ bits, in the way of OpenCL 1.0.
func (c Context) CreateQueue(d Device, bits uint64) (Queue, error) {
	return Create[Queue]("clCreateCommandQueue", uintptr(c), uintptr(d), uintptr(bits))
}

// CreateQueueWithProperties creates a queue in the way of OpenCL 2.0.
func (c Context) CreateQueueWithProperties(d Device, properties ...uint64) (Queue, error) {
	return Create[Queue]("clCreateCommandQueueWithProperties", uintptr(c), uintptr(d), uintptr(propertyList(properties)))
}

// Flush submits the queued commands.
func (q Queue) Flush() error { return Call("clFlush", uintptr(q)) }

// Finish waits for the queued commands.
func (q Queue) Finish() error { return Call("clFinish", uintptr(q)) }

// Marker queues a command that completes after its wait list, or after all earlier commands.
func (q Queue) Marker(options ...Option) error {
	return merge(options).enqueue("clEnqueueMarkerWithWaitList", uintptr(q))
}

// Barrier queues a marker that later commands wait for.
func (q Queue) Barrier(options ...Option) error {
	return merge(options).enqueue("clEnqueueBarrierWithWaitList", uintptr(q))
}

// An Option changes how a command is queued. Without any, a command waits for no event,
// returns none, and blocks if its entry point can.
type Option struct {
	after       []Event
	signal      *Event
	nonBlocking bool
}

// After makes the command wait for events.
func After(events ...Event) Option { return Option{after: events} }

// Signal stores the command's event in *event.
func Signal(event *Event) Option { return Option{signal: event} }

// NonBlocking makes a read, write or map return at once.
func NonBlocking() Option { return Option{nonBlocking: true} }

func merge(options []Option) Option {
	var all Option
	for _, o := range options {
		all.after = append(all.after, o.after...)
		all.nonBlocking = all.nonBlocking || o.nonBlocking
		if o.signal != nil {
			all.signal = o.signal
		}
	}
	return all
}

func (o Option) blocking() uintptr { return boolean(!o.nonBlocking) }

// enqueue calls a function whose arguments are args, a wait list and an event.
//
//go:uintptrescapes
func (o Option) enqueue(function string, args ...uintptr) error {
	f, err := Lookup(function)
	if err != nil {
		return err
	}
	return f.check(Code(f.withLast(args, uintptr(len(o.after)), uintptr(Pointer(o.after)), uintptr(unsafe.Pointer(o.signal)))))
}

// enqueueMap is enqueue for the functions that return an address.
//
//go:uintptrescapes
func (o Option) enqueueMap(function string, args ...uintptr) (unsafe.Pointer, error) {
	f, err := Lookup(function)
	if err != nil {
		return nil, err
	}
	code := new(unsetCode)
	address := f.withLast(args, uintptr(len(o.after)), uintptr(Pointer(o.after)), uintptr(unsafe.Pointer(o.signal)), uintptr(unsafe.Pointer(code)))
	return pointer(address), f.check(*code)
}
