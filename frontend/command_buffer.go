package frontend

import (
	"sync"

	"scoria/backend"
	enum "scoria/packedenums"
)

// CommandBuffer is a list of commands that is recorded once and enqueued many
// times. They run in the order recorded, which satisfies every sync point.
type CommandBuffer struct {
	Object
	Queue      *Queue
	properties Properties

	mu        sync.Mutex
	finalized bool
	commands  uint32
	used      usage
	// steps are recordings, and between them the operations that cannot be recorded.
	steps []Op
	// open is the last step, if it is a recording that takes more commands.
	open backend.Recorder
	// broken is the error that left a recording incomplete.
	broken error
}

// A replay is the step that runs a recording.
type replay struct{ backend.Recording }

func (replay) declare(*usage)        {}
func (r replay) run(t *target) error { return t.stream.Replay(r.Recording) }

// NewCommandBuffer makes an empty command buffer for a queue.
func NewCommandBuffer(q *Queue, props Properties) (*CommandBuffer, error) {
	b := &CommandBuffer{Queue: q, properties: props}
	b.begin(b)
	b.used.keep(&q.lifetime)
	return published(b, q.handles)
}

func (b *CommandBuffer) destroy() {
	for _, step := range b.steps {
		if r, ok := step.(replay); ok {
			r.Release()
		}
	}
	b.unpublish()
	b.used.release()
}

// State returns whether the buffer has been finalised, and the number of its
// commands, whose sync points count from 1.
func (b *CommandBuffer) State() (finalized bool, commands uint32) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.finalized, b.commands
}

// Record adds a command, and returns its sync point.
func (b *CommandBuffer) Record(op Op) (uint32, error) {
	var u usage
	if op != nil {
		op.declare(&u)
	}
	defer u.release()
	return b.add(op, &u)
}

// RecordLaunch adds a launch of a kernel with its present arguments, and returns its sync point.
func (b *CommandBuffer) RecordLaunch(k *Kernel, r backend.NDRange) (uint32, error) {
	var (
		l launch
		u usage
	)
	defer u.release()
	u.keep(&k.lifetime)
	if err := l.capture(b.Queue, k, r, &u); err != nil {
		return 0, err
	}
	excuseRecorded(k)
	return b.add(&l, &u)
}

func (b *CommandBuffer) add(op Op, u *usage) (uint32, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.finalized {
		return 0, errFinalized
	}
	for _, used := range u.uses {
		if err := used.memory.placeOn(b.Queue.target.device); err != nil {
			return 0, allocationError(err)
		}
	}
	for _, l := range u.holds {
		b.used.keep(l)
	}
	b.used.uses = append(b.used.uses, u.uses...)
	b.used.host, b.used.prints = b.used.host || u.host, b.used.prints || u.prints
	if op != nil && b.broken == nil {
		b.broken = coded(b.appendStep(op, u.host))
	}
	b.commands++
	return b.commands, b.broken
}

func (b *CommandBuffer) appendStep(op Op, needsStream bool) error {
	if needsStream {
		b.steps = append(b.steps, op)
		return b.closeRecording()
	}
	device := b.Queue.target.device
	if b.open == nil {
		recorder, err := b.Queue.Context.members[device].NewRecorder()
		if err != nil {
			return err
		}
		b.open, b.steps = recorder, append(b.steps, replay{recorder})
	}
	return op.run(&target{Commands: b.open, device: device})
}

func (b *CommandBuffer) closeRecording() error {
	open := b.open
	if b.open = nil; open == nil {
		return nil
	}
	return open.Finish()
}

var errFinalized = enum.InvalidOperation.Errorf("the command buffer has been finalised")

// Finalize ends recording.
func (b *CommandBuffer) Finalize() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.finalized {
		return errFinalized
	}
	if b.broken == nil {
		b.broken = coded(b.closeRecording())
	}
	b.finalized = b.broken == nil
	return b.broken
}

// A finalised command buffer is itself the operation that runs it.
func (b *CommandBuffer) declare(u *usage) {
	u.keep(&b.lifetime)
	u.host, u.prints = b.used.host, b.used.prints
	if len(b.Queue.Context.Devices) > 1 {
		u.uses = append(u.uses, b.used.uses...)
	}
}

func (b *CommandBuffer) run(t *target) error {
	// No later step may be the one that cannot go on.
	if b.used.host && !t.patient {
		return backend.ErrWouldWait
	}
	for _, step := range b.steps {
		if err := step.run(t); err != nil {
			return err
		}
	}
	return nil
}

var commandBufferQueries = queries[*CommandBuffer]{
	enum.CommandBufferQueuesKHR:          func(b *CommandBuffer) Answer { return handles(b.Queue) },
	enum.CommandBufferNumQueuesKHR:       fixed[*CommandBuffer](u32[uint32](1)),
	enum.CommandBufferReferenceCountKHR:  (*CommandBuffer).refCount,
	enum.CommandBufferPropertiesArrayKHR: func(b *CommandBuffer) Answer { return u64(b.properties.Raw...) },
	enum.CommandBufferContextKHR:         func(b *CommandBuffer) Answer { return handles(b.Queue.Context) },
	enum.CommandBufferStateKHR: func(b *CommandBuffer) Answer {
		if finalized, _ := b.State(); finalized {
			return u32(enum.CommandBufferStateExecutableKHR.ToCL())
		}
		return u32(enum.CommandBufferStateRecordingKHR.ToCL())
	},
}

// Info answers clGetCommandBufferInfoKHR.
func (b *CommandBuffer) Info(name enum.CommandBufferInfo) (Answer, error) {
	return ask(commandBufferQueries, b, name)
}
