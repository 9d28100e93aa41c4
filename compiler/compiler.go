// Package compiler turns OpenCL C, OpenCL SPIR-V and program binaries into
// Vulkan compute shaders and their layouts. It knows no device, only a
// layout.Target.
//
// Building a program reports its errors and finds its kernels' signatures.
// Each kernel is lowered later, when it is first asked for.
package compiler

import (
	"scoria/compiler/layout"
	"scoria/internal/cache"
)

// Backend is a choice of compiler for OpenCL C.
type Backend uint8

// The compilers.
const (
	Builtin Backend = iota
	Clspv
)

// Config is what the user chooses about a Compiler. The zero value is valid.
type Config struct {
	// Backend is overridden by Clspv for a target without device addresses.
	Backend Backend
	// ClspvPath is the clspv executable. Empty means the one on PATH.
	ClspvPath string
	// Cache keeps built programs and lowered kernels. It may be nil.
	Cache *cache.Cache
	// DumpDir, if set, is a folder that receives every stage of every program.
	DumpDir string
	// Check runs the IR checker after every pass and SPIRV-Tools on every kernel.
	Check bool
}

// Compiler builds programs for one target. It is safe for concurrent use.
type Compiler struct {
	target layout.Target
	config Config
	caps   Capabilities
}

// New returns a compiler for a target. It is cheap, and starts nothing.
func New(target layout.Target, config Config) *Compiler {
	if !target.DeviceAddresses {
		config.Backend = Clspv
	}
	c := &Compiler{target: target, config: config}
	c.caps = c.capabilities()
	return c
}

// Backend returns the compiler that OpenCL C goes through.
func (c *Compiler) Backend() Backend { return c.config.Backend }

// Capabilities returns what c can compile. The caller must not change it.
func (c *Compiler) Capabilities() *Capabilities { return &c.caps }

// Input is what a program is made from: a Source, an *IL or a loaded *Program.
type Input interface{ isInput() }

// Source is OpenCL C text.
type Source string

func (Source) isInput()   {}
func (*IL) isInput()      {}
func (*Program) isInput() {}

// Header is a file that #include finds before any on disk.
type Header struct{ Name, Text string }

// Build makes an executable, as clBuildProgram does. The log is meant for the
// user, and is there on success and on failure.
func (c *Compiler) Build(in Input, options string) (p *Program, log string, err error) {
	return nil, "", errorf(BuildFailure, "not connected")
}

// Compile makes an object, as clCompileProgram does. Of headers with one name, the first counts.
func (c *Compiler) Compile(in Input, options string, headers []Header) (p *Program, log string, err error) {
	return nil, "", errorf(CompileFailure, "not connected")
}

// Link joins objects and libraries, as clLinkProgram does. The result is an
// executable, or a library with the option -create-library.
func (c *Compiler) Link(inputs []*Program, options string) (p *Program, log string, err error) {
	return nil, "", errorf(LinkFailure, "not connected")
}

// Load reads a binary that Program.Binary returned or that clspv compiled.
func (c *Compiler) Load(binary []byte) (*Program, error) {
	return nil, errorf(InvalidBinary, "not connected")
}

// CheckLinkOptions returns the error that Link would give for these options.
// With it clLinkProgram can refuse them before it makes a program object.
func CheckLinkOptions(options string) error { return nil }
