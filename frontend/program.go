package frontend

import (
	"slices"
	"strings"
	"sync"

	"scoria/compiler"
	enum "scoria/packedenums"
)

// Origin says what a program was made from.
type Origin uint8

// The origins of programs.
const (
	FromSource Origin = iota
	FromIL
	FromBinary
	FromLink
)

// Program is a program object.
type Program struct {
	Object
	Context *Context
	Devices []*Device
	Origin  Origin
	source  string
	ilBytes []byte

	mu sync.Mutex
	il *compiler.IL
	// builds has an element for each of Devices.
	builds []build
	// kernels counts the kernel objects, which forbid another build.
	kernels int
}

// A build is the state of a program on one device.
type build struct {
	status       enum.BuildStatus
	options, log string
	// loaded is the binary that the program was made from.
	loaded *compiler.Program
	// result is the latest object, library or executable, or nil.
	result *compiler.Program
	// executable is nil unless kernels can be made.
	executable *executable
}

func newProgram(c *Context, devices []*Device, origin Origin) *Program {
	p := &Program{Context: c, Devices: devices, Origin: origin, builds: make([]build, len(devices))}
	for i := range p.builds {
		p.builds[i].status = enum.BuildNone
	}
	p.begin(p)
	c.hold()
	return p
}

// NewSourceProgram makes a program from OpenCL C.
func NewSourceProgram(c *Context, source string) (*Program, error) {
	p := newProgram(c, c.Devices, FromSource)
	p.source = source
	return published(p, c.handles)
}

// NewILProgram makes a program from a copy of a SPIR-V module.
func NewILProgram(c *Context, module []byte) (*Program, error) {
	module = slices.Clone(module)
	il, err := compiler.ParseIL(module)
	if err != nil {
		return nil, coded(err)
	}
	p := newProgram(c, c.Devices, FromIL)
	p.il, p.ilBytes = il, module
	return published(p, c.handles)
}

// NewBinaryProgram makes a program from a copy of a binary for each device. It
// stores the verdict on each in statuses, which may be nil.
func NewBinaryProgram(c *Context, devices []*Device, binaries [][]byte, statuses []enum.Code) (*Program, error) {
	p := newProgram(c, distinct(devices), FromBinary)
	var failure error
	for i, d := range devices {
		loaded, err := d.compiler.Load(slices.Clone(binaries[i]))
		if err = coded(err); err != nil {
			failure = err
		}
		if statuses != nil {
			statuses[i] = enum.CodeOf(err)
		}
		b := p.buildFor(d)
		b.loaded, b.result = loaded, loaded
	}
	if failure != nil {
		p.drop()
		return nil, failure
	}
	return published(p, c.handles)
}

func (p *Program) destroy() {
	for _, b := range p.builds {
		if b.executable != nil {
			b.executable.drop()
		}
	}
	p.unpublish()
	p.Context.drop()
}

// Has reports whether a device belongs to the program.
func (p *Program) Has(d *Device) bool { return slices.Contains(p.Devices, d) }

func (p *Program) buildFor(d *Device) *build { return &p.builds[slices.Index(p.Devices, d)] }

// SpecConstantSize returns the size of a specialisation constant of a program made from IL, if it has it.
func (p *Program) SpecConstantSize(id uint32) (int, bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.il.SpecConstantSize(id)
}

// Specialize sets a specialisation constant for later builds.
func (p *Program) Specialize(id uint32, value []byte) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.il = p.il.Specialize(id, value)
}

// Binaries returns the binary for each device, which is empty where there is none.
func (p *Program) Binaries() [][]byte {
	p.mu.Lock()
	defer p.mu.Unlock()
	binaries := make([][]byte, len(p.builds))
	for i, b := range p.builds {
		if b.result != nil {
			binaries[i] = b.result.Binary()
		}
	}
	return binaries
}

// KernelNames returns the names of the kernels, or an error if no device has an executable.
func (p *Program) KernelNames() ([]string, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, b := range p.builds {
		if b.executable != nil {
			return b.executable.names, nil
		}
	}
	return nil, errNoExecutable
}

var errNoExecutable = enum.InvalidProgramExecutable.Errorf("the program has not been built for any device")

var programQueries = queries[*Program]{
	enum.ProgramReferenceCount: (*Program).refCount,
	enum.ProgramContext:        func(p *Program) Answer { return handles(p.Context) },
	enum.ProgramNumDevices:     func(p *Program) Answer { return count(p.Devices) },
	enum.ProgramDevices:        func(p *Program) Answer { return handles(p.Devices...) },
	enum.ProgramSource:         func(p *Program) Answer { return text(p.source) },
	enum.ProgramIL:             func(p *Program) Answer { return p.ilBytes },
	enum.ProgramBinarySizes: func(p *Program) (sizes Answer) {
		for _, binary := range p.Binaries() {
			sizes = append(sizes, u64(len(binary))...)
		}
		return sizes
	},
}

// Info answers clGetProgramInfo, except for the binaries themselves.
func (p *Program) Info(name enum.ProgramInfo) (Answer, error) {
	kernels, err := p.KernelNames()
	switch name {
	case enum.ProgramNumKernels:
		return u64(len(kernels)), err
	case enum.ProgramKernelNames:
		return text(strings.Join(kernels, ";")), err
	case enum.ProgramScopeGlobalCtorsPresent, enum.ProgramScopeGlobalDtorsPresent:
		return boolean(false), err
	default:
		return ask(programQueries, p, name)
	}
}

var binaryTypes = map[compiler.Kind]enum.BinaryType{
	compiler.Object:     enum.ProgramBinaryTypeCompiledObject,
	compiler.Library:    enum.ProgramBinaryTypeLibrary,
	compiler.Executable: enum.ProgramBinaryTypeExecutable,
}

var buildQueries = queries[*build]{
	enum.ProgramBuildStatus:  func(b *build) Answer { return u32(b.status.ToCL()) },
	enum.ProgramBuildOptions: func(b *build) Answer { return text(b.options) },
	enum.ProgramBuildLog:     func(b *build) Answer { return text(b.log) },
	enum.ProgramBinaryType: func(b *build) Answer {
		if b.result == nil {
			return u32(enum.ProgramBinaryTypeNone.ToCL())
		}
		return u32(binaryTypes[b.result.Kind()].ToCL())
	},
	enum.ProgramBuildGlobalVariableTotalSize: func(b *build) Answer {
		if b.executable == nil || b.result.Globals() == nil {
			return u64(0)
		}
		return u64(len(b.result.Globals().Bytes))
	},
}

// BuildInfo answers clGetProgramBuildInfo.
func (p *Program) BuildInfo(d *Device, name enum.ProgramBuildInfo) (Answer, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return ask(buildQueries, p.buildFor(d), name)
}
