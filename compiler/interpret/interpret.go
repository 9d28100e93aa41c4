// Package interpret runs a kernel's IR on the host, as a front end made it or as it was lowered. It has
// arithmetic of its own and uses no pass, so its results can judge the optimiser and the Vulkan driver.
//
// Before lowering it also judges the kernel. It stops at undefined behaviour, and marks each byte
// of the result that a correct device need not agree with.
package interpret

import (
	"context"
	"errors"
	"fmt"

	"scoria/compiler/ir"
	"scoria/compiler/layout"
)

// A Launch is a range of work-items and their arguments.
type Launch struct {
	Dimensions int
	// Global and Local are 1 in the dimensions that the launch lacks.
	Offset, Global, Local [3]uint64
	Args                  []Arg
	// MaxSteps bounds the instructions of all work-items together.
	MaxSteps int64
	// TruncatesHalves and TruncatesFloats make that arithmetic round toward zero.
	TruncatesHalves, TruncatesFloats bool
	// Lenient runs a source as lowered code is run: races go unnoticed, signed integers wrap, and memory starts as zeros.
	Lenient bool
}

// An Arg is a kernel's argument, in the fields that its parameter's kind uses.
type Arg struct {
	Bytes     []byte
	LocalSize uint64
	// Buffer is nil for a null pointer.
	Buffer *Buffer
	Offset uint64
}

// A Buffer is global memory, which a launch changes in place.
type Buffer struct {
	Bytes []byte
	// Doubts has an element for each byte once a launch has run.
	Doubts []Doubt
}

// A Doubt is the reason why a device may have another value than the interpreter. Of two, the greater counts.
type Doubt uint8

// The doubts.
const (
	Certain Doubt = iota
	// Approximate is for what depends on an accuracy, a NaN or an order of atomic operations that OpenCL leaves open.
	Approximate
	// Address is for what depends on the bits of a pointer.
	Address
	// Unspecified is for what depends on a division by zero, or on a conversion or a shift that is out of range.
	Unspecified
	// Unset is for what depends on memory that was never set.
	Unset
)

func (d Doubt) String() string {
	return [...]string{
		"a certain value", "an approximate value", "an address",
		"the result of a division by zero or of a conversion out of range", "a value that was never set",
	}[d]
}

// A Report is what a launch that ran to its end has shown.
type Report struct {
	Steps int64
	// Approximate is set if a branch or an address depended on a doubtful value, so that no byte is certain.
	Approximate bool
	// Lapse is the first thing, if any, that OpenCL leaves undefined but that spoils no certain byte.
	Lapse *Undefined
}

// Undefined is the error of a kernel whose behaviour is undefined.
type Undefined struct {
	// Pos is nil if the code has no positions.
	Pos      *ir.Position
	WorkItem [3]uint64
	Problem  string
}

func (u *Undefined) Error() string {
	text := fmt.Sprintf("work-item (%d, %d, %d) %s", u.WorkItem[0], u.WorkItem[1], u.WorkItem[2], u.Problem)
	if u.Pos == nil {
		return text
	}
	return u.Pos.String() + ": " + text
}

// These errors say nothing against the kernel.
var (
	ErrUnsupported = errors.New("the interpreter cannot run")
	ErrTooLarge    = errors.New("the launch is beyond the interpreter's limit")
)

// Source runs a kernel of a linked module. The error is an *Undefined, that of ctx, or wraps one of the errors above.
func Source(ctx context.Context, module *ir.Module, kernel *ir.Func, launch Launch) (report Report, err error) {
	defer ir.Catch(&err)
	m := newMachine(ctx, launch, kernel.Kernel)
	m.module = module
	m.runGroups(m.function(kernel, false))
	return m.report, nil
}

// Lowered runs the last form of a kernel, with the inputs that its layout names. It finds bad accesses and divergent
// barriers. Otherwise it is lenient, since lowering makes harmless races and reads of memory that was never set.
func Lowered(ctx context.Context, body *ir.Body, kernel *layout.Kernel, target *layout.Target, launch Launch) (report Report, err error) {
	defer ir.Catch(&err)
	launch.Lenient = true
	m := newMachine(ctx, launch, body.Func.Kernel)
	m.bind(kernel, target)
	m.runGroups(prepare(body))
	return m.report, m.shader.failure()
}

func unsupported(what string) { ir.Fail(fmt.Errorf("%w %s", ErrUnsupported, what)) }
