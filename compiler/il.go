package compiler

// IL is a valid OpenCL SPIR-V module and values for its specialisation
// constants. It is immutable, and belongs to no Compiler.
type IL struct{}

// ParseIL validates a module, as clCreateProgramWithIL does.
func ParseIL(data []byte) (*IL, error) { return nil, errorf(InvalidIL, "not connected") }

// SpecConstantSize returns the size in bytes of a specialisation constant, if the module has it.
func (il *IL) SpecConstantSize(id uint32) (size int, ok bool) { return 0, false }

// Specialize returns il with a value for one constant. The value has the size
// that SpecConstantSize returns, and is copied.
func (il *IL) Specialize(id uint32, value []byte) *IL { return il }
