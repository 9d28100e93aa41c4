package compiler

import (
	"errors"
	"fmt"
	"runtime/debug"
)

// Code is a kind of failure. Each stands for one OpenCL error code.
type Code uint8

// The kinds of failure.
const (
	BuildFailure           Code = iota + 1 // CL_BUILD_PROGRAM_FAILURE
	CompileFailure                         // CL_COMPILE_PROGRAM_FAILURE
	LinkFailure                            // CL_LINK_PROGRAM_FAILURE
	InvalidBuildOptions                    // CL_INVALID_BUILD_OPTIONS
	InvalidCompilerOptions                 // CL_INVALID_COMPILER_OPTIONS
	InvalidLinkerOptions                   // CL_INVALID_LINKER_OPTIONS
	InvalidBinary                          // CL_INVALID_BINARY
	InvalidIL                              // CL_INVALID_VALUE
	InvalidOperation                       // CL_INVALID_OPERATION
	NotAvailable                           // CL_COMPILER_NOT_AVAILABLE, or CL_LINKER_NOT_AVAILABLE from Link
	LoweringFailure                        // CL_OUT_OF_RESOURCES
)

// Error is the type of every error that this package returns.
type Error struct {
	Code Code
	// Message is for the user.
	Message string
}

func (e *Error) Error() string { return e.Message }

func errorf(code Code, format string, args ...any) error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// diagnostics is a failure that comes with its own text for the build log.
type diagnostics struct {
	cause error
	text  string
}

func (d *diagnostics) Error() string { return d.cause.Error() }

// logText returns what the build log says of a failure.
func logText(err error) string {
	if d, ok := errors.AsType[*diagnostics](err); ok {
		return d.text
	}
	return "error: " + err.Error() + "\n"
}

// conclude is deferred by each entry point. It turns a panic into an error,
// ends the log, if any, with the error, and gives an error without a code that one.
func conclude(err *error, code Code, log *string) {
	if p := recover(); p != nil {
		*err = panicError(p)
	}
	if *err == nil {
		return
	}
	if log != nil {
		*log += logText(*err)
	}
	if !errors.As(*err, new(*Error)) {
		*err = &Error{Code: code, Message: (*err).Error()}
	}
}

func panicError(p any) error {
	return fmt.Errorf("internal compiler error: %v\nThis is a fault in Scoria; please report it with the program.\n%s", p, debug.Stack())
}
