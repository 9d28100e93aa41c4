//go:build nospirvtools || !cgo

package tools

// Available says whether this build includes SPIRV-Tools.
const Available = false

// Validate returns ErrUnavailable.
func Validate([]uint32, Env) error { return ErrUnavailable }

// Disassemble returns ErrUnavailable.
func Disassemble([]uint32) (string, error) { return "", ErrUnavailable }

// Assemble returns ErrUnavailable.
func Assemble(string, uint32) ([]uint32, error) { return nil, ErrUnavailable }
