package frontend

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"scoria/compiler/layout"
	enum "scoria/packedenums"
)

// Kernel is a function of a program, with values for its arguments.
type Kernel struct {
	Object
	Program *Program
	// Signature is that of the first device that the program was built for.
	Signature *layout.Signature
	// functions has an element for each device of the context, nil where there is no executable.
	functions []*function
	// HasArgInfo says whether clGetKernelArgInfo is answered.
	HasArgInfo bool

	mu   sync.Mutex
	args []argument
	// indirect has, by the name that set it, the memory that the kernel reaches through stored pointers.
	indirect map[enum.KernelExecInfo][]*Memory
}

// Value is the value of an argument, in the fields that its kind uses.
type Value struct {
	// Bytes is copied.
	Bytes []byte
	// Memory is nil for the null pointer. The kernel does not keep it alive.
	Memory *Memory
	// Offset is in Memory. Without Memory it is an address on the device that runs the kernel.
	Offset    uint64
	LocalSize uint64
	Sampler   *Sampler
}

type argument struct {
	Value
	set bool
}

// NewKernel makes a kernel object for the function of a name.
func NewKernel(p *Program, name string) (*Kernel, error) {
	k := &Kernel{Program: p, functions: make([]*function, len(p.Context.Devices))}
	if err := p.attach(k, name); err != nil {
		return nil, err
	}
	k.args = make([]argument, len(k.Signature.Args))
	k.begin(k)
	p.hold()
	return published(k, p.handles)
}

// attach finds a kernel's function on each device, and counts the kernel as one of the program's.
func (p *Program) attach(k *Kernel, name string) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	built, missing := false, false
	for i, b := range p.builds {
		if b.executable == nil {
			continue
		}
		built = true
		f := b.executable.functions[name]
		switch {
		case f == nil:
			missing = true
		case k.Signature == nil:
			k.Signature = f.signature
			k.HasArgInfo = f.signature.HasArgInfo && (p.Origin != FromSource || strings.Contains(b.options, "-cl-kernel-arg-info"))
		case !slices.EqualFunc(k.Signature.Args, f.signature.Args, sameParameter):
			return enum.InvalidKernelDefinition.Errorf("kernel %s has different parameters on different devices", name)
		}
		k.functions[p.Context.index(p.Devices[i])] = f
	}
	switch {
	case !built:
		return errNoExecutable
	case k.Signature == nil:
		return enum.InvalidKernelName.Errorf("the program has no kernel named %q", name)
	case missing:
		return enum.InvalidKernelDefinition.Errorf("kernel %s exists on only some of the program's devices", name)
	}
	p.kernels++
	return nil
}

func sameParameter(a, b layout.Arg) bool {
	return a.Kind == b.Kind && a.Size == b.Size && a.Shape == b.Shape && a.Pipe == b.Pipe
}

// NewKernels makes a kernel object for each name, or none.
func NewKernels(p *Program, names []string) ([]*Kernel, error) {
	var kernels []*Kernel
	for _, name := range names {
		k, err := NewKernel(p, name)
		if err != nil {
			for _, made := range kernels {
				made.Release()
			}
			return nil, err
		}
		kernels = append(kernels, k)
	}
	return kernels, nil
}

// Clone makes a kernel object with the same function and arguments.
func (k *Kernel) Clone() (*Kernel, error) {
	clone, err := NewKernel(k.Program, k.Signature.Name)
	if err != nil {
		return nil, err
	}
	copied := k.detached()
	clone.args, clone.indirect = copied.args, copied.indirect
	return clone, nil
}

// detached returns a copy that is no object: it has no handle, and lives by the kernel's hold on the program.
func (k *Kernel) detached() *Kernel {
	k.mu.Lock()
	defer k.mu.Unlock()
	args := slices.Clone(k.args)
	for i := range args {
		args[i].Bytes = slices.Clone(args[i].Bytes)
	}
	return &Kernel{Program: k.Program, Signature: k.Signature, functions: k.functions, args: args, indirect: maps.Clone(k.indirect)}
}

func (k *Kernel) destroy() {
	p := k.Program
	p.mu.Lock()
	p.kernels--
	p.mu.Unlock()
	k.unpublish()
	p.drop()
}

// SignatureOn returns the kernel's signature on a device, or nil if it was not built for that one.
func (k *Kernel) SignatureOn(d *Device) *layout.Signature {
	if f := k.functionOn(d); f != nil {
		return f.signature
	}
	return nil
}

func (k *Kernel) functionOn(d *Device) *function {
	if i := k.Program.Context.index(d); i >= 0 {
		return k.functions[i]
	}
	return nil
}

// SetArg sets an argument for later launches.
func (k *Kernel) SetArg(index uint32, v Value) {
	k.mu.Lock()
	defer k.mu.Unlock()
	a := &k.args[index]
	a.Bytes = append(a.Bytes[:0], v.Bytes...)
	a.Memory, a.Offset, a.LocalSize, a.Sampler, a.set = v.Memory, v.Offset, v.LocalSize, v.Sampler, true
}

// SetIndirect replaces one list of the memory that the kernel reaches through stored pointers.
func (k *Kernel) SetIndirect(list enum.KernelExecInfo, memory []*Memory) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.indirect == nil {
		k.indirect = map[enum.KernelExecInfo][]*Memory{}
	}
	k.indirect[list] = memory
}
