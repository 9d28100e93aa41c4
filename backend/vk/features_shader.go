package vk

import (
	"scoria/backend/vk/vulkan"
	"scoria/compiler/layout"
)

type shaderConfig struct{ subgroups, fixedSubgroups bool }

// shaderFeatures are the optional types and instructions of shaders.
func (c *config) shaderFeatures(p *vulkan.PhysicalDevice) []feature {
	has := &p.Features
	canFixSubgroups := has.SubgroupSizeControl && p.MaxFixedSubgroups > 0
	knownSubgroups := !p.SubgroupSizeVaries || canFixSubgroups || has.FullSubgroups
	return []feature{
		offered("device-addresses", &c.DeviceAddresses, has.DeviceAddresses,
			"bufferDeviceAddress", "Pointers to any buffer, and shared virtual memory. Without them kernels reach only the buffers that are bound"),
		offered("int8", &c.Int8, has.Int8, "shaderInt8", "8-bit arithmetic, else done in 32 bits"),
		offered("int16", &c.Int16, has.Int16, "shaderInt16", "16-bit arithmetic, else done in 32 bits"),
		offered("int64", &c.Int64, has.Int64, "shaderInt64", "64-bit arithmetic, else done in pairs of words"),
		offered("fp16", &c.Float16.Supported, has.Float16, "shaderFloat16", "Arithmetic on half"),
		offered("fp64", &c.Float64.Supported, has.Float64, "shaderFloat64", "Arithmetic on double"),
		offered("storage8", &c.Storage8, has.Storage8,
			"storageBuffer8BitAccess", "8-bit loads and stores, else done on whole words"),
		offered("storage16", &c.Storage16, has.Storage16,
			"storageBuffer16BitAccess", "16-bit loads and stores, else done on whole words"),
		offered("int64-atomics", &c.Int64Atomics, has.BufferAtomics64 && has.SharedAtomics64,
			"shaderBufferInt64Atomics, shaderSharedInt64Atomics", "Atomics on long").needing(&c.Int64),
		offered("fp32-atomics", &c.AtomicAddFloat32, has.AtomicAddFloat32,
			"shaderBufferFloat32AtomicAdd", "Atomic addition of floats, else a compare-and-swap loop"),
		offered("fp64-atomics", &c.AtomicAddFloat64, has.AtomicAddFloat64,
			"shaderBufferFloat64AtomicAdd", "Atomic addition of doubles, else a compare-and-swap loop").needing(&c.Float64.Supported),
		offered("dot-product", &c.IntegerDotProduct, has.DotProduct,
			"shaderIntegerDotProduct", "Integer dot products in one instruction"),
		offered("subgroup-clock", &c.SubgroupClock, has.SubgroupClock, "shaderSubgroupClock", "Reading a sub-group's clock in a kernel"),
		offered("device-clock", &c.DeviceClock, has.DeviceClock, "shaderDeviceClock", "Reading the device's clock in a kernel"),
		// No shading language has this instruction, so a phone's compiler may never have met it.
		trusted("long-high-product", &c.LongHighProduct,
			"Leaving mul_hi of long to a discrete GPU's driver, else it is four products of words", "long-high-product").
			requiring(true, "shaderInt64").needing(&c.Int64).
			settled(false, func() bool { return p.Type != vulkan.DiscreteGPU }),
		offered("memory-model", &c.MemoryModel, has.MemoryModel && has.MemoryModelDeviceScope,
			"vulkanMemoryModel, vulkanMemoryModelDeviceScope", "Exact ordering of atomics and fences, else Coherent memory"),
		offered("subgroups", &c.subgroups, layout.SubgroupOps(p.SubgroupOps).Has(layout.SubgroupBasic) && knownSubgroups,
			"sub-group operations in compute shaders, at a size that is known", "Using the hardware's sub-groups, else they have one work-item or are made of local memory"),
		offered("fixed-subgroups", &c.fixedSubgroups, p.SubgroupSizeVaries && canFixSubgroups,
			"subgroupSizeControl, and several sizes", "Asking for the size of sub-group that is nearest to a kernel's").needing(&c.subgroups),
		trusted("ordered-subgroups", &c.OrderedSubgroups,
			"Making other sizes of sub-group from the hardware's, else from local memory alone", "subgroup-order").
			requiring(!p.SubgroupSizeVaries || canFixSubgroups, "sub-groups of one size, or subgroupSizeControl").needing(&c.subgroups).
			settled(false, func() bool { return p.SubgroupSizeVaries && !c.fixedSubgroups }),
		offered("full-subgroups", &c.FullSubgroups, has.FullSubgroups,
			"computeFullSubgroups", "Asking for full sub-groups, in every group whose size is a multiple of theirs").needing(&c.subgroups),
		offered("reconvergence", &c.SubgroupReconvergence, has.SubgroupReconvergence, "shaderSubgroupUniformControlFlow",
			"Asking that a sub-group reconverges after a branch, even where the rest of its group is elsewhere").needing(&c.subgroups),
		offered("local-layout", &c.ExplicitLocalLayout, has.ExplicitLocalLayout && p.Version >= vulkan.Version12,
			"workgroupMemoryExplicitLayout, Vulkan 1.2", "Views of a local array as another type"),
		offered("variable-pointers", &c.VariablePointers, has.VariablePointers,
			"variablePointers", "Choosing between pointers in clspv's code"),
		offered("uniform-layout", &c.UniformStandardLayout, has.UniformStandardLayout,
			"uniformBufferStandardLayout", "Tightly packed arguments in clspv's uniform buffers"),
		offered("non-semantic-info", &c.NonSemanticInfo, p.Has(vulkan.ExtNonSemanticInfo),
			"VK_KHR_shader_non_semantic_info", "The driver accepts clspv's reflection, else it is stripped"),
	}
}
