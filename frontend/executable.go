package frontend

import (
	"slices"
	"sync"
	"sync/atomic"

	"scoria/backend"
	"scoria/compiler"
	"scoria/compiler/layout"
	"scoria/internal/host"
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
	// usage is nil until it is first needed.
	usage atomic.Pointer[layout.Usage]
	// variants is replaced when it grows, so that launches search it without a lock.
	variants atomic.Pointer[[]*variant]
	// mu is held while a variant is made.
	mu    sync.Mutex
	early early
	tuner tuner
	// askedGroups has the application's local sizes, if the function cannot tell how it is grouped.
	askedGroups firstSizes
}

// A variant is one lowering of a function, ready to launch.
type variant struct {
	which   layout.Variant
	code    *layout.Kernel
	kernel  backend.Kernel
	globals backend.Buffer

	localArgs firstSizes
}

func newExecutable(device backend.Device, program *compiler.Program) *executable {
	x := &executable{device: device, program: program, functions: map[string]*function{}}
	for _, s := range program.Kernels() {
		x.names = append(x.names, s.Name)
		x.functions[s.Name] = &function{executable: x, signature: s}
	}
	x.begin(x)
	return x
}

func (x *executable) destroy() {
	for _, f := range x.functions {
		for _, v := range f.made() {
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

// knownUsage returns what a launch must know to choose a variant, finding that out on first use.
func (f *function) knownUsage() (*layout.Usage, error) {
	if usage := f.usage.Load(); usage != nil {
		return usage, nil
	}
	return host.Offload(f.findUsage)
}

func (f *function) findUsage() (*layout.Usage, error) {
	start := backend.Now()
	usage, err := f.executable.program.Usage(f.signature.Name)
	traceSince(start, "compile", "inline "+f.signature.Name, nil)
	if err != nil {
		return nil, enum.OutOfResources.Errorf("kernel %s: %v", f.signature.Name, err)
	}
	f.usage.Store(&usage)
	return &usage, nil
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

func (f *function) made() []*variant {
	if list := f.variants.Load(); list != nil {
		return *list
	}
	return nil
}

// find returns nil if the variant has not been made.
func (f *function) find(which layout.Variant) *variant {
	for _, v := range f.made() {
		if v.which == which {
			return v
		}
	}
	return nil
}

// variant returns a lowering of the function, making it on first use.
func (f *function) variant(which layout.Variant) (*variant, error) {
	if v := f.find(which); v != nil {
		return v, nil
	}
	return host.Offload(func() (*variant, error) { return f.addVariant(which) })
}

func (f *function) addVariant(which layout.Variant) (*variant, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if v := f.find(which); v != nil {
		return v, nil
	}
	code, err := f.lower(which)
	if err != nil {
		return nil, err
	}
	v := &variant{which: which, code: code}
	if code.UsesGlobals {
		if v.globals, err = f.executable.variables(); err != nil {
			return nil, err
		}
	}
	if v.kernel, err = f.executable.device.NewKernel(f.signature.Name, code); err != nil {
		return nil, coded(err)
	}
	grown := append(slices.Clone(f.made()), v)
	f.variants.Store(&grown)
	return v, nil
}
