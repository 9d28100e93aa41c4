package compiler

import (
	"errors"
	"fmt"
	"runtime/debug"
	"strings"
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

// conclude is deferred by each entry point. It turns a panic into an error,
// gives an error without a code that one, and ends the log, if any, with it.
func conclude(err *error, code Code, log *string) {
	if p := recover(); p != nil {
		*err = panicError(p)
	}
	if *err == nil {
		return
	}
	message := (*err).Error()
	if !errors.As(*err, new(*Error)) {
		*err = &Error{Code: code, Message: message}
	}
	if log != nil && !strings.Contains(*log, message) {
		if !strings.Contains(message, "error: ") {
			*log += "error: "
		}
		*log += message + "\n"
	}
}

func panicError(p any) error {
	return fmt.Errorf("internal compiler error: %v\nThis is a fault in Scoria; please report it with the program.\n%s", p, debug.Stack())
}

// firstError returns the line of a log that best says why a step failed.
func firstError(log string) error {
	for line := range strings.Lines(log) {
		if strings.Contains(line, "error: ") {
			return errors.New(strings.TrimSpace(line))
		}
	}
	return errors.New("the program has errors")
}
