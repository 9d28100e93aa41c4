package frontend

import (
	"slices"
	"sync"

	"scoria/backend"
	enum "scoria/packedenums"
)

// CommandBuffer is a list of commands that is recorded once and enqueued many
// times. They run in the order recorded, which satisfies every sync point.
type CommandBuffer struct {
	Object
	Queue      *Queue
	Properties Properties

	mu        sync.Mutex
	finalized bool
	commands  []*recorded
	mutables  []*MutableCommand
	// script has a hold. It is nil if the commands have changed since it was made.
	script *script
}

// A recorded command holds all that it uses. It does not change: an update replaces it.
type recorded struct {
	usage
	op Op
	// incomplete marks a launch that lacks arguments, and so has no op.
	incomplete bool
}

// NewCommandBuffer makes an empty command buffer for a queue.
func NewCommandBuffer(q *Queue, props Properties) (*CommandBuffer, error) {
	b := &CommandBuffer{Queue: q, Properties: props}
	b.begin(b)
	q.hold()
	return published(b, q.handles)
}

func (b *CommandBuffer) destroy() {
	if b.script != nil {
		b.script.drop()
	}
	b.unpublish()
	for _, m := range b.mutables {
		m.drop()
	}
	for _, c := range b.commands {
		c.release()
	}
	b.Queue.dropAfterUse()
}

// Mutable reports whether the buffer's launches may be updated.
func (b *CommandBuffer) Mutable() bool {
	return enum.CommandBufferFlags(b.Properties.Value(enum.PropCommandBufferFlagsKHR, 0)).Any(enum.CommandBufferMutableKHR)
}

// State returns the buffer's state, and the number of its commands, whose sync points count from 1.
func (b *CommandBuffer) State() (state enum.CommandBufferState, commands uint32) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.state(), uint32(len(b.commands))
}

func (b *CommandBuffer) state() enum.CommandBufferState {
	switch {
	case !b.finalized:
		return enum.CommandBufferStateRecordingKHR
	case b.script == nil && b.lacksArguments():
		return enum.CommandBufferStateFinalizedKHR
	}
	return enum.CommandBufferStateExecutableKHR
}

func (b *CommandBuffer) lacksArguments() bool {
	return slices.ContainsFunc(b.commands, func(c *recorded) bool { return c.incomplete })
}

// Record adds a command, and returns its sync point.
func (b *CommandBuffer) Record(op Op) (uint32, error) {
	c := &recorded{op: op}
	if op != nil {
		op.declare(&c.usage)
	}
	return b.add(c, nil)
}

// RecordLaunch adds a launch of a kernel with its present arguments, and returns its sync point.
func (b *CommandBuffer) RecordLaunch(k *Kernel, r backend.NDRange) (uint32, error) {
	c, err := b.captureLaunch(k, k, r)
	if err != nil {
		return 0, err
	}
	excuseRecorded(k)
	return b.add(c, nil)
}

// captureLaunch returns a launch of a kernel with the arguments that another has, or it itself.
func (b *CommandBuffer) captureLaunch(k, arguments *Kernel, r backend.NDRange) (*recorded, error) {
	l := new(launch)
	c := &recorded{op: l}
	c.keep(&k.lifetime)
	if err := l.capture(b.Queue, arguments, r, &c.usage); err != nil {
		c.release()
		return nil, err
	}
	// A recording would not know the allocations that are made later.
	c.host = c.host || l.code.MapsPointers()
	return c, nil
}

// add takes over a command, and the mutable command that stands for it unless that is nil.
func (b *CommandBuffer) add(c *recorded, m *MutableCommand) (point uint32, err error) {
	defer func() {
		if err != nil {
			c.release()
		}
	}()
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.finalized {
		return 0, errFinalized
	}
	if err := c.placeOn(b.Queue.target.device); err != nil {
		return 0, err
	}
	if m != nil {
		m.index, b.mutables = len(b.commands), append(b.mutables, m)
	}
	b.commands = append(b.commands, c)
	return uint32(len(b.commands)), nil
}

func (c *recorded) placeOn(device int) error {
	for _, used := range c.uses {
		if err := used.memory.placeOn(device); err != nil {
			return allocationError(err)
		}
	}
	return nil
}

var errFinalized = enum.InvalidOperation.Errorf("the command buffer has been finalised")

// Finalize ends recording.
func (b *CommandBuffer) Finalize() (err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.finalized {
		return errFinalized
	}
	if !b.lacksArguments() {
		b.script, err = newScript(b.Queue, b.commands)
	}
	b.finalized = err == nil
	return err
}

// EnqueueCommandBuffer runs the commands as they are now, whatever updates follow.
func (q *Queue) EnqueueCommandBuffer(b *CommandBuffer, order Order) error {
	s, err := b.heldScript()
	if err != nil {
		return err
	}
	c := q.newCommand(enum.CommandCommandBufferKHR)
	c.op = s
	c.keep(&b.lifetime)
	s.declare(&c.usage)
	s.drop()
	return q.enqueue(c, order, nil)
}

func (b *CommandBuffer) heldScript() (_ *script, err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch b.state() {
	case enum.CommandBufferStateRecordingKHR:
		return nil, enum.InvalidOperation.Errorf("the command buffer has not been finalised")
	case enum.CommandBufferStateFinalizedKHR:
		return nil, enum.InvalidOperation.Errorf("a launch in the command buffer has an argument that has not been set")
	default:
	}
	if b.script == nil {
		if b.script, err = newScript(b.Queue, b.commands); err != nil {
			return nil, err
		}
	}
	b.script.hold()
	return b.script, nil
}

var commandBufferQueries = queries[*CommandBuffer]{
	enum.CommandBufferQueuesKHR:          func(b *CommandBuffer) Answer { return handles(b.Queue) },
	enum.CommandBufferNumQueuesKHR:       fixed[*CommandBuffer](u32[uint32](1)),
	enum.CommandBufferReferenceCountKHR:  (*CommandBuffer).refCount,
	enum.CommandBufferPropertiesArrayKHR: func(b *CommandBuffer) Answer { return u64(b.Properties.Raw...) },
	enum.CommandBufferContextKHR:         func(b *CommandBuffer) Answer { return handles(b.Queue.Context) },
	enum.CommandBufferStateKHR: func(b *CommandBuffer) Answer {
		state, _ := b.State()
		return u32(state.ToCL())
	},
}

// Info answers clGetCommandBufferInfoKHR.
func (b *CommandBuffer) Info(name enum.CommandBufferInfo) (Answer, error) {
	return ask(commandBufferQueries, b, name)
}
