// Package settings declares every SCORIA_ setting, with its help, and reads
// them from the environment and from Android's system properties.
package settings

/*
#include <stdlib.h>
*/
import "C"

import (
	"fmt"
	"slices"
	"strings"
	"unsafe"
)

// Setting is one option of the driver.
type Setting struct {
	// Name is the environment variable.
	Name string
	// Help is a phrase that says what the value means.
	Help string
	// Default says in words what happens without a value.
	Default string
	// Choices lists the valid values, if they are few.
	Choices []string
}

const prefix = "SCORIA_"

var all []*Setting

func declare(name, help, byDefault string, choices ...string) *Setting {
	s := &Setting{Name: prefix + name, Help: help, Default: byDefault, Choices: choices}
	all = append(all, s)
	return s
}

// The settings.
var (
	Device = declare("DEVICE",
		"Show only this device: an index, or part of its name", "all devices, hardware first")
	DeviceType = declare("DEVICE_TYPE",
		"The device type to report, for applications that refuse the other", "the true type", "gpu", "cpu")
	PlatformName    = declare("PLATFORM_NAME", "The platform name to report", "Scoria")
	PlatformVendor  = declare("PLATFORM_VENDOR", "The platform vendor to report", "Scoria")
	PlatformVersion = declare("PLATFORM_VERSION", "The platform version to report, as in OpenCL 1.2 Other", "the true one")
	DeviceName      = declare("DEVICE_NAME", "The device name to report", "the Vulkan device's")
	DeviceVendor    = declare("DEVICE_VENDOR", "The device vendor to report", "Scoria")
	DeviceVersion   = declare("DEVICE_VERSION", "The device version to report, as in OpenCL 1.2 Other", "the true one")
	DriverVersion   = declare("DRIVER_VERSION", "The driver version to report", "Scoria's and the Vulkan driver's")
	Extensions      = declare("EXTENSIONS",
		"Extensions to add or hide, as in +cl_khr_subgroups,-cl_khr_fp16", "those that are safe to list")
	SubgroupSize = declare("SUB_GROUP_SIZE",
		"The sub-group size of kernels that require none", "the device's", "1", "8", "16", "32", "64", "128", "row")
	Compiler = declare("COMPILER",
		"The compiler of OpenCL C", "builtin, where the device can use it", "builtin", "clspv")
	Clspv = declare("CLSPV",
		"The clspv executable", "the one on PATH")
	CacheDir = declare("CACHE_DIR",
		"The folder of the program cache, or off", "the user's cache folder")
	Features = declare("FEATURES",
		"Features and workarounds to switch, as in -int64,+all-barriers", "what suits the driver")
	Profile = declare("PROFILE",
		"A device to imitate: a name such as adreno6xx, or a report's file", "none")
	Log = declare("LOG",
		"How much to log, starting with the reason for every error code returned", "off",
		"off", "error", "warn", "info", "debug")
	Trace = declare("TRACE",
		"A file to add a timeline to, for Perfetto", "none")
	Dump = declare("DUMP",
		"A folder to write the compiler's stages to", "none")
	Capture = declare("CAPTURE",
		"A folder to save launches in, for scoria replay", "none")
)

// All returns every setting, in the order of the documentation.
func All() []*Setting { return slices.Clone(all) }

// Property returns the name of the Android system property.
func (s *Setting) Property() string {
	return "debug.scoria." + strings.ToLower(strings.TrimPrefix(s.Name, prefix))
}

// Get returns the current value, or "" if there is none. The environment wins
// over the property.
func (s *Setting) Get() string {
	if value := Getenv(s.Name); value != "" {
		return value
	}
	return property(s.Property())
}

// Getenv asks the C library for a variable, because Go's own copy of the
// environment misses what the host program sets after loading the driver.
func Getenv(variable string) string {
	name := C.CString(variable)
	defer C.free(unsafe.Pointer(name))
	return C.GoString(C.getenv(name))
}

// Choice returns the current value in lower case, or "" if there is none. A
// value that is not one of Choices gives "" and an error that lists them.
func (s *Setting) Choice() (string, error) {
	value := strings.ToLower(s.Get())
	if value != "" && !slices.Contains(s.Choices, value) {
		return "", fmt.Errorf("%s=%q is not one of %s", s.Name, value, strings.Join(s.Choices, ", "))
	}
	return value, nil
}
