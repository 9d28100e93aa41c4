package vk

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sys/unix"

	"scoria/backend"
	"scoria/backend/vk/vulkan"
	"scoria/internal/foreign"
	"scoria/internal/round"
)

var memoryHandles = map[backend.HandleKind]vulkan.MemoryHandle{
	backend.OpaqueFD: vulkan.MemoryOpaqueFD, backend.DMABuf: vulkan.MemoryDMABuf, backend.HardwareBuffer: vulkan.MemoryHardwareBuffer,
}

// memoryImports lists the kinds of handle that the device takes.
func (a *adapter) memoryImports() []backend.HandleKind {
	c := &a.config
	enabled := map[backend.HandleKind]bool{
		backend.OpaqueFD: c.externalMemory, backend.DMABuf: c.dmaBuf, backend.HardwareBuffer: c.hardwareBuffers,
	}
	return slices.DeleteFunc([]backend.HandleKind{backend.OpaqueFD, backend.DMABuf, backend.HardwareBuffer}, func(kind backend.HandleKind) bool {
		return !enabled[kind] || !a.physical.BufferImporting(memoryHandles[kind]).Possible()
	})
}

// loan is what an object knows of the memory that it has imported.
type loan struct {
	users vulkan.Outsiders
	// held is a hardware buffer that Vulkan does not know of, and so does not keep alive.
	held foreign.HardwareBuffer
	// cached is a descriptor of a dma-buf whose CPU caches are ours to maintain, or nil.
	cached *foreign.DMABuf
}

func (d *device) newLoan(kind backend.HandleKind) loan {
	if kind.Foreign() && d.config.foreignFamily {
		return loan{users: vulkan.ForeignUsers}
	}
	return loan{users: vulkan.ExternalUsers}
}

func (l *loan) end() {
	if l.held != 0 {
		l.held.Release()
	}
	if l.cached != nil {
		_ = unix.Close(int(*l.cached))
	}
}

// importing runs an import, and takes the handle over if it succeeds.
func (d *device) importing(h backend.Handle, run func() error) error {
	if !slices.Contains(d.info.MemoryImports, h.Kind) {
		return backend.ErrUnsupported
	}
	err := run()
	if err == nil && h.Kind != backend.HardwareBuffer {
		_ = unix.Close(h.FD)
	}
	return err
}

func duplicate(fd int) (int, error) {
	own, err := unix.FcntlInt(uintptr(fd), unix.F_DUPFD_CLOEXEC, 0)
	switch {
	case errors.Is(err, unix.EBADF):
		return 0, fmt.Errorf("%w: %w", backend.ErrInvalidHandle, err)
	case err != nil:
		return 0, fmt.Errorf("%w: %w", backend.ErrOutOfHostMemory, err)
	}
	return own, nil
}

// importBlock gives a block the memory of a handle. Vulkan takes a descriptor over as soon as it
// has imported it, whereas the caller's must survive any failure, so Vulkan gets a duplicate.
func (d *device) importBlock(b *block, needs vulkan.Requirements, from vulkan.External) (err error) {
	if from.Kind == vulkan.MemoryHardwareBuffer {
		return d.backBlock(b, needs, deviceOnly, from)
	}
	original := from.FD
	if from.FD, err = duplicate(original); err != nil {
		return err
	}
	err = d.backBlock(b, needs, deviceOnly, from)
	// Drivers differ in whether a failed import closes the descriptor.
	if err != nil && sameFile(original, from.FD) {
		_ = unix.Close(from.FD)
	}
	return err
}

func sameFile(one, other int) bool {
	var a, b unix.Stat_t
	return unix.Fstat(one, &a) == nil && unix.Fstat(other, &b) == nil && a.Dev == b.Dev && a.Ino == b.Ino
}

func dmaBufSize(fd int) (uint64, error) {
	size, err := foreign.DMABuf(fd).Size()
	if err != nil {
		return 0, fmt.Errorf("%w: %w", backend.ErrInvalidHandle, err)
	}
	return size, nil
}

// importFrom makes the buffer the first bytes of a handle's memory, or all of it if size is 0.
func (b *buffer) importFrom(h backend.Handle, size uint64) (err error) {
	b.loan = b.dev.newLoan(h.Kind)
	switch h.Kind {
	case backend.HardwareBuffer:
		err = b.importHardwareBuffer(foreign.HardwareBuffer(h.Address), size)
	case backend.DMABuf:
		err = b.importDMABuf(h.FD, size)
	default:
		err = b.bindImport(vulkan.External{Kind: memoryHandles[h.Kind], FD: h.FD}, size, size, nil)
	}
	if err == nil && h.HostConsistent {
		var own int
		if own, err = duplicate(h.FD); err == nil {
			b.loan.cached = new(foreign.DMABuf(own))
		}
	}
	if err != nil {
		b.Release()
	}
	return err
}

func (b *buffer) importDMABuf(fd int, size uint64) error {
	room, err := dmaBufSize(fd)
	if err != nil {
		return err
	}
	return b.bindImport(vulkan.External{Kind: vulkan.MemoryDMABuf, FD: fd}, cmp.Or(size, room), room, nil)
}

func (b *buffer) importHardwareBuffer(from foreign.HardwareBuffer, size uint64) error {
	d, desc := b.dev, from.Describe()
	if desc.Usage&foreign.Protected != 0 {
		return fmt.Errorf("the hardware buffer is protected: %w", backend.ErrUnsupported)
	}
	if desc.Format == foreign.Blob {
		if size = cmp.Or(size, desc.Width); size > desc.Width {
			return tooSmall(desc.Width, size)
		}
	}
	if desc.Format == foreign.Blob && desc.Usage&foreign.DataBuffer != 0 {
		has, err := d.vk.DescribeHardwareBuffer(from)
		if err != nil {
			return err
		}
		return b.bindImport(vulkan.External{Kind: vulkan.MemoryHardwareBuffer, Host: uintptr(from)}, size, has.Needs.Size, &has.Needs)
	}
	// Vulkan takes no other hardware buffer as a buffer, but may take the dma-buf behind it.
	pixels, found := d.dmaBufOf(from, &b.loan)
	if !found {
		return fmt.Errorf("a hardware buffer that is not a BLOB with the usage GPU_DATA_BUFFER must be one dma-buf, "+
			"on a device that imports those: %w", backend.ErrUnsupported)
	}
	return b.importDMABuf(pixels, size)
}

// dmaBufOf returns the dma-buf behind a hardware buffer if the device can import that, and then adds the buffer to a loan.
func (d *device) dmaBufOf(from foreign.HardwareBuffer, l *loan) (fd int, found bool) {
	pixels, found := from.DMABuf()
	if !found || !slices.Contains(d.info.MemoryImports, backend.DMABuf) {
		return 0, false
	}
	from.Acquire()
	l.held = from
	return int(pixels), true
}

func tooSmall(room, size uint64) error {
	return fmt.Errorf("%w: it has %d bytes, and %d are needed", backend.ErrHandleTooSmall, room, size)
}

// bindImport lays the buffer over memory of room bytes. If given is not nil, it is how that must be allocated.
func (b *buffer) bindImport(from vulkan.External, size, room uint64, given *vulkan.Requirements) (err error) {
	d := b.dev
	switch {
	case size > room || size == 0:
		return tooSmall(room, max(size, 1))
	case size > d.info.MaxAllocation:
		return fmt.Errorf("%d bytes in one buffer: %w", size, backend.ErrOutOfDeviceMemory)
	}
	// Kernels may reach the last bytes as a whole word.
	length := min(round.Up(size, granule), room)
	b.place = place{block: new(block), size: size}
	if b.buffer, err = d.vk.NewBuffer(length, from.Kind); err != nil {
		return err
	}
	needs := d.vk.BufferRequirements(b.buffer)
	if given != nil {
		needs.Size, needs.Types = given.Size, needs.Types&given.Types
	}
	if d.physical.BufferImporting(from.Kind).Dedicated() {
		from.Buffer = b.buffer
	}
	if err := d.importBlock(b.block, needs, from); err != nil {
		return err
	}
	b.length = length
	b.address, err = d.vk.BindBuffer(b.buffer, b.memory)
	d.nameBlock(b.block)
	return err
}

func (s *stream) Handover(of backend.Buffer, picture backend.Image, acquire bool) error {
	if picture != nil {
		i := picture.(*image)
		if i.backing == nil {
			return s.record(func(b *batch) error {
				b.cmd.Handover(0, i.handle, i.loan.users, acquire)
				return nil
			})
		}
		of = i.backing
	}
	lent := of.(*buffer)
	cached := lent.loan.cached
	if cached != nil && acquire {
		if err := cached.EndCPUAccess(); err != nil {
			return err
		}
	}
	return s.record(func(b *batch) error {
		b.cmd.Handover(lent.buffer, 0, lent.loan.users, acquire)
		if cached != nil && !acquire && !slices.Contains(b.returned, *cached) {
			b.returned = append(b.returned, *cached)
		}
		return nil
	})
}

// showReturned lets the CPU see what the batch has written to dma-bufs.
func (b *batch) showReturned() error {
	for _, returned := range b.returned {
		if err := returned.BeginCPUAccess(); err != nil {
			return err
		}
	}
	return nil
}
