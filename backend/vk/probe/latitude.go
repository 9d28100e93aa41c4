package probe

import "scoria/compiler/layout"

// A latitude reports whether Vulkan lets a device fail a probe, whose shader asks for all the float controls that the device offers.
// Most of it is in the specification's "Precision and Operation of SPIR-V Instructions".
type latitude func(*layout.Capabilities) bool

func onAnyDevice(*layout.Capabilities) bool { return true }

func withoutRounding(width int) latitude {
	return func(device *layout.Capabilities) bool { return !device.FloatOf(width).RoundToEven }
}

func withoutDenormals(width int) latitude {
	return func(device *layout.Capabilities) bool { return !device.FloatOf(width).PreserveDenormals }
}

func withoutSpecialValues(device *layout.Capabilities) bool {
	return !device.Float32.PreserveSignedZeroInfNaN
}

// latitudes has the probes that ask more than Vulkan promises.
var latitudes = map[string]latitude{
	// GLSL's Fma may be a product and a sum.
	"fma": onAnyDevice, "fma-double": onAnyDevice, "fma-half": onAnyDevice,

	"rounding": withoutRounding(32), "rounding-half": withoutRounding(16), "unsigned-conversion": withoutRounding(32),
	"rounding-default": onAnyDevice,

	// Vulkan's limits of error are wider than OpenCL's.
	"division": onAnyDevice, "division-double": onAnyDevice, "native": onAnyDevice,
	"exp2": onAnyDevice, "log2": onAnyDevice, "sin": onAnyDevice, "image-filter": onAnyDevice,

	"nan": withoutSpecialValues, "signed-zero": withoutSpecialValues, "zero-quotient": withoutSpecialValues,
	"comparisons": withoutSpecialValues, "nan-default": onAnyDevice,

	"denormals": withoutDenormals(32), "denormals-double": withoutDenormals(64), "extremes": withoutDenormals(32),

	// The execution modes cover only some instructions, and not all of these.
	"special-values": onAnyDevice, "denormal-functions": onAnyDevice,

	// Vulkan says nothing of these.
	"subgroup-order": onAnyDevice, "host-addresses": onAnyDevice, "shared-addresses": onAnyDevice, "aliased-addresses": onAnyDevice,
	"image-sizes": onAnyDevice, "forked-exit": onAnyDevice,
}

// VulkanAllowsFailure reports whether a device that gets the probe wrong is still within Vulkan's rules.
func (p *Probe) VulkanAllowsFailure(device *layout.Capabilities) bool {
	allows := latitudes[p.Name]
	return allows != nil && allows(device)
}
