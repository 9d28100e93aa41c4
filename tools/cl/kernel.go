package cl

import (
	"fmt"
	"unsafe"
)

// CreateKernel creates one of the program's kernels.
func (p Program) CreateKernel(name string) (Kernel, error) {
	return Create[Kernel]("clCreateKernel", uintptr(p), uintptr(String(name)))
}

// CreateKernels creates all of the program's kernels.
func (p Program) CreateKernels() ([]Kernel, error) {
	return list[Kernel]("clCreateKernelsInProgram", uintptr(p))
}

// Clone copies the kernel with its arguments.
func (k Kernel) Clone() (Kernel, error) { return Create[Kernel]("clCloneKernel", uintptr(k)) }

// WorkGroupInfo returns clGetKernelWorkGroupInfo.
func (k Kernel) WorkGroupInfo(d Device) Query {
	return newQuery("clGetKernelWorkGroupInfo", uintptr(k), uintptr(d))
}

// ArgInfo returns clGetKernelArgInfo.
func (k Kernel) ArgInfo(index int) Query {
	return newQuery("clGetKernelArgInfo", uintptr(k), uintptr(index))
}

// An Arg is a kernel argument: a [Mem], a [Sampler], [SVM], [Local] memory or a [Value].
type Arg interface {
	set(k Kernel, index int) error
}

// Local is a __local pointer argument of this many bytes.
type Local int

type value []byte

// Value returns an argument that is passed by value: a scalar, an array for a vector, or a struct.
func Value[T any](v T) Arg { return value(Bytes([]T{v})) }

// RawValue returns an argument that is passed by value and has exactly these bytes.
func RawValue(data []byte) Arg { return value(data) }

func (v value) set(k Kernel, index int) error {
	return Call("clSetKernelArg", uintptr(k), uintptr(index), uintptr(len(v)), uintptr(Pointer(v)))
}

func (l Local) set(k Kernel, index int) error {
	return Call("clSetKernelArg", uintptr(k), uintptr(index), uintptr(l), 0)
}

func (s SVM) set(k Kernel, index int) error {
	return Call("clSetKernelArgSVMPointer", uintptr(k), uintptr(index), uintptr(Pointer(s)))
}

func (m Mem) set(k Kernel, index int) error     { return Value(m).set(k, index) }
func (s Sampler) set(k Kernel, index int) error { return Value(s).set(k, index) }

// SetArg sets one argument.
func (k Kernel) SetArg(index int, arg Arg) error { return arg.set(k, index) }

// SetArgs sets the arguments from the first on.
func (k Kernel) SetArgs(args ...Arg) error {
	for i, arg := range args {
		if err := arg.set(k, i); err != nil {
			return fmt.Errorf("argument %d: %w", i, err)
		}
	}
	return nil
}

// SubGroupInfo answers a clGetKernelSubGroupInfo query whose input is sizes and whose result is count sizes.
func (k Kernel) SubGroupInfo(d Device, param uint32, sizes []int, count int) ([]int, error) {
	const each = unsafe.Sizeof(int(0))
	result := make([]int, count)
	return result, Call("clGetKernelSubGroupInfo", uintptr(k), uintptr(d), uintptr(param),
		uintptr(len(sizes))*each, uintptr(Pointer(sizes)), uintptr(count)*each, uintptr(Pointer(result)), 0)
}

// A Range is the index space of a launch. Global gives the dimensions; Offset and Local may be nil.
type Range struct {
	Offset, Global, Local []int
}

// Global returns a range that leaves the local size to the driver.
func Global(sizes ...int) Range { return Range{Global: sizes} }

// In returns r divided into work-groups of the given size.
func (r Range) In(local ...int) Range {
	r.Local = local
	return r
}

// Launch queues the kernel.
func (q Queue) Launch(k Kernel, r Range, options ...Option) error {
	return merge(options).enqueue("clEnqueueNDRangeKernel", uintptr(q), uintptr(k), uintptr(len(r.Global)),
		uintptr(Pointer(r.Offset)), uintptr(Pointer(r.Global)), uintptr(Pointer(r.Local)))
}
