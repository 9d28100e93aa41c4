package interpret

import (
	"slices"
	"strings"
)

// A builtinCall is a call of a built-in function in progress.
type builtinCall struct {
	approximates bool
	// doubt is that of everything that the function returns or stores.
	doubt Doubt
}

// approximations are the built-in functions for which OpenCL allows more than one result.
var approximations = strings.Fields(`
	acos acosh acospi asin asinh asinpi atan atan2 atan2pi atanh atanpi cbrt cos cosh cospi erf erfc exp exp10 exp2 expm1
	hypot lgamma lgamma_r log log10 log1p log2 mad pow pown powr rootn rsqrt sin sincos sinh sinpi sqrt tan tanh tanpi tgamma
	degrees mix radians smoothstep cross distance dot length normalize`)

func isApproximate(name string) bool {
	for _, prefix := range []string{"native_", "half_", "fast_"} {
		if strings.HasPrefix(name, prefix) {
			return true
		}
	}
	return slices.Contains(approximations, name)
}
