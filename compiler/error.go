package compiler

import "fmt"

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
