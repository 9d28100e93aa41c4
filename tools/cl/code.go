package cl

import (
	"errors"
	"fmt"
	"math"
)

// A Code is an OpenCL error code.
type Code int32

// unsetCode is what errcode_ret holds before a call, so that a driver that forgets to write it fails.
const unsetCode Code = math.MinInt32

// String returns the code's CL_ name.
func (c Code) String() string {
	if name, ok := codeNames[c]; ok {
		return name
	}
	return "unknown error code"
}

func (c Code) Error() string { return fmt.Sprintf("%s (%d)", c.String(), int32(c)) }

// CodeOf returns the code that err carries: SUCCESS for nil, and no valid code for an error that
// did not come from OpenCL.
func CodeOf(err error) Code {
	if err == nil {
		return SUCCESS
	}
	if code, ok := errors.AsType[Code](err); ok {
		return code
	}
	return unsetCode
}

// A Constant is a named value.
type Constant struct {
	Name   string // with the CL_ prefix
	Value  uint64
	Origin string // the version, as in CL_VERSION_1_2, or the extension that introduced it
}

// Constants are the values of one enumeration, or the bits of one bit field.
type Constants []Constant

// Name returns the name of value, or the value in hexadecimal if it has none.
func (cs Constants) Name(value uint64) string {
	for _, c := range cs {
		if c.Value == value {
			return c.Name
		}
	}
	return fmt.Sprintf("%#x", value)
}

// Bits returns the name of each bit that is set in field.
func (cs Constants) Bits(field uint64) []string {
	names := []string{}
	for ; field != 0; field &= field - 1 {
		names = append(names, cs.Name(field&-field))
	}
	return names
}
