package validation

import (
	"slices"
	"unsafe"

	"scoria/frontend"
	enum "scoria/packedenums"
)

const (
	memoryFlags = frontend.KernelAccess | frontend.HostAccess | frontend.HostPointer | enum.MemImmutableEXT
	imageFlags  = memoryFlags | enum.MemKernelReadAndWrite
)

func creationFlags(flags, allowed enum.MemBits) error {
	if flags.Any(enum.MemUseHostPtr) {
		if err := atMostOne(flags & frontend.HostPointer); err != nil {
			return err
		}
	}
	if flags.Any(enum.MemImmutableEXT) {
		allowed &^= frontend.WriteAccess | enum.MemKernelReadAndWrite
	}
	return first(onlyFlags(flags, allowed), atMostOne(flags&frontend.KernelAccess), atMostOne(flags&frontend.HostAccess))
}

// initialContent checks that an immutable object gets some: from the host, from a parent or from another API.
func initialContent(props frontend.Properties, flags enum.MemBits, hasParent bool) error {
	given := flags.Any(enum.MemUseHostPtr|enum.MemCopyHostPtr) || hasParent || len(externalHandles(props, memoryHandles...)) > 0
	if flags.Any(enum.MemImmutableEXT) && !given {
		return enum.InvalidValue.Errorf("an immutable object needs its content when it is made")
	}
	return nil
}

// changeable checks the object that a command writes.
func changeable(m *frontend.Memory) error {
	if m != nil && m.Immutable() {
		return enum.InvalidOperation.Errorf("the memory object is immutable")
	}
	return nil
}

func hostPointer(flags enum.MemBits, host unsafe.Pointer) error {
	if flags.Any(enum.MemUseHostPtr|enum.MemCopyHostPtr) != (host != nil) {
		return enum.InvalidHostPtr.Errorf("host_ptr must be given if and only if CL_MEM_USE_HOST_PTR or CL_MEM_COPY_HOST_PTR is")
	}
	return nil
}

// inheritedFlags checks the flags of an object that is made from another.
func inheritedFlags(flags enum.MemBits, parent *frontend.Memory) error {
	kernel, host := flags&frontend.KernelAccess, flags&frontend.HostAccess
	widensKernel := kernel != 0 && parent.Flags.Any(enum.MemReadOnly|enum.MemWriteOnly) && !parent.Flags.Any(kernel)
	widensHost := host != 0 && host != enum.MemHostNoAccess && parent.Flags.Any(frontend.HostAccess) && !parent.Flags.Any(host)
	switch {
	case flags.Any(frontend.HostPointer):
		return enum.InvalidValue.Errorf("%v can only be inherited from the parent object", flags&frontend.HostPointer)
	case widensKernel || widensHost || parent.Immutable() && flags.Any(frontend.WriteAccess):
		return enum.InvalidValue.Errorf("%v allows more than the parent object's %v", flags, parent.Flags)
	}
	return nil
}

// deviceList checks a property that lists devices by their handles.
func deviceList(c *frontend.Context, props frontend.Properties, name enum.Property) error {
	item, _ := props.Get(name)
	if slices.ContainsFunc(item.List, func(handle uint64) bool { return c.DeviceByHandle(handle) == nil }) {
		return enum.InvalidDevice.Errorf("%v has a device that is not one of the context's", name)
	}
	return nil
}

// externalHandles returns the entries of a property list that have one of some names.
func externalHandles(props frontend.Properties, names ...enum.Property) []frontend.Property {
	return slices.DeleteFunc(slices.Clone(props.Items), func(p frontend.Property) bool { return !slices.Contains(names, p.Name) })
}

var memoryHandles = []enum.Property{
	enum.PropExternalMemoryHandleOpaqueFDKHR, enum.PropExternalMemoryHandleDMABufKHR, enum.PropExternalMemoryHandleAndroidHardwareBufferKHR,
}

// memoryProperties checks the property list of a buffer or an image.
func memoryProperties(c *frontend.Context, props frontend.Properties, flags enum.MemBits, more ...enum.Property) error {
	if len(props.Items) == 0 {
		return nil
	}
	allowed := slices.Concat(memoryHandles, more, []enum.Property{enum.PropMemDeviceHandleListKHR})
	if err := first(properties(props, enum.InvalidProperty, allowed...), deviceList(c, props, enum.PropMemDeviceHandleListKHR)); err != nil {
		return err
	}
	handles := externalHandles(props, memoryHandles...)
	_, listed := props.Get(enum.PropMemDeviceHandleListKHR)
	switch {
	case len(handles) == 0 && listed:
		return enum.InvalidProperty.Errorf("CL_MEM_DEVICE_HANDLE_LIST_KHR needs an external memory handle")
	case len(handles) == 0:
		return nil
	case len(handles) > 1:
		return enum.InvalidProperty.Errorf("there is more than one external memory handle")
	case !c.Home(props, enum.PropMemDeviceHandleListKHR).Imports(handles[0].Name):
		return enum.InvalidProperty.Errorf("the device cannot import %v", handles[0].Name)
	case handles[0].Name == enum.PropExternalMemoryHandleAndroidHardwareBufferKHR && handles[0].Value == 0:
		return enum.InvalidProperty.Errorf("the hardware buffer is null")
	case flags.Any(frontend.HostPointer):
		return enum.InvalidValue.Errorf("%v cannot be used with external memory", flags&frontend.HostPointer)
	}
	return nil
}

// SetMemObjectDestructorCallback checks clSetMemObjectDestructorCallback.
func SetMemObjectDestructorCallback(m *frontend.Memory, notify uintptr) error {
	return first(Memory(m), Required(notify, "pfn_notify"))
}

// GetMemObjectInfo checks clGetMemObjectInfo.
func GetMemObjectInfo(m *frontend.Memory, name enum.MemInfo) error {
	if m != nil && name == enum.MemDeviceAddressEXT && !m.HasDeviceAddress() {
		return enum.InvalidOperation.Errorf("the buffer was not made with CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT")
	}
	return Memory(m)
}

// owns checks that a memory object belongs to the site's context.
func (s Site) owns(m *frontend.Memory) error {
	if err := first(s.err, Memory(m)); err != nil {
		return err
	}
	return sameContext(s.queue.Context, m.Context, "memory object")
}

// hostMay checks that the flags of a memory object allow a transfer.
func hostMay(m *frontend.Memory, direction frontend.Direction) error {
	forbidden := enum.MemHostNoAccess | enum.MemHostWriteOnly
	if direction == frontend.ToDevice {
		forbidden = enum.MemHostNoAccess | enum.MemHostReadOnly | enum.MemImmutableEXT
	}
	if m.Flags.Any(forbidden) {
		return enum.InvalidOperation.Errorf("the memory object was made with %v", m.Flags&forbidden)
	}
	return nil
}

func mapFlags(flags enum.MapBits) error {
	if flags.Any(enum.MapWriteInvalidateRegion) && flags.Any(enum.MapRead|enum.MapWrite) {
		return enum.InvalidValue.Errorf("CL_MAP_WRITE_INVALIDATE_REGION excludes the other map flags")
	}
	return onlyFlags(flags, enum.MapRead|enum.MapWrite|enum.MapWriteInvalidateRegion)
}

func hostMayMap(m *frontend.Memory, flags enum.MapBits) error {
	err := mapFlags(flags)
	if flags.Any(enum.MapRead) {
		err = first(err, hostMay(m, frontend.ToHost))
	}
	if flags.Any(enum.MapWrite | enum.MapWriteInvalidateRegion) {
		err = first(err, hostMay(m, frontend.ToDevice))
	}
	return err
}

// UnmapMemObject checks clEnqueueUnmapMemObject.
func UnmapMemObject(s Site, m *frontend.Memory) error { return s.owns(m) }

func migrationFlags(flags enum.MigrationBits) error {
	return onlyFlags(flags, enum.MigrateMemObjectHost|enum.MigrateMemObjectContentUndefined)
}

// MigrateMemObjects checks clEnqueueMigrateMemObjects.
func MigrateMemObjects(s Site, objects List[frontend.Memory], flags enum.MigrationBits) (frontend.Op, error) {
	return &frontend.Migration{Objects: objects.Items},
		first(s.err, objects.notEmpty("mem_objects"), objects.each(s.owns), migrationFlags(flags))
}

// ExternalMemObjects checks the acquiring and releasing of external memory.
func ExternalMemObjects(s Site, objects List[frontend.Memory], acquire bool) (frontend.Op, error) {
	if err := first(s.err, objects.consistent(enum.InvalidValue, "mem_objects"), objects.each(s.owns)); err != nil {
		return nil, err
	}
	op := &frontend.Handover{Migration: frontend.Migration{Objects: objects.Items}, Acquire: acquire}
	return op, objects.each(func(m *frontend.Memory) error {
		switch {
		case m.Home == nil:
			return enum.InvalidMemObject.Errorf("the memory object was not made from an external handle")
		case m.Home != s.queue.Device:
			return enum.InvalidCommandQueue.Errorf("the memory object was imported to another device")
		}
		return nil
	})
}
