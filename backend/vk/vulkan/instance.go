package vulkan

/*
#include <stdlib.h>
#include "glue.h"
*/
import "C"

import (
	"fmt"
	"sync"
	"unsafe"
)

// Version is a Vulkan API or driver version.
type Version uint32

// The API versions.
const (
	Version11 Version = 1<<22 | 1<<12
	Version12 Version = 1<<22 | 2<<12
	Version13 Version = 1<<22 | 3<<12
)

// Major returns the first number of the version.
func (v Version) Major() uint32 { return uint32(v >> 22) }

// Minor returns the second number of the version.
func (v Version) Minor() uint32 { return uint32(v >> 12 & 0x3ff) }

func (v Version) String() string { return fmt.Sprintf("%d.%d", v.Major(), v.Minor()) }

// Instance is a connection to the installed drivers.
type Instance struct {
	c       *C.instance
	version Version
}

var load = sync.OnceValue(func() error {
	if message := C.svk_load(); message != nil {
		return fmt.Errorf("cannot open the Vulkan loader: %s", C.GoString(message))
	}
	return nil
})

// NewInstance connects to the drivers, promising to use at most that API
// version, and with the validation layer if asked.
func NewInstance(version Version, validate bool) (*Instance, error) {
	if err := load(); err != nil {
		return nil, err
	}
	var layer *C.char
	if validate {
		layer = C.CString("VK_LAYER_KHRONOS_validation")
		defer C.free(unsafe.Pointer(layer))
	}
	in := &Instance{c: (*C.instance)(C.malloc(C.sizeof_instance)), version: version}
	err := try("vkCreateInstance", func() C.VkResult { return C.svk_create_instance(in.c, C.uint32_t(version), layer) })
	if err != nil {
		C.free(unsafe.Pointer(in.c))
		return nil, err
	}
	return in, nil
}

// Destroy ends an instance on which no device was made.
func (in *Instance) Destroy() {
	C.svk_destroy_instance(in.c)
	C.free(unsafe.Pointer(in.c))
}

// PhysicalDevice is a device as its driver describes it.
type PhysicalDevice struct {
	Properties
	Features Features

	instance   *C.instance
	handle     C.VkPhysicalDevice
	extensions map[Extension]bool

	// These are set in a view that Imitate returned. backings has an element for each of MemoryTypes, or none.
	real     *PhysicalDevice
	imitated *Description
	backings []backing
	// tolerated has the sub-group operations that shaders may use although the view hides them.
	tolerated uint32
}

// PhysicalDevices describes the devices that have Vulkan 1.1 and a compute queue.
func (in *Instance) PhysicalDevices() ([]*PhysicalDevice, error) {
	handles, err := enumerate("vkEnumeratePhysicalDevices", func(n *C.uint32_t, list *C.VkPhysicalDevice) C.VkResult {
		return C.svk_physical_devices(in.c, n, list)
	})
	if err != nil {
		return nil, err
	}
	var devices []*PhysicalDevice
	for _, handle := range handles {
		p := &PhysicalDevice{instance: in.c, handle: handle}
		p.DeviceVersion = Version(C.svk_device_version(in.c, handle))
		p.Version = min(p.DeviceVersion, in.version)
		if p.Version < Version11 || !p.chooseQueueFamily() {
			continue
		}
		if err := p.listExtensions(); err != nil {
			return nil, err
		}
		if err := p.hideFromOldValidation(); err != nil {
			return nil, err
		}
		p.describe()
		devices = append(devices, p)
	}
	return devices, nil
}

// chooseQueueFamily reports whether any family computes.
func (p *PhysicalDevice) chooseQueueFamily() bool {
	var count C.uint32_t
	C.svk_queue_families(p.instance, p.handle, &count, nil)
	families := make([]C.VkQueueFamilyProperties, count)
	C.svk_queue_families(p.instance, p.handle, &count, unsafe.SliceData(families))
	p.imitated.restrictQueueFamilies(families)
	first, computeOnly := chooseFamilies(describeFamilies(families))
	if first != nil {
		p.FirstFamily, p.ComputeFamily = *first, computeOnly
	}
	return first != nil
}

func (p *PhysicalDevice) listExtensions() error {
	list, err := enumerate("vkEnumerateDeviceExtensionProperties",
		func(n *C.uint32_t, list *C.VkExtensionProperties) C.VkResult {
			return C.svk_extensions(p.instance, p.handle, n, list)
		})
	p.extensions = make(map[Extension]bool, len(list))
	for i := range list {
		p.extensions[Extension(C.GoString(&list[i].extensionName[0]))] = true
	}
	return err
}

// Has reports whether the device has an extension, as such or in its core version.
func (p *PhysicalDevice) Has(e Extension) bool {
	return (p.extensions[e] || p.inCore(e)) && !p.imitated.hidesExtension(e)
}

func (p *PhysicalDevice) inCore(e Extension) bool {
	since, ok := promoted[e]
	return ok && p.Version >= since
}

// FormatProperties are what images of each tiling, and texel buffers, can do with a format.
type FormatProperties struct{ Optimal, Linear, Buffer FormatFeatures }

// FormatProperties asks the driver about a format. A device with no driver behind it has no formats.
func (p *PhysicalDevice) FormatProperties(f Format) FormatProperties {
	if p.instance == nil {
		return FormatProperties{}
	}
	out := C.svk_format(p.instance, p.handle, C.VkFormat(f))
	return p.imitated.restrictFormat(f, FormatProperties{
		FormatFeatures(out.optimalTilingFeatures), FormatFeatures(out.linearTilingFeatures), FormatFeatures(out.bufferFeatures),
	})
}

// SupportsImage reports whether such an image can be made.
func (p *PhysicalDevice) SupportsImage(info *ImageInfo) bool {
	want := info.toC()
	var most C.VkImageFormatProperties
	return p.allowsImage(info) && C.svk_image_format(p.instance, p.handle, &want, &most) == C.VK_SUCCESS &&
		want.extent.width <= most.maxExtent.width && want.extent.height <= most.maxExtent.height &&
		want.extent.depth <= most.maxExtent.depth && want.arrayLayers <= most.maxArrayLayers
}

// ImportsMemory reports whether buffers can use memory from that kind of handle.
func (p *PhysicalDevice) ImportsMemory(kind MemoryHandle) bool {
	const wanted = C.VK_EXTERNAL_MEMORY_FEATURE_IMPORTABLE_BIT
	const unwanted = C.VK_EXTERNAL_MEMORY_FEATURE_DEDICATED_ONLY_BIT
	return C.svk_external_memory(p.instance, p.handle, bufferUsage, C.VkFlags(kind))&(wanted|unwanted) == wanted
}

// SharesSemaphores reports whether semaphores can be both imported and exported as that kind.
func (p *PhysicalDevice) SharesSemaphores(kind SemaphoreHandle) bool {
	const wanted = C.VK_EXTERNAL_SEMAPHORE_FEATURE_IMPORTABLE_BIT | C.VK_EXTERNAL_SEMAPHORE_FEATURE_EXPORTABLE_BIT
	return C.svk_external_semaphore(p.instance, p.handle, C.VkFlags(kind))&wanted == wanted
}
