package validation

import (
	"math/bits"
	"slices"
	"unsafe"

	"scoria/frontend"
	enum "scoria/packedenums"
)

func contextHasUnified(c *frontend.Context) error {
	if c.UnifiedHome(&frontend.Allocation{Type: enum.MemTypeDeviceIntel}) == nil {
		return enum.InvalidOperation.Errorf("no device of the context has cl_intel_unified_shared_memory")
	}
	return nil
}

// MemAlloc checks the allocation of unified shared memory, and returns its description.
func MemAlloc(c *frontend.Context, t enum.AllocationType, d Optional[frontend.Device], props frontend.Properties,
	size uint64, alignment uint32,
) (*frontend.Allocation, error) {
	const (
		largestType = 128
		placement   = enum.MemAllocInitialPlacementDeviceIntel | enum.MemAllocInitialPlacementHostIntel
	)
	if err := Context(c); err != nil {
		return nil, err
	}
	if d.Given && !c.Has(d.Object) {
		return nil, enum.InvalidDevice.Errorf("the device is not one of the context's")
	}
	a := &frontend.Allocation{Type: t, Device: d.Object, Flags: enum.AllocationBits(props.Value(enum.PropMemAllocFlagsIntel, 0))}
	allowed := enum.MemAllocWriteCombinedIntel
	if t == enum.MemTypeSharedIntel {
		allowed |= placement
	}
	switch home := c.UnifiedHome(a); {
	case home == nil:
		return nil, enum.InvalidOperation.Errorf("the device has no allocations of the type %v", t)
	case bits.OnesCount32(alignment) > 1 || alignment > largestType:
		return nil, enum.InvalidValue.Errorf("the alignment %d is not a power of two up to %d", alignment, largestType)
	case a.Flags&^allowed != 0 || a.Flags&placement == placement:
		return nil, enum.InvalidProperty.Errorf("the allocation cannot have the flags %v", a.Flags)
	case size == 0 || size > home.Limits.MaxAllocation:
		return nil, enum.InvalidBufferSize.Errorf("the size %d is 0 or more than CL_DEVICE_MAX_MEM_ALLOC_SIZE", size)
	}
	return a, properties(props, enum.InvalidProperty, enum.PropMemAllocFlagsIntel)
}

// SetKernelArgMemPointer checks clSetKernelArgMemPointerINTEL.
func SetKernelArgMemPointer(k *frontend.Kernel, index uint32, pointer uintptr) (frontend.Value, error) {
	if err := pointerArg(k, index, contextHasUnified, enum.InvalidArgValue); err != nil {
		return frontend.Value{}, err
	}
	if m, offset := k.Program.Context.FindUnified(pointer); m != nil {
		return frontend.Value{Memory: m, Offset: offset}, nil
	}
	return frontend.Value{Offset: uint64(pointer)}, nil
}

var indirectAccess = []enum.KernelExecInfo{
	enum.KernelExecInfoIndirectHostAccessIntel, enum.KernelExecInfoIndirectDeviceAccessIntel, enum.KernelExecInfoIndirectSharedAccessIntel,
}

// unifiedExecInfo is SetKernelExecInfo for the names that are not the core's. All memory is always resident, so the switches
// do nothing. They are taken even for types that no device has, since SYCL runtimes set all three for every kernel.
func unifiedExecInfo(c *frontend.Context, name enum.KernelExecInfo, size uint64, value unsafe.Pointer) ([]*frontend.Memory, error) {
	if name == enum.KernelExecInfoUsmPtrsIntel {
		return pointedAt(contextHasUnified(c), size, value, func(pointer uintptr) []*frontend.Memory {
			if m, _ := c.FindUnified(pointer); m != nil {
				return []*frontend.Memory{m}
			}
			return nil
		})
	}
	switch {
	case !slices.Contains(indirectAccess, name):
		return nil, enum.InvalidValue.Errorf("param_name is not supported")
	case value == nil || size != uint64(unsafe.Sizeof(uint32(0))):
		return nil, enum.InvalidValue.Errorf("param_value is not a cl_bool")
	}
	return nil, nil
}

// unified returns what a range is. Memory of the host's counts as that, unless it is on the queue's device too.
func (s Site) unified(pointer uintptr, size uint64, name string) (end frontend.CopyEnd, elsewhere bool, err error) {
	if err := first(s.err, Required(pointer, name), fitsMemory(size)); err != nil {
		return end, false, err
	}
	m, offset := s.queue.Context.FindUnified(pointer)
	if m == nil {
		return frontend.CopyEnd{Host: unsafe.Add(nil, pointer)}, false, nil
	}
	here, onHost := m.AllocatedOn(s.queue.Device)
	if !here && onHost {
		return frontend.CopyEnd{Host: unsafe.Add(nil, pointer)}, false, within(m, offset, size)
	}
	return frontend.CopyEnd{Memory: m, Offset: offset}, !here, within(m, offset, size)
}

// Memcpy checks clEnqueueMemcpyINTEL.
func Memcpy(s Site, dst, src uintptr, size uint64) (frontend.Op, error) {
	to, dstElsewhere, dstErr := s.unified(dst, size, "dst_ptr")
	from, srcElsewhere, srcErr := s.unified(src, size, "src_ptr")
	switch err := first(dstErr, srcErr); {
	case err != nil:
		return nil, err
	case overlap(uint64(dst), uint64(src), size):
		return nil, errOverlap
	case dstElsewhere || srcElsewhere:
		return &frontend.PeerCopy{Src: from, Dst: to, Size: size}, nil
	}
	return copyBetween(s, to, from, size)
}

// MemFill checks clEnqueueMemFillINTEL.
func MemFill(s Site, pointer uintptr, pattern Pattern, size uint64) (frontend.Op, error) {
	if s.err != nil {
		return nil, s.err
	}
	m, offset := s.queue.Context.FindUnified(pointer)
	if m == nil {
		return nil, enum.InvalidValue.Errorf("%#x is not in unified shared memory of this context", pointer)
	}
	return FillBuffer(s, m, pattern, offset, size)
}

// MigrateMem checks clEnqueueMigrateMemINTEL.
func MigrateMem(s Site, flags enum.MigrationBits) error { return first(s.err, migrationFlags(flags)) }

// MemAdvise checks clEnqueueMemAdviseINTEL. The extension defines no advice.
func MemAdvise(s Site, advice uint32) error {
	if s.err == nil && advice != 0 {
		return enum.InvalidValue.Errorf("the advice %d is not supported", advice)
	}
	return s.err
}
