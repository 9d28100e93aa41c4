package backend

import "scoria/compiler/layout"

// Info describes a device, after profiles and feature switches have been applied.
type Info struct {
	// Name, DriverName and DriverInfo are the underlying API's own strings.
	Name, DriverName, DriverInfo string
	// APIVersion is the Vulkan version in use, as in "1.3".
	APIVersion         string
	VendorID, DeviceID uint32
	Kind               DeviceKind
	UUID, DriverUUID   [16]byte
	// PCI is nil if the device has no known address.
	PCI *PCIAddress

	Target layout.Target

	// These are estimates, never zero, where the driver does not tell.
	ComputeUnits, ClockMHz, CacheLineSize uint32
	CacheSize                             uint64

	MemorySize, MaxAllocation uint64
	// UnifiedMemory means that ordinary buffers are in memory that the host can reach.
	UnifiedMemory bool
	// BufferAlignment divides the address of every buffer that is not imported,
	// and must divide the offset of a sub-buffer. It is at least 128.
	BufferAlignment uint32
	// ImportsHostMemory says whether BufferDesc.Import is worth trying.
	ImportsHostMemory bool
	// SharedMemory may have to open the device, to probe it.
	SharedMemory func() Sharing
	// UnifiedAddresses is as Device.NewUnified says, and may probe too.
	UnifiedAddresses func() bool

	// MaxGroupExtent limits each dimension of a group; Target.MaxGroupSize, their product.
	MaxGroupExtent [3]uint32
	// GroupMultiple is the number of work-items that run in step.
	GroupMultiple uint32
	// QuickDots says which dot products of four bytes the hardware accelerates.
	QuickDots struct{ Signed, Unsigned, Mixed bool }
	// SquareGroups is set where caches favour square tiles of work-items over long rows.
	SquareGroups bool
	// CompileEarly allows compiling kernels in the background, before they are launched.
	CompileEarly bool
	// TuneHotKernels allows trying other pipelines for launches that repeat, and means that Launch.Timed works.
	TuneHotKernels bool
	// SpecializeAlways asks for a variant for each set of integer arguments, to test those variants.
	SpecializeAlways bool
	// Images is zero without Target.Images.
	Images ImageLimits
	// TimerResolution is the step of timestamps in nanoseconds, at least 1.
	TimerResolution uint32

	// The kinds of handle that can be shared with other APIs.
	MemoryImports, SemaphoreImports, SemaphoreExports []HandleKind

	// Profile names the class of device being imitated, if any.
	Profile string
	// Features lists the state of every feature, which may mean probing the device.
	Features func() []Feature
}

// DeviceKind says what runs a device's kernels.
type DeviceKind uint8

// The kinds of device, best first.
const (
	DiscreteGPU DeviceKind = iota
	IntegratedGPU
	OtherDevice
	CPU
)

// PCIAddress is a device's place on the bus.
type PCIAddress struct{ Domain, Bus, Device, Function uint32 }

// Sharing is a level of shared virtual memory.
type Sharing uint8

// The levels of sharing; each includes the one before.
const (
	NoSharing Sharing = iota
	CoarseSharing
	// FineSharing means that a SharedBuffer's Shared slice is its Host slice.
	FineSharing
)

// ImageLimits holds sizes in pixels, and numbers of arguments of one kernel.
type ImageLimits struct {
	Max2D, Max3D, MaxLayers, MaxBuffer        uint32
	MaxReadArgs, MaxWriteArgs, MaxSamplerArgs uint32
	// PitchAlignment and BaseAlignment are for 2D images made from buffers.
	PitchAlignment, BaseAlignment uint32
}

// Feature is one optional capability or workaround, which users can switch by name.
type Feature struct {
	Name  string
	Group FeatureGroup
	// Reason says what the feature is for; Requires, what it needs of the driver.
	Reason, Requires string
	// Default is the state that the device has with no profile and no switches.
	Default, Enabled bool
	// Basis is what decided Enabled, and Probes are those that decide it unless something overrides them.
	Basis  Basis
	Probes []string
}

// FeatureGroup says what a feature is for.
type FeatureGroup string

// The groups of features.
const (
	Capability FeatureGroup = "capability"
	Tuning     FeatureGroup = "tuning"
	Workaround FeatureGroup = "workaround"
	Debugging  FeatureGroup = "debugging"
)

// Basis is what decides a feature.
type Basis string

// The bases of features.
const (
	ByVulkan Basis = "Vulkan"
	ByProbe  Basis = "probe"
	// ByCaution is the safe state, taken when a probe gives no clear verdict.
	ByCaution Basis = "no verdict"
	// ByName is the driver's name and version.
	ByName    Basis = "name"
	ByDefault Basis = "default"
	ByProfile Basis = "profile"
	BySwitch  Basis = "switch"
)
