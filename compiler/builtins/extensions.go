package builtins

import (
	"strings"

	"scoria/compiler/layout"
)

func always(*layout.Target) bool            { return true }
func hasHalf(t *layout.Target) bool         { return t.Float16.Supported }
func hasDouble(t *layout.Target) bool       { return t.Float64.Supported }
func hasImages(t *layout.Target) bool       { return t.Images }
func hasInt64Atomics(t *layout.Target) bool { return t.Int64 && t.Int64Atomics }

func hasDoubleAtomics(t *layout.Target) bool { return hasDouble(t) && hasInt64Atomics(t) }

func isAdreno(t *layout.Target) bool    { return t.Adreno }
func isNotAdreno(t *layout.Target) bool { return !t.Adreno }

// offer is a set of names, separated by spaces, and the targets that have them.
type offer struct {
	needs requirement
	names string
}

var extensions = []offer{
	{always, `cl_khr_global_int32_base_atomics cl_khr_global_int32_extended_atomics
		cl_khr_local_int32_base_atomics cl_khr_local_int32_extended_atomics cl_ext_float_atomics
		cl_khr_extended_bit_ops cl_khr_integer_dot_product cl_amd_media_ops cl_amd_media_ops2
		cl_arm_integer_dot_product_int8 cl_arm_integer_dot_product_accumulate_int8
		cl_arm_integer_dot_product_accumulate_int16 cl_arm_integer_dot_product_accumulate_saturate_int8
		cl_khr_work_group_uniform_arithmetic cl_khr_extended_async_copies cl_khr_async_work_group_copy_fence`},
	{hasClock, "cl_khr_kernel_clock"},
	{func(t *layout.Target) bool { return t.Embedded }, "cles_khr_int64"},
	{hasHalf, "cl_khr_fp16"},
	{hasDouble, "cl_khr_fp64 cl_amd_fp64"},
	{hasInt64Atomics, "cl_khr_int64_base_atomics cl_khr_int64_extended_atomics"},
	{hasImages, "cl_khr_3d_image_writes cl_khr_depth_images"},
	{always, `cl_khr_subgroup_extended_types cl_khr_subgroup_non_uniform_vote cl_khr_subgroup_ballot
		cl_khr_subgroup_non_uniform_arithmetic cl_khr_subgroup_shuffle cl_khr_subgroup_shuffle_relative
		cl_khr_subgroup_clustered_reduce cl_khr_subgroup_rotate`},
	// Programs tell Intel's GPUs from Qualcomm's by these, so a device has one of them.
	{isNotAdreno, "cl_intel_required_subgroup_size"},
	{isAdreno, "cl_qcom_reqd_sub_group_size"},
}

// unlistedExtensions have their functions, but are listed only on request. The front end's table says why.
var unlistedExtensions = []offer{
	{always, "cl_khr_subgroups"},
	{hasImages, "cl_intel_subgroups cl_intel_subgroups_char cl_intel_subgroups_short cl_intel_subgroups_long"},
	{isAdreno, "cl_intel_required_subgroup_size"},
	{isNotAdreno, "cl_qcom_reqd_sub_group_size"},
}

var features = []offer{
	{always, `__opencl_c_int64 __opencl_c_subgroups __opencl_c_work_group_collective_functions __opencl_c_pipes
		__opencl_c_atomic_order_acq_rel __opencl_c_atomic_order_seq_cst __opencl_c_atomic_scope_device
		__opencl_c_integer_dot_product_input_4x8bit __opencl_c_integer_dot_product_input_4x8bit_packed
		__opencl_c_ext_fp32_global_atomic_add __opencl_c_ext_fp32_local_atomic_add
		__opencl_c_ext_fp32_global_atomic_min_max __opencl_c_ext_fp32_local_atomic_min_max`},
	{hasDouble, "__opencl_c_fp64"},
	{hasClock, "__opencl_c_kernel_clock_scope_sub_group"},
	{hasDeviceClock, "__opencl_c_kernel_clock_scope_device __opencl_c_kernel_clock_scope_work_group"},
	{hasDoubleAtomics, `__opencl_c_ext_fp64_global_atomic_add __opencl_c_ext_fp64_local_atomic_add
		__opencl_c_ext_fp64_global_atomic_min_max __opencl_c_ext_fp64_local_atomic_min_max`},
	{hasImages, "__opencl_c_images __opencl_c_3d_image_writes __opencl_c_read_write_images"},
}

// Extensions returns the extensions whose built-in functions the library has for a target.
func Extensions(target layout.Target) []string { return offered(extensions, &target) }

// UnlistedExtensions returns those that a device lists only if the user asks.
func UnlistedExtensions(target layout.Target) []string { return offered(unlistedExtensions, &target) }

// Features is Extensions for the optional features of OpenCL C 3.0. Those that
// need no built-in functions, such as the generic address space, are not listed.
func Features(target layout.Target) []string { return offered(features, &target) }

func offered(offers []offer, t *layout.Target) []string {
	var names []string
	for _, o := range offers {
		if o.needs(t) {
			names = append(names, strings.Fields(o.names)...)
		}
	}
	return names
}
