package doctor

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"scoria/backend"
	"scoria/backend/vk/probe"
	"scoria/tools/cl"
)

// A Device is what the doctor has learnt of one device.
type Device struct {
	Name     string    `json:"name"`
	Driver   string    `json:"driver"`
	Features []Feature `json:"features"`
	Switches []Switch  `json:"switches"`
	Findings []Finding `json:"probes"`
	// MayFail names the probes that ask more than Vulkan promises of this device.
	MayFail []string `json:"vulkan_allows_failing,omitempty"`
}

// A Feature is something that OpenCL programs can use.
type Feature struct {
	Name    string  `json:"name"`
	Support Support `json:"support"`
	Vulkan  string  `json:"vulkan,omitempty"` // what native support needs
}

// Support says how a device comes by a feature.
type Support string

// The kinds of support.
const (
	Native   Support = "native"
	Emulated Support = "emulated"
	Absent   Support = "absent"
)

// A Switch is a name that SCORIA_FEATURES takes.
type Switch struct {
	Name     string `json:"name"`
	On       bool   `json:"on"`
	Default  bool   `json:"default"`
	Reason   string `json:"reason"`
	Requires string `json:"requires,omitempty"`

	Group backend.FeatureGroup `json:"group"`
	// Basis says what decided the state, and Probes names those that do unless something overrides them.
	Basis  backend.Basis `json:"decided_by"`
	Probes []string      `json:"probes,omitempty"`
}

// DriverOf describes the Vulkan driver beneath a device.
func DriverOf(info *backend.Info) string {
	return strings.TrimSpace(info.DriverName+" "+info.DriverInfo) + ", Vulkan " + info.APIVersion
}

// NewDevice describes a device from the backend's view of it.
func NewDevice(info *backend.Info) Device {
	d := Device{Name: info.Name, Driver: DriverOf(info)}
	for _, f := range info.Features() {
		d.Switches = append(d.Switches, Switch{f.Name, f.Enabled, f.Default, f.Reason, f.Requires, f.Group, f.Basis, f.Probes})
	}
	for _, p := range probe.All {
		if p.VulkanAllowsFailure(&info.Target.Capabilities) {
			d.MayFail = append(d.MayFail, p.Name)
		}
	}
	return d
}

func (d *Device) lookup(name string) Switch {
	if i := slices.IndexFunc(d.Switches, func(s Switch) bool { return s.Name == name }); i >= 0 {
		return d.Switches[i]
	}
	return Switch{}
}

func (d *Device) enabled(name string) bool { return d.lookup(name).On }

// In place of a switch, a feature may rest on one of these.
const (
	onCore     = "Vulkan" // native everywhere
	onSoftware = ""       // Vulkan has no counterpart
)

// openCLFeatures says what makes each feature native. One with a sign is absent unless the device lists
// that extension or OpenCL C feature; the others are always there.
var openCLFeatures = []struct{ name, sign, basis string }{
	{"Pointers to any buffer", "cl_ext_buffer_device_address", "device-addresses"},
	{"char arithmetic", "", "int8"},
	{"short arithmetic", "", "int16"},
	{"long arithmetic", "__opencl_c_int64", "int64"},
	{"char loads and stores", "", "storage8"},
	{"short and half loads and stores", "", "storage16"},
	{"half arithmetic", "cl_khr_fp16", "fp16"},
	{"double", "cl_khr_fp64", "fp64"},
	{"fma", "", "fused-fma32"},
	{"Double fma", "cl_khr_fp64", "fused-fma64"},
	{"Correctly rounded division and sqrt", "", "exact-division32"},
	{"Accurate maths functions", "", onSoftware},
	{"32-bit atomics", "cl_khr_global_int32_base_atomics", onCore},
	{"64-bit atomics", "cl_khr_int64_base_atomics", "int64-atomics"},
	{"Float atomics", "__opencl_c_ext_fp32_global_atomic_add", "fp32-atomics"},
	{"Double atomics", "__opencl_c_ext_fp64_global_atomic_add", "fp64-atomics"},
	{"Acquire and release ordering", "__opencl_c_atomic_order_acq_rel", "memory-model"},
	{"Integer dot products", "cl_khr_integer_dot_product", "dot-product"},
	{"Extended bit operations", "cl_khr_extended_bit_ops", onSoftware},
	{"Sub-groups", "__opencl_c_subgroups", "subgroups"},
	{"Work-group functions", "__opencl_c_work_group_collective_functions", onSoftware},
	{"Kernel clocks", "cl_khr_kernel_clock", "subgroup-clock"},
	{"Generic address space", "__opencl_c_generic_address_space", onSoftware},
	{"Program-scope variables", "__opencl_c_program_scope_global_variables", onSoftware},
	{"printf", "", onSoftware},
	{"Images", "__opencl_c_images", onCore},
	{"Linear filtering", "__opencl_c_images", "precise-filtering"},
	{"Image writes in any format", "__opencl_c_images", "write-without-format"},
	{"Read-write images in any format", "__opencl_c_read_write_images", "read-without-format"},
	{"3D image writes", "cl_khr_3d_image_writes", onCore},
	{"2D images from buffers", "cl_khr_image2d_from_buffer", "linear-images"},
	{"Mapping without a copy", "", "unified-memory"},
	{"CL_MEM_USE_HOST_PTR without a copy", "", "host-import"},
	{"Shared virtual memory", signSVM, "svm"},
	{"Profiling", "", "timestamps"},
	{"SPIR-V programs", "cl_khr_il_program", onSoftware},
	{"Command buffers", "cl_khr_command_buffer", onCore},
	{"Semaphores", "cl_khr_semaphore", onSoftware},
	{"External semaphores", "cl_khr_external_semaphore", "external-semaphores"},
	{"External memory", "cl_khr_external_memory", "external-memory"},
	{"AHardwareBuffer import", "cl_khr_external_memory_android_hardware_buffer", "hardware-buffers"},
	{"dma-buf import", "cl_khr_external_memory_dma_buf", "dma-buf"},
	{"Pipes", "__opencl_c_pipes", onSoftware},
	{"Device-side enqueue", "__opencl_c_device_enqueue", onSoftware},
}

// signSVM stands for a query, since shared virtual memory has no name in the device's lists.
const signSVM = "svm"

// ListFeatures fills in d.Features, from what the device tells OpenCL programs.
func (d *Device) ListFeatures(device cl.Device) {
	d.listFeatures(func(sign string) bool {
		if sign == signSVM {
			capabilities, err := cl.Info[uint64](device, cl.DEVICE_SVM_CAPABILITIES)
			return err == nil && capabilities != 0
		}
		return device.Has(sign)
	})
}

func (d *Device) listFeatures(has func(sign string) bool) {
	for _, f := range openCLFeatures {
		feature := Feature{Name: f.name, Support: Emulated, Vulkan: f.basis}
		if s := d.lookup(f.basis); s.Name != "" {
			feature.Vulkan = fmt.Sprintf("%s (%s)", cmp.Or(s.Requires, "a driver that passes a probe"), s.Name)
		}
		switch {
		case f.sign != "" && !has(f.sign):
			feature.Support = Absent
		case f.basis == onCore || d.enabled(f.basis):
			feature.Support = Native
		}
		d.Features = append(d.Features, feature)
	}
}
