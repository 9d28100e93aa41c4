package cl

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Platforms returns the installed platforms. Having none is not an error.
func Platforms() ([]Platform, error) {
	platforms, err := list[Platform]("clGetPlatformIDs")
	if errors.Is(err, PLATFORM_NOT_FOUND_KHR) {
		return nil, nil
	}
	return platforms, err
}

// Devices returns the platform's devices of the given DEVICE_TYPE_ bits.
func (p Platform) Devices(deviceType uint64) ([]Device, error) {
	return list[Device]("clGetDeviceIDs", uintptr(p), uintptr(deviceType))
}

// Extension finds the entry point of an extension.
func (p Platform) Extension(name string) (Func, error) {
	find, err := Lookup("clGetExtensionFunctionAddressForPlatform")
	if err != nil {
		return Func{}, err
	}
	address := find.Raw(uintptr(p), uintptr(String(name)))
	if address == 0 {
		return Func{}, fmt.Errorf("the platform has no %s", name)
	}
	return Func{name, pointer(address)}, nil
}

// Has reports whether the device lists an extension, or an OpenCL C feature such as __opencl_c_fp64.
func (d Device) Has(name string) bool {
	if extensions, err := InfoString(d, DEVICE_EXTENSIONS); err == nil && slices.Contains(strings.Fields(extensions), name) {
		return true
	}
	features, err := InfoSlice[NameVersion](d, DEVICE_OPENCL_C_FEATURES)
	return err == nil && slices.ContainsFunc(features, func(f NameVersion) bool { return f.Name() == name })
}

// CreateContext creates a context. Properties, here and elsewhere, are pairs without the closing zero.
func CreateContext(devices []Device, properties ...uint64) (Context, error) {
	return Create[Context]("clCreateContext", uintptr(propertyList(properties)),
		uintptr(len(devices)), uintptr(Pointer(devices)), 0, 0)
}

// CreateContextFromType creates a context of all devices of a type.
func CreateContextFromType(deviceType uint64, properties ...uint64) (Context, error) {
	return Create[Context]("clCreateContextFromType", uintptr(propertyList(properties)), uintptr(deviceType), 0, 0)
}

// FirstPlatform returns the first platform and its devices, of which there is at least one.
func FirstPlatform() (Platform, []Device, error) {
	platforms, err := Platforms()
	if err != nil {
		return 0, nil, err
	}
	if len(platforms) == 0 {
		return 0, nil, errors.New("the OpenCL loader lists no platform")
	}
	devices, err := platforms[0].Devices(DEVICE_TYPE_ALL)
	if errors.Is(err, DEVICE_NOT_FOUND) || err == nil && len(devices) == 0 {
		err = errors.New("the platform has no device")
	}
	return platforms[0], devices, err
}
