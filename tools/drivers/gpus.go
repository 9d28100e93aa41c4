package main

// A gpu is a Mesa driver, and the device that drm-shim pretends to it.
type gpu struct {
	name string
	// architecture is one for which Debian builds both the driver and the shim.
	architecture string
	icd, shim    string
	env          []string
	// assumed switches the features that a probe decides on hardware, and cannot under a shim.
	assumed string
	// offersFMA says that the driver has VK_KHR_shader_fma, so that fma must cost little more than an addition.
	offersFMA bool
	// Each figure is the sum of these statistics. A leading minus subtracts one.
	instructions, registers, spills []string
}

// suites has the drivers of each of Debian's suites that start under a shim and give statistics.
var suites = map[string][]*gpu{
	"sid":    {radv, nvk, turnip("amd64"), honeykrisp, panvk, v3dv, bifrost, powervr},
	"trixie": {olderRADV, olderNVK, turnip("arm64")},
}

const fuses = "+fused-fma32"

var radv = &gpu{
	name: "radv", architecture: "amd64", icd: "radeon", shim: "amdgpu", env: []string{"AMDGPU_GPU_ID=navi21"}, offersFMA: true,
	instructions: []string{"Instructions"}, registers: []string{"VGPRs"}, spills: []string{"Spilled VGPRs", "Spilled SGPRs"},
}

var olderRADV = &gpu{
	name: radv.name, architecture: radv.architecture, icd: radv.icd, shim: radv.shim, env: radv.env, assumed: fuses,
	instructions: radv.instructions, registers: radv.registers, spills: radv.spills,
}

var nvk = &gpu{
	name: "nvk", architecture: "amd64", icd: "nouveau", shim: "nouveau", env: []string{"NOUVEAU_CHIPSET=172"}, offersFMA: true,
	instructions: []string{"Instruction count"}, registers: []string{"Number of GPRs"}, spills: []string{"Spills to memory"},
}

// olderNVK does not count spills.
var olderNVK = &gpu{
	name: nvk.name, architecture: nvk.architecture, icd: nvk.icd, shim: nvk.shim, env: nvk.env, assumed: fuses,
	instructions: nvk.instructions, registers: nvk.registers,
}

// turnip counts stores to private memory, of which spills are only some.
func turnip(architecture string) *gpu {
	return &gpu{
		name: "turnip", architecture: architecture, icd: "freedreno", shim: "freedreno", env: []string{"FD_GPU_ID=740"},
		instructions: []string{"Instruction Count", "-NOPs Count"}, registers: []string{"Registers used"}, spills: []string{"STP Count"},
	}
}

var honeykrisp = &gpu{
	name: "honeykrisp", architecture: "amd64", icd: "asahi", shim: "asahi", assumed: fuses,
	instructions: []string{"Instructions"}, registers: []string{"GPRs"}, spills: []string{"Spills"},
}

var panvk = &gpu{
	name: "panvk", architecture: "arm64", icd: "panfrost", shim: "panfrost", offersFMA: true,
	env:          []string{"PAN_GPU_ID=a867", "PAN_I_WANT_A_BROKEN_VULKAN_DRIVER=1"},
	instructions: []string{"Instructions"}, registers: []string{"Registers used"}, spills: []string{"Spills"},
}

// v3dv does not count registers.
var v3dv = &gpu{
	name: "v3dv", architecture: "arm64", icd: "broadcom", shim: "v3d", env: []string{"V3D_GPU_ID=71"},
	instructions: []string{"Instruction Count"}, spills: []string{"TMU Spills"},
}

// bifrost is a device of Vulkan 1.0. It has VK_KHR_shader_fma, but a third load alone costs more than the allowance.
var bifrost = &gpu{
	name: "bifrost", architecture: panvk.architecture, icd: panvk.icd, shim: panvk.shim,
	env:          []string{"PAN_GPU_ID=7212", "PAN_I_WANT_A_BROKEN_VULKAN_DRIVER=1"},
	instructions: panvk.instructions, registers: panvk.registers, spills: panvk.spills,
}

// powervr has no buffer device addresses.
var powervr = &gpu{
	name: "powervr", architecture: "arm64", icd: "powervr_mesa", shim: "powervr",
	env:          []string{"PVR_SHIM_DEVICE_BVNC=36.53.104.796", "PVR_I_WANT_A_BROKEN_VULKAN_DRIVER=1"},
	instructions: []string{"Inst group count"}, registers: []string{"Temp count"}, spills: []string{"Spill count"},
}
