package profile

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math/bits"
	"slices"
	"strings"
	"unicode"

	"scoria/backend/vk/vulkan"
)

// facts gathers what a report says. Members go by their names alone, since those stay the same
// when an extension's structure becomes a part of the core's.
type facts struct {
	device     vulkan.Description
	properties map[string]value
	names      enumerants
}

func newFacts() *facts {
	return &facts{
		device: vulkan.Description{
			Offers: map[string]bool{}, Properties: map[string][]uint64{}, Formats: map[vulkan.Format]vulkan.FormatProperties{},
		},
		properties: map[string]value{},
		names:      newEnumerants(),
	}
}

func (f *facts) addFeatures(features map[string]value) {
	for name, v := range features {
		if v.isTrue() {
			f.device.Offers[name] = true
		}
	}
}

// addSubgroups takes the one structure whose members were renamed in the core.
func (f *facts) addSubgroups(members map[string]value) {
	if members != nil {
		f.properties[vulkan.SubgroupOperations] = members["supportedOperations"]
		f.properties["subgroupSupportedStages"] = members["supportedStages"]
	}
}

func (f *facts) addFormat(format vulkan.Format, members map[string]value) {
	const used = vulkan.CanSample | vulkan.CanFilter | vulkan.CanStore | vulkan.CanFetchTexels | vulkan.CanStoreTexels
	features := func(name string) vulkan.FormatFeatures {
		return vulkan.FormatFeatures(members[name].flags(f.names)) & used
	}
	if format != 0 {
		f.device.Formats[format] = vulkan.FormatProperties{
			Optimal: features("optimalTilingFeatures"), Linear: features("linearTilingFeatures"), Buffer: features("bufferFeatures"),
		}
	}
}

func (f *facts) addQueueFamily(members map[string]value) {
	if flags := members["queueFlags"].flags(f.names); flags&computeQueue != 0 {
		family := vulkan.ComputeFamily{Graphics: flags&graphicsQueue != 0, TimestampBits: members["timestampValidBits"].flags(nil)}
		f.device.QueueFamilies = append(f.device.QueueFamilies, family)
	}
}

// describe checks that the facts are those of a device on which Scoria runs.
func (f *facts) describe() (*vulkan.Description, error) {
	d, limits := &f.device, f.properties["limits"].members
	version, hasVersion := f.properties["apiVersion"].number()
	d.Version = vulkan.Version(version)
	switch {
	case limits == nil || !hasVersion:
		return nil, errors.New("the report lacks the device's apiVersion or its limits")
	case d.Version < vulkan.Version11 && !d.Serves10():
		return nil, fmt.Errorf("the device has Vulkan %v, and Scoria needs 1.1 or %s", d.Version, vulkan.RequiredOf10)
	case len(d.QueueFamilies) == 0:
		return nil, errors.New("the report lists no queue that can compute")
	}
	d.Name = printable(f.properties["deviceName"].text)
	d.Type = cmp.Or(vulkan.DeviceType(f.properties["deviceType"].flags(f.names)), vulkan.IntegratedGPU)
	maps.Copy(f.properties, limits)
	f.readProperties()
	return d, errors.Join(checkLimits(d.Properties), checkMemory(d.MemoryTypes))
}

func (f *facts) readProperties() {
	d := &f.device
	for name, v := range f.properties {
		if strings.HasPrefix(name, "shader") && v.isTrue() {
			d.Offers[name] = true
		}
		// A limit that is no number is kept as an empty list, for checkLimits to find.
		d.Properties[name] = v.numbers()
	}
	// Drivers that lack VK_KHR_maintenance4 leave this at zero.
	if slices.Equal(d.Properties["maxBufferSize"], []uint64{0}) {
		delete(d.Properties, "maxBufferSize")
	}
	for _, name := range []string{vulkan.SubgroupOperations, vulkan.DenormalIndependence, vulkan.RoundingIndependence} {
		d.Properties[name] = []uint64{uint64(f.properties[name].flags(f.names))}
	}
	if f.properties["subgroupSupportedStages"].flags(f.names)&computeStage == 0 {
		d.Properties[vulkan.SubgroupOperations] = []uint64{0}
	}
}

// printable returns a name that is safe to print, and as short as Vulkan's are.
func printable(name string) string {
	const longest = 255
	return strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) {
			return ' '
		}
		return r
	}, strings.ToValidUTF8(name[:min(len(name), longest)], ""))
}

// leastLimits has the least that Vulkan allows of the limits that Scoria uses.
var leastLimits = []struct {
	name  string
	least []uint64
}{
	{"maxPushConstantsSize", []uint64{128}},
	{"maxComputeSharedMemorySize", []uint64{16384}},
	{"maxComputeWorkGroupInvocations", []uint64{128}},
	{"maxComputeWorkGroupSize", []uint64{128, 128, 64}},
	{"maxComputeWorkGroupCount", []uint64{65535, 65535, 65535}},
	{"maxUniformBufferRange", []uint64{16384}},
	{"maxStorageBufferRange", []uint64{1 << 27}},
	{"maxBoundDescriptorSets", []uint64{4}},
	{"maxImageDimension1D", []uint64{4096}},
	{"maxImageDimension2D", []uint64{4096}},
	{"maxImageDimension3D", []uint64{256}},
	{"maxImageArrayLayers", []uint64{256}},
	{"maxTexelBufferElements", []uint64{65536}},
	{"maxPerStageDescriptorSampledImages", []uint64{16}},
	{"maxPerStageDescriptorStorageImages", []uint64{4}},
	{"maxPerStageDescriptorSamplers", []uint64{16}},
	{"maxPerStageDescriptorStorageBuffers", []uint64{4}},
	{"maxPerStageDescriptorUniformBuffers", []uint64{12}},
	{"maxMemoryAllocationCount", []uint64{4096}},
	{"maxMemoryAllocationSize", []uint64{leastHeap}},
	{"maxBufferSize", []uint64{leastHeap}},
}

// leastHeap is the smallest allocation that OpenCL's full profile allows for a limit.
const leastHeap = 32 << 20

func checkLimits(properties map[string][]uint64) error {
	for _, limit := range leastLimits {
		given, ok := properties[limit.name]
		if !ok {
			continue
		}
		if len(given) != len(limit.least) {
			return fmt.Errorf("%s is not of the form %v", limit.name, spaced(limit.least))
		}
		for i, n := range given {
			if n < limit.least[i] {
				return fmt.Errorf("%s is %v, below the least that a device may have, %v", limit.name, spaced(given), spaced(limit.least))
			}
		}
	}
	for _, name := range []string{
		"minStorageBufferOffsetAlignment", "minUniformBufferOffsetAlignment", "minTexelBufferOffsetAlignment", "nonCoherentAtomSize",
	} {
		if given, ok := properties[name]; ok && (len(given) != 1 || given[0] > 256 || bits.OnesCount64(given[0]) > 1) {
			return fmt.Errorf("%s is not a power of two up to 256", name)
		}
	}
	return nil
}

func spaced(numbers []uint64) string { return strings.Trim(fmt.Sprint(numbers), "[]") }

// checkMemory looks for the two types that Vulkan promises, unless the report has no types at all.
func checkMemory(types []vulkan.MemoryType) error {
	const ordinary = vulkan.DeviceLocal | vulkan.HostVisible | vulkan.HostCoherent | vulkan.HostCached
	has := func(flags vulkan.MemoryFlags) bool {
		return slices.ContainsFunc(types, func(t vulkan.MemoryType) bool {
			return t.Flags&flags == flags && t.Flags&^ordinary == 0 && t.HeapSize >= leastHeap
		})
	}
	if types != nil && (!has(vulkan.DeviceLocal) || !has(vulkan.HostVisible|vulkan.HostCoherent)) {
		return fmt.Errorf("the report lacks device-local or host-coherent memory in a heap of at least %d MiB", leastHeap>>20)
	}
	return nil
}

func parseVersion(text string) (vulkan.Version, error) {
	var minor vulkan.Version
	_, err := fmt.Sscanf(text, "1.%d", &minor)
	return 1<<22 | minor<<12, err
}
