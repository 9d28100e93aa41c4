package frontend

import (
	"slices"

	"scoria/backend"
	"scoria/compiler"
	"scoria/internal/log"
	"scoria/internal/settings"
	enum "scoria/packedenums"
)

// QueueCapabilities are the properties that a queue may have.
const QueueCapabilities = enum.QueueOutOfOrderExecModeEnable | enum.QueueProfilingEnable

// Device is a root device. It lives as long as the process.
type Device struct {
	Object
	Platform *Platform
	// Limits describes the hardware.
	Limits *backend.Info

	adapter    backend.Adapter
	compiler   *compiler.Compiler
	kind       enum.DeviceTypeBits
	extensions []compiler.Named
}

func newDevice(p *Platform, adapter backend.Adapter, config compiler.Config) (*Device, error) {
	d := &Device{Platform: p, Limits: adapter.Info(), adapter: adapter, kind: enum.DeviceTypeGPU}
	d.compiler = compiler.New(d.Limits.Target, config)
	if forced := log.Choice(settings.DeviceType); forced == "cpu" || forced == "" && d.Limits.Kind == backend.CPU {
		d.kind = enum.DeviceTypeCPU
	}
	d.extensions = d.findExtensions(config.Extensions)
	d.noticeIgnoredChoices(config.Extensions)
	d.begin(d)
	return published(d, p.handles)
}

func (d *Device) destroy() {}

func (d *Device) open() (backend.Device, error) {
	opened, err := d.adapter.Open()
	if err != nil && !d.adapter.Available() {
		return nil, enum.DeviceNotAvailable.Errorf("%s was lost, and cannot be opened again: %v", d.Limits.Name, err)
	}
	return opened, coded(err)
}

// embedded is also true of a device without a compiler or without long, which the full profile demands.
func (d *Device) embedded() bool {
	return d.Limits.Target.Embedded || !d.compiler.Capabilities().Available || !d.compiles("__opencl_c_int64")
}

func profileName(embedded bool) Answer {
	if embedded {
		return text("EMBEDDED_PROFILE")
	}
	return text("FULL_PROFILE")
}

// Has reports whether the device has an extension or an OpenCL C feature.
func (d *Device) Has(name string) bool {
	return d.compiles(name) || slices.ContainsFunc(d.extensions, func(n compiler.Named) bool { return n.Name == name })
}

func (d *Device) compiles(name string) bool { return d.compiler.Capabilities().Has(name) }

// HasImages reports whether the device supports images.
func (d *Device) HasImages() bool { return d.Limits.Target.Images }

// HasSubgroups reports whether kernels can use sub-groups.
func (d *Device) HasSubgroups() bool { return d.compiles("__opencl_c_subgroups") }

// TakesIL reports whether programs can be made from SPIR-V.
func (d *Device) TakesIL() bool { return len(d.compiler.Capabilities().ILs) > 0 }

// AddressBits returns the width of pointers and of size_t in kernels.
func (d *Device) AddressBits() int { return d.compiler.Capabilities().AddressBits }

func (d *Device) hasBuiltinCompiler() bool { return d.compiler.Backend() == compiler.Builtin }

// hasAddresses reports whether a pointer in a kernel is a device address.
func (d *Device) hasAddresses() bool {
	return d.hasBuiltinCompiler() && d.Limits.Target.DeviceAddresses
}

// SVM returns the kinds of shared virtual memory that the device has.
func (d *Device) SVM() enum.SVMBits {
	if !d.hasAddresses() {
		return 0
	}
	sharing := d.Limits.SharedMemory()
	return when(sharing != backend.NoSharing, enum.DeviceSVMCoarseGrainBuffer) |
		when(sharing == backend.FineSharing, enum.DeviceSVMFineGrainBuffer)
}

// Now reads the clock that is both the host timer and the device timer.
func (d *Device) Now() uint64 { return backend.Now() }

// The properties that carry a handle, by its kind. Their values double as handle types.
var (
	memoryHandles = map[backend.HandleKind]enum.Property{
		backend.OpaqueFD:       enum.PropExternalMemoryHandleOpaqueFDKHR,
		backend.DMABuf:         enum.PropExternalMemoryHandleDMABufKHR,
		backend.HardwareBuffer: enum.PropExternalMemoryHandleAndroidHardwareBufferKHR,
	}
	semaphoreHandles = map[backend.HandleKind]enum.Property{
		backend.OpaqueFD: enum.PropSemaphoreHandleOpaqueFDKHR,
		backend.SyncFD:   enum.PropSemaphoreHandleSyncFDKHR,
	}
)

func handleTypes(kinds []backend.HandleKind, table map[backend.HandleKind]enum.Property) []uint32 {
	types := make([]uint32, len(kinds))
	for i, kind := range kinds {
		types[i] = table[kind].ToCL()
	}
	return types
}

func (d *Device) memoryImports() []uint32 { return handleTypes(d.Limits.MemoryImports, memoryHandles) }

func (d *Device) semaphoreImports() []uint32 {
	return handleTypes(d.Limits.SemaphoreImports, semaphoreHandles)
}

func (d *Device) semaphoreExports() []uint32 {
	return handleTypes(d.Limits.SemaphoreExports, semaphoreHandles)
}

// importedHandle returns the file descriptor that a property list gives, if any.
func importedHandle(props Properties, table map[backend.HandleKind]enum.Property) backend.Handle {
	for _, item := range props.Items {
		for kind, name := range table {
			if item.Name == name {
				return backend.Handle{Kind: kind, FD: int(int32(item.Value))}
			}
		}
	}
	return backend.Handle{}
}

// Imports reports whether the device takes the file descriptor of a memory or semaphore property.
func (d *Device) Imports(name enum.Property) bool {
	return slices.Contains(d.memoryImports(), name.ToCL()) || slices.Contains(d.semaphoreImports(), name.ToCL())
}

// Exports reports whether the device's semaphores can give out a type of handle.
func (d *Device) Exports(t enum.SemaphoreHandleType) bool {
	return slices.Contains(d.semaphoreExports(), t.ToCL())
}
