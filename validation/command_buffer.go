package validation

import (
	"scoria/frontend"
	enum "scoria/packedenums"
)

// CreateCommandBuffer checks clCreateCommandBufferKHR.
func CreateCommandBuffer(queues List[frontend.Queue], props frontend.Properties) error {
	if queues.Null || queues.Count != 1 {
		return enum.InvalidValue.Errorf("a command buffer is for exactly one queue")
	}
	const asserts = enum.PropCommandBufferMutableDispatchAssertsKHR
	flags := enum.CommandBufferFlags(props.Value(enum.PropCommandBufferFlagsKHR, 0))
	return first(onlyFlags(flags, enum.CommandBufferMutableKHR|enum.CommandBufferSimultaneousUseKHR),
		onlyFlags(dispatchAsserts(props, asserts), enum.MutableDispatchAssertNoAdditionalWorkGroupsKHR),
		queues.each(Queue), properties(props, enum.InvalidValue, enum.PropCommandBufferFlagsKHR, asserts))
}

// Recording has the arguments that every clCommand function has.
type Recording struct {
	Buffer     *frontend.CommandBuffer
	Queue      Optional[frontend.Queue]
	Properties frontend.Properties
	SyncPoints
}

// SyncPoints is the wait list and the results of a recorded command.
type SyncPoints struct {
	Count uint32
	// Wait is nil if its pointer is null.
	Wait   []uint32
	Result *uint32
	// Mutable is the place for the handle of a mutable command.
	Mutable *uintptr
}

// Site checks the arguments of any command but a launch.
func (r Recording) Site() Site {
	s := r.site()
	if s.err == nil && r.Mutable != nil {
		s.err = enum.InvalidValue.Errorf("mutable_handle is not null")
	}
	return s
}

func (r Recording) site(allowed ...enum.Property) Site {
	if r.Buffer == nil {
		return Site{err: CommandBuffer(r.Buffer)}
	}
	return Site{r.Buffer.Queue, first(r.check(), properties(r.Properties, enum.InvalidValue, allowed...))}
}

func (r Recording) check() error {
	state, commands := r.Buffer.State()
	switch {
	case r.Queue.Given:
		return enum.InvalidCommandQueue.Errorf("command_queue is not null")
	case state != enum.CommandBufferStateRecordingKHR:
		return enum.InvalidOperation.Errorf("the command buffer has been finalised")
	}
	for _, point := range r.Wait {
		if point == 0 || point > commands {
			return enum.InvalidSyncPointWaitListKHR.Errorf("%d is not a sync point of the command buffer", point)
		}
	}
	list := List[uint32]{Count: r.Count, Null: r.Wait == nil}
	return list.consistent(enum.InvalidSyncPointWaitListKHR, "sync_point_wait_list")
}

// EnqueueCommandBuffer checks clEnqueueCommandBufferKHR, and returns the queue to use.
func EnqueueCommandBuffer(queues List[frontend.Queue], b *frontend.CommandBuffer, order Order) (*frontend.Queue, error) {
	if err := first(CommandBuffer(b), queues.consistent(enum.InvalidValue, "queues")); err != nil {
		return nil, err
	}
	q := b.Queue
	if !queues.Null {
		q = queues.Items[0]
	}
	switch {
	case queues.Count > 1:
		return nil, enum.InvalidValue.Errorf("the command buffer is for one queue, not %d", queues.Count)
	case q == nil:
		return nil, Queue(q)
	case q.Context != b.Queue.Context:
		return nil, sameContext(q.Context, b.Queue.Context, "queue")
	case q.Device != b.Queue.Device:
		return nil, enum.InvalidDevice.Errorf("the queue's device is not the one that the command buffer was recorded for")
	}
	return q, InQueue(q, order).err
}
