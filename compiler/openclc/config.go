package openclc

import (
	"io"
	"slices"

	"scoria/compiler/ir"
	"scoria/compiler/openclc/check"
	"scoria/compiler/openclc/cpp"
)

// Version is a version of OpenCL C, numbered as __OPENCL_C_VERSION__.
type Version int

// The versions.
const (
	CL10 Version = 100
	CL11 Version = 110
	CL12 Version = 120
	CL20 Version = 200
	CL30 Version = 300
	CL31 Version = 310
)

// Macro is a -D or -U option.
type Macro struct {
	// Name may have a parameter list, as in "F(x)".
	Name string
	// Value is the replacement text. That of a plain -DNAME is "1".
	Value    string
	Undefine bool
}

// Config is everything besides the source that a compilation depends on.
type Config struct {
	// Version is CL12 if it is zero.
	Version Version
	// DeviceVersion is the device's version of OpenCL, or zero for 3.0.
	DeviceVersion Version
	// Macros take effect in order.
	Macros      []Macro
	IncludeDirs []string
	// Headers maps include names to contents, and is searched before any directory.
	Headers map[string]string

	// Extensions names the device's extensions and optional features, such as
	// cl_khr_fp64 and __opencl_c_images. Each but NVIDIA's becomes a macro; the
	// features only from OpenCL C 2.0 on. They decide whether the language has double,
	// half, images, the generic address space and program-scope global variables.
	Extensions      []string
	EmbeddedProfile bool
	// Truncates, unless nil, reports whether literals of a width round toward zero, as the device's arithmetic does.
	Truncates func(bits int) bool

	NoWarnings, WarningsAsErrors bool
	SinglePrecisionConstant      bool
	// FastRelaxedMath implies UnsafeMath and FiniteMathOnly; UnsafeMath implies MadEnable.
	FastRelaxedMath, UnsafeMath, FiniteMathOnly, MadEnable bool
	// NoContract makes FP_CONTRACT default to OFF.
	NoContract bool
	// NoPositions leaves instructions without a place in the source, so that they take that of the call when they are inlined.
	NoPositions bool
	// UniformWorkGroups is implied by versions before 2.0.
	UniformWorkGroups bool

	// Library supplies the built-in functions. It may be nil.
	Library ir.Library

	// Preprocessed, if not nil, receives the source as self-contained text, with line markers
	// and pragmas. Compiling that text needs no files, expands no macros, and gives the same module.
	Preprocessed io.Writer
	// Dependencies, if not nil, receives what the preprocessor reads from outside.
	Dependencies *Dependencies
}

// Dependencies are the files, and the clock, that a compilation read.
type Dependencies = cpp.Dependencies

func (c *Config) version() Version {
	if c.Version == 0 {
		return CL12
	}
	return c.Version
}

func (c *Config) has(extension string) bool { return slices.Contains(c.Extensions, extension) }

// hasFeature reports whether a feature that came with OpenCL C 2.0 is there.
func (c *Config) hasFeature(feature string) bool { return c.version() >= CL20 && c.has(feature) }

func (c *Config) language() *check.Language {
	return &check.Language{
		Version: int(c.version()), Library: c.Library,
		Double: c.has("cl_khr_fp64") || c.has("__opencl_c_fp64"), Half: c.has("cl_khr_fp16"),
		Images: c.has("__opencl_c_images"), ReadWriteImages: c.hasFeature("__opencl_c_read_write_images"),
		Generic:          c.hasFeature("__opencl_c_generic_address_space"),
		Pipes:            c.hasFeature("__opencl_c_pipes"),
		ProgramVariables: c.hasFeature("__opencl_c_program_scope_global_variables"),
		NonUniformGroups: c.version() >= CL20 && !c.UniformWorkGroups,
		Contract:         !c.NoContract, SinglePrecisionConstant: c.SinglePrecisionConstant, Truncates: c.Truncates,
	}
}

func (c *Config) floatFlags() ir.Flags {
	switch {
	case c.FastRelaxedMath || c.UnsafeMath:
		return ir.Fast | ir.Contract
	case c.MadEnable:
		return ir.Contract
	}
	return 0
}
