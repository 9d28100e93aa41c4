package compiler

import "slices"

// Version is the version of a language or an extension.
type Version struct{ Major, Minor, Patch uint32 }

// Packed returns v as a cl_version.
func (v Version) Packed() uint32 { return v.Major<<22 | v.Minor<<12 | v.Patch }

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
	// Extensions are those that the compiler implements, cl_khr_il_program included.
	Extensions []Named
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

func (c *Compiler) capabilities() Capabilities {
	return Capabilities{Available: true}
}
