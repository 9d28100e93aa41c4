package frontend

import (
	"scoria/backend"
	"scoria/compiler"
)

var runtimeExtensions = []Extension{
	{
		Names: "cl_khr_create_command_queue cl_khr_extended_versioning cl_khr_device_uuid " +
			"cl_khr_suggested_local_work_size cl_khr_semaphore cl_ext_migrate_memobject " +
			"cl_khr_priority_hints cl_ext_immutable_memory_objects " +
			"cl_arm_printf cl_APPLE_SetMemObjectDestructor",
		present: everywhere, version: version1,
	},
	{Names: "cl_khr_icd", present: everywhere, version: icdVersion},
	{Names: "cl_khr_command_buffer", present: everywhere, version: compiler.Version{Minor: 9, Patch: 8}},
	{Names: "cl_khr_command_buffer_mutable_dispatch", present: everywhere, version: compiler.Version{Minor: 9, Patch: 5}},
	{Names: "cl_ext_image_requirements_info", Needs: "images", present: (*Device).HasImages, version: compiler.Version{Minor: 5}},
	{
		Names: "cl_khr_pci_bus_info", Needs: "`VK_EXT_pci_bus_info`", version: version1,
		present: func(d *Device) bool { return d.Limits.PCI != nil },
	},
	{
		Names: "cl_khr_image2d_from_buffer cl_ext_image_from_buffer", Needs: "images", version: version1,
		present: func(d *Device) bool { return d.Limits.Images.PitchAlignment > 0 },
	},
	{
		Names: "cl_ext_buffer_device_address", Needs: "`bufferDeviceAddress` and the built-in compiler",
		present: (*Device).hasAddresses, version: compiler.Version{Major: 1, Patch: 2},
	},
	{
		Names: "cl_intel_unified_shared_memory", Needs: "`bufferDeviceAddress` and the built-in compiler",
		present: (*Device).hasAddresses, version: compiler.Version{Major: 1, Minor: 2},
	},
	{
		Names: "cl_arm_import_memory", Needs: "one of its three kinds of memory, and on Android hardware buffers", version: version1,
		present: (*Device).hasARMImports,
	},
	{
		Names: "cl_arm_import_memory_host", Needs: "`VK_EXT_external_memory_host`", version: version1,
		present: func(d *Device) bool { return d.hasARMImports() && d.Limits.ImportsHostMemory },
	},
	{
		Names: "cl_arm_import_memory_dma_buf", Needs: "`VK_EXT_external_memory_dma_buf`", version: version1,
		present: func(d *Device) bool { return d.hasARMImports() && importsMemory(backend.DMABuf)(d) },
	},
	{
		Names: "cl_arm_import_memory_android_hardware_buffer", Needs: "`VK_ANDROID_external_memory_android_hardware_buffer`",
		present: importsMemory(backend.HardwareBuffer), version: version1,
	},
	{
		Names: "cl_khr_external_memory", Needs: "one of its three kinds of handle", version: compiler.Version{Major: 1, Patch: 1},
		present: func(d *Device) bool { return len(d.Limits.MemoryImports) > 0 },
	},
	{
		Names: "cl_khr_external_memory_android_hardware_buffer", Needs: "`VK_ANDROID_external_memory_android_hardware_buffer`",
		present: importsMemory(backend.HardwareBuffer), version: compiler.Version{Minor: 9, Patch: 2},
	},
	{
		Names: "cl_khr_external_memory_opaque_fd", Needs: "`VK_KHR_external_memory_fd`",
		present: importsMemory(backend.OpaqueFD), version: version1,
	},
	{
		Names: "cl_khr_external_memory_dma_buf", Needs: "`VK_EXT_external_memory_dma_buf`",
		present: importsMemory(backend.DMABuf), version: version1,
	},
	{
		Names: "cl_khr_external_semaphore", Needs: "`VK_KHR_external_semaphore_fd`", version: compiler.Version{Major: 1, Patch: 1},
		present: func(d *Device) bool {
			return d.sharesSemaphores(backend.OpaqueFD) || d.sharesSemaphores(backend.SyncFD)
		},
	},
	{
		Names: "cl_khr_external_semaphore_opaque_fd", Needs: "`VK_KHR_external_semaphore_fd` with opaque descriptors",
		present: func(d *Device) bool { return d.sharesSemaphores(backend.OpaqueFD) }, version: version1,
	},
	{
		Names: "cl_khr_external_semaphore_sync_fd", Needs: "`VK_KHR_external_semaphore_fd` with sync files",
		present: func(d *Device) bool { return d.sharesSemaphores(backend.SyncFD) }, version: version1,
	},
}

const onRequest = "[on request](applications.md#programs-that-look-at-names)"

// languageExtensions are as the built-in compiler has them.
var languageExtensions = []Extension{
	{Names: `cl_khr_byte_addressable_store cl_khr_global_int32_base_atomics cl_khr_global_int32_extended_atomics
		cl_khr_local_int32_base_atomics cl_khr_local_int32_extended_atomics cl_ext_float_atomics
		cl_khr_extended_bit_ops cl_khr_integer_dot_product cl_khr_expect_assume
		cl_khr_work_group_uniform_arithmetic cl_khr_extended_async_copies cl_khr_async_work_group_copy_fence
		cl_khr_spirv_queries cl_khr_spirv_extended_debug_info
		cl_khr_il_program cl_khr_spirv_linkonce_odr cl_khr_spirv_no_integer_wrap_decoration
		cl_amd_media_ops cl_amd_media_ops2 cl_arm_non_uniform_work_group_size
		cl_arm_integer_dot_product_int8 cl_arm_integer_dot_product_accumulate_int8
		cl_arm_integer_dot_product_accumulate_int16 cl_arm_integer_dot_product_accumulate_saturate_int8
		cl_nv_compiler_options cl_nv_pragma_unroll`},
	{Names: "cl_khr_kernel_clock", Needs: "`shaderSubgroupClock`, or for all three scopes `shaderDeviceClock`"},
	{Names: "cl_khr_fp16", Needs: "`shaderFloat16`"},
	{Names: "cl_khr_fp64 cl_amd_fp64", Needs: "`shaderFloat64` and the built-in compiler"},
	{Names: "cles_khr_int64", Needs: "the embedded profile; the full profile always has `long`"},
	{
		Names: "cl_khr_int64_base_atomics cl_khr_int64_extended_atomics",
		Needs: "`shaderBufferInt64Atomics` and `shaderSharedInt64Atomics`",
	},
	{Names: "cl_khr_3d_image_writes cl_khr_depth_images", Needs: "images"},
	{
		Names: `cl_khr_subgroup_ballot cl_khr_subgroup_clustered_reduce cl_khr_subgroup_extended_types
			cl_khr_subgroup_non_uniform_arithmetic cl_khr_subgroup_non_uniform_vote cl_khr_subgroup_rotate
			cl_khr_subgroup_shuffle cl_khr_subgroup_shuffle_relative`,
	},
	{Names: "cl_intel_required_subgroup_size", Needs: "nothing. It is listed unless the device's name has `Adreno`, and else " + onRequest},
	{Names: "cl_qcom_reqd_sub_group_size", Needs: "nothing. It is listed if the device's name has `Adreno`, and else " + onRequest},
	{
		Names: "cl_khr_subgroups",
		Needs: "nothing. It promises independent forward progress, which Vulkan does not, so it is listed only " + onRequest,
	},
	{
		Names: "cl_intel_subgroups cl_intel_subgroups_char cl_intel_subgroups_long cl_intel_subgroups_short",
		Needs: "images. Programs that see the name assume sizes of sub-group, so it is listed only " + onRequest,
	},
}

var absentExtensions = []Extension{
	{Names: "cl_arm_integer_dot_product", Absent: "This is the name of a family; devices list its four members"},
	{Names: "cl_arm_shared_virtual_memory", Absent: "It brings OpenCL 2.0's functions to OpenCL 1.2; use the core ones"},
	{
		Names:  "cl_intel_create_buffer_with_properties",
		Absent: "`clCreateBufferWithProperties` of OpenCL 3.0 replaces it",
	},
	{
		Names: `cl_khr_gl_sharing cl_khr_gl_event cl_khr_gl_depth_images cl_khr_gl_msaa_sharing cl_khr_egl_image cl_khr_egl_event cl_APPLE_gl_sharing
			cl_intel_egl_image_yuv cl_intel_simultaneous_sharing`,
		Absent: "Vulkan cannot import OpenGL or EGL objects; share through `cl_khr_external_memory`",
	},
	{
		Names: `cl_khr_d3d10_sharing cl_khr_d3d11_sharing cl_khr_dx9_media_sharing cl_khr_external_semaphore_dx_fence
			cl_nv_d3d9_sharing cl_nv_d3d10_sharing cl_nv_d3d11_sharing
			cl_intel_d3d11_nv12_media_sharing cl_intel_dx9_media_sharing`,
		Absent: "Direct3D exists only on Windows",
	},
	{
		Names:  "cl_intel_va_api_media_sharing cl_img_use_gralloc_ptr cl_qcom_android_native_buffer_host_ptr",
		Absent: "Import the surface as a dma-buf or a hardware buffer, with `cl_khr_external_memory`",
	},
	{
		Names:  "cl_qcom_ext_host_ptr cl_qcom_ext_host_ptr_iocoherent cl_qcom_ion_host_ptr cl_amd_bus_addressable_memory",
		Absent: "It names memory of the vendor's kernel driver, which Vulkan cannot import",
	},
	{
		Names: `cl_intel_accelerator cl_intel_motion_estimation cl_intel_advanced_motion_estimation
			cl_intel_device_side_avc_motion_estimation cl_intel_spirv_device_side_avc_motion_estimation
			cl_intel_media_block_io cl_intel_spirv_media_block_io`,
		Absent: "It drives video hardware that compute shaders cannot reach",
	},
	{
		Names:  "cl_amd_planar_yuv cl_img_yuv_image cl_intel_packed_yuv cl_intel_planar_yuv",
		Absent: "YUV image formats are not implemented",
	},
	{Names: "cl_khr_mipmap_image cl_khr_mipmap_image_writes cl_img_generate_mipmap", Absent: "Mipmapped images are not implemented"},
	{Names: "cl_khr_srgb_image_writes", Absent: "Few Vulkan drivers can store to sRGB images; write through a view whose order is `CL_RGBA`"},
	{Names: "cl_ext_image_raw10_raw12", Absent: "Vulkan has no format for these packed pixels of cameras; unpack them from a buffer"},
	{Names: "cl_ext_image_unorm_int_2_101010 cl_ext_image_unsigned_10x6_12x4_14x2", Absent: "These image formats are not implemented"},
	{Names: "cl_khr_external_memory_win32 cl_khr_external_semaphore_win32", Absent: "Its handles exist only on Windows"},
	{Names: "cl_khr_icd_unloadable", Absent: "Go's runtime cannot be unloaded"},
	{Names: "cl_khr_terminate_context", Absent: "Vulkan cannot stop work that is running"},
	{Names: "cl_khr_throttle_hints", Absent: "Vulkan has no control of power or clock rates"},
	{Names: "cl_khr_initialize_memory", Absent: "Clearing local and private memory before a kernel is not implemented"},
	{Names: "cl_khr_select_fprounding_mode", Absent: "OpenCL 1.1 deprecated it, and a Vulkan shader has one rounding mode for each width"},
	{Names: "cl_khr_spir", Absent: "It takes LLVM's bitcode, which SPIR-V has replaced; use `clCreateProgramWithIL`"},
	{Names: "cl_khr_subgroup_named_barrier", Absent: "Vulkan has no barrier for some of a group's sub-groups"},
	{Names: "cl_khr_device_enqueue_local_arg_types", Absent: "A Vulkan shader cannot enqueue another"},
	{Names: "cl_khr_command_buffer_multi_device", Absent: "A command buffer is for one queue; join several with events"},
	{Names: "cl_khr_unified_svm", Absent: "Its specification is still being written; use the core functions for shared virtual memory"},
	{Names: "cl_intel_spirv_subgroups", Absent: "Programs take Intel's names for its hardware. The SPIR-V reader takes its instructions all the same"},
	{
		Names:  "cl_ext_cxx_for_opencl",
		Absent: "C++ is not compiled at run time; compile it with clang and use `clCreateProgramWithIL`",
	},
	{Names: "cl_ext_atomic_counters_32 cl_ext_atomic_counters_64", Absent: "Vulkan has no counter hardware; use atomics"},
	{
		Names:  "cl_ext_device_fission cl_intel_device_partition_by_names cl_APPLE_command_queue_select_compute_units",
		Absent: "Vulkan cannot confine work to some compute units",
	},
	{
		Names: `cl_arm_core_id cl_arm_job_slot_selection cl_arm_scheduling_controls cl_arm_thread_limit_hint
			cl_intel_thread_local_exec cl_APPLE_command_queue_priority`,
		Absent: "It controls or shows scheduling that the Vulkan driver keeps to itself",
	},
	{
		Names:  "cl_img_cached_allocations cl_img_mem_properties cl_intel_mem_channel_property cl_intel_mem_force_host_memory",
		Absent: "It is a hint about the vendor's memory system; Scoria places memory by itself",
	},
	{
		Names:  "cl_amd_device_attribute_query cl_nv_device_attribute_query",
		Absent: "Vulkan does not give these figures, and applications take the name as a licence for the vendor's inline assembly",
	},
	{
		Names:  "cl_altera_compiler_mode cl_altera_device_temperature cl_altera_live_object_tracking",
		Absent: "It belongs to an FPGA tool chain",
	},
	{
		Names:  "cl_APPLE_ContextLoggingFunctions cl_intel_driver_diagnostics",
		Absent: "`SCORIA_LOG` does its job",
	},
	{
		Names:  "cl_APPLE_clut cl_APPLE_query_kernel_names",
		Absent: "It has no public specification; `CL_PROGRAM_KERNEL_NAMES` lists kernels",
	},
}
