package compiler

import (
	"cmp"
	"slices"

	"scoria/compiler/builtins"
	"scoria/compiler/clspv"
	"scoria/compiler/layout"
	"scoria/compiler/openclc"
)

// Version is the version of a language or an extension.
type Version struct{ Major, Minor, Patch uint32 }

// Packed returns v as a cl_version.
func (v Version) Packed() uint32 { return v.Major<<22 | v.Minor<<12 | v.Patch }

// numbered returns v as __OPENCL_C_VERSION__ has it.
func (v Version) numbered() openclc.Version { return openclc.Version(100*v.Major + 10*v.Minor) }

// Named is an extension, feature or language with its version, as in cl_name_version.
type Named struct {
	Name    string
	Version Version
}

// Capabilities is what a Compiler accepts. It is the one source of both the
// device's answers and the preprocessor's macros.
type Capabilities struct {
	// Available is false if the chosen compiler is not installed. Binaries still load.
	Available bool
	// API is the newest version of OpenCL whose demands on a compiler are met.
	API Version
	// AddressBits is the width of pointers and of size_t.
	AddressBits int
	// Extensions are those that the compiler implements, cl_khr_il_program included.
	Extensions []Named
	// Unlisted are further ones whose functions it has, which the user may add.
	Unlisted []Named
	// Features are the optional features of OpenCL C 3.0, such as __opencl_c_fp64.
	Features []Named
	// Languages are the versions of "OpenCL C", and ILs those of "SPIR-V", oldest first.
	Languages, ILs []Named
}

// Has reports whether an extension or a feature is present.
func (c *Capabilities) Has(name string) bool {
	is := func(n Named) bool { return n.Name == name }
	return slices.ContainsFunc(c.Extensions, is) || slices.ContainsFunc(c.Features, is)
}

// names returns every extension and feature.
func (c *Capabilities) names() []string {
	var names []string
	for _, n := range slices.Concat(c.Extensions, c.Features) {
		names = append(names, n.Name)
	}
	return names
}

var (
	// These need no built-in functions.
	commonExtensions  = []string{"cl_khr_byte_addressable_store", "cl_arm_non_uniform_work_group_size", "cl_arm_printf", "cl_nv_compiler_options"}
	builtinExtensions = []string{
		"cl_khr_il_program", "cl_khr_spirv_no_integer_wrap_decoration", "cl_khr_spirv_linkonce_odr",
		"cl_khr_spirv_queries", "cl_khr_spirv_extended_debug_info", "cl_khr_expect_assume", "cl_nv_pragma_unroll",
	}
	builtinFeatures = []string{"__opencl_c_generic_address_space", "__opencl_c_program_scope_global_variables"}

	// extensionVersions has the extensions that are past version 1.0.0.
	extensionVersions = map[string]Version{"cl_khr_integer_dot_product": {Major: 2}}

	languages = []Named{{"OpenCL C", Version{1, 0, 0}}, {"OpenCL C", Version{1, 1, 0}}, {"OpenCL C", Version{1, 2, 0}}, {"OpenCL C", Version{3, 0, 0}}}
)

const newestSPIRVMinor = 6

var (
	openCL30 = Version{Major: 3}
	openCL31 = Version{Major: 3, Minor: 1}
)

// coreIn31 is what OpenCL 3.1 has made mandatory in a compiler.
var coreIn31 = []string{
	"__opencl_c_subgroups", "cl_khr_subgroup_extended_types", "cl_khr_subgroup_rotate",
	"cl_khr_subgroup_shuffle", "cl_khr_subgroup_shuffle_relative",
	"cl_khr_extended_bit_ops", "cl_khr_integer_dot_product", "cl_khr_spirv_queries",
}

func builtinCapabilities(t layout.Target, choices ExtensionChoices) Capabilities {
	extensions, features := builtins.Extensions(t), builtins.Features(t)
	caps := Capabilities{
		Available: true, API: openCL30, AddressBits: 64, Languages: languages,
		Extensions: versioned(Version{Major: 1}, commonExtensions, builtinExtensions, extensions),
		Unlisted:   versioned(Version{Major: 1}, builtins.UnlistedExtensions(t)),
		Features:   versioned(Version{Major: 3}, builtinFeatures, features),
	}
	caps = withChoices(caps, choices)
	if !slices.ContainsFunc(coreIn31, func(name string) bool { return !caps.Has(name) }) {
		caps.API = openCL31
		caps.Languages = append(slices.Clip(languages), Named{"OpenCL C", openCL31})
	}
	for minor := range uint32(newestSPIRVMinor + 1) {
		caps.ILs = append(caps.ILs, Named{"SPIR-V", Version{Major: 1, Minor: minor}})
	}
	return caps
}

// withChoices returns c as the user has changed it.
func withChoices(c Capabilities, choices ExtensionChoices) Capabilities {
	c.Extensions = choices.Apply(c.Extensions, c.Unlisted)
	c.Features = choices.Apply(c.Features, nil)
	return c
}

func clspvCapabilities(t *layout.Target, choices ExtensionChoices) Capabilities {
	caps := Capabilities{
		API: openCL30, AddressBits: clspv.AddressBits(t), Languages: languages,
		Extensions: versioned(Version{Major: 1}, commonExtensions, clspv.Extensions(t)),
		Features:   versioned(Version{Major: 3}, clspv.Features(t)),
	}
	return withChoices(caps, choices)
}

// versioned sorts names and gives each its version.
func versioned(usual Version, lists ...[]string) []Named {
	names := slices.Concat(lists...)
	slices.Sort(names)
	var named []Named
	for _, name := range slices.Compact(names) {
		named = append(named, Named{name, cmp.Or(extensionVersions[name], usual)})
	}
	return named
}
