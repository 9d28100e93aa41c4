package vk

import (
	"scoria/backend/vk/vulkan"
	"scoria/compiler/layout"
)

type floatConfig struct{ floatControls, roundFloats, denormals bool }

// floatFeatures say how exact the driver's floating-point arithmetic is.
func (c *config) floatFeatures(p *vulkan.PhysicalDevice, d driver) []feature {
	half, double := &c.Float16.Supported, &c.Float64.Supported
	return []feature{
		offered("float-controls", &c.floatControls, p.Has(vulkan.ExtFloatControls),
			"VK_KHR_shader_float_controls", "Asking for NaN, signed zero and rounding to even"),
		byName("rounding-mode32", &c.roundFloats, !d.nvidia(),
			"Asking for floats to round to even. NVIDIA does so anyway, and when asked divides three times more slowly"),
		offered("denormals", &c.denormals, true,
			"shaderDenormPreserveFloat16, 32 or 64", "Asking for denormals, at the widths that offer them").needing(&c.floatControls),
		suspected("truncation32", &c.Float32.Truncates,
			"The built-in functions allow for float arithmetic that rounds toward zero", "rounding").
			settled(false, func() bool { return c.floatControls && c.roundFloats && offersRounding(p, single) }),
		trusted("fused-fma16", &c.Float16.FusedFMA, "The driver's half fma rounds once", "fma-half").needing(half),
		trusted("fused-fma32", &c.Float32.FusedFMA, "The driver's float fma rounds once", "fma"),
		trusted("fused-fma64", &c.Float64.FusedFMA, "The driver's double fma rounds once", "fma-double").needing(double),
		trusted("exact-division32", &c.Float32.ExactDivision, "Float division and square root are correctly rounded", "division"),
		trusted("exact-division64", &c.Float64.ExactDivision,
			"Double division and square root are correctly rounded", "division-double").needing(double),
		trusted("accurate-native", &c.Float32.AccurateNative,
			"exp2, log2, sin, cos, sqrt and rsqrt keep their accuracy over their whole range", "native"),
		trusted("nan-comparisons", &c.ComparesNaN, "isnan, isinf and isfinite compare, else they test bits", "comparisons"),
	}
}

// describeFloats chooses the execution modes of each width.
func (a *adapter) describeFloats() {
	p, c := a.physical, &a.config
	for i, f := range []*layout.Float{&c.Float16, &c.Float32, &c.Float64} {
		if f.Supported = f.Supported || f == &c.Float32; !f.Supported {
			*f = layout.Float{}
			continue
		}
		f.PreserveSignedZeroInfNaN = c.floatControls && p.Floats[i].SignedZeroInfNaN
		f.RoundToEven = c.floatControls && (c.roundFloats || i != single) && offersRounding(p, i)
		f.PreserveDenormals = c.denormals &&
			offersMode(p, i, p.DenormalIndependence, func(f vulkan.FloatControls) bool { return f.Denormals })
	}
}

// single is the index of float among the widths of vulkan.Properties.Floats.
const single = 1

func offersRounding(p *vulkan.PhysicalDevice, width int) bool {
	return offersMode(p, width, p.RoundingIndependence, func(f vulkan.FloatControls) bool { return f.RoundToEven })
}

// offersMode reports whether a float width, and every width tied to it, has a mode.
func offersMode(p *vulkan.PhysicalDevice, width int, ties vulkan.Independence, has func(vulkan.FloatControls) bool) bool {
	for other, present := range []bool{p.Features.Float16, true, p.Features.Float64} {
		apart := ties == vulkan.IndependentAll || ties == vulkan.Independent32 && (width == single || other == single)
		if (other == width || present && !apart) && !has(p.Floats[other]) {
			return false
		}
	}
	return true
}
