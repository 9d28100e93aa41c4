package frontend

import (
	"fmt"
	"slices"
	"strings"

	"scoria/backend"
	"scoria/compiler"
	"scoria/compiler/layout"
	"scoria/internal/settings"
	"scoria/internal/version"
	enum "scoria/packedenums"
)

// Limits that Scoria chooses, since Vulkan imposes none on memory reached by address.
const (
	maxParameterSize = 4096
	maxConstantArgs  = 64
	// maxConstantSize is modest because applications take it for the size of a fast cache.
	maxConstantSize       = 64 << 20
	maxGlobalVariableSize = 64 << 20
	largestTypeSize       = 128
)

// noConformance is the version to report for a driver that Khronos has not certified.
const noConformance = "v0000-01-01-00"

var (
	always = fixed[*Device]
	zero32 = always(u32[uint32](0))
	zero64 = always(u64(0))
	one32  = always(u32[uint32](1))
)

// feature answers 1 if the device has a feature or extension, and else 0.
func feature(name string) func(*Device) Answer {
	return func(d *Device) Answer { return boolean(d.Has(name)) }
}

var deviceQueries = queries[*Device]{
	enum.DeviceType:           func(d *Device) Answer { return u64(d.kind) },
	enum.DevicePlatform:       func(d *Device) Answer { return handles(d.Platform) },
	enum.DeviceName:           func(d *Device) Answer { return chosenText(settings.DeviceName, d.Limits.Name) },
	enum.DeviceVendorID:       func(d *Device) Answer { return u32(d.Limits.VendorID) },
	enum.DeviceVendor:         func(*Device) Answer { return chosenText(settings.DeviceVendor, vendor) },
	enum.DeviceProfile:        func(d *Device) Answer { return profileName(d.embedded()) },
	enum.DeviceVersion:        func(d *Device) Answer { return chosenText(settings.DeviceVersion, d.versionString()) },
	enum.DeviceNumericVersion: func(d *Device) Answer { return chosenVersion(settings.DeviceVersion, d.compiler.Capabilities().API) },
	enum.DriverVersion: func(d *Device) Answer {
		truth := fmt.Sprintf("%s (Vulkan %s, %s %s)", version.Number, d.Limits.APIVersion, d.Limits.DriverName, d.Limits.DriverInfo)
		return chosenText(settings.DriverVersion, truth)
	},
	enum.DeviceLatestConformanceVersionPassed: always(text(noConformance)),
	enum.DeviceExtensions:                     func(d *Device) Answer { return names(d.extensions) },
	enum.DeviceExtensionsWithVersion:          func(d *Device) Answer { return versioned(d.extensions) },
	enum.DeviceAvailable:                      func(d *Device) Answer { return boolean(d.adapter.Available()) },
	enum.DeviceEndianLittle:                   one32,
	enum.DeviceAddressBits:                    func(d *Device) Answer { return u32(uint32(d.AddressBits())) },
	enum.DeviceErrorCorrectionSupport:         zero32,
	enum.DevicePreferredInteropUserSync:       one32,

	enum.DeviceMaxComputeUnits:                    func(d *Device) Answer { return u32(d.Limits.ComputeUnits) },
	enum.DeviceMaxClockFrequency:                  func(d *Device) Answer { return u32(d.Limits.ClockMHz) },
	enum.DeviceMaxWorkItemDimensions:              always(u32[uint32](3)),
	enum.DeviceMaxWorkItemSizes:                   func(d *Device) Answer { return u64(d.Limits.MaxGroupExtent[:]...) },
	enum.DeviceMaxWorkGroupSize:                   func(d *Device) Answer { return u64(d.Limits.Target.MaxGroupSize) },
	enum.DevicePreferredWorkGroupSizeMultiple:     func(d *Device) Answer { return u64(d.Limits.GroupMultiple) },
	enum.DeviceNonUniformWorkGroupSupport:         always(boolean(true)),
	enum.DeviceMaxNumSubGroups:                    func(d *Device) Answer { return u32(d.maxSubgroups()) },
	enum.DeviceSubGroupIndependentForwardProgress: zero32,
	enum.DeviceExecutionCapabilities:              always(u64(enum.ExecKernel)),
	enum.DeviceQueueOnHostProperties:              always(u64(QueueCapabilities)),
	enum.DeviceProfilingTimerResolution:           func(d *Device) Answer { return u64(d.Limits.TimerResolution) },
	enum.DeviceMaxParameterSize:                   always(u64(maxParameterSize)),
	enum.DevicePrintfBufferSize:                   always(u64(layout.PrintfBufferSize)),

	// Vector widths are 1, because work-items are the lanes of the hardware.
	enum.DevicePreferredVectorWidthChar:   one32,
	enum.DevicePreferredVectorWidthShort:  one32,
	enum.DevicePreferredVectorWidthInt:    one32,
	enum.DevicePreferredVectorWidthLong:   one32,
	enum.DevicePreferredVectorWidthFloat:  one32,
	enum.DevicePreferredVectorWidthDouble: feature("cl_khr_fp64"),
	enum.DevicePreferredVectorWidthHalf:   feature("cl_khr_fp16"),
	enum.DeviceNativeVectorWidthChar:      one32,
	enum.DeviceNativeVectorWidthShort:     one32,
	enum.DeviceNativeVectorWidthInt:       one32,
	enum.DeviceNativeVectorWidthLong:      one32,
	enum.DeviceNativeVectorWidthFloat:     one32,
	enum.DeviceNativeVectorWidthDouble:    feature("cl_khr_fp64"),
	enum.DeviceNativeVectorWidthHalf:      feature("cl_khr_fp16"),
	enum.DeviceHalfFPConfig: func(d *Device) Answer {
		return u64(when(d.Has("cl_khr_fp16"), fpConfig(d.Limits.Target.Float16)))
	},
	enum.DeviceSingleFPConfig: (*Device).singleFPConfig,
	enum.DeviceDoubleFPConfig: func(d *Device) Answer {
		return u64(when(d.Has("cl_khr_fp64"), requiredOfDoubles))
	},

	enum.DeviceGlobalMemSize:          func(d *Device) Answer { return u64(d.Limits.MemorySize) },
	enum.DeviceMaxMemAllocSize:        func(d *Device) Answer { return u64(d.Limits.MaxAllocation) },
	enum.DeviceHostUnifiedMemory:      func(d *Device) Answer { return boolean(d.Limits.UnifiedMemory) },
	enum.DeviceMemBaseAddrAlign:       func(d *Device) Answer { return u32(8 * d.Limits.BufferAlignment) },
	enum.DeviceMinDataTypeAlignSize:   always(u32[uint32](largestTypeSize)),
	enum.DeviceGlobalMemCacheType:     always(u32(enum.CacheReadWriteCache.ToCL())),
	enum.DeviceGlobalMemCachelineSize: func(d *Device) Answer { return u32(d.Limits.CacheLineSize) },
	enum.DeviceGlobalMemCacheSize:     func(d *Device) Answer { return u64(d.Limits.CacheSize) },
	enum.DeviceMaxConstantBufferSize:  func(d *Device) Answer { return u64(min(maxConstantSize, d.Limits.MaxAllocation)) },
	enum.DeviceMaxConstantArgs:        (*Device).constantArgs,
	enum.DeviceLocalMemSize:           func(d *Device) Answer { return u64(d.Limits.Target.MaxLocalMemory) },
	enum.DeviceLocalMemType: func(d *Device) Answer {
		if d.kind == enum.DeviceTypeCPU {
			return u32(enum.MemoryGlobal.ToCL())
		}
		return u32(enum.MemoryLocal.ToCL())
	},
	enum.DeviceMaxGlobalVariableSize:            (*Device).globalVariableSize,
	enum.DeviceGlobalVariablePreferredTotalSize: (*Device).globalVariableSize,
	enum.DeviceSVMCapabilities:                  func(d *Device) Answer { return u64(d.SVM()) },
	enum.DeviceAtomicMemoryCapabilities:         func(d *Device) Answer { return u64(d.atomics()) },
	enum.DeviceAtomicFenceCapabilities: func(d *Device) Answer {
		return u64(d.atomics() | enum.DeviceAtomicOrderAcqRel | enum.DeviceAtomicScopeWorkItem)
	},
	enum.DevicePreferredPlatformAtomicAlignment: zero32,
	enum.DevicePreferredGlobalAtomicAlignment:   zero32,
	enum.DevicePreferredLocalAtomicAlignment:    zero32,

	enum.DeviceImageSupport:       func(d *Device) Answer { return boolean(d.HasImages()) },
	enum.DeviceMaxReadImageArgs:   func(d *Device) Answer { return u32(d.Limits.Images.MaxReadArgs) },
	enum.DeviceMaxWriteImageArgs:  func(d *Device) Answer { return u32(d.Limits.Images.MaxWriteArgs) },
	enum.DeviceMaxSamplers:        func(d *Device) Answer { return u32(d.Limits.Images.MaxSamplerArgs) },
	enum.DeviceImage2DMaxWidth:    func(d *Device) Answer { return u64(d.Limits.Images.Max2D) },
	enum.DeviceImage2DMaxHeight:   func(d *Device) Answer { return u64(d.Limits.Images.Max2D) },
	enum.DeviceImage3DMaxWidth:    func(d *Device) Answer { return u64(d.Limits.Images.Max3D) },
	enum.DeviceImage3DMaxHeight:   func(d *Device) Answer { return u64(d.Limits.Images.Max3D) },
	enum.DeviceImage3DMaxDepth:    func(d *Device) Answer { return u64(d.Limits.Images.Max3D) },
	enum.DeviceImageMaxBufferSize: func(d *Device) Answer { return u64(d.Limits.Images.MaxBuffer) },
	enum.DeviceImageMaxArraySize:  func(d *Device) Answer { return u64(d.Limits.Images.MaxLayers) },
	enum.DeviceMaxReadWriteImageArgs: func(d *Device) Answer {
		return u32(when(d.Has("__opencl_c_read_write_images"), d.Limits.Images.MaxWriteArgs))
	},
	enum.DeviceImagePitchAlignment: func(d *Device) Answer {
		return u32(when(d.Has("cl_khr_image2d_from_buffer"), d.Limits.Images.PitchAlignment))
	},
	enum.DeviceImageBaseAddressAlignment: func(d *Device) Answer {
		return u32(when(d.Has("cl_khr_image2d_from_buffer"), d.Limits.Images.BaseAlignment))
	},

	enum.DeviceCompilerAvailable:        func(d *Device) Answer { return boolean(d.compiler.Capabilities().Available) },
	enum.DeviceLinkerAvailable:          func(d *Device) Answer { return boolean(d.compiler.Capabilities().Available) },
	enum.DeviceOpenCLCVersion:           always(text("OpenCL C 1.2 " + vendor)),
	enum.DeviceOpenCLCNumericVersionKHR: always(u32(compiler.Version{Major: 1, Minor: 2}.Packed())),
	enum.DeviceOpenCLCAllVersions:       func(d *Device) Answer { return versioned(d.compiler.Capabilities().Languages) },
	enum.DeviceOpenCLCFeatures:          func(d *Device) Answer { return versioned(d.compiler.Capabilities().Features) },
	enum.DeviceILsWithVersion:           func(d *Device) Answer { return versioned(d.compiler.Capabilities().ILs) },
	enum.DeviceILVersion:                (*Device).ilVersions,

	enum.DeviceWorkGroupCollectiveFunctionsSupport: feature("__opencl_c_work_group_collective_functions"),
	enum.DeviceGenericAddressSpaceSupport:          feature("__opencl_c_generic_address_space"),

	enum.DevicePipeSupport:               func(d *Device) Answer { return boolean(d.HasPipes()) },
	enum.DeviceMaxPipeArgs:               pipeLimit(maxPipeArgs),
	enum.DevicePipeMaxActiveReservations: pipeLimit(maxReservations),
	enum.DevicePipeMaxPacketSize:         pipeLimit(MaxPacketSize),

	// There are no built-in kernels, sub-devices or device queues.
	enum.DeviceBuiltInKernels:             always(text("")),
	enum.DeviceBuiltInKernelsWithVersion:  always(nil),
	enum.DeviceParentDevice:               zero64,
	enum.DeviceReferenceCount:             one32,
	enum.DevicePartitionMaxSubDevices:     zero32,
	enum.DevicePartitionProperties:        zero64,
	enum.DevicePartitionAffinityDomain:    zero64,
	enum.DevicePartitionType:              zero64,
	enum.DeviceDeviceEnqueueCapabilities:  zero64,
	enum.DeviceQueueOnDeviceProperties:    zero64,
	enum.DeviceQueueOnDevicePreferredSize: zero32,
	enum.DeviceQueueOnDeviceMaxSize:       zero32,
	enum.DeviceMaxOnDeviceQueues:          zero32,
	enum.DeviceMaxOnDeviceEvents:          zero32,
}

// extensionQueries are answered only by a device that has the extension.
var extensionQueries = map[string]map[enum.DeviceInfo]func(*Device) Answer{
	"cl_khr_device_uuid": {
		enum.DeviceUUID:      func(d *Device) Answer { return d.Limits.UUID[:] },
		enum.DriverUUID:      func(d *Device) Answer { return d.Limits.DriverUUID[:] },
		enum.DeviceLUIDValid: zero32,
		enum.DeviceLUID:      zero64,
		enum.DeviceNodeMask:  zero32,
	},
	"cl_khr_pci_bus_info": {
		enum.DevicePCIBusInfoKHR: func(d *Device) Answer {
			pci := d.Limits.PCI
			return u32(pci.Domain, pci.Bus, pci.Device, pci.Function)
		},
	},
	"cl_khr_integer_dot_product": {
		enum.DeviceIntegerDotProductCapabilities: func(d *Device) Answer {
			return u64(enum.DeviceIntegerDotProductInput4x8bitPacked |
				when(d.Has("__opencl_c_integer_dot_product_input_4x8bit"), enum.DeviceIntegerDotProductInput4x8bit))
		},
		enum.DeviceIntegerDotProductAccelerationProperties8bit:         (*Device).dotAcceleration,
		enum.DeviceIntegerDotProductAccelerationProperties4x8bitPacked: (*Device).dotAcceleration,
	},
	"cl_khr_spirv_queries": {
		enum.DeviceSPIRVExtendedInstructionSets: func(d *Device) Answer { return pointers(d.spirv().InstructionSets) },
		enum.DeviceSPIRVExtensions:              func(d *Device) Answer { return pointers(d.spirv().Extensions) },
		enum.DeviceSPIRVCapabilities:            func(d *Device) Answer { return u32(d.spirv().Capabilities...) },
	},
	"cl_khr_kernel_clock": {
		enum.DeviceKernelClockCapabilitiesKHR: func(d *Device) Answer {
			return u64(when(d.Has("__opencl_c_kernel_clock_scope_device"), enum.DeviceKernelClockScopeDeviceKHR) |
				when(d.Has("__opencl_c_kernel_clock_scope_work_group"), enum.DeviceKernelClockScopeWorkGroupKHR) |
				when(d.Has("__opencl_c_kernel_clock_scope_sub_group"), enum.DeviceKernelClockScopeSubGroupKHR))
		},
	},
	"cl_ext_float_atomics": {
		enum.DeviceHalfFPAtomicCapabilitiesEXT:   floatAtomics("fp16"),
		enum.DeviceSingleFPAtomicCapabilitiesEXT: floatAtomics("fp32"),
		enum.DeviceDoubleFPAtomicCapabilitiesEXT: floatAtomics("fp64"),
	},
	"cl_intel_required_subgroup_size": {
		enum.DeviceSubGroupSizesIntel: func(d *Device) Answer { return u64(d.Limits.Target.SubgroupSizes()...) },
	},
	"cl_khr_command_buffer": {
		enum.DeviceCommandBufferCapabilitiesKHR:             always(u64(commandBufferCapabilities)),
		enum.DeviceCommandBufferSupportedQueuePropertiesKHR: always(u64(QueueCapabilities)),
		enum.DeviceCommandBufferRequiredQueuePropertiesKHR:  zero64,
	},
	"cl_khr_command_buffer_mutable_dispatch": {
		enum.DeviceMutableDispatchCapabilitiesKHR: always(u64(MutableFields)),
	},
	"cl_intel_unified_shared_memory": unifiedDeviceQueries,
	"cl_khr_semaphore": {
		enum.DeviceSemaphoreTypesKHR: always(semaphoreTypes),
	},
	"cl_khr_external_semaphore": {
		enum.DeviceSemaphoreImportHandleTypesKHR: func(d *Device) Answer { return u32(d.semaphoreImports()...) },
		enum.DeviceSemaphoreExportHandleTypesKHR: func(d *Device) Answer { return u32(d.semaphoreExports()...) },
	},
	"cl_khr_external_memory": {
		enum.DeviceExternalMemoryImportHandleTypesKHR:                   func(d *Device) Answer { return u32(d.memoryImports()...) },
		enum.DeviceExternalMemoryImportAssumeLinearImagesHandleTypesKHR: func(d *Device) Answer { return u32(d.linearImports()...) },
	},
}

const commandBufferCapabilities = enum.CommandBufferCapabilityKernelPrintfKHR | enum.CommandBufferCapabilitySimultaneousUseKHR

// dotAcceleration has three flags for plain dot products, and three for those that saturate, which take further instructions.
func (d *Device) dotAcceleration() Answer {
	quick := d.Limits.QuickDots
	return slices.Concat(boolean(quick.Signed), boolean(quick.Unsigned), boolean(quick.Mixed), u32[uint32](0, 0, 0))
}

// Info answers clGetDeviceInfo.
func (d *Device) Info(name enum.DeviceInfo) (Answer, error) {
	if int(name) < len(deviceQueries) && deviceQueries[name] != nil {
		return deviceQueries[name](d), nil
	}
	for extension, table := range extensionQueries {
		if query := table[name]; query != nil && d.Has(extension) {
			return query(d), nil
		}
	}
	return unknownQuery(name)
}

func (d *Device) versionString() string {
	api := d.compiler.Capabilities().API
	return fmt.Sprintf("OpenCL %d.%d %s %s", api.Major, api.Minor, vendor, version.Number)
}

func fpConfig(f layout.Float) enum.FPBits {
	rounding := enum.FPRoundToNearest
	if f.Truncates.Holds() {
		rounding = enum.FPRoundToZero
	}
	return rounding | enum.FPInfNaN | when(f.PreserveDenormals, enum.FPDenorm) | enum.FPFMA
}

func (d *Device) singleFPConfig() Answer {
	float := d.Limits.Target.Float32
	return u64(fpConfig(float) | when(d.hasBuiltinCompiler() && !float.Truncates.Holds(), enum.FPCorrectlyRoundedDivideSqrt))
}

// requiredOfDoubles is what a device with doubles must report to satisfy every version of OpenCL.
const requiredOfDoubles = enum.FPRoundToNearest | enum.FPRoundToZero | enum.FPRoundToInf | enum.FPInfNaN | enum.FPDenorm | enum.FPFMA

func (d *Device) maxSubgroups() uint32 {
	if !d.HasSubgroups() {
		return 0
	}
	return ceilDiv(d.Limits.Target.MaxGroupSize, d.Limits.Target.SubgroupSizes()[0])
}

func ceilDiv[T uint32 | uint64](a, b T) T { return (a + b - 1) / b }

// constantArgs leaves a binding for a kernel's results, where every buffer needs one.
func (d *Device) constantArgs() Answer {
	if target := &d.Limits.Target; !target.DeviceAddresses {
		return u32(min(maxConstantArgs, target.MaxStorageBuffers-1))
	}
	return u32[uint32](maxConstantArgs)
}

func (d *Device) globalVariableSize() Answer {
	return u64(when(d.Has("__opencl_c_program_scope_global_variables"), min(maxGlobalVariableSize, d.Limits.MaxAllocation)))
}

func (d *Device) atomics() enum.AtomicBits {
	return enum.DeviceAtomicOrderRelaxed | enum.DeviceAtomicScopeWorkGroup |
		when(d.Has("__opencl_c_atomic_order_acq_rel"), enum.DeviceAtomicOrderAcqRel) |
		when(d.Has("__opencl_c_atomic_order_seq_cst"), enum.DeviceAtomicOrderSeqCst) |
		when(d.Has("__opencl_c_atomic_scope_device"), enum.DeviceAtomicScopeDevice) |
		when(d.Has("__opencl_c_atomic_scope_all_devices"), enum.DeviceAtomicScopeAllDevices)
}

var floatAtomicFeatures = map[string]enum.FPAtomicBits{
	"global_atomic_load_store": enum.DeviceGlobalFPAtomicLoadStoreEXT,
	"global_atomic_add":        enum.DeviceGlobalFPAtomicAddEXT,
	"global_atomic_min_max":    enum.DeviceGlobalFPAtomicMinMaxEXT,
	"local_atomic_load_store":  enum.DeviceLocalFPAtomicLoadStoreEXT,
	"local_atomic_add":         enum.DeviceLocalFPAtomicAddEXT,
	"local_atomic_min_max":     enum.DeviceLocalFPAtomicMinMaxEXT,
}

func floatAtomics(width string) func(*Device) Answer {
	return func(d *Device) Answer {
		var bits enum.FPAtomicBits
		for suffix, bit := range floatAtomicFeatures {
			bits |= when(d.Has("__opencl_c_ext_"+width+"_"+suffix), bit)
		}
		return u64(bits)
	}
}

func (d *Device) spirv() compiler.SPIRVSupport { return d.compiler.Capabilities().SPIRV() }

func (d *Device) ilVersions() Answer {
	var words []string
	for _, il := range d.compiler.Capabilities().ILs {
		words = append(words, fmt.Sprintf("%s_%d.%d", il.Name, il.Version.Major, il.Version.Minor))
	}
	return text(strings.Join(words, " "))
}

func (d *Device) sharesSemaphores(kind backend.HandleKind) bool {
	return slices.Contains(d.Limits.SemaphoreImports, kind) || slices.Contains(d.Limits.SemaphoreExports, kind)
}
