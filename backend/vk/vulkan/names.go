package vulkan

/*
#include <stdlib.h>
#include "glue.h"
*/
import "C"

import (
	"slices"
	"strings"
	"unsafe"
)

const (
	extTools Extension = C.VK_EXT_TOOLING_INFO_EXTENSION_NAME
	// extNames belongs to an instance.
	extNames Extension = C.VK_EXT_DEBUG_UTILS_EXTENSION_NAME
)

// ToolWantsNames reports whether a debugger or a profiler, such as RenderDoc, watches the device.
func (p *PhysicalDevice) ToolWantsNames() bool {
	if !p.extensions[extTools] {
		return false
	}
	tools, err := enumerate("vkGetPhysicalDeviceToolPropertiesEXT", func(n *C.uint32_t, list *C.VkPhysicalDeviceToolProperties) C.VkResult {
		return C.svk_tools(p.instance, p.handle, n, list)
	})
	return err == nil && slices.ContainsFunc(tools, func(tool C.VkPhysicalDeviceToolProperties) bool {
		const showing = C.VK_TOOL_PURPOSE_TRACING_BIT | C.VK_TOOL_PURPOSE_PROFILING_BIT | C.VK_TOOL_PURPOSE_DEBUG_MARKERS_BIT_EXT
		// Validation should see the calls that a program usually makes.
		return tool.purposes&showing != 0 && tool.purposes&C.VK_TOOL_PURPOSE_VALIDATION_BIT == 0
	})
}

// TakesNames reports whether the device's instance was made for names.
func (p *PhysicalDevice) TakesNames() bool { return p.extensions[extNames] }

// UseNames makes Name and labels do something, on a new device of p, which takes names.
func (d *Device) UseNames(p *PhysicalDevice) { d.names = p.instance }

// Named is an Object that can have a name.
type Named interface {
	Object
	objectType() C.VkObjectType
}

func (Memory) objectType() C.VkObjectType         { return C.VK_OBJECT_TYPE_DEVICE_MEMORY }
func (Buffer) objectType() C.VkObjectType         { return C.VK_OBJECT_TYPE_BUFFER }
func (Image) objectType() C.VkObjectType          { return C.VK_OBJECT_TYPE_IMAGE }
func (Shader) objectType() C.VkObjectType         { return C.VK_OBJECT_TYPE_SHADER_MODULE }
func (PipelineLayout) objectType() C.VkObjectType { return C.VK_OBJECT_TYPE_PIPELINE_LAYOUT }
func (Pipeline) objectType() C.VkObjectType       { return C.VK_OBJECT_TYPE_PIPELINE }

// Name names objects for tools, and skips zero handles.
func (d *Device) Name(name string, objects ...Named) {
	if d.names == nil {
		return
	}
	text := cText(name)
	defer C.free(unsafe.Pointer(text))
	for _, o := range objects {
		if handle, _ := o.destructor(d.c); handle != 0 {
			C.svk_name(d.names, d.c, o.objectType(), C.uint64_t(handle), text)
		}
	}
}

// cText returns valid UTF-8, which Vulkan requires, and the name of a kernel from SPIR-V need not be.
func cText(name string) *C.char { return C.CString(strings.ToValidUTF8(name, "?")) }

// BeginLabel names the commands up to EndLabel or End. Within a label it does nothing.
func (c *Commands) BeginLabel(name string) {
	if c.names != nil && c.label == "" && name != "" {
		c.beginLabel(name)
	}
}

func (c *Commands) beginLabel(name string) {
	text := cText(name)
	defer C.free(unsafe.Pointer(text))
	c.label = name
	C.svk_begin_label(c.names, c.handle, text)
}

// Label returns the name of the open label, or "".
func (c *Commands) Label() string { return c.label }

// EndLabel ends the open label, if there is one.
func (c *Commands) EndLabel() {
	if c.label != "" {
		c.label = ""
		C.svk_end_label(c.names, c.handle)
	}
}
