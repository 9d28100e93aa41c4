package main

import (
	"slices"
	"strings"
)

// An entry is one C function of the library.
type entry struct {
	command
	// version is the node of the version script that exports the function, or "".
	version string
	// target is the function whose Go side does the work, or "" if none does.
	target string
}

func (e entry) name() string { return e.Proto.Name }

// aliases are functions that behave as another does.
var aliases = map[string]string{
	"clCreateProgramWithILKHR":              "clCreateProgramWithIL",
	"clCreateCommandQueueWithPropertiesKHR": "clCreateCommandQueueWithProperties",
	"clGetKernelSubGroupInfoKHR":            "clGetKernelSubGroupInfo",
	"clGetKernelSuggestedLocalWorkSizeKHR":  "clGetKernelSuggestedLocalWorkSize",
	"clSetMemObjectDestructorAPPLE":         "clSetMemObjectDestructorCallback",
	"clCreateSubDevicesEXT":                 "clCreateSubDevices",
	"clRetainDeviceEXT":                     "clRetainDevice",
	"clReleaseDeviceEXT":                    "clReleaseDevice",
}

// answeredInC are the functions that the shell serves by itself, as scoria_NAME.
var answeredInC = set(`clGetPlatformIDs clIcdGetPlatformIDsKHR clGetExtensionFunctionAddress
	clGetExtensionFunctionAddressForPlatform clUnloadCompiler clUnloadPlatformCompiler
	clIcdGetFunctionAddressForPlatformKHR clIcdSetPlatformDispatchDataKHR`)

// shortcuts are the functions that go to Go only if the shell's scoria_NAME says so.
var shortcuts = set("clGetPlatformInfo clGetDeviceIDs clSetKernelArg")

// tagged are the slots that hold the tag of version 2 of cl_khr_icd. No loader calls through them.
var tagged = set("clGetPlatformIDs clUnloadCompiler")

// loaderExports are the extension functions that OpenCL loaders export, by
// version node. Programs that were linked against a loader may import them.
// Arm's libOpenCL.so also exports clImportMemoryARM, and programs for Android look it up by dlsym.
var loaderExports = map[string]map[string]bool{
	"1.0": set(`clIcdGetPlatformIDsKHR clCreateFromGLBuffer clCreateFromGLRenderbuffer clCreateFromGLTexture2D
		clCreateFromGLTexture3D clEnqueueAcquireGLObjects clEnqueueReleaseGLObjects clGetGLObjectInfo clGetGLTextureInfo
		clGetGLContextInfoKHR clCreateEventFromEGLSyncKHR clCreateFromEGLImageKHR clEnqueueAcquireEGLObjectsKHR
		clEnqueueReleaseEGLObjectsKHR clImportMemoryARM`),
	"1.1": set("clCreateEventFromGLsyncKHR clCreateSubDevicesEXT clRetainDeviceEXT clReleaseDeviceEXT"),
	"1.2": set("clCreateFromGLTexture"),
	"2.0": set("clGetKernelSubGroupInfoKHR"),
}

// entries returns the functions that are implemented or that have a dispatch slot.
func (r *registry) entries(slots []string) []entry {
	versions := map[string]string{}
	for _, f := range r.implemented() {
		for _, req := range f.Requires {
			for _, c := range req.Commands {
				versions[c.Name] = f.Number
			}
		}
	}
	var entries []entry
	for _, c := range r.Commands {
		name := c.Proto.Name
		version, implemented := versions[name]
		if !implemented && !slices.Contains(slots, name) {
			continue
		}
		e := entry{command: c, version: version, target: aliases[name]}
		if implemented && e.target == "" {
			e.target = name
		}
		for node, names := range loaderExports {
			if names[name] {
				e.version = node
			}
		}
		entries = append(entries, e)
	}
	slices.SortFunc(entries, func(a, b entry) int { return strings.Compare(a.name(), b.name()) })
	return entries
}

// returnsValue reports whether the function returns a handle or a pointer.
func (e entry) returnsValue() bool {
	return e.Proto.Type != "cl_int" && (e.Proto.Type != "void" || e.Proto.stars() > 0)
}

// inputs returns the parameters other than errcode_ret, which the C stub serves.
func (e entry) inputs() []param {
	return slices.DeleteFunc(slices.Clone(e.Params), func(p param) bool { return p.Name == "errcode_ret" || p.Name == "" })
}

// goType returns the type in which a parameter crosses from C to Go.
func (r *registry) goType(p param) string {
	switch {
	case p.callback() || p.Name == "user_data":
		return "uintptr"
	case p.stars() > 0:
		return "unsafe.Pointer"
	}
	return r.scalar(p.Type)
}
