package cl

import (
	"fmt"
	"runtime"
	"strings"
	"unsafe"
)

// CreateProgram creates a program from pieces of OpenCL C.
func (c Context) CreateProgram(sources ...string) (Program, error) {
	texts := cStrings(sources)
	return Create[Program]("clCreateProgramWithSource", uintptr(c), uintptr(len(texts)), uintptr(Pointer(texts)), 0)
}

func cStrings(texts []string) []unsafe.Pointer {
	var pointers []unsafe.Pointer
	for _, text := range texts {
		pointers = append(pointers, String(text))
	}
	return pointers
}

// CreateProgramWithIL creates a program from SPIR-V.
func (c Context) CreateProgramWithIL(il []byte) (Program, error) {
	return Create[Program]("clCreateProgramWithIL", uintptr(c), uintptr(Pointer(il)), uintptr(len(il)))
}

// CreateProgramWithBinary creates a program for one device.
func (c Context) CreateProgramWithBinary(d Device, binary []byte) (Program, error) {
	return Create[Program]("clCreateProgramWithBinary", uintptr(c), 1, uintptr(unsafe.Pointer(&d)),
		uintptr(Pointer([]int{len(binary)})), uintptr(Pointer([]unsafe.Pointer{Pointer(binary)})), 0)
}

// Build compiles and links the program for all its devices. An error includes the build log.
func (p Program) Build(options string) error {
	return p.withLog(Call("clBuildProgram", uintptr(p), 0, 0, uintptr(String(options)), 0, 0))
}

// Compile compiles the program, with headers by their include names. An error includes the build log.
func (p Program) Compile(options string, headers map[string]Program) error {
	var programs []Program
	var names []string
	for name, header := range headers {
		programs, names = append(programs, header), append(names, name)
	}
	return p.withLog(Call("clCompileProgram", uintptr(p), 0, 0, uintptr(String(options)),
		uintptr(len(programs)), uintptr(Pointer(programs)), uintptr(Pointer(cStrings(names))), 0, 0))
}

// Link links compiled programs into a new one. An error includes the build log, if there is one.
func (c Context) Link(options string, programs ...Program) (Program, error) {
	p, err := Create[Program]("clLinkProgram", uintptr(c), 0, 0, uintptr(String(options)),
		uintptr(len(programs)), uintptr(Pointer(programs)), 0, 0)
	return p, p.withLog(err)
}

func (p Program) withLog(failure error) error {
	if failure == nil || p == 0 {
		return failure
	}
	devices, err := InfoSlice[Device](p, PROGRAM_DEVICES)
	if err != nil || len(devices) == 0 {
		return failure
	}
	log, err := p.Log(devices[0])
	if err != nil || log == "" {
		return failure
	}
	return fmt.Errorf("%w\n%s", failure, strings.TrimSpace(log))
}

// BuildInfo returns clGetProgramBuildInfo.
func (p Program) BuildInfo(d Device) Query {
	return newQuery("clGetProgramBuildInfo", uintptr(p), uintptr(d))
}

// Log returns the build log.
func (p Program) Log(d Device) (string, error) { return InfoString(p.BuildInfo(d), PROGRAM_BUILD_LOG) }

// Binaries returns the program's binary for each of its devices.
func (p Program) Binaries() ([][]byte, error) {
	sizes, err := InfoSlice[int](p, PROGRAM_BINARY_SIZES)
	if err != nil {
		return nil, err
	}
	var pinner runtime.Pinner
	defer pinner.Unpin()
	binaries := make([][]byte, len(sizes))
	addresses := make([]uintptr, len(sizes))
	for i, size := range sizes {
		binaries[i] = make([]byte, size)
		pinner.Pin(Pointer(binaries[i]))
		addresses[i] = uintptr(Pointer(binaries[i]))
	}
	_, err = p.Query().Get(PROGRAM_BINARIES, Bytes(addresses))
	return binaries, err
}
