package vk

import (
	"scoria/backend"
	"scoria/backend/vk/vulkan"
	"scoria/compiler/layout"
)

type floatConfig struct{ floatControls, denormals, fmaInstruction, imitateTruncation bool }

// The indices of the widths in vulkan.Properties.Floats.
const (
	halfWidth = iota
	singleWidth
	doubleWidth
)

// floatFeatures say how exact the driver's floating-point arithmetic is.
func (c *config) floatFeatures(p *vulkan.PhysicalDevice, d driver) []feature {
	half, double := &c.Float16.Supported, &c.Float64.Supported
	imitating := func() bool { return c.imitateTruncation }
	truncation := func(name string, width int, reason, probe string) feature {
		return suspected(name, &c.float(width).Truncates, reason, probe).
			settled(true, imitating).
			settled(false, func() bool {
				return c.floatControls && offersRounding(p, width)
			})
	}
	fused := func(name string, width int, reason, probe string) feature {
		return trusted(name, &c.float(width).FusedFMA, reason, probe).
			settled(false, func() bool { return c.emulatesTruncation(p, width) }).
			settled(true, func() bool { return c.fmaInstruction && p.Features.FMA[width] })
	}
	// Widths that are tied must ask for the same mode.
	halfRounding := "rounding-half"
	if areTied(p.RoundingIndependence, halfWidth, singleWidth) {
		halfRounding = "rounding"
	}
	return []feature{
		{
			name: "imitate-truncation", state: &c.imitateTruncation, possible: true, group: backend.Debugging, basis: backend.ByDefault,
			reason: "Floats and halves round toward zero, as on PowerVR",
		},
		offered("float-controls", &c.floatControls, p.Has(vulkan.ExtFloatControls),
			"VK_KHR_shader_float_controls", "Asking for NaN, signed zero and a way of rounding"),
		byName("float-controls2", &c.FastMathModes, !d.nvidia(),
			"Asking for NaN and signed zero in GLSL's instructions too. NVIDIA honours them anyway").
			requiring(p.Features.FloatControls2, "shaderFloatControls2").needing(&c.floatControls),
		suspected("rounding-mode32", &c.RoundsWhenDividing,
			"Asking for floats to round to even in kernels that divide them too. NVIDIA rounds so anyway, and when asked divides three times more slowly",
			"rounding-default").
			settled(true, func() bool {
				return areTied(p.RoundingIndependence, halfWidth, singleWidth) || !offersRounding(p, singleWidth)
			}),
		byName("unasked-rounding", &c.RoundingKeepsDenormals, d.nvidia(),
			"Not asking in other kernels either. When asked, NVIDIA keeps the denormals of sums and products, and flushes the rest"),
		offered("denormals", &c.denormals, true,
			"shaderDenormPreserveFloat16, 32 or 64", "Asking for denormals, at the widths that offer them").needing(&c.floatControls),
		truncation("truncation16", halfWidth, "Half arithmetic rounds toward zero", halfRounding).needing(half),
		truncation("truncation32", singleWidth, "Float arithmetic rounds toward zero, and the built-in functions allow for that", "rounding"),
		offered("fma-instruction", &c.fmaInstruction, p.Features.FMA != [3]bool{},
			"shaderFmaFloat16, 32 or 64", "An fma that is sure to round once, at the widths that offer it"),
		fused("fused-fma16", halfWidth, "The driver's half fma rounds once", "fma-half").needing(half),
		fused("fused-fma32", singleWidth, "The driver's float fma rounds once", "fma"),
		fused("fused-fma64", doubleWidth, "The driver's double fma rounds once", "fma-double").needing(double),
		trusted("exact-division32", &c.Float32.ExactDivision, "Float division and square root are correctly rounded", "division").
			settled(false, imitating),
		trusted("exact-division64", &c.Float64.ExactDivision,
			"Double division and square root are correctly rounded", "division-double").needing(double),
		trusted("accurate-native", &c.Float32.AccurateNative,
			"exp2, log2, sin, cos, sqrt and rsqrt keep their accuracy over their whole range", "native"),
		trusted("nan-comparisons", &c.ComparesNaN, "isnan, isinf and isfinite compare, else they test bits", "comparisons"),
		trusted("special-values", &c.SpecialValues,
			"The driver's fmin, fmax, roots and rounding to whole numbers are right for NaN, infinities and zeros", "special-values").
			settled(true, func() bool { return c.FastMathModes && p.Floats[singleWidth].SignedZeroInfNaN }),
		trusted("denormal-functions", &c.DenormalFunctions,
			"The driver's float division, roots, floor and ceil keep denormals", "denormal-functions").
			requiring(offersDenormals(p, singleWidth), "shaderDenormPreserveFloat32").needing(&c.denormals).
			settled(false, func() bool { return c.emulatesTruncation(p, singleWidth) }),
	}
}

func (c *config) float(width int) *layout.Float {
	return [...]*layout.Float{&c.Float16, &c.Float32, &c.Float64}[width]
}

// canTruncate reports whether a width may ask to round toward zero. Doubles never do, so they must not be tied to it.
func (c *config) canTruncate(p *vulkan.PhysicalDevice, width int) bool {
	takesDoublesAlong := width == doubleWidth || c.Float64.Supported && areTied(p.RoundingIndependence, width, doubleWidth)
	return c.floatControls && !takesDoublesAlong &&
		offersMode(p, width, p.RoundingIndependence, func(f vulkan.FloatControls) bool { return f.RoundToZero })
}

func (c *config) emulatesTruncation(p *vulkan.PhysicalDevice, width int) bool {
	return c.imitateTruncation && width != doubleWidth && !c.canTruncate(p, width)
}

// describeFloats chooses the execution modes of each width.
func (a *adapter) describeFloats() {
	p, c := a.physical, &a.config
	c.Float32.Supported = true
	for width := range p.Floats {
		f := c.float(width)
		if !f.Supported {
			*f = layout.Float{}
			continue
		}
		f.PreserveSignedZeroInfNaN = c.floatControls && p.Floats[width].SignedZeroInfNaN
		f.RoundToEven = c.floatControls && offersRounding(p, width)
		f.RoundToZero = c.canTruncate(p, width)
		f.EmulateTruncation = c.emulatesTruncation(p, width)
		f.PreserveDenormals = c.denormals && offersDenormals(p, width) && !f.EmulateTruncation
		f.ExactFMAInstruction = c.fmaInstruction && p.Features.FMA[width]
	}
	// Only the embedded profile may truncate floats. Listing devices runs no probe, so this goes by what Vulkan offers.
	c.Embedded = c.imitateTruncation || c.Float32.RoundToZero && !offersRounding(p, singleWidth)
}

func offersRounding(p *vulkan.PhysicalDevice, width int) bool {
	return offersMode(p, width, p.RoundingIndependence, func(f vulkan.FloatControls) bool { return f.RoundToEven })
}

func offersDenormals(p *vulkan.PhysicalDevice, width int) bool {
	return offersMode(p, width, p.DenormalIndependence, func(f vulkan.FloatControls) bool { return f.Denormals })
}

// areTied reports whether two widths must have the same mode.
func areTied(ties vulkan.Independence, width, other int) bool {
	involvesFloat := width == singleWidth || other == singleWidth
	return ties != vulkan.IndependentAll && (ties != vulkan.Independent32 || !involvesFloat)
}

// offersMode reports whether a float width, and every width tied to it, has a mode.
func offersMode(p *vulkan.PhysicalDevice, width int, ties vulkan.Independence, has func(vulkan.FloatControls) bool) bool {
	for other, present := range []bool{p.Features.Float16, true, p.Features.Float64} {
		if (other == width || present && areTied(ties, width, other)) && !has(p.Floats[other]) {
			return false
		}
	}
	return true
}
