package vulkan

// #include "glue.h"
import "C"

// Extension is the name of a device extension.
type Extension string

// The extensions that are used.
const (
	extStorage8       Extension = C.VK_KHR_8BIT_STORAGE_EXTENSION_NAME
	extNarrowTypes    Extension = C.VK_KHR_SHADER_FLOAT16_INT8_EXTENSION_NAME
	extAddresses      Extension = C.VK_KHR_BUFFER_DEVICE_ADDRESS_EXTENSION_NAME
	extUniformLayout  Extension = C.VK_KHR_UNIFORM_BUFFER_STANDARD_LAYOUT_EXTENSION_NAME
	extMemoryModel    Extension = C.VK_KHR_VULKAN_MEMORY_MODEL_EXTENSION_NAME
	extAtomics64      Extension = C.VK_KHR_SHADER_ATOMIC_INT64_EXTENSION_NAME
	extFloatAtomics   Extension = C.VK_EXT_SHADER_ATOMIC_FLOAT_EXTENSION_NAME
	extDotProduct     Extension = C.VK_KHR_SHADER_INTEGER_DOT_PRODUCT_EXTENSION_NAME
	extSubgroupTypes  Extension = C.VK_KHR_SHADER_SUBGROUP_EXTENDED_TYPES_EXTENSION_NAME
	extSubgroupSize   Extension = C.VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME
	extSubgroupFlow   Extension = C.VK_KHR_SHADER_SUBGROUP_UNIFORM_CONTROL_FLOW_EXTENSION_NAME
	extLocalLayout    Extension = C.VK_KHR_WORKGROUP_MEMORY_EXPLICIT_LAYOUT_EXTENSION_NAME
	extClock          Extension = C.VK_KHR_SHADER_CLOCK_EXTENSION_NAME
	extMaintenance4   Extension = C.VK_KHR_MAINTENANCE_4_EXTENSION_NAME
	extExecutables    Extension = C.VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME
	extDriver         Extension = C.VK_KHR_DRIVER_PROPERTIES_EXTENSION_NAME
	extPCI            Extension = C.VK_EXT_PCI_BUS_INFO_EXTENSION_NAME
	extNVIDIACores    Extension = C.VK_NV_SHADER_SM_BUILTINS_EXTENSION_NAME
	extAMDCores       Extension = C.VK_AMD_SHADER_CORE_PROPERTIES_EXTENSION_NAME
	extARMCores       Extension = C.VK_ARM_SHADER_CORE_BUILTINS_EXTENSION_NAME
	extFMA            Extension = C.VK_KHR_SHADER_FMA_EXTENSION_NAME
	extFloatControls2 Extension = C.VK_KHR_SHADER_FLOAT_CONTROLS_2_EXTENSION_NAME
	// extCore stands for what every device has.
	extCore Extension = ""

	ExtFloatControls   Extension = C.VK_KHR_SHADER_FLOAT_CONTROLS_EXTENSION_NAME
	ExtNonSemanticInfo Extension = C.VK_KHR_SHADER_NON_SEMANTIC_INFO_EXTENSION_NAME
	ExtHostMemory      Extension = C.VK_EXT_EXTERNAL_MEMORY_HOST_EXTENSION_NAME
	ExtMemoryFD        Extension = C.VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME
	ExtDMABuf          Extension = C.VK_EXT_EXTERNAL_MEMORY_DMA_BUF_EXTENSION_NAME
	ExtSemaphoreFD     Extension = C.VK_KHR_EXTERNAL_SEMAPHORE_FD_EXTENSION_NAME
)

// promoted has the version in which an extension became part of the core.
var promoted = map[Extension]Version{
	extCore:     Version10,
	extVulkan11: Version11, extProperties2: Version11, extGroupCreation: Version11, extIdentity: Version11,
	extStorageClass: Version11, extMaintenance1: Version11, extMaintenance2: Version11, extMaintenance3: Version11,
	extStorage16: Version11, extVariablePointers: Version11, extDeviceGroup: Version11,
	extStorage8: Version12, extNarrowTypes: Version12, extAddresses: Version12, extUniformLayout: Version12,
	extMemoryModel: Version12, extAtomics64: Version12, extSubgroupTypes: Version12, extDriver: Version12,
	ExtFloatControls: Version12, ExtFormatList: Version12,
	extDotProduct: Version13, extSubgroupSize: Version13, extMaintenance4: Version13, ExtNonSemanticInfo: Version13,
}

// Features are the optional abilities of shaders.
type Features struct {
	Int8, Int16, Int64, Float16, Float64               bool
	PipelineStatistics                                 bool
	Storage8, Uniform8, Push8                          bool
	Storage16, Uniform16, Push16                       bool
	DeviceAddresses, UniformStandardLayout             bool
	VariablePointers, VariableStoragePointers          bool
	MemoryModel, MemoryModelDeviceScope                bool
	BufferAtomics64, SharedAtomics64                   bool
	AtomicAddFloat32, AtomicAddFloat64, DotProduct     bool
	SubgroupExtendedTypes, SubgroupSizeControl         bool
	FullSubgroups, SubgroupReconvergence               bool
	ExtendedFormats, ReadUnformatted, WriteUnformatted bool
	SubgroupClock, DeviceClock                         bool
	FloatControls2, SparseBinding, ExplicitLocalLayout bool
	// FMA is for 16, 32 and 64 bits.
	FMA [3]bool
}

// link is one structure of a pNext chain, and the extension that defines it.
type link struct {
	extension Extension
	sType     *C.VkStructureType
	value     C.VkStructureType
}

// featureGroup pairs the members of one feature structure with those of Features.
type featureGroup struct {
	link
	members map[*bool]*C.VkBool32
}

func (f *Features) groups(c *C.features) []featureGroup {
	type members = map[*bool]*C.VkBool32
	core := &c.core.features
	return []featureGroup{
		{link{extCore, &c.core.sType, C.VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2}, members{
			&f.Int16: &core.shaderInt16, &f.Int64: &core.shaderInt64, &f.Float64: &core.shaderFloat64,
			&f.SparseBinding:    &core.sparseBinding,
			&f.ExtendedFormats:  &core.shaderStorageImageExtendedFormats,
			&f.ReadUnformatted:  &core.shaderStorageImageReadWithoutFormat,
			&f.WriteUnformatted: &core.shaderStorageImageWriteWithoutFormat}},
		{link{extStorage16, &c.storage16.sType, C.VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_16BIT_STORAGE_FEATURES}, members{
			&f.Storage16: &c.storage16.storageBuffer16BitAccess, &f.Push16: &c.storage16.storagePushConstant16,
			&f.Uniform16: &c.storage16.uniformAndStorageBuffer16BitAccess}},
		{link{extVariablePointers, &c.pointers.sType, C.VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VARIABLE_POINTERS_FEATURES}, members{
			&f.VariablePointers:        &c.pointers.variablePointers,
			&f.VariableStoragePointers: &c.pointers.variablePointersStorageBuffer}},
		{link{extExecutables, &c.executables.sType, C.VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR},
			members{&f.PipelineStatistics: &c.executables.pipelineExecutableInfo}},
		{link{extStorage8, &c.storage8.sType, C.VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_8BIT_STORAGE_FEATURES}, members{
			&f.Storage8: &c.storage8.storageBuffer8BitAccess, &f.Push8: &c.storage8.storagePushConstant8,
			&f.Uniform8: &c.storage8.uniformAndStorageBuffer8BitAccess}},
		{link{extNarrowTypes, &c.narrow.sType, C.VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_FLOAT16_INT8_FEATURES},
			members{&f.Int8: &c.narrow.shaderInt8, &f.Float16: &c.narrow.shaderFloat16}},
		{link{extAddresses, &c.addresses.sType, C.VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_BUFFER_DEVICE_ADDRESS_FEATURES},
			members{&f.DeviceAddresses: &c.addresses.bufferDeviceAddress}},
		{link{extUniformLayout, &c.uniforms.sType, C.VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_UNIFORM_BUFFER_STANDARD_LAYOUT_FEATURES},
			members{&f.UniformStandardLayout: &c.uniforms.uniformBufferStandardLayout}},
		{link{extMemoryModel, &c.model.sType, C.VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_MEMORY_MODEL_FEATURES}, members{
			&f.MemoryModel:            &c.model.vulkanMemoryModel,
			&f.MemoryModelDeviceScope: &c.model.vulkanMemoryModelDeviceScope}},
		{link{extAtomics64, &c.atomics64.sType, C.VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_INT64_FEATURES}, members{
			&f.BufferAtomics64: &c.atomics64.shaderBufferInt64Atomics,
			&f.SharedAtomics64: &c.atomics64.shaderSharedInt64Atomics}},
		{link{extFloatAtomics, &c.float_atomics.sType, C.VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_FEATURES_EXT}, members{
			&f.AtomicAddFloat32: &c.float_atomics.shaderBufferFloat32AtomicAdd,
			&f.AtomicAddFloat64: &c.float_atomics.shaderBufferFloat64AtomicAdd}},
		{link{extFloatControls2, &c.float_controls2.sType, C.VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_FLOAT_CONTROLS_2_FEATURES_KHR},
			members{&f.FloatControls2: &c.float_controls2.shaderFloatControls2}},
		{link{extFMA, &c.fma.sType, C.VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_FMA_FEATURES_KHR}, members{
			&f.FMA[0]: &c.fma.shaderFmaFloat16, &f.FMA[1]: &c.fma.shaderFmaFloat32, &f.FMA[2]: &c.fma.shaderFmaFloat64}},
		{link{extClock, &c.clock.sType, C.VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_CLOCK_FEATURES_KHR},
			members{&f.SubgroupClock: &c.clock.shaderSubgroupClock, &f.DeviceClock: &c.clock.shaderDeviceClock}},
		{link{extDotProduct, &c.dot.sType, C.VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_INTEGER_DOT_PRODUCT_FEATURES},
			members{&f.DotProduct: &c.dot.shaderIntegerDotProduct}},
		{link{extSubgroupTypes, &c.subgroup_types.sType, C.VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_SUBGROUP_EXTENDED_TYPES_FEATURES},
			members{&f.SubgroupExtendedTypes: &c.subgroup_types.shaderSubgroupExtendedTypes}},
		{link{extSubgroupSize, &c.subgroup_size.sType, C.VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_FEATURES},
			members{&f.SubgroupSizeControl: &c.subgroup_size.subgroupSizeControl, &f.FullSubgroups: &c.subgroup_size.computeFullSubgroups}},
		{link{extSubgroupFlow, &c.subgroup_flow.sType, C.VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_SUBGROUP_UNIFORM_CONTROL_FLOW_FEATURES_KHR},
			members{&f.SubgroupReconvergence: &c.subgroup_flow.shaderSubgroupUniformControlFlow}},
		{link{extLocalLayout, &c.local_layout.sType, C.VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_WORKGROUP_MEMORY_EXPLICIT_LAYOUT_FEATURES_KHR},
			members{&f.ExplicitLocalLayout: &c.local_layout.workgroupMemoryExplicitLayout}},
	}
}

// request fills in the structures that ask for these features, and returns the
// extensions that define them.
func (f *Features) request(c *C.features) []Extension {
	var extensions []Extension
	for _, group := range f.groups(c) {
		wanted := group.extension == extCore
		for member, flag := range group.members {
			if *member {
				*flag, wanted = C.VK_TRUE, true
			}
		}
		if wanted {
			*group.sType = group.value
			extensions = append(extensions, group.extension)
		}
	}
	return extensions
}
