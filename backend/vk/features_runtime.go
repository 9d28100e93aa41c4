package vk

import (
	"scoria/backend/vk/vulkan"
	"scoria/compiler/layout"
	"scoria/internal/foreign"
)

type runtimeConfig struct {
	coherentMemory, unifiedMemory, memoryWindow bool
	cachedMemory, hostImport                    bool
	hostAddresses, sharedMemory                 layout.Fact
	externalMemory, dmaBuf, externalSemaphores  bool
	foreignFamily, modifiers, hardwareBuffers   bool
	hostPages                                   bool
	aliasedAddresses                            layout.Fact
	sharesHostMemory, sparseBuffers             bool
	computeQueue, shortJobs, timestamps         bool
	beginAfterPipelines                         bool
}

// runtimeFeatures are about memory and queues.
func (c *config) runtimeFeatures(p *vulkan.PhysicalDevice) []feature {
	mappable := findMemoryType(p, anyType, mappableLocal) >= 0
	binds := p.Features.SparseBinding && p.FirstFamily.Binds && (p.ComputeFamily == nil || p.ComputeFamily.Binds)
	return []feature{
		offered("coherent-memory", &c.coherentMemory, true,
			"", "Trusting memory that says it is coherent, else it is flushed and invalidated"),
		byKind("unified-memory", &c.unifiedMemory, p.Type != vulkan.DiscreteGPU,
			"Buffers are mapped without copying. Off on discrete GPUs, where the host reads such memory slowly").
			requiring(mappable, "device-local, host-coherent memory"),
		offered("cached-memory", &c.cachedMemory, true, "",
			"The host reads buffers from cached memory, flushed or copied as need be, else from coherent memory").needing(&c.unifiedMemory),
		offered("memory-window", &c.memoryWindow, mappable,
			"device-local, host-coherent memory", "The host writes small buffers and argument blocks in place").needing(&c.coherentMemory),
		offered("host-import", &c.hostImport, p.Has(vulkan.ExtHostMemory),
			"VK_EXT_external_memory_host", "CL_MEM_USE_HOST_PTR without a copy").needing(&c.unifiedMemory),
		byKind("spare-host-memory", &c.sharesHostMemory, p.Type != vulkan.DiscreteGPU,
			"Reporting only a part of a heap that is the host's memory"),
		byKind("sparse-buffers", &c.sparseBuffers, p.Type == vulkan.DiscreteGPU && p.SparseSize > p.AllocationSize,
			"A buffer may span several allocations, and have up to a quarter of a discrete GPU's memory").
			requiring(binds, "sparseBinding").needing(&c.DeviceAddresses),
		trusted("host-addresses", &c.hostAddresses,
			"Device addresses are those of mappings, which gives fine-grain shared virtual memory", "host-addresses").
			requiring(true, "bufferDeviceAddress").needing(&c.DeviceAddresses),
		trusted("svm", &c.sharedMemory, "Shared virtual memory. Device addresses must be valid in the process", "shared-addresses").
			requiring(true, "bufferDeviceAddress").needing(&c.DeviceAddresses),
		offered("host-pages", &c.hostPages, p.Has(vulkan.ExtHostMemory) && !isSoftware(p.Real()), "VK_EXT_external_memory_host on a GPU",
			"Unified shared memory may be made of the host's own pages").needing(&c.DeviceAddresses),
		trusted("aliased-addresses", &c.aliasedAddresses,
			"Those pages are mapped at their device addresses, which gives shared allocations", "aliased-addresses").needing(&c.hostPages),
		offered("external-memory", &c.externalMemory, p.Has(vulkan.ExtMemoryFD),
			"VK_KHR_external_memory_fd", "Importing memory from file descriptors"),
		offered("dma-buf", &c.dmaBuf, p.Has(vulkan.ExtDMABuf),
			"VK_EXT_external_memory_dma_buf", "Importing dma-bufs").needing(&c.externalMemory),
		offered("dma-buf-modifiers", &c.modifiers, p.Has(vulkan.ExtModifiers) && p.Has(vulkan.ExtFormatList) && p.Version >= vulkan.Version11,
			"VK_EXT_image_drm_format_modifier", "Kernels use a dma-buf image in place with any row pitch that the driver takes").needing(&c.dmaBuf),
		offered("foreign-family", &c.foreignFamily, p.Has(vulkan.ExtForeignFamily) && p.Version >= vulkan.Version11,
			"VK_EXT_queue_family_foreign", "Frames are acquired from other devices, else as if from another process"),
		offered("hardware-buffers", &c.hardwareBuffers, p.Has(vulkan.ExtHardwareBuffers) && foreign.HasHardwareBuffers(),
			"VK_ANDROID_external_memory_android_hardware_buffer", "Importing AHardwareBuffers").needing(&c.foreignFamily),
		offered("external-semaphores", &c.externalSemaphores, p.Has(vulkan.ExtSemaphoreFD),
			"VK_KHR_external_semaphore_fd", "Sharing semaphores as file descriptors"),
		offered("compute-queue", &c.computeQueue, p.ComputeFamily != nil, "a queue family that computes and does not draw",
			"Kernels run beside the display's work, else in turn with it"),
		// The fault is too rare for a probe, and the cure costs little beside making a pipeline.
		byKind("begin-after-pipelines", &c.beginAfterPipelines, true,
			"A new command buffer for a pipeline that is newer than the open one. Else NVIDIA 580's compute queue can hang, or skip a launch"),
		byKind("short-jobs", &c.shortJobs, p.Type != vulkan.CPU,
			"Cutting work into submissions of about 100 ms, which no watchdog ends. Software drivers have none"),
		offered("timestamps", &c.timestamps, p.FirstFamily.TimestampBits > 0,
			"timestampValidBits", "Profiling and measuring by the device's clock, else by the host's"),
	}
}
