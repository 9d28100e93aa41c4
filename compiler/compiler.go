// Package compiler turns OpenCL C, OpenCL SPIR-V and program binaries into
// Vulkan compute shaders and their layouts. It knows no device, only a
// layout.Target.
//
// Building a program reports its errors and finds its kernels' signatures.
// Each kernel is lowered later, when it is first asked for.
package compiler

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"scoria/compiler/layout"
	"scoria/compiler/pipeline"
	"scoria/internal/cache"
	"scoria/internal/log"
	"scoria/internal/settings"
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
	Backend Backend
	// ClspvPath is the clspv executable. Empty means the one on PATH.
	ClspvPath string
	// Cache keeps built programs and lowered kernels. It may be nil.
	Cache *cache.Cache
	// DumpDir, if set, is a folder that receives every stage of every program.
	DumpDir string
	// Extensions changes the lists of Capabilities, and so the macros.
	Extensions ExtensionChoices
	// SourceName is what diagnostics call a program's source. Empty means program.cl.
	SourceName string
	// Check runs the IR checker after every pass and SPIRV-Tools on every kernel.
	Check bool
}

// Compiler builds programs for one target. It is safe for concurrent use.
type Compiler struct {
	target     layout.Target
	config     Config
	toolchains map[Backend]toolchain
	// identity is what all its entries in the cache depend on.
	identity func() cache.Key
	shelves  shelves
}

// New returns a compiler for a target. It is cheap, and starts nothing.
func New(target layout.Target, config Config) *Compiler {
	config.SourceName = cmp.Or(config.SourceName, "program.cl")
	noticeUnknownPasses(target.DisabledPasses)
	c := &Compiler{target: target, config: config}
	c.identity = sync.OnceValue(c.findIdentity)
	c.toolchains = map[Backend]toolchain{Builtin: newBuiltinToolchain(c), Clspv: newClspvToolchain(c)}
	return c
}

func noticeUnknownPasses(list string) {
	for name := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' }) {
		if optional := pipeline.OptionalPasses(); !slices.Contains(optional, name) {
			log.Noticef("%s: ignoring %q, as the passes that can be left out are %s",
				settings.Features.Name, "-pass-"+name, strings.Join(optional, ", "))
		}
	}
}

// Backend returns the compiler that OpenCL C goes through.
func (c *Compiler) Backend() Backend { return c.config.Backend }

// Capabilities returns what c can compile. The caller must not change it.
func (c *Compiler) Capabilities() *Capabilities { return c.chosen().capabilities() }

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
	defer conclude(&err, BuildFailure, &log)
	o, err := parseOptions(options, compiling)
	if err != nil {
		return nil, "", errorf(InvalidBuildOptions, "%v", err)
	}
	if loaded, ok := in.(*Program); ok && loaded.kind == Executable && loaded.compiler == c {
		return loaded, o.notes, nil
	}
	units, log, err := c.compile(in, o, nil)
	if err != nil {
		return nil, log, err
	}
	p, linkLog, err := c.link(Executable, units)
	return p, log + linkLog, err
}

// Compile makes an object, as clCompileProgram does. Of headers with one name, the first counts.
func (c *Compiler) Compile(in Input, options string, headers []Header) (p *Program, log string, err error) {
	defer conclude(&err, CompileFailure, &log)
	o, err := parseOptions(options, compiling)
	if err != nil {
		return nil, "", errorf(InvalidCompilerOptions, "%v", err)
	}
	if _, loaded := in.(*Program); loaded {
		return nil, "", errorf(InvalidOperation, "a program that was made from a binary has no source to compile")
	}
	texts := map[string]string{}
	for _, h := range slices.Backward(headers) {
		texts[h.Name] = h.Text
	}
	units, log, err := c.compile(in, o, texts)
	if err != nil {
		return nil, log, err
	}
	return c.newProgram(Object, units), log, nil
}

// compile returns the units of an input.
func (c *Compiler) compile(in Input, o *options, headers map[string]string) (units []*unit, log string, err error) {
	var u *unit
	switch in := in.(type) {
	case *Program:
		return in.unitsFor(c), o.notes, nil
	case *IL:
		u, err = c.chosen().compileIL(in, o)
	case Source:
		if newest := c.Capabilities().API; o.version > newest.numbered() {
			return nil, "", fmt.Errorf("the device has OpenCL C up to version %d.%d", newest.Major, newest.Minor)
		}
		u, log, err = c.chosen().compileSource(string(in), o, headers)
	}
	return []*unit{u}, o.notes + log, err
}

// Link joins objects and libraries, as clLinkProgram does. The result is an
// executable, or a library with the option -create-library. The maths options
// of the linker are permissions that it does not use.
func (c *Compiler) Link(inputs []*Program, options string) (p *Program, log string, err error) {
	defer conclude(&err, LinkFailure, &log)
	o, err := parseLinkOptions(options)
	if err != nil {
		return nil, "", err
	}
	var units []*unit
	for _, in := range inputs {
		if in.kind == Executable {
			return nil, "", errorf(InvalidOperation, "only objects and libraries can be linked, and one input is an executable")
		}
		// An object may also be part of a library among the inputs.
		for _, u := range in.unitsFor(c) {
			if !slices.Contains(units, u) {
				units = append(units, u)
			}
		}
	}
	if len(units) == 0 {
		return nil, "", errorf(InvalidOperation, "there is nothing to link")
	}
	kind := Executable
	if o.has(createLibrary) {
		kind = Library
	}
	p, log, err = c.link(kind, units)
	return p, o.notes + log, err
}

// CheckLinkOptions returns the error that Link would give for these options.
// With it clLinkProgram can refuse them before it makes a program object.
func CheckLinkOptions(options string) error {
	_, err := parseLinkOptions(options)
	return err
}

func parseLinkOptions(text string) (*options, error) {
	o, err := parseOptions(text, linking)
	if err != nil {
		return nil, errorf(InvalidLinkerOptions, "%v", err)
	}
	return o, nil
}

// Load reads a binary that Program.Binary returned or that clspv compiled. An
// executable is ready to use.
func (c *Compiler) Load(binary []byte) (p *Program, err error) {
	defer conclude(&err, InvalidBinary, nil)
	if len(binary) > MaxBinarySize {
		return nil, fmt.Errorf("the binary is over the limit of %d MiB", MaxBinarySize>>20)
	}
	kind, units, err := decodeBinary(binary)
	if err != nil {
		return nil, err
	}
	if kind != Executable {
		return c.newProgram(kind, units), nil
	}
	if p, _, err = c.link(kind, units); err != nil {
		return nil, errorf(InvalidBinary, "the binary cannot run on this device: %v", err)
	}
	return p, nil
}
