package openclc

import (
	"cmp"
	_ "embed"
	"fmt"
	"strings"

	"scoria/compiler/openclc/cpp"
)

// predefined has the macros that the language defines. Built-in types,
// enumerators and functions are looked up on demand, so they cost nothing here.
//
//go:embed predefined.h
var predefined string

// hasMacro reports whether an extension or a feature of the device is also a macro.
// NVIDIA's are not: sources test them to choose PTX inline assembly, and they add nothing to the language.
func (c *Config) hasMacro(name string) bool {
	return !strings.HasPrefix(name, "cl_nv_") && (c.version() >= CL20 || !strings.HasPrefix(name, "__opencl_c_"))
}

// prelude returns the text that comes before every source.
func (c *Config) prelude() []cpp.Input {
	var device, options strings.Builder
	fmt.Fprintf(&device, "#define __OPENCL_C_VERSION__ %d\n", c.version())
	fmt.Fprintf(&device, "#define __OPENCL_VERSION__ %d\n", cmp.Or(c.DeviceVersion, CL30))
	if c.FastRelaxedMath || c.FiniteMathOnly {
		device.WriteString("#define __FINITE_MATH_ONLY__ 1\n")
	}
	flag := func(name string, set bool) {
		if set {
			device.WriteString("#define " + name + " 1\n")
		}
	}
	flag("__FAST_RELAXED_MATH__", c.FastRelaxedMath)
	flag("__IMAGE_SUPPORT__", c.has("__opencl_c_images"))
	flag("__EMBEDDED_PROFILE__", c.EmbeddedProfile)
	for _, name := range c.Extensions {
		flag(name, c.hasMacro(name))
	}

	oneLine := strings.NewReplacer("\n", " ", "\r", " ")
	for _, m := range c.Macros {
		directive := "#define " + m.Name + " " + m.Value
		if m.Undefine {
			directive = "#undef " + m.Name
		}
		// The comment keeps a final backslash from splicing the next line.
		if options.WriteString(oneLine.Replace(directive)); strings.Contains(directive, `\`) {
			options.WriteString("/**/")
		}
		options.WriteByte('\n')
	}
	return []cpp.Input{
		{Name: "<device>", Text: device.String()},
		{Name: "<built-in>", Text: predefined},
		{Name: "<command line>", Text: options.String()},
	}
}
