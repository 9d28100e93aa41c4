// Package validation holds the error clauses of the OpenCL specification. Each
// function checks the arguments of one entry point, or of several that have the
// same rules, and changes nothing. Where checking works out something that the
// front end needs, such as default pitches, it is returned.
//
// A nil object stands for a handle that is null, released or of the wrong type.
// Every error carries its OpenCL code and a sentence that names the broken rule.
// Rules about state that another thread can change, such as whether a program
// is being built, are left to the front end, which checks them under its locks.
package validation

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"scoria/frontend"
	enum "scoria/packedenums"
)

// List is a count and an array of handles.
type List[T any] struct {
	Count uint32
	// Null says that the array's pointer is null.
	Null  bool
	Items []*T
}

// consistent checks that a list is either absent or not empty.
func (l List[T]) consistent(code enum.Code, name string) error {
	if l.Null != (l.Count == 0) {
		return code.Errorf("%s must be null if and only if its count is 0, and the count is %d", name, l.Count)
	}
	return nil
}

func (l List[T]) notEmpty(name string) error {
	if l.Null || l.Count == 0 {
		return enum.InvalidValue.Errorf("%s is null or its count is 0", name)
	}
	return nil
}

// each checks every item, and returns the first error.
func (l List[T]) each(check func(*T) error) error {
	for _, item := range l.Items {
		if err := check(item); err != nil {
			return err
		}
	}
	return nil
}

// Optional is a handle that may be null.
type Optional[T any] struct {
	Given  bool
	Object *T
}

// Results is the place for a list that a call returns.
type Results struct {
	Capacity uint32
	// HasItems and HasCount say which of the two pointers are not null.
	HasItems, HasCount bool
}

func (r Results) roomy() error {
	if r.Capacity == 0 && r.HasItems {
		return enum.InvalidValue.Errorf("num_entries is 0, but the array is not null")
	}
	return nil
}

func (r Results) useful() error {
	if !r.HasItems && !r.HasCount {
		return enum.InvalidValue.Errorf("both the array and the count are null")
	}
	return r.roomy()
}

// AnswerFits checks the size that the caller has for the value of a query.
func AnswerFits(size, capacity uint64) error {
	if capacity < size {
		return enum.InvalidValue.Errorf("param_value_size is %d, but the value has %d bytes", capacity, size)
	}
	return nil
}

// Required checks that a pointer or a callback is not null.
func Required[T comparable](value T, name string) error {
	var null T
	if value == null {
		return enum.InvalidValue.Errorf("%s is null", name)
	}
	return nil
}

func notifyArguments(notify, userData uintptr) error {
	if notify == 0 && userData != 0 {
		return enum.InvalidValue.Errorf("pfn_notify is null, but user_data is not")
	}
	return nil
}

func live[T any](object *T, code enum.Code, kind string) error {
	if object == nil {
		return code.Errorf("the %s is null, has been released, or is an object of another type", kind)
	}
	return nil
}

// Device checks a device handle.
func Device(d *frontend.Device) error { return live(d, enum.InvalidDevice, "device") }

// Context checks a context handle.
func Context(c *frontend.Context) error { return live(c, enum.InvalidContext, "context") }

// Queue checks a command queue handle.
func Queue(q *frontend.Queue) error { return live(q, enum.InvalidCommandQueue, "command queue") }

// Memory checks a memory object handle.
func Memory(m *frontend.Memory) error { return live(m, enum.InvalidMemObject, "memory object") }

// Sampler checks a sampler handle.
func Sampler(s *frontend.Sampler) error { return live(s, enum.InvalidSampler, "sampler") }

// Program checks a program handle.
func Program(p *frontend.Program) error { return live(p, enum.InvalidProgram, "program") }

// Kernel checks a kernel handle.
func Kernel(k *frontend.Kernel) error { return live(k, enum.InvalidKernel, "kernel") }

// Event checks an event handle.
func Event(e *frontend.Event) error { return live(e, enum.InvalidEvent, "event") }

// CommandBuffer checks a command buffer handle.
func CommandBuffer(b *frontend.CommandBuffer) error {
	return live(b, enum.InvalidCommandBufferKHR, "command buffer")
}

// Semaphore checks a semaphore handle.
func Semaphore(s *frontend.Semaphore) error { return live(s, enum.InvalidSemaphoreKHR, "semaphore") }

func sameContext(a, b *frontend.Context, kind string) error {
	if a != b {
		return enum.InvalidContext.Errorf("the %s belongs to another context", kind)
	}
	return nil
}

func deviceOf(c *frontend.Context, d *frontend.Device) error {
	if d != nil && !c.Has(d) {
		return enum.InvalidDevice.Errorf("the device is not one of the context's")
	}
	return Device(d)
}

// properties checks that a list has only the allowed names, each once.
func properties(props frontend.Properties, code enum.Code, allowed ...enum.Property) error {
	for i, item := range props.Items {
		if !slices.Contains(allowed, item.Name) {
			return code.Errorf("property %d of the list is not supported here: %v", i, item.Name)
		}
		if slices.ContainsFunc(props.Items[:i], func(p frontend.Property) bool { return p.Name == item.Name }) {
			return code.Errorf("%v is given twice", item.Name)
		}
	}
	return nil
}

// atMostOne checks bits that exclude each other.
func atMostOne[T interface {
	~uint64
	String() string
}](flags T) error {
	if bits.OnesCount64(uint64(flags)) > 1 {
		return enum.InvalidValue.Errorf("the flags %v exclude each other", flags)
	}
	return nil
}

func onlyFlags[T interface {
	~uint64
	String() string
}](flags, allowed T) error {
	if extra := flags &^ allowed; extra != 0 {
		return enum.InvalidValue.Errorf("the flags %v are not valid here", extra)
	}
	return nil
}

// add and mul saturate, so that a sum that overflows fails every comparison with a real size.
func add(a, b uint64) uint64 {
	if sum, carry := bits.Add64(a, b, 0); carry == 0 {
		return sum
	}
	return math.MaxUint64
}

func mul(a, b uint64) uint64 {
	if high, low := bits.Mul64(a, b); high == 0 {
		return low
	}
	return math.MaxUint64
}

// first returns the first error of checks that do not depend on each other.
func first(errs ...error) error { return cmp.Or(errs...) }
