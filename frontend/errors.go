package frontend

import (
	"errors"
	"runtime/debug"

	"scoria/backend"
	"scoria/compiler"
	"scoria/internal/log"
	enum "scoria/packedenums"
)

var compilerCodes = map[compiler.Code]enum.Code{
	compiler.BuildFailure:           enum.BuildProgramFailure,
	compiler.CompileFailure:         enum.CompileProgramFailure,
	compiler.LinkFailure:            enum.LinkProgramFailure,
	compiler.InvalidBuildOptions:    enum.InvalidBuildOptions,
	compiler.InvalidCompilerOptions: enum.InvalidCompilerOptions,
	compiler.InvalidLinkerOptions:   enum.InvalidLinkerOptions,
	compiler.InvalidBinary:          enum.InvalidBinary,
	compiler.InvalidIL:              enum.InvalidValue,
	compiler.InvalidOperation:       enum.InvalidOperation,
	compiler.NotAvailable:           enum.CompilerNotAvailable,
	compiler.LoweringFailure:        enum.OutOfResources,
}

// coded gives an error of the compiler or the back end its OpenCL code.
func coded(err error) error {
	if err == nil {
		return nil
	}
	if e, ok := errors.AsType[*compiler.Error](err); ok {
		return compilerCodes[e.Code].Errorf("%v", err)
	}
	switch {
	case errors.Is(err, backend.ErrOutOfHostMemory):
		return enum.OutOfHostMemory.Errorf("%v", err)
	case errors.Is(err, backend.ErrInvalidHandle):
		return enum.InvalidProperty.Errorf("%v", err)
	}
	return err
}

// allocationError is coded for the making of a memory object.
func allocationError(err error) error {
	if errors.Is(err, backend.ErrOutOfDeviceMemory) {
		return enum.MemObjectAllocationFailure.Errorf("%v", err)
	}
	return coded(err)
}

// PanicError reports a recovered panic, and returns the error that stands for it.
func PanicError(cause any) error {
	log.Noticef("internal error, please report it: %v\n%s", cause, debug.Stack())
	return enum.OutOfResources.Errorf("internal error: %v", cause)
}

// contain is deferred to turn a panic into an error, where unwinding further
// would leave an object half changed.
func contain(err *error) {
	if cause := recover(); cause != nil {
		*err = PanicError(cause)
	}
}

// spawn starts a goroutine whose panic does not abort the host program.
func spawn(work func()) {
	go func() {
		var err error
		defer contain(&err)
		work()
	}()
}
