package main

import (
	"bytes"
	"slices"
	"strings"
	"unsafe"

	"scoria/frontend"
	"scoria/internal/host"
	enum "scoria/packedenums"
	"scoria/validation"
)

type (
	deviceList  = validation.List[frontend.Device]
	programList = validation.List[frontend.Program]
)

func totalSize(parts [][]byte) (size uint64) {
	for _, part := range parts {
		size += uint64(len(part))
	}
	return size
}

func createProgramWithSource(c *frontend.Context, count uint32, array unsafe.Pointer, lengthArray *uint64) (*frontend.Program, error) {
	sources := cArray[unsafe.Pointer](array, uint64(count))
	if err := validation.CreateProgramWithSource(c, sources); err != nil {
		return nil, err
	}
	lengths := cArray[uint64](unsafe.Pointer(lengthArray), uint64(count))
	parts := make([][]byte, len(sources))
	for i, part := range sources {
		if lengths == nil || lengths[i] == 0 {
			parts[i] = cString{part}.Bytes()
		} else {
			// Programs often count the terminator.
			parts[i] = bytes.TrimRight(cArray[byte](part, lengths[i]), "\x00")
		}
	}
	if err := needRoom(totalSize(parts)); err != nil {
		return nil, err
	}
	var source strings.Builder
	for _, part := range parts {
		source.Write(part)
	}
	return frontend.NewSourceProgram(c, source.String())
}

func createProgramWithBinary(c *frontend.Context, devices deviceList, lengthArray *uint64, array, statusArray unsafe.Pointer) (*frontend.Program, error) {
	count := uint64(len(devices.Items))
	statuses := cArray[enum.Code](statusArray, count)
	var binaries [][]byte
	if array != nil {
		pointers := cArray[unsafe.Pointer](array, count)
		for i, length := range cArray[uint64](unsafe.Pointer(lengthArray), count) {
			binaries = append(binaries, cArray[byte](pointers[i], length))
			if statuses != nil && len(binaries[i]) == 0 {
				statuses[i] = enum.InvalidValue
			}
		}
	}
	if err := validation.CreateProgramWithBinary(c, devices, binaries); err != nil {
		return nil, err
	}
	if err := needRoom(totalSize(binaries)); err != nil {
		return nil, err
	}
	for i := range binaries {
		binaries[i] = bytes.Clone(binaries[i])
	}
	found := slices.Clone(statuses)
	p, err := host.Offload(func() (*frontend.Program, error) { return frontend.NewBinaryProgram(c, devices.Items, binaries, found) })
	copy(statuses, found)
	return p, err
}

func createProgramWithBuiltInKernels(c *frontend.Context, devices deviceList, _ cString) (*frontend.Program, error) {
	return nil, validation.CreateProgramWithBuiltInKernels(c, devices)
}

func createProgramWithIL(c *frontend.Context, il unsafe.Pointer, length uint64) (*frontend.Program, error) {
	if err := validation.CreateProgramWithIL(c, il, length); err != nil {
		return nil, err
	}
	if err := needRoom(length); err != nil {
		return nil, err
	}
	module := bytes.Clone(cArray[byte](il, length))
	return host.Offload(func() (*frontend.Program, error) { return frontend.NewILProgram(c, module) })
}

func retainProgram(p *frontend.Program) error  { return retain(p, validation.Program) }
func releaseProgram(p *frontend.Program) error { return release(p, validation.Program) }

// built calls the application's function if a build has taken place, whatever its outcome.
func built(p *frontend.Program, notify callback, err error) error {
	if p != nil && enum.CodeOf(err) != enum.InvalidOperation {
		notify.withObject(p.Handle())()
	}
	return err
}

func buildProgram(p *frontend.Program, devices deviceList, options cString, notify, userData uintptr) error {
	if err := validation.BuildProgram(p, devices, notify, userData); err != nil {
		return err
	}
	if err := needRoom(0); err != nil {
		return err
	}
	text := options.String()
	return built(p, callback{notify, userData}, host.Run(func() error { return p.Build(devices.Items, text) }))
}

func compileProgram(p *frontend.Program, devices deviceList, options cString, programs programList, nameArray unsafe.Pointer, notify, userData uintptr) error {
	names := cArray[unsafe.Pointer](nameArray, uint64(programs.Count))
	if err := validation.CompileProgram(p, devices, programs, names, notify, userData); err != nil {
		return err
	}
	headers := make([]frontend.Header, len(names))
	for i, name := range names {
		headers[i] = frontend.Header{Name: cString{name}.String(), Program: programs.Items[i]}
	}
	if err := needRoom(0); err != nil {
		return err
	}
	text := options.String()
	return built(p, callback{notify, userData}, host.Run(func() error { return p.Compile(devices.Items, text, headers) }))
}

func linkProgram(c *frontend.Context, devices deviceList, options cString, inputs programList, notify, userData uintptr) (*frontend.Program, error) {
	if err := validation.LinkProgram(c, devices, inputs, notify, userData); err != nil {
		return nil, err
	}
	if err := needRoom(0); err != nil {
		return nil, err
	}
	text := options.String()
	p, err := host.Offload(func() (*frontend.Program, error) { return frontend.Link(c, devices.Items, text, inputs.Items) })
	return p, built(p, callback{notify, userData}, err)
}

func setProgramReleaseCallback(p *frontend.Program, _, _ uintptr) error {
	return validation.SetProgramReleaseCallback(p)
}

func setProgramSpecializationConstant(p *frontend.Program, id uint32, size uint64, value unsafe.Pointer) error {
	if err := validation.SetProgramSpecializationConstant(p, id, size, value); err != nil {
		return err
	}
	p.Specialize(id, cArray[byte](value, size))
	return nil
}

func getProgramInfo(p *frontend.Program, name enum.ProgramInfo, out query) error {
	if err := validation.Program(p); err != nil {
		return err
	}
	if name != enum.ProgramBinaries {
		return out.reply(p.Info(name))
	}
	// The value is an array of the caller's buffers, any of which may be null.
	count := uint64(len(p.Devices))
	if err := out.reserve(count * validation.HandleSize); err != nil || out.value == nil {
		return err
	}
	buffers := cArray[unsafe.Pointer](out.value, count)
	for i, binary := range p.Binaries() {
		copy(cArray[byte](buffers[i], uint64(len(binary))), binary)
	}
	return nil
}

func getProgramBuildInfo(p *frontend.Program, d *frontend.Device, name enum.ProgramBuildInfo, out query) error {
	if err := validation.ProgramDevice(p, d); err != nil {
		return err
	}
	return out.reply(p.BuildInfo(d, name))
}
