package packedenums

import (
	"errors"
	"fmt"
	"strconv"
)

// Code is an OpenCL error code.
type Code int32

// String returns the CL_ name.
func (c Code) String() string {
	if name, ok := codeNames[c]; ok {
		return name
	}
	return strconv.Itoa(int(c))
}

// Error is an error code for the caller and a sentence for the log.
type Error struct {
	Code   Code
	Reason string
}

func (e *Error) Error() string { return e.Reason }

// Errorf returns an Error with this code and a formatted reason.
func (c Code) Errorf(format string, args ...any) error {
	return &Error{c, fmt.Sprintf(format, args...)}
}

// CodeOf returns the code to give the caller for err. An error that carries
// none is CL_OUT_OF_RESOURCES.
func CodeOf(err error) Code {
	if err == nil {
		return Success
	}
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Code
	}
	return OutOfResources
}
