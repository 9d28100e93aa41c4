package frontend

import (
	"unsafe"

	"scoria/backend"
	enum "scoria/packedenums"
)

// SVM returns the kinds of shared virtual memory that the context has. With
// several devices it has none, since each would need the same addresses.
func (c *Context) SVM() enum.SVMBits { return when(len(c.Devices) == 1, c.Devices[0].SVM()) }

// AllocateSVM returns new shared virtual memory, which lasts until it is freed or the context ends.
func (c *Context) AllocateSVM(flags enum.MemBits, size, alignment uint64) (unsafe.Pointer, error) {
	var b backend.SharedBuffer
	err := c.allocate(size, func() (err error) {
		b, err = c.members[0].NewShared(size, max(alignment, largestTypeSize))
		return err
	})
	if err != nil {
		return nil, err
	}
	store := newStorage(c, size, 0, false)
	store.buffers[0], store.direct, store.shared = b, b.Host(), true
	m := &Memory{Context: c, Type: enum.MemObjectBuffer, Flags: flags, Size: size, store: store, borrowed: true}
	m.hostPtr = unsafe.Pointer(unsafe.SliceData(b.Shared()))
	m.begin(m)
	c.svm.add(uint64(uintptr(m.hostPtr)), m)
	return m.hostPtr, nil
}

// FreeSVM frees an allocation once the commands that were given it are complete.
func (c *Context) FreeSVM(pointer unsafe.Pointer) error {
	m := c.svm.remove(uint64(uintptr(pointer)))
	if m == nil {
		return enum.InvalidValue.Errorf("%p is not an allocation of this context", pointer)
	}
	m.released.Store(true)
	m.drop()
	return nil
}

// FindSVM returns the allocation that a pointer lies in, or nil, and the offset in it.
func (c *Context) FindSVM(pointer unsafe.Pointer) (*Memory, uint64) {
	return c.svm.find(uint64(uintptr(pointer)))
}

// AddressedAt returns the buffers that a device address lies in, on any device.
func (c *Context) AddressedAt(address uint64) (buffers []*Memory) {
	for i := range c.members {
		if m, _ := c.members[i].addressed.find(address); m != nil {
			buffers = append(buffers, m)
		}
	}
	return buffers
}

// HostCopy copies host memory in order with other commands.
type HostCopy struct {
	Src, Dst unsafe.Pointer
	Size     uint64
}

func (*HostCopy) declare(u *usage) { u.host = true }

func (op *HostCopy) run(t *target) error {
	if op.Size == 0 {
		return nil
	}
	return t.stream.CopyHost(hostBytes(op.Dst, op.Size), hostBytes(op.Src, op.Size))
}

// EnqueueCall adds a command whose work is a function on the host. It is not
// called if an event of the wait list fails.
func (q *Queue) EnqueueCall(kind enum.CommandType, call func(), order Order) error {
	// One command marks the time for the call, and another lasts until it has returned.
	var due *Event
	if err := q.enqueue(q.newCommand(kind), Order{Wait: order.Wait}, &due); err != nil {
		return err
	}
	defer due.drop()
	returned := newGate(q.Context)
	order.Wait = []*Event{returned}
	err := q.Enqueue(kind, nil, order)
	due.then(func(failure enum.Code) {
		// The function may be the application's, and may block.
		spawn(func() {
			defer returned.open(failure)
			if failure == enum.Success && err == nil {
				call()
			}
		})
	})
	return err
}
