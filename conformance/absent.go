package conformance

import (
	"slices"
	"strings"
)

// An absence is how some CTS tests show that they found a feature missing, and so
// tested nothing, although they report a pass. Tests that leave out only some of their
// types are not here, nor are those that check the errors of a missing feature.
type absence struct {
	tests   Pattern
	feature string
	// shown is given the test's output.
	shown func(output string) bool
}

func says(phrases ...string) func(string) bool {
	return func(output string) bool {
		return !slices.ContainsFunc(phrases, func(phrase string) bool { return !strings.Contains(output, phrase) })
	}
}

func omits(phrase string) func(string) bool {
	return func(output string) bool { return !strings.Contains(output, phrase) }
}

const (
	noDouble       = "double"
	noHalf         = "half"
	noLong         = "64-bit integers"
	noImages       = "images"
	noSecondDevice = "second device"
	noOutOfOrder   = "out-of-order queues"
	noMipmaps      = "cl_khr_mipmap_image"
)

var absences = []absence{
	{Pattern{"allocations", "image*"}, noImages, says("does not support images")},
	{Pattern{"api", "get_image3d_info"}, "3D images", says("support 3D images")},
	{Pattern{"api", "min_max_write_image_args"}, "written images", says("reports 0 for a max write image")},
	{Pattern{"api", "native_kernel"}, "native kernels", says("not support CL_EXEC_NATIVE_KERNEL")},
	{Pattern{"api", "queue_hint"}, "queue hints", says("priority_hints is not", "throttle_hints is not")},
	{Pattern{"api", "queue_properties"}, "cl_khr_create_command_queue", says("create_command_queue is not")},
	{Pattern{"atomics", "atomic_add_index*"}, "atomics", says("Base atomics not")},
	{Pattern{"basic", "async_copy_*_to_*[23]D"}, "cl_khr_extended_async_copies", says("not support extended async")},
	{Pattern{"basic", "async_work_group_copy_fence_*"}, "cl_khr_async_work_group_copy_fence", says("not support extended async")},
	{Pattern{"bruteforce", "*_cr"}, "correctly rounded division and square root", says("Correctly rounded divide and sqrt are not")},
	{Pattern{"buffers", "*long"}, noLong, says("not support 64-bit")},
	{Pattern{"buffers", "image_migrate"}, noImages, says("does not support images")},
	{Pattern{"buffers", "sub_buffers_read_write_dual_devices"}, noSecondDevice, says("only one device")},
	{Pattern{"c11_atomics", "svm_*"}, "SVM atomics", says("SVM_ATOMICS not")},
	{Pattern{"cl_get_info", "3D"}, "3D images", says("3D image is not")},
	{Pattern{"cl_read_write_images", ""}, noMipmaps, says("not support cl_khr_mipmap_image")},
	{Pattern{"compiler", "options_denorm_cache"}, "float denormals", says("not support denormalized")},
	{Pattern{"contractions", "*double*"}, noDouble, says("Double is not")},
	{Pattern{"device_partition", ""}, "sub-devices of this kind", omits("Testing on device")},
	{Pattern{"events", ""}, noOutOfOrder, says("not support out-of-order")},
	{Pattern{"events", "*_multi_device"}, noSecondDevice, says("Failed to obtain two devices")},
	{Pattern{"image_streams", ""}, noMipmaps, says("not support cl_khr_mipmap_image")},
	{Pattern{"integer_ops", "*long_*"}, noLong, says("64 bit integers are not")},
	{Pattern{"mem_host_flags", "*_image"}, noImages, says("Images are not")},
	{Pattern{"multiples", "two_devices"}, noSecondDevice, says("unable to get two devices")},
	{Pattern{"pipes", ""}, "cl_khr_subgroups", says("cl_khr_subgroups is not")},
	{Pattern{"pipes", "*double"}, noDouble, says("cl_khr_fp64 is not")},
	{Pattern{"pipes", "*half"}, noHalf, says("cl_khr_fp16 is not")},
	{Pattern{"pipes", "*long"}, noLong, says("not support 64-bit")},
	{Pattern{"profiling", "*long"}, noLong, says("Long types unsupported")},
	{Pattern{"select", "*double*"}, noDouble, says("Skipping double")},
	{Pattern{"select", "*half*"}, noHalf, says("Skipping half")},
	{Pattern{"select", "*long*"}, noLong, says("Long types unsupported")},
	{Pattern{"spirv_new", "*double*"}, noDouble, says("cl_khr_fp64 not")},
	{Pattern{"spirv_new", "*half*"}, noHalf, says("cl_khr_fp16 not")},
	{Pattern{"svm", ""}, "SVM of this level", says("Requested SVM level")},
	{Pattern{"svm", "svm_fine_grain_*"}, "memory_scope_all_svm_devices", says("all_svm_devices not")},
}

// absentFeature returns the feature for lack of which a passing test did nothing, or "".
func absentFeature(t Test, output string) string {
	for _, a := range absences {
		if a.tests.matches(t.Suite, t.Name) && a.shown(output) {
			return a.feature
		}
	}
	return ""
}
