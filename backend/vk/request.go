package vk

import "scoria/backend/vk/vulkan"

// request returns what to enable in the Vulkan device. It leaves out whatever
// is off, so that the validation layers catch any use of it.
func (c *config) request(p *vulkan.PhysicalDevice) (vulkan.Features, []vulkan.Extension) {
	has := &p.Features
	features := vulkan.Features{
		Int8: c.Int8, Int16: c.Int16, Int64: c.Int64, Float16: c.Float16.Supported, Float64: c.Float64.Supported,
		Storage8: c.Storage8, Uniform8: c.Storage8 && has.Uniform8, Push8: c.Storage8 && has.Push8,
		Storage16: c.Storage16, Uniform16: c.Storage16 && has.Uniform16, Push16: c.Storage16 && has.Push16,
		DeviceAddresses: c.DeviceAddresses, UniformStandardLayout: c.UniformStandardLayout,
		VariablePointers: c.VariablePointers, VariableStoragePointers: c.VariablePointers,
		MemoryModel: c.MemoryModel, MemoryModelDeviceScope: c.MemoryModel,
		BufferAtomics64: c.Int64Atomics, SharedAtomics64: c.Int64Atomics,
		AtomicAddFloat32: c.AtomicAddFloat32, AtomicAddFloat64: c.AtomicAddFloat64, DotProduct: c.IntegerDotProduct,
		SubgroupClock: c.SubgroupClock, DeviceClock: c.DeviceClock,
		FloatControls2:        c.FastMathModes,
		FMA:                   [3]bool{c.Float16.ExactFMAInstruction, c.Float32.ExactFMAInstruction, c.Float64.ExactFMAInstruction},
		SubgroupExtendedTypes: c.subgroups && has.SubgroupExtendedTypes,
		SubgroupSizeControl:   c.fixedSubgroups, FullSubgroups: c.FullSubgroups,
		SubgroupReconvergence: c.SubgroupReconvergence,
		ExplicitLocalLayout:   c.ExplicitLocalLayout,
		SparseBinding:         c.sparseBuffers,
		PipelineStatistics:    c.statistics,
		ExtendedFormats:       c.Images && has.ExtendedFormats,
		ReadUnformatted:       c.ReadWithoutFormat, WriteUnformatted: c.WriteWithoutFormat,
	}
	var extensions []vulkan.Extension
	for extension, on := range map[vulkan.Extension]bool{
		vulkan.ExtFloatControls: c.floatControls, vulkan.ExtNonSemanticInfo: c.NonSemanticInfo,
		vulkan.ExtHostMemory: c.hostImport || c.hostPages, vulkan.ExtMemoryFD: c.externalMemory, vulkan.ExtDMABuf: c.dmaBuf,
		vulkan.ExtSemaphoreFD: c.externalSemaphores, vulkan.ExtForeignFamily: c.foreignFamily,
		vulkan.ExtModifiers: c.modifiers, vulkan.ExtFormatList: c.modifiers, vulkan.ExtHardwareBuffers: c.hardwareBuffers,
	} {
		if on {
			extensions = append(extensions, extension)
		}
	}
	return features, extensions
}
