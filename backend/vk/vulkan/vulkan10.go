package vulkan

/*
#include <stdlib.h>
#include "glue.h"
*/
import "C"

import (
	"slices"
	"unsafe"
)

// The extensions that stand for parts of Vulkan 1.1.
const (
	extStorageClass     Extension = C.VK_KHR_STORAGE_BUFFER_STORAGE_CLASS_EXTENSION_NAME
	extMaintenance1     Extension = C.VK_KHR_MAINTENANCE_1_EXTENSION_NAME
	extMaintenance2     Extension = C.VK_KHR_MAINTENANCE_2_EXTENSION_NAME
	extMaintenance3     Extension = C.VK_KHR_MAINTENANCE_3_EXTENSION_NAME
	extStorage16        Extension = C.VK_KHR_16BIT_STORAGE_EXTENSION_NAME
	extVariablePointers Extension = C.VK_KHR_VARIABLE_POINTERS_EXTENSION_NAME
	extDeviceGroup      Extension = C.VK_KHR_DEVICE_GROUP_EXTENSION_NAME

	// These belong to an instance.
	extProperties2   Extension = C.VK_KHR_GET_PHYSICAL_DEVICE_PROPERTIES_2_EXTENSION_NAME
	extGroupCreation Extension = C.VK_KHR_DEVICE_GROUP_CREATION_EXTENSION_NAME
	extIdentity      Extension = C.VK_KHR_EXTERNAL_MEMORY_CAPABILITIES_EXTENSION_NAME

	// extVulkan11 stands for what no extension brings to Vulkan 1.0.
	extVulkan11 Extension = "Vulkan 1.1"
)

var instanceExtensions = []Extension{extProperties2, extGroupCreation, extIdentity}

// RequiredOf10 are the extensions without which a device of Vulkan 1.0 cannot be used.
var RequiredOf10 = []Extension{extProperties2, extStorageClass, extMaintenance1, extMaintenance2}

// usableOn10 has the extensions that are used with Vulkan 1.0, and what each then depends on besides RequiredOf10.
var usableOn10 = map[Extension][]Extension{
	extCore: nil, extProperties2: nil, extGroupCreation: nil, extIdentity: nil,
	extStorageClass: nil, extMaintenance1: nil, extMaintenance2: nil, extMaintenance3: nil,
	extStorage8: nil, extStorage16: nil, extNarrowTypes: nil, extVariablePointers: nil, extUniformLayout: nil,
	extAtomics64: nil, extFloatAtomics: nil, extDotProduct: nil, extFMA: nil, ExtFloatControls: nil, ExtNonSemanticInfo: nil,
	extExecutables: nil, extDriver: nil, extPCI: nil, extAMDCores: nil, extARMCores: nil,
	extDeviceGroup: {extGroupCreation}, extAddresses: {extDeviceGroup},
}

// suitsVersion reports whether the device's version of Vulkan lets an extension be used.
func (p *PhysicalDevice) suitsVersion(e Extension) bool {
	if p.Version >= Version11 {
		return true
	}
	needs, usable := usableOn10[e]
	return usable && p.hasAll(needs)
}

func (p *PhysicalDevice) hasAll(extensions []Extension) bool {
	return !slices.ContainsFunc(extensions, func(e Extension) bool { return !p.Has(e) })
}

// toEnable returns what a device must be opened with, for it to have some extensions.
func (p *PhysicalDevice) toEnable(wanted []Extension) []Extension {
	all := slices.Concat(wanted, RequiredOf10)
	for i := 0; i < len(all); i++ {
		all = append(all, usableOn10[all[i]]...)
	}
	slices.Sort(all)
	return slices.DeleteFunc(slices.Compact(all), func(e Extension) bool { return p.inCore(e) || slices.Contains(instanceExtensions, e) })
}

// OldestWay returns the oldest version, from least on, in which the real device has some extensions,
// with what its instance and it must then enable.
func (p *PhysicalDevice) OldestWay(least Version, wanted []Extension) (version Version, ofInstance, ofDevice []Extension) {
	const minorStep = Version11 - Version10
	older := *p.Real()
	for older.Version = least &^ (minorStep - 1); ; older.Version += minorStep {
		if ofDevice = older.toEnable(wanted); older.hasAll(ofDevice) || older.Version+minorStep > p.Real().Version {
			break
		}
	}
	if older.Version < Version11 {
		ofInstance = []Extension{extProperties2}
	}
	if slices.Contains(ofDevice, extDeviceGroup) {
		ofInstance = append(ofInstance, extGroupCreation)
	}
	return older.Version, ofInstance, ofDevice
}

// findInstanceExtensions returns those of wanted that the loader has. Asking makes it load every driver once more.
func findInstanceExtensions(wanted []Extension) ([]Extension, error) {
	list, err := enumerate("vkEnumerateInstanceExtensionProperties", func(n *C.uint32_t, list *C.VkExtensionProperties) C.VkResult {
		return C.svk_instance_extensions(n, list)
	})
	var found []Extension
	for i := range list {
		if e := Extension(C.GoString(&list[i].extensionName[0])); slices.Contains(wanted, e) {
			found = append(found, e)
		}
	}
	return found, err
}

// cNames returns the names of extensions in C's memory, which free releases.
func cNames(extensions []Extension) (names []*C.char, free func()) {
	for _, e := range extensions {
		names = append(names, C.CString(string(e)))
	}
	return names, func() {
		for _, name := range names {
			C.free(unsafe.Pointer(name))
		}
	}
}

// Serves10 reports whether the imitated device would be listed as one of Vulkan 1.0.
func (d *Description) Serves10() bool {
	return d.is10() && !slices.ContainsFunc(RequiredOf10, d.hidesExtension)
}
