package clspv

import (
	"fmt"
	"strings"

	"scoria/compiler/layout"
	"scoria/compiler/spirv/spv"
)

// AddressBits returns the width of size_t and of pointers in clspv's kernels.
func AddressBits(t *layout.Target) int {
	if t.DeviceAddresses && t.Int64 {
		return 64
	}
	return 32
}

// hasImages is stricter than the target, because clspv gives its storage images no format.
func hasImages(t *layout.Target) bool { return t.Images && t.WriteWithoutFormat }

func hasHalf(t *layout.Target) bool { return t.Float16.Supported && t.Storage16 }

// Extensions returns the language extensions that clspv can compile for a target.
func Extensions(t *layout.Target) []string {
	return offered([]offer{
		{true, `cl_khr_global_int32_base_atomics cl_khr_global_int32_extended_atomics
			cl_khr_local_int32_base_atomics cl_khr_local_int32_extended_atomics`},
		{t.Embedded && t.Int64, "cles_khr_int64"},
		{hasHalf(t), "cl_khr_fp16"},
		{hasImages(t), "cl_khr_3d_image_writes"},
	})
}

// Features is Extensions for the optional features of OpenCL C 3.0.
func Features(t *layout.Target) []string {
	return offered([]offer{
		{true, "__opencl_c_atomic_order_acq_rel __opencl_c_atomic_scope_device"},
		{t.Int64, "__opencl_c_int64"},
		{hasImages(t), "__opencl_c_images __opencl_c_3d_image_writes"},
		{hasImages(t) && t.ReadWithoutFormat, "__opencl_c_read_write_images"},
	})
}

// offer is some words, separated by spaces, and whether they apply.
type offer struct {
	applies bool
	words   string
}

func offered(offers []offer) (words []string) {
	for _, o := range offers {
		if o.applies {
			words = append(words, strings.Fields(o.words)...)
		}
	}
	return words
}

// narrowStorage keeps narrow types out of push constants and uniform buffers,
// about which a Target promises nothing, and out of storage buffers that lack them.
func narrowStorage(bits int, inBuffers bool) string {
	flag := fmt.Sprintf("-no-%dbit-storage=ubo,pushconstant", bits)
	if !inBuffers {
		flag += ",ssbo"
	}
	return flag
}

// Flags returns the arguments that make clspv compile for a target.
func Flags(t *layout.Target) []string {
	return offered([]offer{
		{true, `-cl-kernel-arg-info -long-vector -global-offset -cl-arm-non-uniform-work-group-size
			-module-constants-in-storage-buffer -enable-printf`},
		{true, fmt.Sprint("-printf-buffer-size=", layout.PrintfBufferSize)},
		{true, "-spv-version=" + versionName(min(t.SPIRVVersion, spv.Version(1, 5)))},
		{true, fmt.Sprint("-max-pushconstant-size=", t.MaxPushConstants, " -max-ubo-size=", t.MaxUniformBuffer)},
		{true, narrowStorage(8, t.Storage8) + " " + narrowStorage(16, t.Storage16)},
		{true, "-enable-feature-macros=" + strings.Join(Features(t), ",")},
		{AddressBits(t) == 64, "-arch=spir64 -physical-storage-buffers"},
		{t.Embedded, "-D__EMBEDDED_PROFILE__=1"},
		{t.UniformStandardLayout, "-std430-ubo-layout"},
		{t.Int8, "-rewrite-packed-structs"},
		{!t.Int8, "-int8=0"},
		{!hasHalf(t), "-fp16=0"},
		// clspv crashes on, or writes invalid code for, many built-in functions of doubles.
		{true, "-fp64=0"},
		{!hasImages(t), "-images=0"},
	})
}
