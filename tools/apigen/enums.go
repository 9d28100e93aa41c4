package main

import (
	"slices"
	"strings"
)

// A group is a Go type for some of OpenCL's constants.
type group struct {
	name string
	// heading is the C type under which the registry lists the constants.
	heading string
	// prefix starts the Go names of constants whose own names are too short.
	prefix string
	// extra has constants that the registry lists elsewhere.
	extra string
}

var packedGroups = []group{
	{name: "PlatformInfo", heading: "cl_platform_info"},
	{name: "DeviceInfo", heading: "cl_device_info"},
	{name: "ContextInfo", heading: "cl_context_info"},
	{name: "CommandQueueInfo", heading: "cl_command_queue_info"},
	{name: "ExecutionStatus", heading: "command execution status"},
	{name: "MemObjectType", heading: "cl_mem_object_type"},
	{name: "MemInfo", heading: "cl_mem_info"},
	{name: "ImageInfo", heading: "cl_image_info"},
	{name: "PipeInfo", heading: "cl_pipe_info"},
	{name: "AddressingMode", heading: "cl_addressing_mode"},
	{name: "FilterMode", heading: "cl_filter_mode"},
	{name: "SamplerInfo", heading: "cl_sampler_info"},
	{name: "ProgramInfo", heading: "cl_program_info"},
	{name: "ProgramBuildInfo", heading: "cl_program_build_info"},
	{name: "KernelInfo", heading: "cl_kernel_info"},
	{name: "KernelArgInfo", heading: "cl_kernel_arg_info"},
	{name: "KernelWorkGroupInfo", heading: "cl_kernel_work_group_info"},
	{name: "KernelSubGroupInfo", heading: "cl_kernel_sub_group_info"},
	{name: "KernelExecInfo", heading: "cl_kernel_exec_info"},
	{name: "EventInfo", heading: "cl_event_info"},
	{name: "ProfilingInfo", heading: "cl_profiling_info"},
	{name: "CommandType", heading: "cl_command_type"},
	{name: "ChannelOrder", heading: "cl_channel_order", prefix: "Order"},
	{name: "ChannelType", heading: "cl_channel_type"},
	{name: "BufferCreateType", heading: "cl_buffer_create_type"},
	{name: "BuildStatus", heading: "cl_build_status"},
	{name: "BinaryType", heading: "cl_program_binary_type"},
	{name: "CacheType", heading: "cl_device_mem_cache_type", prefix: "Cache"},
	{name: "LocalMemType", heading: "cl_device_local_mem_type", prefix: "Memory"},
	{name: "AddressQualifier", heading: "cl_kernel_arg_address_qualifier"},
	{name: "AccessQualifier", heading: "cl_kernel_arg_access_qualifier"},
	{name: "CommandBufferInfo", heading: "cl_command_buffer_info_khr"},
	{name: "CommandBufferState", heading: "cl_command_buffer_state_khr"},
	{name: "MutableCommandInfo", heading: "cl_mutable_command_info_khr"},
	{name: "UpdateType", heading: "cl_command_buffer_update_type_khr"},
	{name: "ImageRequirement", heading: "cl_image_requirements_info_ext"},
	{name: "SemaphoreInfo", heading: "cl_semaphore_info_khr", extra: "CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR"},
	{name: "SemaphoreType", heading: "cl_semaphore_type"},
	{name: "SemaphoreHandleType", heading: "cl_external_semaphore_handle_type_khr"},
	{name: "AllocationType", heading: "cl_unified_shared_memory_type_intel"},
	{name: "AllocationInfo", heading: "cl_mem_alloc_info_intel", extra: "CL_MEM_ALLOC_FLAGS_INTEL"},
	{name: "ImportType", heading: "cl_import_properties_arm"},
	{name: "Property", heading: "cl_context_properties", prefix: "Prop", extra: `
		CL_QUEUE_PROPERTIES CL_QUEUE_SIZE CL_QUEUE_PRIORITY_KHR
		CL_COMMAND_BUFFER_MUTABLE_DISPATCH_ASSERTS_KHR CL_MUTABLE_DISPATCH_UPDATABLE_FIELDS_KHR CL_MUTABLE_DISPATCH_ASSERTS_KHR
		CL_SAMPLER_NORMALIZED_COORDS CL_SAMPLER_ADDRESSING_MODE
		CL_SAMPLER_FILTER_MODE CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT CL_MEM_DEVICE_HANDLE_LIST_KHR
		CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR CL_EXTERNAL_MEMORY_HANDLE_ANDROID_HARDWARE_BUFFER_KHR
		CL_COMMAND_BUFFER_FLAGS_KHR CL_SEMAPHORE_TYPE_KHR CL_SEMAPHORE_DEVICE_HANDLE_LIST_KHR
		CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR CL_SEMAPHORE_HANDLE_SYNC_FD_KHR
		CL_MEM_ALLOC_FLAGS_INTEL CL_IMPORT_TYPE_ARM CL_IMPORT_DMA_BUF_DATA_CONSISTENCY_WITH_HOST_ARM`},
}

var bitGroups = []group{
	{name: "DeviceTypeBits", heading: "cl_device_type"},
	{name: "FPBits", heading: "cl_device_fp_config"},
	{name: "ExecBits", heading: "cl_device_exec_capabilities"},
	{name: "QueueBits", heading: "cl_command_queue_properties"},
	{name: "MemBits", heading: "cl_mem_flags"},
	{name: "MapBits", heading: "cl_map_flags"},
	{name: "MigrationBits", heading: "cl_mem_migration_flags"},
	{name: "UnifiedBits", heading: "cl_unified_shared_memory_capabilities_intel"},
	{name: "AllocationBits", heading: "cl_mem_alloc_flags_intel"},
	{name: "SVMBits", heading: "cl_device_svm_capabilities"},
	{name: "AtomicBits", heading: "cl_device_atomic_capabilities"},
	{name: "FPAtomicBits", heading: "cl_device_fp_atomic_capabilities_ext"},
	{name: "DotProductBits", heading: "cl_device_integer_dot_product_capabilities"},
	{name: "KernelClockBits", heading: "cl_device_kernel_clock_capabilities_khr"},
	{name: "PriorityBits", heading: "cl_queue_priority_khr"},
	{name: "CommandBufferFlags", heading: "cl_command_buffer_flags_khr"},
	{name: "MutableDispatchBits", heading: "cl_mutable_dispatch_fields_khr"},
	{name: "MutableAssertBits", heading: "cl_mutable_dispatch_asserts_khr"},
	{name: "TypeQualifierBits", heading: "cl_kernel_arg_type_qualifier"},
	{name: "CommandBufferBits", heading: "cl_device_command_buffer_capabilities_khr"},
}

// preferred gives the name to use for a value that has several.
var preferred = map[string]string{
	"CL_DEVICE_QUEUE_PROPERTIES":                   "CL_DEVICE_QUEUE_ON_HOST_PROPERTIES",
	"CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE_KHR": "CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE",
}

// terminators end lists, and belong to no group.
var terminators = set("CL_SEMAPHORE_DEVICE_HANDLE_LIST_END_KHR")

func (r *registry) members(g group) []string {
	names := append(r.constants(g.heading), strings.Fields(g.extra)...)
	for i, name := range names {
		if better, ok := preferred[name]; ok {
			names[i] = better
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return terminators[name] })
}

func (g group) goName(constant string) string {
	if g.name == "ChannelOrder" && !slices.Contains([]string{"CL_INTENSITY", "CL_LUMINANCE", "CL_DEPTH"}, constant) {
		name := strings.TrimPrefix(constant, "CL_")
		return g.prefix + strings.ToUpper(name[:1]) + name[1:]
	}
	return g.prefix + camel(constant)
}

func (r *registry) packedEnums() []byte {
	p := newGoFile("packedenums")
	for _, g := range packedGroups {
		r.packedGroup(p, g)
	}
	return p.Bytes()
}

func (r *registry) packedGroup(p *printer, g group) {
	names, table := r.members(g), lowerFirst(g.name)+"Table"
	p.linef("// %s is a packed %s.\ntype %[1]s uint8\n", g.name, g.heading)
	p.linef("// The values of %s.\nconst (\n%[1]sInvalid %[1]s = iota", g.name)
	for _, name := range names {
		p.linef("%s", g.goName(name))
	}
	p.linef(")\n\nvar %s = [...]constant{\n{%q, invalid},", table, "invalid "+g.name)
	for _, name := range names {
		p.linef("{%q, %#x},", name, uint32(r.values[name]))
	}
	p.linef("}\n\n// %sFromCL packs a raw value. An unknown one gives %[1]sInvalid.", g.name)
	p.linef("func %sFromCL(raw uint32) %[1]s { return %[1]s(find(%s[:], raw)) }\n", g.name, table)
	p.linef("// ToCL returns the raw value.\nfunc (e %s) ToCL() uint32 { return at(%s[:], uint8(e)).raw }\n", g.name, table)
	p.linef("// String returns the CL_ name.\nfunc (e %s) String() string { return at(%s[:], uint8(e)).name }\n", g.name, table)
}

func (r *registry) bitFields() []byte {
	p := newGoFile("packedenums")
	for _, g := range bitGroups {
		names, table := r.members(g), "namesOf"+g.name
		p.linef("// %s is a %s.\ntype %[1]s uint64\n\n// The bits of %[1]s.\nconst (", g.name, g.heading)
		for _, name := range names {
			p.linef("%s %s = %#x", g.goName(name), g.name, r.values[name])
		}
		p.linef(")\n\nvar %s = [...]constant{", table)
		for _, name := range names {
			p.linef("{%q, %#x},", name, r.values[name])
		}
		p.linef("}\n\n// Any reports whether b has any bit of mask.\nfunc (b %s) Any(mask %[1]s) bool { return b&mask != 0 }\n", g.name)
		p.linef("// String joins the CL_ names of the bits.")
		p.linef("func (b %s) String() string { return bitNames(%s[:], uint64(b)) }\n", g.name, table)
	}
	return p.Bytes()
}

func (r *registry) errorCodes() []byte {
	p := newGoFile("packedenums")
	names := r.constants("Error codes")
	p.linef("// The error codes.\nconst (")
	for _, name := range names {
		p.linef("%s Code = %d", camel(name), r.values[name])
	}
	p.linef(")\n\nvar codeNames = map[Code]string{")
	for _, name := range names {
		p.linef("%s: %q,", camel(name), name)
	}
	p.linef("}")
	return p.Bytes()
}
