package frontend

import (
	"slices"

	"scoria/backend"
	enum "scoria/packedenums"
)

// MutableFields are the parts of a recorded launch that can be updated.
const MutableFields = enum.MutableDispatchGlobalOffsetKHR | enum.MutableDispatchGlobalSizeKHR | enum.MutableDispatchLocalSizeKHR |
	enum.MutableDispatchArgumentsKHR | enum.MutableDispatchExecInfoKHR

// MutableCommand is the handle of a recorded launch. It lives as long as its command buffer.
type MutableCommand struct {
	Object
	Buffer *CommandBuffer
	// Fields are those that an update may change.
	Fields enum.MutableDispatchBits

	kernel     *Kernel
	properties Properties
	// The buffer's lock guards these. index is the place among its commands.
	index    int
	dispatch Dispatch
}

// Dispatch is the state of a mutable command.
type Dispatch struct {
	// Arguments is a private copy of the kernel. It has no handle and no lifetime.
	Arguments *Kernel
	// Range has a local size of zeros if the application has given none.
	Range backend.NDRange
}

// RecordMutableLaunch is RecordLaunch for a launch that gets a handle.
func (b *CommandBuffer) RecordMutableLaunch(k *Kernel, r backend.NDRange, props Properties) (m *MutableCommand, point uint32, err error) {
	m = &MutableCommand{
		Buffer: b, Fields: enum.MutableDispatchBits(props.Value(enum.PropMutableDispatchUpdatableFieldsKHR, uint64(MutableFields))),
		kernel: k, properties: props, dispatch: Dispatch{k.detached(), r},
	}
	m.begin(m)
	k.hold()
	if err := m.publish(b.handles); err != nil {
		return nil, 0, err
	}
	c, err := m.capture(m.dispatch)
	if err == nil {
		point, err = b.add(c, m)
	}
	if err != nil {
		m.drop()
		return nil, 0, err
	}
	excuseRecorded(k)
	return m, point, nil
}

func (m *MutableCommand) destroy() {
	m.unpublish()
	m.kernel.drop()
}

// capture lets a launch lack arguments if an update can supply them.
func (m *MutableCommand) capture(d Dispatch) (*recorded, error) {
	unset := slices.ContainsFunc(d.Arguments.args, func(a argument) bool { return !a.set })
	if !unset || !m.Buffer.Mutable() || !m.Fields.Any(enum.MutableDispatchArgumentsKHR) {
		return m.Buffer.captureLaunch(m.kernel, d.Arguments, d.Range)
	}
	c := &recorded{incomplete: true}
	for _, a := range d.Arguments.args {
		if a.Memory != nil {
			c.tryAccess(a.Memory, true)
		}
	}
	return c, nil
}

func (m *MutableCommand) current() Dispatch {
	m.Buffer.mu.Lock()
	defer m.Buffer.mu.Unlock()
	return m.dispatch
}

// Update has the new states of some commands of one buffer.
type Update map[*MutableCommand]*Dispatch

// Draft returns the state that a command is to have, for the caller to change.
func (u Update) Draft(m *MutableCommand) *Dispatch {
	if u[m] == nil {
		d := m.current()
		u[m] = &Dispatch{d.Arguments.detached(), d.Range}
	}
	return u[m]
}

// Apply makes all of an update's changes, or none. What has been enqueued runs as it was.
func (b *CommandBuffer) Apply(update Update) (err error) {
	// Once the commands are exchanged, these are the old ones.
	spare := map[*MutableCommand]*recorded{}
	defer func() {
		for _, c := range spare {
			c.release()
		}
	}()
	for m, d := range update {
		c, err := m.capture(*d)
		if err != nil {
			return err
		}
		spare[m] = c
		if err := c.placeOn(b.Queue.target.device); err != nil {
			return err
		}
	}
	if stale := b.exchange(update, spare); stale != nil {
		stale.drop()
	}
	return nil
}

// exchange swaps commands with those of the buffer, and returns the script that this makes stale, if any.
func (b *CommandBuffer) exchange(update Update, commands map[*MutableCommand]*recorded) (stale *script) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for m, d := range update {
		m.dispatch = *d
		b.commands[m.index], commands[m] = commands[m], b.commands[m.index]
	}
	if len(update) > 0 {
		stale, b.script = b.script, nil
	}
	return stale
}

func rangeQuery(part func(backend.NDRange) [3]uint64) func(*MutableCommand) Answer {
	return func(m *MutableCommand) Answer {
		r := m.current().Range
		sizes := part(r)
		return u64(sizes[:r.Dims]...)
	}
}

var mutableCommandQueries = queries[*MutableCommand]{
	enum.MutableCommandCommandQueueKHR:      func(m *MutableCommand) Answer { return handles(m.Buffer.Queue) },
	enum.MutableCommandCommandBufferKHR:     func(m *MutableCommand) Answer { return handles(m.Buffer) },
	enum.MutableCommandCommandTypeKHR:       fixed[*MutableCommand](u32(enum.CommandNDRangeKernel.ToCL())),
	enum.MutableCommandPropertiesArrayKHR:   func(m *MutableCommand) Answer { return u64(m.properties.Raw...) },
	enum.MutableDispatchKernelKHR:           func(m *MutableCommand) Answer { return handles(m.kernel) },
	enum.MutableDispatchDimensionsKHR:       func(m *MutableCommand) Answer { return u32(m.current().Range.Dims) },
	enum.MutableDispatchGlobalWorkOffsetKHR: rangeQuery(func(r backend.NDRange) [3]uint64 { return r.Offset }),
	enum.MutableDispatchGlobalWorkSizeKHR:   rangeQuery(func(r backend.NDRange) [3]uint64 { return r.Global }),
	enum.MutableDispatchLocalWorkSizeKHR:    rangeQuery(func(r backend.NDRange) [3]uint64 { return r.Local }),
}

// Info answers clGetMutableCommandInfoKHR.
func (m *MutableCommand) Info(name enum.MutableCommandInfo) (Answer, error) {
	return ask(mutableCommandQueries, m, name)
}
