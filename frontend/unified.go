package frontend

import (
	"slices"
	"unsafe"

	"scoria/backend"
	enum "scoria/packedenums"
)

// This file is cl_intel_unified_shared_memory. An allocation is on one device, and never moves.

// Allocation is what unified shared memory has beyond a buffer.
type Allocation struct {
	Type enum.AllocationType
	// Device is the one that the application named, or nil.
	Device *Device
	Flags  enum.AllocationBits

	// pointer is the application's.
	pointer uint64
}

// UnifiedAccess returns what the device can do with allocations of a type.
func (d *Device) UnifiedAccess(t enum.AllocationType) enum.UnifiedBits {
	const alone = enum.UnifiedSharedMemoryAccessIntel | enum.UnifiedSharedMemoryAtomicAccessIntel
	switch {
	case !d.hasAddresses():
		return 0
	case t == enum.MemTypeDeviceIntel:
		return alone
	case t == enum.MemTypeSharedIntel && !d.Limits.UnifiedAddresses():
		return 0
	}
	return alone | enum.UnifiedSharedMemoryConcurrentAccessIntel
}

func unifiedAccess(t enum.AllocationType) func(*Device) Answer {
	return func(d *Device) Answer { return u64(d.UnifiedAccess(t)) }
}

var unifiedDeviceQueries = map[enum.DeviceInfo]func(*Device) Answer{
	enum.DeviceHostMemCapabilitiesIntel:               unifiedAccess(enum.MemTypeHostIntel),
	enum.DeviceDeviceMemCapabilitiesIntel:             unifiedAccess(enum.MemTypeDeviceIntel),
	enum.DeviceSingleDeviceSharedMemCapabilitiesIntel: unifiedAccess(enum.MemTypeSharedIntel),
	enum.DeviceCrossDeviceSharedMemCapabilitiesIntel:  fixed[*Device](u64[uint64](0)),
	enum.DeviceSharedSystemMemCapabilitiesIntel:       fixed[*Device](u64[uint64](0)),
}

// UnifiedHome returns the device that an allocation would be on, or nil if there is none.
func (c *Context) UnifiedHome(a *Allocation) *Device {
	i := slices.IndexFunc(c.Devices, func(d *Device) bool { return (a.Device == nil || a.Device == d) && d.UnifiedAccess(a.Type) != 0 })
	if i < 0 {
		return nil
	}
	return c.Devices[i]
}

// AllocateUnified returns the pointer to new memory, which lasts until it is freed or the context ends.
func (c *Context) AllocateUnified(a *Allocation, size uint64) (uintptr, error) {
	device, onHost := c.index(c.UnifiedHome(a)), a.Type != enum.MemTypeDeviceIntel
	var b backend.Buffer
	err := c.allocate(size, func() (err error) {
		b, err = c.members[device].NewUnified(size, onHost)
		return err
	})
	if enum.CodeOf(err) == enum.MemObjectAllocationFailure {
		return 0, enum.OutOfResources.Errorf("%v", err)
	} else if err != nil {
		return 0, err
	}
	a.pointer = b.Address()
	if onHost {
		a.pointer = uint64(uintptr(unsafe.Pointer(unsafe.SliceData(b.Host()))))
	}
	store := newStorage(c, size, device, false)
	store.buffers[device], store.unified = b, a
	m := &Memory{Context: c, Type: enum.MemObjectBuffer, Flags: enum.MemReadWrite, Size: size, store: store, borrowed: true}
	m.begin(m)
	if !c.unified.addIfFree(a.pointer, m) {
		m.drop()
		return 0, enum.OutOfResources.Errorf("another device of the context has an allocation at the same address; give each a context of its own")
	}
	if a.pointer != b.Address() || onHost && len(c.Devices) > 1 {
		c.translates.Store(true)
		for other := range c.Devices {
			// Any kernel may find the pointer in memory. One that gets it as an argument is told of a failure.
			_ = m.placeOn(other)
		}
	}
	return uintptr(a.pointer), nil
}

// FreeUnified frees an allocation once the commands that were given it are complete. Blocking
// waits for the others too, which may reach it through stored pointers.
func (c *Context) FreeUnified(pointer uintptr, blocking bool) error {
	m := c.unified.remove(uint64(pointer))
	if m == nil {
		return enum.InvalidValue.Errorf("%#x is not an allocation of this context", pointer)
	}
	if blocking {
		c.eachQueue((*Queue).drain)
	}
	m.released.Store(true)
	m.drop()
	return nil
}

// FindUnified returns the allocation that a pointer lies in, or nil, and the offset in it.
func (c *Context) FindUnified(pointer uintptr) (*Memory, uint64) {
	return c.unified.find(uint64(pointer))
}

// AllocatedOn reports whether unified shared memory is on a device, and whether the host can reach it.
func (m *Memory) AllocatedOn(d *Device) (onDevice, onHost bool) {
	return m.Context.Devices[m.store.home] == d, m.store.unified.Type != enum.MemTypeDeviceIntel
}

// allocationInfo is the subject of a query. The zero size stands for no allocation.
type allocationInfo struct {
	Allocation
	size uint64
}

var allocationQueries = queries[*allocationInfo]{
	enum.MemAllocTypeIntel:    func(a *allocationInfo) Answer { return u32(a.Type.ToCL()) },
	enum.MemAllocBasePtrIntel: func(a *allocationInfo) Answer { return u64(a.pointer) },
	enum.MemAllocSizeIntel:    func(a *allocationInfo) Answer { return u64(a.size) },
	enum.MemAllocDeviceIntel:  func(a *allocationInfo) Answer { return handles(a.Device) },
	enum.MemAllocFlagsIntel:   func(a *allocationInfo) Answer { return u64(a.Flags) },
}

// AllocationInfo answers clGetMemAllocInfoINTEL.
func (c *Context) AllocationInfo(pointer uintptr, name enum.AllocationInfo) (Answer, error) {
	info := allocationInfo{Allocation: Allocation{Type: enum.MemTypeUnknownIntel}}
	if m, _ := c.FindUnified(pointer); m != nil {
		info = allocationInfo{*m.store.unified, m.Size}
	}
	return ask(allocationQueries, &info, name)
}

// reachFrom lets another device than its own use unified shared memory. It needs the lock.
func (s *storage) reachFrom(device int) error {
	host := s.buffers[s.home].Host()
	if host == nil {
		return enum.InvalidOperation.Errorf("the allocation is on another device")
	}
	b, err := s.context.members[device].NewBuffer(backend.BufferDesc{Size: s.size, Import: host, Unified: true})
	if err != nil {
		return enum.InvalidOperation.Errorf("the allocation was made for another device, and this one cannot import it: %v", err)
	}
	s.buffers[device] = b
	return nil
}

func (c *Context) translatesFor(d *Device) bool { return c.translates.Load() && d.hasAddresses() }

// translatePointers mends the arguments that point just past the end of a host allocation, and so were not bound to it.
func (l *launch) translatePointers(q *Queue, u *usage) (err error) {
	for i := range l.Args {
		arg := &l.Args[i]
		if arg.Address, err = q.deviceAddress(arg.Address, u); err != nil {
			return err
		}
	}
	return nil
}

// deviceAddress returns what a pointer into a host allocation is to the queue's device, and any other number as it is.
func (q *Queue) deviceAddress(pointer uint64, u *usage) (uint64, error) {
	m, _ := q.Context.unified.find(pointer)
	if m == nil {
		m, _ = q.Context.unified.find(pointer - 1)
	}
	if m == nil || m.store.unified.Type == enum.MemTypeDeviceIntel || !u.tryAccess(m, true) {
		return pointer, nil
	}
	if err := m.placeOn(q.target.device); err != nil {
		return 0, err
	}
	return m.store.buffers[q.target.device].Address() + pointer - m.store.unified.pointer, nil
}

// CopyEnd is unified shared memory and an offset in it, or else host memory.
type CopyEnd struct {
	Memory *Memory
	Offset uint64
	Host   unsafe.Pointer
}

// PeerCopy copies through the host, where an end is on another device than the queue's.
type PeerCopy struct {
	Src, Dst CopyEnd
	Size     uint64
}

func (op *PeerCopy) declare(u *usage) {
	u.host = true
	for _, m := range []*Memory{op.Src.Memory, op.Dst.Memory} {
		if m != nil {
			u.keep(&m.lifetime)
		}
	}
}

func (op *PeerCopy) run(t *target) error {
	if !t.patient {
		return backend.ErrWouldWait
	}
	if err := t.stream.Wait(t.stream.Ticket()); err != nil || op.Size == 0 {
		return err
	}
	switch {
	case op.Src.Memory == nil:
		return op.Dst.transfer(ToDevice, hostBytes(op.Src.Host, op.Size), 0)
	case op.Dst.Memory == nil:
		return op.Src.transfer(ToHost, hostBytes(op.Dst.Host, op.Size), 0)
	}
	const largestStep = 64 << 20
	staging, err := op.Src.Memory.Context.members[t.device].NewBuffer(backend.BufferDesc{Size: min(op.Size, largestStep), Pinned: true})
	if err != nil {
		return err
	}
	defer staging.Release()
	for done := uint64(0); done < op.Size; done += largestStep {
		between := staging.Host()[:min(op.Size-done, largestStep)]
		if err := op.Src.transfer(ToHost, between, done); err != nil {
			return err
		}
		if err := op.Dst.transfer(ToDevice, between, done); err != nil {
			return err
		}
	}
	return nil
}

func (e *CopyEnd) transfer(direction Direction, host []byte, offset uint64) error {
	s := e.Memory.store
	return s.context.transfer(s.home, func(stream backend.Stream) error {
		if direction == ToDevice {
			return stream.Write(s.buffers[s.home], e.Offset+offset, host)
		}
		return stream.Read(host, s.buffers[s.home], e.Offset+offset)
	})
}
