package vulkan

/*
#include <stdlib.h>
#include "glue.h"
*/
import "C"

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"unsafe"

	"scoria/internal/log"
)

// Version is a Vulkan API or driver version.
type Version uint32

// The API versions.
const (
	Version10 Version = 1 << 22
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
	aids    Aids
	// serves10 is set once the instance has the extensions that describe a device of Vulkan 1.0, as far as they exist.
	serves10   bool
	extensions []Extension
}

// Aids are what an instance may have for debugging.
type Aids struct {
	// Validation loads the validation layer. Names lets objects and commands be named, where Vulkan can.
	Validation, Names bool
}

var load = sync.OnceValue(func() error {
	if message := C.svk_load(); message != nil {
		return fmt.Errorf("cannot open the Vulkan loader: %s", C.GoString(message))
	}
	return nil
})

// NewInstance connects to the drivers, promising to use at most that API version.
func NewInstance(version Version, aids Aids) (*Instance, error) {
	if err := load(); err != nil {
		return nil, err
	}
	in := &Instance{version: version, aids: aids, serves10: version < Version11}
	err := in.connect()
	if !in.serves10 && errors.Is(err, Error(C.VK_ERROR_INCOMPATIBLE_DRIVER)) {
		// That is how a loader of Vulkan 1.0 refuses any later version.
		in.version, in.serves10 = Version10, true
		err = in.connect()
	}
	if err != nil {
		return nil, err
	}
	return in, nil
}

func (in *Instance) connect() (err error) {
	var wanted []Extension
	if in.serves10 {
		wanted = instanceExtensions
	}
	if in.aids.Names {
		wanted = append(slices.Clip(wanted), extNames)
	}
	if wanted != nil {
		if in.extensions, err = findInstanceExtensions(wanted); err != nil {
			return err
		}
	}
	var layer *C.char
	if in.aids.Validation {
		layer = C.CString("VK_LAYER_KHRONOS_validation")
		defer C.free(unsafe.Pointer(layer))
	}
	names, free := cNames(in.extensions)
	defer free()
	made := (*C.instance)(C.malloc(C.sizeof_instance))
	coreProperties := !slices.Contains(in.extensions, extProperties2)
	err = try("vkCreateInstance", func() C.VkResult {
		return C.svk_create_instance(made, C.uint32_t(in.version), layer, unsafe.SliceData(names), C.uint32_t(len(names)), C.bool(coreProperties))
	})
	if err != nil {
		C.free(unsafe.Pointer(made))
		return err
	}
	if in.c != nil {
		in.Destroy()
	}
	in.c = made
	return nil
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

// PhysicalDevices describes the devices that have a compute queue, and Vulkan 1.1 or else RequiredOf10.
func (in *Instance) PhysicalDevices() ([]*PhysicalDevice, error) {
	handles, err := enumerate("vkEnumeratePhysicalDevices", func(n *C.uint32_t, list *C.VkPhysicalDevice) C.VkResult {
		return C.svk_physical_devices(in.c, n, list)
	})
	if err != nil {
		return nil, err
	}
	is10 := func(handle C.VkPhysicalDevice) bool { return Version(C.svk_device_version(in.c, handle)) < Version11 }
	if !in.serves10 && slices.ContainsFunc(handles, is10) {
		// Only such a machine pays for looking for the instance's extensions.
		in.serves10 = true
		if err := in.connect(); err != nil {
			return nil, err
		}
		return in.PhysicalDevices()
	}
	var devices []*PhysicalDevice
	for _, handle := range handles {
		p := &PhysicalDevice{instance: in.c, handle: handle}
		p.DeviceVersion = Version(C.svk_device_version(in.c, handle))
		p.Version = min(p.DeviceVersion, in.version)
		if !p.chooseQueueFamily() {
			continue
		}
		if err := p.listExtensions(); err != nil {
			return nil, err
		}
		for _, e := range in.extensions {
			p.extensions[e] = true
		}
		if !p.hasAll(RequiredOf10) {
			log.Infof("leaving out a device of Vulkan 1.0 that lacks some of %s", RequiredOf10)
			continue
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
	return (p.extensions[e] || p.inCore(e)) && p.suitsVersion(e) && !p.imitated.hidesExtension(e)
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
	return p.allowsImage(info) && C.svk_image_format(p.instance, p.handle, &want, &most) == C.VK_SUCCESS && imageFits(&want, &most)
}

func imageFits(want *C.VkImageCreateInfo, most *C.VkImageFormatProperties) bool {
	return want.extent.width <= most.maxExtent.width && want.extent.height <= most.maxExtent.height &&
		want.extent.depth <= most.maxExtent.depth && want.arrayLayers <= most.maxArrayLayers
}

// SharesSemaphores reports whether semaphores can be both imported and exported as that kind.
func (p *PhysicalDevice) SharesSemaphores(kind SemaphoreHandle) bool {
	const wanted = C.VK_EXTERNAL_SEMAPHORE_FEATURE_IMPORTABLE_BIT | C.VK_EXTERNAL_SEMAPHORE_FEATURE_EXPORTABLE_BIT
	return C.svk_external_semaphore(p.instance, p.handle, C.VkFlags(kind))&wanted == wanted
}
