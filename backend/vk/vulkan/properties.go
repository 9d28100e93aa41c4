package vulkan

// #include "glue.h"
import "C"

import (
	"cmp"
	"unsafe"
)

// Properties are the facts about a device that compute work depends on.
type Properties struct {
	Name, DriverName, DriverInfo string
	// Version is the API version that may be used; DeviceVersion may be higher.
	Version, DeviceVersion, DriverVersion Version
	VendorID, DeviceID                    uint32
	Driver                                DriverID
	Type                                  DeviceType
	UUID, DriverUUID, CacheUUID           [16]byte
	// PCI is the domain, bus, device and function, or nil.
	PCI *[4]uint32
	// ComputeUnits is 0 if no vendor extension tells.
	ComputeUnits uint32

	Limits
	// Floats is for 16, 32 and 64 bits. The modes of different widths can be
	// chosen apart only as far as the two Independence fields say.
	Floats                                     [3]FloatControls
	DenormalIndependence, RoundingIndependence Independence

	// SubgroupOps are those of compute shaders, as VkSubgroupFeatureFlags.
	SubgroupSize, SubgroupOps uint32
	// SubgroupSizeVaries is set if pipelines can have other sizes.
	SubgroupSizeVaries bool
	// MinSubgroupSize and MaxSubgroupSize bound the size that a compute pipeline can ask for.
	MinSubgroupSize, MaxSubgroupSize uint32
	// MaxFixedSubgroups is the most sub-groups in a group whose pipeline asks for their size, or 0 if none can ask.
	MaxFixedSubgroups uint32
	// QuickDots says which dot products of packed bytes are accelerated.
	QuickDots struct{ Signed, Unsigned, Mixed bool }

	MemoryTypes []MemoryType
	// ComputeFamily is nil unless there is a family that does not draw, and is as good as the first.
	FirstFamily     QueueFamily
	ComputeFamily   *QueueFamily
	TimestampPeriod float64
}

// Limits are a device's largest sizes and its alignments.
type Limits struct {
	PushConstants, SharedMemory, GroupSize      uint32
	GroupExtent, GroupCount                     [3]uint32
	UniformRange, StorageRange, DescriptorSets  uint32
	Image2D, Image3D, Layers, TexelBuffer       uint32
	SampledImages, StorageImages, Samplers      uint32
	StorageBuffers, UniformBuffers, Allocations uint32
	AllocationSize                              uint64
	// SparseSize is that of the largest sparse buffer, or 0 if that is not told.
	SparseSize uint64
	// OffsetAlignment suits every kind of buffer descriptor.
	OffsetAlignment, ImportAlignment uint64
}

// FloatControls are the execution modes offered for one width.
type FloatControls struct{ SignedZeroInfNaN, Denormals, RoundToEven, RoundToZero bool }

// MemoryType is a kind of memory, and the size of the heap that it comes from.
type MemoryType struct {
	Flags    MemoryFlags
	HeapSize uint64
}

func propertyLinks(c *C.properties) []link {
	return []link{
		{extCore, &c.core.sType, C.VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2},
		{extIdentity, &c.id.sType, C.VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES},
		{extVulkan11, &c.subgroup.sType, C.VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES},
		{extMaintenance3, &c.maintenance3.sType, C.VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_3_PROPERTIES},
		{extMaintenance4, &c.maintenance4.sType, C.VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_4_PROPERTIES},
		{extDriver, &c.driver.sType, C.VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES},
		{ExtFloatControls, &c.floats.sType, C.VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FLOAT_CONTROLS_PROPERTIES},
		{extSubgroupSize, &c.subgroup_size.sType, C.VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES},
		{ExtHostMemory, &c.host.sType, C.VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_MEMORY_HOST_PROPERTIES_EXT},
		{extDotProduct, &c.dot.sType, C.VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_INTEGER_DOT_PRODUCT_PROPERTIES},
		{extPCI, &c.pci.sType, C.VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PCI_BUS_INFO_PROPERTIES_EXT},
		{extNVIDIACores, &c.nvidia.sType, C.VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_SM_BUILTINS_PROPERTIES_NV},
		{extAMDCores, &c.amd.sType, C.VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_CORE_PROPERTIES_AMD},
		{extARMCores, &c.arm.sType, C.VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_CORE_BUILTINS_PROPERTIES_ARM},
	}
}

func (p *PhysicalDevice) describe() {
	props, feats := new(C.properties), new(C.features)
	links, groups := propertyLinks(props), p.Features.groups(feats)
	for _, group := range groups {
		links = append(links, group.link)
	}
	for _, l := range links {
		if p.Real().Has(l.extension) {
			*l.sType = l.value
		}
	}
	C.svk_describe(p.instance, p.handle, props, feats)
	p.imitated.restrict(props, feats)
	for _, group := range groups {
		for member, flag := range group.members {
			*member = *flag != 0
		}
	}
	p.readIdentity(props)
	p.readShading(props)
	p.Limits = readLimits(props)
	p.TimestampPeriod = float64(props.core.properties.limits.timestampPeriod)
	for _, t := range props.memory.memoryTypes[:props.memory.memoryTypeCount] {
		heap := props.memory.memoryHeaps[t.heapIndex]
		p.MemoryTypes = append(p.MemoryTypes, MemoryType{MemoryFlags(t.propertyFlags), uint64(heap.size)})
	}
}

func uuid(id *[16]C.uint8_t) [16]byte { return *(*[16]byte)(unsafe.Pointer(id)) }

func triple(v [3]C.uint32_t) [3]uint32 { return [3]uint32{uint32(v[0]), uint32(v[1]), uint32(v[2])} }

func (p *Properties) readIdentity(c *C.properties) {
	core := &c.core.properties
	p.Name = C.GoString(&core.deviceName[0])
	p.DriverName, p.DriverInfo = C.GoString(&c.driver.driverName[0]), C.GoString(&c.driver.driverInfo[0])
	p.Driver, p.DriverVersion = DriverID(c.driver.driverID), Version(core.driverVersion)
	p.VendorID, p.DeviceID, p.Type = uint32(core.vendorID), uint32(core.deviceID), DeviceType(core.deviceType)
	p.UUID, p.DriverUUID, p.CacheUUID = uuid(&c.id.deviceUUID), uuid(&c.id.driverUUID), uuid(&core.pipelineCacheUUID)
	if pci := &c.pci; pci.sType != 0 {
		p.PCI = &[4]uint32{uint32(pci.pciDomain), uint32(pci.pciBus), uint32(pci.pciDevice), uint32(pci.pciFunction)}
	}
	amd := c.amd.shaderEngineCount * c.amd.shaderArraysPerEngineCount * c.amd.computeUnitsPerShaderArray
	p.ComputeUnits = uint32(max(c.nvidia.shaderSMCount, amd, c.arm.shaderCoreCount))
}

func (p *Properties) readShading(c *C.properties) {
	f := &c.floats
	p.Floats = [3]FloatControls{
		{f.shaderSignedZeroInfNanPreserveFloat16 != 0, f.shaderDenormPreserveFloat16 != 0,
			f.shaderRoundingModeRTEFloat16 != 0, f.shaderRoundingModeRTZFloat16 != 0},
		{f.shaderSignedZeroInfNanPreserveFloat32 != 0, f.shaderDenormPreserveFloat32 != 0,
			f.shaderRoundingModeRTEFloat32 != 0, f.shaderRoundingModeRTZFloat32 != 0},
		{f.shaderSignedZeroInfNanPreserveFloat64 != 0, f.shaderDenormPreserveFloat64 != 0,
			f.shaderRoundingModeRTEFloat64 != 0, f.shaderRoundingModeRTZFloat64 != 0},
	}
	p.DenormalIndependence = Independence(f.denormBehaviorIndependence)
	p.RoundingIndependence = Independence(f.roundingModeIndependence)

	p.QuickDots.Signed = c.dot.integerDotProduct4x8BitPackedSignedAccelerated != 0
	p.QuickDots.Unsigned = c.dot.integerDotProduct4x8BitPackedUnsignedAccelerated != 0
	p.QuickDots.Mixed = c.dot.integerDotProduct4x8BitPackedMixedSignednessAccelerated != 0

	p.SubgroupSize = uint32(c.subgroup.subgroupSize)
	if c.subgroup.supportedStages&C.VK_SHADER_STAGE_COMPUTE_BIT != 0 {
		p.SubgroupOps = uint32(c.subgroup.supportedOperations)
	}
	sizes := &c.subgroup_size
	p.SubgroupSizeVaries = sizes.minSubgroupSize != sizes.maxSubgroupSize
	if sizes.requiredSubgroupSizeStages&C.VK_SHADER_STAGE_COMPUTE_BIT != 0 {
		p.MaxFixedSubgroups = uint32(sizes.maxComputeWorkgroupSubgroups)
		p.MinSubgroupSize, p.MaxSubgroupSize = uint32(sizes.minSubgroupSize), uint32(sizes.maxSubgroupSize)
	}
}

func readLimits(c *C.properties) Limits {
	l := &c.core.properties.limits
	const promised = 1 << 30 // for a driver that does not tell
	allocation := cmp.Or(c.maintenance3.maxMemoryAllocationSize, promised)
	if c.maintenance4.maxBufferSize != 0 {
		allocation = min(allocation, c.maintenance4.maxBufferSize)
	}
	return Limits{
		PushConstants:  uint32(l.maxPushConstantsSize),
		SharedMemory:   uint32(l.maxComputeSharedMemorySize),
		GroupSize:      uint32(l.maxComputeWorkGroupInvocations),
		GroupExtent:    triple(l.maxComputeWorkGroupSize),
		GroupCount:     triple(l.maxComputeWorkGroupCount),
		UniformRange:   uint32(l.maxUniformBufferRange),
		StorageRange:   uint32(l.maxStorageBufferRange),
		DescriptorSets: uint32(l.maxBoundDescriptorSets),
		Image2D:        uint32(min(l.maxImageDimension1D, l.maxImageDimension2D)),
		Image3D:        uint32(l.maxImageDimension3D),
		Layers:         uint32(l.maxImageArrayLayers),
		TexelBuffer:    uint32(l.maxTexelBufferElements),
		SampledImages:  uint32(l.maxPerStageDescriptorSampledImages),
		StorageImages:  uint32(l.maxPerStageDescriptorStorageImages),
		Samplers:       uint32(l.maxPerStageDescriptorSamplers),
		StorageBuffers: uint32(l.maxPerStageDescriptorStorageBuffers),
		UniformBuffers: uint32(l.maxPerStageDescriptorUniformBuffers),
		Allocations:    uint32(l.maxMemoryAllocationCount),
		AllocationSize: uint64(allocation),
		SparseSize:     uint64(min(c.maintenance4.maxBufferSize, l.sparseAddressSpaceSize)),
		OffsetAlignment: uint64(max(l.minStorageBufferOffsetAlignment, l.minUniformBufferOffsetAlignment,
			l.minTexelBufferOffsetAlignment)),
		ImportAlignment: uint64(c.host.minImportedHostPointerAlignment),
	}
}
