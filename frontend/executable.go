package frontend

import (
	"sync"
	"sync/atomic"

	"scoria/backend"
	"scoria/compiler"
	"scoria/compiler/layout"
	enum "scoria/packedenums"
)

// An executable is a built program on one device. Launches hold it, so the
// program can be released or built again while they run.
type executable struct {
	lifetime
	device    backend.Device
	program   *compiler.Program
	names     []string
	functions map[string]*function

	mu sync.Mutex
	// globals holds the program's variables once a kernel has needed them.
	globals backend.Buffer
}

// A function is a kernel of an executable, shared by all its kernel objects.
type function struct {
	executable *executable
	signature  *layout.Signature
	// plain is the zero variant, which launches find without a lock.
	plain atomic.Pointer[variant]

	mu       sync.Mutex
	variants map[layout.Variant]*variant
}

// A variant is one lowering of a function, ready to launch.
type variant struct {
	code    *layout.Kernel
	kernel  backend.Kernel
	globals backend.Buffer
}

func newExecutable(device backend.Device, program *compiler.Program) *executable {
	x := &executable{device: device, program: program, functions: map[string]*function{}}
	for _, s := range program.Kernels() {
		x.names = append(x.names, s.Name)
		x.functions[s.Name] = &function{executable: x, signature: s, variants: map[layout.Variant]*variant{}}
	}
	x.begin(x)
	return x
}

func (x *executable) destroy() {
	for _, f := range x.functions {
		for _, v := range f.variants {
			v.kernel.Release()
		}
	}
	if x.globals != nil {
		x.globals.Release()
	}
}

func (x *executable) variables() (backend.Buffer, error) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.globals == nil {
		globals, err := x.device.NewGlobals(x.program.Globals())
		if err != nil {
			return nil, allocationError(err)
		}
		x.globals = globals
	}
	return x.globals, nil
}

func (f *function) lower(which layout.Variant) (*layout.Kernel, error) {
	start := backend.Now()
	code, err := f.executable.program.Lower(f.signature.Name, which)
	traceSince(start, "compile", "lower "+f.signature.Name, nil)
	if err != nil {
		return nil, enum.OutOfResources.Errorf("kernel %s: %v", f.signature.Name, err)
	}
	return code, nil
}

// variant returns a lowering of the function, making it on first use.
func (f *function) variant(which layout.Variant) (*variant, error) {
	isPlain := which == layout.Variant{}
	if v := f.plain.Load(); v != nil && isPlain {
		return v, nil
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if v := f.variants[which]; v != nil {
		return v, nil
	}
	code, err := f.lower(which)
	if err != nil {
		return nil, err
	}
	v := &variant{code: code}
	if code.UsesGlobals {
		if v.globals, err = f.executable.variables(); err != nil {
			return nil, err
		}
	}
	if v.kernel, err = f.executable.device.NewKernel(f.signature.Name, code); err != nil {
		return nil, coded(err)
	}
	f.variants[which] = v
	if isPlain {
		f.plain.Store(v)
	}
	return v, nil
}
