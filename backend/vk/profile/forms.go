package profile

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"scoria/backend/vk/vulkan"
)

// capsViewerReport is what Vulkan Caps Viewer saves and uploads, and vulkan.gpuinfo.org's API returns.
type capsViewerReport struct {
	Properties, Features           map[string]value
	Core11, Core12, Core13, Core14 struct{ Features, Properties map[string]value }
	Extended                       struct {
		DeviceFeatures2, DeviceProperties2 []struct {
			Extension, Name  string
			Supported, Value value
		}
	}
	Extensions []struct{ ExtensionName string }
	// Formats has pairs of a number and its features.
	Formats [][2]value
	Memory  struct{ MemoryHeaps, MemoryTypes []map[string]value }
	Queues  []map[string]value
}

func (r *capsViewerReport) read(f *facts) error {
	for _, feature := range r.Extended.DeviceFeatures2 {
		if feature.Extension != "VK_EXT_buffer_device_address" {
			f.addFeatures(map[string]value{feature.Name: feature.Supported})
		}
	}
	for _, property := range r.Extended.DeviceProperties2 {
		f.properties[property.Name] = property.Value
	}
	for _, core := range []struct{ Features, Properties map[string]value }{
		r.Core11, r.Core12, r.Core13, r.Core14, {r.Features, r.Properties},
	} {
		f.addFeatures(core.Features)
		maps.Copy(f.properties, core.Properties)
	}
	f.addSubgroups(r.Properties["subgroupProperties"].members)
	for _, e := range r.Extensions {
		f.device.Offers[e.ExtensionName] = true
	}
	for _, pair := range r.Formats {
		number, _ := pair[0].number()
		f.addFormat(vulkan.Format(number), pair[1].members)
	}
	for _, family := range r.Queues {
		f.addQueueFamily(family)
	}
	return r.readMemory(f)
}

func (r *capsViewerReport) readMemory(f *facts) error {
	for i, t := range r.Memory.MemoryTypes {
		heap, ok := t["heapIndex"].number()
		if !ok || heap >= uint64(len(r.Memory.MemoryHeaps)) {
			return fmt.Errorf("memory type %d has no heap", i)
		}
		size, ok := r.Memory.MemoryHeaps[heap]["size"].number()
		if !ok {
			return fmt.Errorf("memory heap %d has no size", heap)
		}
		flags := vulkan.MemoryFlags(t["propertyFlags"].flags(nil))
		f.device.MemoryTypes = append(f.device.MemoryTypes, vulkan.MemoryType{Flags: flags, HeapSize: size})
	}
	return nil
}

// profilesReport is in the Vulkan Profiles schema, which vulkaninfo writes and vulkan.gpuinfo.org
// exports. It has no types of memory.
type profilesReport struct {
	Profiles map[string]struct{ Label string }
	// On macOS a device has several blocks.
	Capabilities map[string]struct {
		Extensions              map[string]value
		Features, Properties    map[string]map[string]value
		Formats                 map[string]map[string]map[string]value
		QueueFamiliesProperties []map[string]map[string]value
	}
}

func (r *profilesReport) read(f *facts) error {
	if len(r.Profiles) != 1 {
		return errors.New("the file is in the Vulkan Profiles schema, but does not describe exactly one device")
	}
	// The site leaves the name and the type out of the properties, and starts the label with the name.
	for _, p := range r.Profiles {
		name, _, _ := strings.Cut(p.Label, " driver ")
		f.properties["deviceName"] = value{text: name}
	}
	for _, block := range sortedValues(r.Capabilities) {
		for name := range block.Extensions {
			f.device.Offers[name] = true
		}
		delete(block.Features, "VkPhysicalDeviceBufferDeviceAddressFeaturesEXT")
		for _, structure := range block.Features {
			f.addFeatures(structure)
		}
		for _, structure := range sortedValues(block.Properties) {
			maps.Copy(f.properties, structure)
		}
		f.addSubgroups(block.Properties["VkPhysicalDeviceSubgroupProperties"])
		for name, structures := range block.Formats {
			f.addFormat(formats()[strings.TrimPrefix(name, "VK_FORMAT_")], structures["VkFormatProperties"])
		}
		for _, family := range block.QueueFamiliesProperties {
			f.addQueueFamily(family["VkQueueFamilyProperties"])
		}
	}
	return nil
}

// sortedValues gives a file one meaning even if it contradicts itself.
func sortedValues[T any](byName map[string]T) []T {
	var list []T
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		list = append(list, byName[name])
	}
	return list
}
