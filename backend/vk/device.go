package vk

import (
	"sync"
	"sync/atomic"

	"scoria/backend"
	"scoria/backend/vk/vulkan"
	"scoria/internal/host"
	"scoria/internal/trace"
)

// device is an open Vulkan device.
type device struct {
	*adapter
	vk *vulkan.Device

	// users counts the calls of Open that have not been released, and the adapter while it offers the device.
	users atomic.Int64
	pace  pace
	// now is the clock by which batches are measured.
	now func() uint64

	commands spareCommands
	churn    churn
	pools    pools
	exposed  exposedBlocks
	imports  importFilter
	pointers pointerMap
	queue    queue

	// setup initialises new objects. Its batches precede any that use them.
	setup struct {
		host.Mutex
		*stream
	}
	addresses  inventedAddresses
	samplers   samplers
	copier     copier
	imageSizes sizesMet
	// null is bound where a descriptor needs a buffer and the argument is null.
	null struct {
		sync.Mutex
		allocation
	}
	compiled, ran sync.Once
}

// openDevice returns a device with one user.
func openDevice(a *adapter) (*device, error) {
	features, extensions := a.config.request(a.physical)
	handle, err := a.physical.NewDevice(a.queueFamily(), features, extensions)
	if err != nil {
		return nil, err
	}
	if a.config.names {
		handle.UseNames(a.physical)
	}
	d := &device{adapter: a, vk: handle, pace: paceOf(&a.info, &a.config), now: backend.Now}
	d.users.Store(1)
	d.queue.dev, d.queue.turn = d, make(chan struct{}, 1)
	d.setup.stream = &stream{dev: d}
	return d, nil
}

func (a *adapter) queueFamily() vulkan.QueueFamily {
	if a.config.computeQueue {
		return *a.physical.ComputeFamily
	}
	return a.physical.FirstFamily
}

// pending is the setting up of an object, which must end before the object does.
type pending backend.Ticket

// prepare runs commands that set up a new object, without waiting for them.
func (d *device) prepare(commands func(*stream) error) (pending, error) {
	d.setup.Lock()
	defer d.setup.Unlock()
	s := d.setup.stream
	err := commands(s)
	if err == nil {
		err = s.Flush()
	}
	if err != nil {
		s.restart()
		return 0, err
	}
	return pending(s.Ticket()), nil
}

func (d *device) await(p pending) {
	// A failure has ended the commands just as well.
	_ = d.setup.Wait(backend.Ticket(p))
}

func (d *device) nullPlace() (place, error) {
	d.null.Lock()
	defer d.null.Unlock()
	var err error
	if d.null.block == nil {
		d.null.allocation, err = d.allocate(localPool, granule)
	}
	return d.null.place, err
}

// traceSpan puts what has just ended on the calling thread's timeline.
func traceSpan(name string, start uint64, key, value string) {
	trace.Add(trace.Span{
		Track: trace.Thread(), Category: "vulkan", Name: name, Start: start, End: backend.Now(),
		Args: map[string]string{key: value},
	})
}
