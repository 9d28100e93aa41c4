package vulkan

// #include "glue.h"
import "C"

// introduced has the release of Vulkan that brought each extension that validation layers in use may not know.
var introduced = map[Extension]Version{
	extFloatControls2: Version13 | 276,
	extFMA:            version14 | 327,
}

const version14 Version = 1<<22 | 4<<12

// hideFromOldValidation hides the extensions that are newer than an active validation
// layer, which would report every use of them as an error.
func (p *PhysicalDevice) hideFromOldValidation() error {
	layers, err := enumerate("vkEnumerateDeviceLayerProperties", func(n *C.uint32_t, list *C.VkLayerProperties) C.VkResult {
		return C.svk_layers(p.instance, p.handle, n, list)
	})
	for i := range layers {
		if C.GoString(&layers[i].layerName[0]) != "VK_LAYER_KHRONOS_validation" {
			continue
		}
		for extension, release := range introduced {
			if Version(layers[i].specVersion) < release {
				delete(p.extensions, extension)
			}
		}
	}
	return err
}
