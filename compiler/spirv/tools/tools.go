// Package tools validates, assembles and disassembles SPIR-V with the Khronos
// SPIRV-Tools library. The build tag nospirvtools leaves the library out; every
// function then returns ErrUnavailable.
package tools

import (
	"errors"

	"scoria/compiler/spirv/spv"
)

// ErrUnavailable is returned by a build without SPIRV-Tools.
var ErrUnavailable = errors.New("this build of Scoria does not include SPIRV-Tools")

// Env is a set of rules for a module.
type Env uint8

// The environments.
const (
	// Universal has the rules of the module's own SPIR-V version and no others.
	// It serves OpenCL modules.
	Universal Env = iota
	Vulkan10
	Vulkan11
	Vulkan11SPIRV14
	Vulkan12
	Vulkan13
)

// VulkanFor returns the oldest Vulkan environment that accepts modules of a
// version, given as in a module's header.
func VulkanFor(version uint32) Env {
	switch {
	case version >= spv.Version(1, 6):
		return Vulkan13
	case version == spv.Version(1, 5):
		return Vulkan12
	case version == spv.Version(1, 4):
		return Vulkan11SPIRV14
	case version == spv.Version(1, 0):
		return Vulkan10
	}
	return Vulkan11
}
