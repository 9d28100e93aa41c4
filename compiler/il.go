package compiler

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"scoria/compiler/ir"
	"scoria/compiler/spirv"
	"scoria/compiler/spirv/spv"
	"scoria/compiler/spirv/tools"
)

// IL is a valid OpenCL SPIR-V module and values for its specialisation
// constants. It is immutable, and belongs to no Compiler.
type IL struct {
	code   []byte
	sizes  map[uint32]int
	values map[uint32]uint64
}

// ParseIL validates a module, as clCreateProgramWithIL does.
func ParseIL(data []byte) (il *IL, err error) {
	defer conclude(&err, InvalidIL, nil)
	file, err := parseSPIRV(data)
	if _, unknown := errors.AsType[spirv.UnknownExtensions](err); unknown {
		// The module may be valid. Building it fails, with a log that applications show.
		file, err = parseUnchecked(data)
	}
	if err != nil {
		return nil, err
	}
	sizes, err := file.SpecConstantSizes()
	if err != nil {
		return nil, err
	}
	return &IL{code: slices.Clone(data), sizes: sizes}, nil
}

func parseUnchecked(data []byte) (*spirv.File, error) {
	words, err := spv.Words(data)
	if err != nil {
		return nil, err
	}
	return spirv.Parse(words)
}

func parseSPIRV(data []byte) (*spirv.File, error) {
	// This comes first for its limits, which the validator lacks.
	file, err := parseUnchecked(data)
	if err != nil {
		return nil, err
	}
	words, err := file.Repaired()
	if err != nil {
		return nil, err
	}
	if !slices.Contains(file.Capabilities(), spv.CapabilityKernel) {
		return nil, errors.New("the SPIR-V module is not for OpenCL; clspv's modules go to clCreateProgramWithBinary")
	}
	if err := tools.Validate(spirv.WithoutMerges(words), tools.Universal); err != nil && !errors.Is(err, tools.ErrUnavailable) {
		return nil, fmt.Errorf("the SPIR-V module is invalid: %w", err)
	}
	if file, err = spirv.Parse(words); err != nil {
		return nil, err
	}
	return file, file.CheckLayout()
}

// SpecConstantSize returns the size in bytes of a specialisation constant, if the module has it.
func (il *IL) SpecConstantSize(id uint32) (size int, ok bool) {
	size, ok = il.sizes[id]
	return size, ok
}

// Specialize returns il with a value for one constant. The value has the size
// that SpecConstantSize returns, and is copied.
func (il *IL) Specialize(id uint32, value []byte) *IL {
	var bits [8]byte
	copy(bits[:], value)
	values := map[uint32]uint64{}
	maps.Copy(values, il.values)
	values[id] = le.Uint64(bits[:])
	return &IL{code: il.code, sizes: il.sizes, values: values}
}

// optionalCapabilities names the extension or feature that a capability needs.
var optionalCapabilities = map[spv.Capability]string{
	spv.CapabilityFloat16:        "cl_khr_fp16",
	spv.CapabilityFloat64:        "cl_khr_fp64",
	spv.CapabilityInt64Atomics:   "cl_khr_int64_base_atomics",
	spv.CapabilityImageBasic:     "__opencl_c_images",
	spv.CapabilityShaderClockKHR: "cl_khr_kernel_clock",
}

// translateSPIRV reads a unit of OpenCL SPIR-V.
func (t *builtinToolchain) translateSPIRV(u *unit) (*ir.Module, error) {
	file, err := parseSPIRV(u.code)
	if err != nil {
		return nil, err
	}
	for _, capability := range file.Capabilities() {
		if need, ok := optionalCapabilities[capability]; ok && !t.caps.Has(need) {
			return nil, fmt.Errorf("the module needs the capability %v, and the device lacks %s", capability, need)
		}
	}
	o := u.options
	library := o.library()
	library.GenericAddressSpace = true
	reading := spirv.Options{Library: t.library(library), SpecConstants: u.specConstants, UniformGroups: o.has(uniformGroups)}
	if o.has(madEnable) {
		reading.FloatFlags |= ir.Contract
	}
	if o.has(unsafeMath) {
		reading.FloatFlags |= ir.Fast
	}
	module, err := file.Open(reading)
	if err != nil {
		return nil, err
	}
	return module.IR()
}
