package validation

import (
	"scoria/frontend"
	enum "scoria/packedenums"
)

const onDevice = enum.QueueOnDevice | enum.QueueOnDeviceDefault

// CreateCommandQueue checks clCreateCommandQueue.
func CreateCommandQueue(c *frontend.Context, d *frontend.Device, flags enum.QueueBits) error {
	if err := Context(c); err != nil {
		return err
	}
	if err := first(deviceOf(c, d), onlyFlags(flags, frontend.QueueCapabilities|onDevice)); err != nil {
		return err
	}
	switch {
	case flags&onDevice == enum.QueueOnDeviceDefault:
		return enum.InvalidValue.Errorf("CL_QUEUE_ON_DEVICE_DEFAULT needs CL_QUEUE_ON_DEVICE")
	case flags.Any(onDevice):
		return enum.InvalidQueueProperties.Errorf("the device has no device-side queues")
	}
	return nil
}

// CreateCommandQueueWithProperties checks clCreateCommandQueueWithProperties, and returns the flags in the list.
func CreateCommandQueueWithProperties(c *frontend.Context, d *frontend.Device, props frontend.Properties) (enum.QueueBits, error) {
	flags := enum.QueueBits(props.Value(enum.PropQueueProperties, 0))
	return flags, first(CreateCommandQueue(c, d, flags),
		properties(props, enum.InvalidValue, enum.PropQueueProperties, enum.PropQueuePriorityKHR), queuePriority(props))
}

func queuePriority(props frontend.Properties) error {
	value := props.Value(enum.PropQueuePriorityKHR, uint64(enum.QueuePriorityMedKHR))
	if _, known := frontend.Priorities[enum.PriorityBits(value)]; !known {
		return enum.InvalidValue.Errorf("%#x is not a value of CL_QUEUE_PRIORITY_KHR", value)
	}
	return nil
}

// SetCommandQueueProperty checks clSetCommandQueueProperty.
func SetCommandQueueProperty(q *frontend.Queue, flags enum.QueueBits) error {
	return first(Queue(q), onlyFlags(flags, frontend.QueueCapabilities))
}

// SetDefaultDeviceCommandQueue checks clSetDefaultDeviceCommandQueue, which no device supports.
func SetDefaultDeviceCommandQueue(c *frontend.Context, d *frontend.Device) error {
	if err := Context(c); err != nil {
		return err
	}
	return first(deviceOf(c, d), enum.InvalidOperation.Errorf("the device has no device-side queues"))
}

// GetCommandQueueInfo checks clGetCommandQueueInfo.
func GetCommandQueueInfo(q *frontend.Queue, name enum.CommandQueueInfo) error {
	if q != nil && name == enum.QueueSize {
		return enum.InvalidCommandQueue.Errorf("only a device-side queue has a CL_QUEUE_SIZE")
	}
	return Queue(q)
}

// Order is the wait list and the event of an enqueued command.
type Order struct {
	Wait  List[frontend.Event]
	Event *uintptr
}

// Site is the queue that a command is meant for, directly or through a command
// buffer. The checks of commands take one, and so serve for both.
type Site struct {
	queue *frontend.Queue
	// err is what is wrong with the queue or command buffer, or with the wait list.
	err error
}

// Err returns the error of a command that has no further rules, such as a marker.
func (s Site) Err() error { return s.err }

// InQueue checks the arguments that every clEnqueue function has.
func InQueue(q *frontend.Queue, order Order) Site {
	if err := first(Queue(q), order.Wait.consistent(enum.InvalidEventWaitList, "event_wait_list")); err != nil {
		return Site{err: err}
	}
	for i, e := range order.Wait.Items {
		if e == nil {
			return Site{err: enum.InvalidEventWaitList.Errorf("event %d of the wait list is not a valid event", i)}
		}
		if e.Context != q.Context {
			return Site{err: enum.InvalidContext.Errorf("event %d of the wait list belongs to another context", i)}
		}
	}
	return Site{queue: q}
}

// EnqueueMarker checks clEnqueueMarker.
func EnqueueMarker(q *frontend.Queue, event *uintptr) error {
	return first(Queue(q), Required(event, "event"))
}

// EnqueueWaitForEvents checks clEnqueueWaitForEvents.
func EnqueueWaitForEvents(q *frontend.Queue, events List[frontend.Event]) error {
	if err := first(Queue(q), WaitForEvents(events)); err != nil {
		return err
	}
	return sameContext(q.Context, events.Items[0].Context, "event")
}

// EnqueueNativeKernel checks clEnqueueNativeKernel, which no device supports.
func EnqueueNativeKernel(s Site) error {
	return first(s.err, enum.InvalidOperation.Errorf("the device cannot run native kernels"))
}
