package main

import (
	"unsafe"

	"scoria/frontend"
	enum "scoria/packedenums"
	"scoria/validation"
)

func createCommandQueue(c *frontend.Context, d *frontend.Device, flags enum.QueueBits) (*frontend.Queue, error) {
	if err := validation.CreateCommandQueue(c, d, flags); err != nil {
		return nil, err
	}
	return frontend.NewQueue(c, d, flags, frontend.Properties{})
}

func createCommandQueueWithProperties(c *frontend.Context, d *frontend.Device, props frontend.Properties) (*frontend.Queue, error) {
	flags, err := validation.CreateCommandQueueWithProperties(c, d, props)
	if err != nil {
		return nil, err
	}
	return frontend.NewQueue(c, d, flags, props)
}

func retainCommandQueue(q *frontend.Queue) error { return retain(q, validation.Queue) }

func releaseCommandQueue(q *frontend.Queue) error {
	err := release(q, validation.Queue)
	if frontend.HasOrphans() {
		flushAtExit()
	}
	return err
}

func getCommandQueueInfo(q *frontend.Queue, name enum.CommandQueueInfo, out query) error {
	if err := validation.GetCommandQueueInfo(q, name); err != nil {
		return err
	}
	return out.reply(q.Info(name))
}

func setCommandQueueProperty(q *frontend.Queue, flags enum.QueueBits, enable bool, old *enum.QueueBits) error {
	if err := validation.SetCommandQueueProperty(q, flags); err != nil {
		return err
	}
	before, err := q.SetFlags(flags, enable)
	if old != nil {
		*old = before
	}
	return err
}

func setDefaultDeviceCommandQueue(c *frontend.Context, d *frontend.Device, _ *frontend.Queue) error {
	return validation.SetDefaultDeviceCommandQueue(c, d)
}

func flush(q *frontend.Queue) error {
	if err := validation.Queue(q); err != nil {
		return err
	}
	return q.Flush()
}

func finish(q *frontend.Queue) error {
	if err := validation.Queue(q); err != nil {
		return err
	}
	return q.Finish()
}

// enqueue adds an operation to a queue, unless checking it gave an error.
func enqueue(q *frontend.Queue, kind enum.CommandType, order frontend.Order, op frontend.Op, err error) error {
	if err != nil {
		return err
	}
	return q.Enqueue(kind, op, order)
}

func enqueueMarkerWithWaitList(q *frontend.Queue, o validation.Order) error {
	return enqueue(q, enum.CommandMarker, placed(o, false), nil, validation.InQueue(q, o).Err())
}

func enqueueBarrierWithWaitList(q *frontend.Queue, o validation.Order) error {
	return enqueue(q, enum.CommandBarrier, placed(o, false), nil, validation.InQueue(q, o).Err())
}

func enqueueMarker(q *frontend.Queue, event unsafe.Pointer) error {
	out := (*uintptr)(event)
	return enqueue(q, enum.CommandMarker, frontend.Order{Event: out}, nil, validation.EnqueueMarker(q, out))
}

func enqueueBarrier(q *frontend.Queue) error {
	return enqueue(q, enum.CommandBarrier, frontend.Order{}, nil, validation.Queue(q))
}

func enqueueWaitForEvents(q *frontend.Queue, events validation.List[frontend.Event]) error {
	return enqueue(q, enum.CommandBarrier, frontend.Order{Wait: events.Items}, nil, validation.EnqueueWaitForEvents(q, events))
}

func enqueueNativeKernel(q *frontend.Queue, _ uintptr, _ unsafe.Pointer, _ uint64, _ validation.List[frontend.Memory],
	_ unsafe.Pointer, o validation.Order,
) error {
	return validation.EnqueueNativeKernel(validation.InQueue(q, o))
}
