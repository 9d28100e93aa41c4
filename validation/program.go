package validation

import (
	"slices"
	"unsafe"

	"scoria/frontend"
	enum "scoria/packedenums"
)

// CreateProgramWithSource checks clCreateProgramWithSource. A null array is an empty one.
func CreateProgramWithSource(c *frontend.Context, sources []unsafe.Pointer) error {
	if c != nil && (len(sources) == 0 || slices.Contains(sources, nil)) {
		return enum.InvalidValue.Errorf("count is 0, or strings or one of its elements is null")
	}
	return Context(c)
}

func contextDevices(c *frontend.Context, devices List[frontend.Device]) error {
	if err := first(Context(c), devices.notEmpty("device_list")); err != nil {
		return err
	}
	return devices.each(func(d *frontend.Device) error { return deviceOf(c, d) })
}

// CreateProgramWithBinary checks clCreateProgramWithBinary. binaries is nil if
// an array is null, and has an empty element for a null or empty binary.
func CreateProgramWithBinary(c *frontend.Context, devices List[frontend.Device], binaries [][]byte) error {
	if err := contextDevices(c, devices); err != nil {
		return err
	}
	if binaries == nil || slices.ContainsFunc(binaries, func(b []byte) bool { return len(b) == 0 }) {
		return enum.InvalidValue.Errorf("lengths or binaries is null, or has an element that is 0")
	}
	return nil
}

// CreateProgramWithBuiltInKernels checks clCreateProgramWithBuiltInKernels.
func CreateProgramWithBuiltInKernels(c *frontend.Context, devices List[frontend.Device]) error {
	return first(contextDevices(c, devices), enum.InvalidValue.Errorf("no device has built-in kernels"))
}

func contextTakesIL(c *frontend.Context) error {
	if c != nil && !c.Any((*frontend.Device).TakesIL) {
		return enum.InvalidOperation.Errorf("no device of the context takes SPIR-V")
	}
	return Context(c)
}

// CreateProgramWithIL checks clCreateProgramWithIL.
func CreateProgramWithIL(c *frontend.Context, il unsafe.Pointer, length uint64) error {
	return first(contextTakesIL(c), Required(il, "il"), notZero(length, "length"), fitsMemory(length))
}

func fitsMemory(size uint64) error {
	if size > addressSpace {
		return enum.InvalidValue.Errorf("the size %d is larger than memory", size)
	}
	return nil
}

// ProgramDevice checks a program and one of its devices.
func ProgramDevice(p *frontend.Program, d *frontend.Device) error {
	if p != nil && d != nil && !p.Has(d) {
		return enum.InvalidDevice.Errorf("the device is not one of the program's")
	}
	return first(Program(p), Device(d))
}

// BuildProgram checks clBuildProgram.
func BuildProgram(p *frontend.Program, devices List[frontend.Device], notify, userData uintptr) error {
	err := first(Program(p), devices.consistent(enum.InvalidValue, "device_list"), notifyArguments(notify, userData),
		devices.each(func(d *frontend.Device) error { return ProgramDevice(p, d) }))
	if err == nil && p.Origin == frontend.FromLink {
		return enum.InvalidOperation.Errorf("the program was made by clLinkProgram")
	}
	return err
}

// CompileProgram checks clCompileProgram. names is nil if its array is null.
func CompileProgram(p *frontend.Program, devices List[frontend.Device], headers List[frontend.Program], names []unsafe.Pointer, notify, userData uintptr) error {
	err := first(BuildProgram(p, devices, notify, userData), headers.consistent(enum.InvalidValue, "input_headers"))
	switch {
	case err != nil:
		return err
	case (names == nil) != headers.Null || slices.Contains(names, nil):
		return enum.InvalidValue.Errorf("header_include_names does not have exactly one name for each header")
	case p.Origin == frontend.FromBinary:
		return enum.InvalidOperation.Errorf("the program has neither source nor IL")
	}
	return headers.each(func(h *frontend.Program) error {
		if h != nil && h.Origin != frontend.FromSource {
			return enum.InvalidOperation.Errorf("a header program has no source")
		}
		return programIn(p.Context, h)
	})
}

// programIn checks a program that another is compiled with or linked from.
func programIn(c *frontend.Context, p *frontend.Program) error {
	if p == nil {
		return Program(p)
	}
	return sameContext(c, p.Context, "input program")
}

// LinkProgram checks clLinkProgram.
func LinkProgram(c *frontend.Context, devices List[frontend.Device], inputs List[frontend.Program], notify, userData uintptr) error {
	if err := Context(c); err != nil {
		return err
	}
	return first(devices.consistent(enum.InvalidValue, "device_list"), inputs.notEmpty("input_programs"),
		inputs.each(func(p *frontend.Program) error { return programIn(c, p) }), notifyArguments(notify, userData),
		devices.each(func(d *frontend.Device) error { return deviceOf(c, d) }))
}

// SetProgramReleaseCallback checks clSetProgramReleaseCallback, which no device supports.
func SetProgramReleaseCallback(p *frontend.Program) error {
	return first(Program(p), enum.InvalidOperation.Errorf("no device runs destructors of program-scope variables"))
}

// SetProgramSpecializationConstant checks clSetProgramSpecializationConstant.
func SetProgramSpecializationConstant(p *frontend.Program, id uint32, size uint64, value unsafe.Pointer) error {
	if p == nil {
		return Program(p)
	}
	if err := contextTakesIL(p.Context); err != nil {
		return err
	}
	if p.Origin != frontend.FromIL {
		return enum.InvalidProgram.Errorf("the program was not made from IL")
	}
	switch want, ok := p.SpecConstantSize(id); {
	case !ok:
		return enum.InvalidSpecID.Errorf("the module has no specialisation constant %d", id)
	case uint64(want) != size:
		return enum.InvalidValue.Errorf("spec_size is %d, but the constant has %d bytes", size, want)
	}
	return Required(value, "spec_value")
}
