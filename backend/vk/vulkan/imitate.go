package vulkan

// #include "glue.h"
import "C"

import (
	"cmp"
	"iter"
	"reflect"
	"slices"
	"strings"
	"unsafe"
)

// Description is a device for another to imitate. What it leaves zero stays as the real device has it.
type Description struct {
	Name    string
	Type    DeviceType
	Version Version
	// Offers has the extensions, features and float modes, by their names in Vulkan.
	Offers map[string]bool
	// Properties has limits and other numbers by their names in Vulkan. Most have one element.
	Properties    map[string][]uint64
	Formats       map[Format]FormatProperties
	MemoryTypes   []MemoryType
	QueueFamilies []ComputeFamily
}

// ComputeFamily is a family of queues that can compute.
type ComputeFamily struct {
	Graphics      bool
	TimestampBits uint32
}

// The properties that are restricted in ways of their own.
const (
	SubgroupOperations   = "subgroupSupportedOperations"
	DenormalIndependence = "denormBehaviorIndependence"
	RoundingIndependence = "roundingModeIndependence"
)

// Imitate returns a view of the device that has only what both it and d have. The driver's name,
// the IDs and the size of sub-groups stay real. A device that is opened from the view refuses
// whatever the view hides, with ErrHidden.
func (p *PhysicalDevice) Imitate(d *Description) *PhysicalDevice {
	view := &PhysicalDevice{instance: p.instance, handle: p.handle, extensions: p.extensions, real: p, imitated: d}
	view.Version, view.DeviceVersion = p.Version, p.DeviceVersion
	view.chooseQueueFamily()
	view.describe()
	view.Name, view.Type = cmp.Or(d.Name, p.Name), cmp.Or(d.Type, p.Type)
	if d.MemoryTypes != nil {
		view.MemoryTypes, view.backings = backMemoryTypes(d.MemoryTypes, p.MemoryTypes)
	}
	return view
}

// Real returns the device behind a view, or else p. Whatever keeps the driver safe must go by it.
func (p *PhysicalDevice) Real() *PhysicalDevice { return cmp.Or(p.real, p) }

// The methods below take a nil Description for one that hides nothing.

func (d *Description) hides(name string) bool { return d != nil && d.Offers != nil && !d.Offers[name] }

func (d *Description) is10() bool { return d != nil && Version10 <= d.Version && d.Version < Version11 }

func (d *Description) hidesExtension(e Extension) bool {
	since, ok := promoted[e]
	if _, usable := usableOn10[e]; d.is10() && !usable {
		return true
	}
	return d.hides(string(e)) && !slices.Contains(instanceExtensions, e) && (!ok || d.Version < since)
}

func (d *Description) restrictFormat(f Format, has FormatProperties) FormatProperties {
	if d == nil || d.Formats == nil {
		return has
	}
	may := d.Formats[f]
	return FormatProperties{has.Optimal & may.Optimal, has.Linear & may.Linear, has.Buffer & may.Buffer}
}

// restrictQueueFamilies hides the families without graphics, unless the imitated device has one too.
func (d *Description) restrictQueueFamilies(families []C.VkQueueFamilyProperties) {
	if d == nil || len(d.QueueFamilies) == 0 {
		return
	}
	const universal = C.VK_QUEUE_GRAPHICS_BIT | C.VK_QUEUE_COMPUTE_BIT
	isUniversal := func(f C.VkQueueFamilyProperties) bool { return f.queueFlags&universal == universal }
	for i := range families {
		family := &families[i]
		alike := slices.IndexFunc(d.QueueFamilies, func(f ComputeFamily) bool { return f.Graphics == isUniversal(*family) })
		if alike < 0 && !isUniversal(*family) && slices.ContainsFunc(families, isUniversal) {
			family.queueFlags &^= C.VK_QUEUE_COMPUTE_BIT
		}
		family.timestampValidBits = min(family.timestampValidBits, C.uint32_t(d.QueueFamilies[max(alike, 0)].TimestampBits))
	}
}

// restrict goes by the names of the C structures' members, which are those of reports. So a
// feature that is added to the binding is hidden by every description that does not offer it.
func (d *Description) restrict(props *C.properties, feats *C.features) {
	if d == nil {
		return
	}
	for name, member := range members(feats) {
		if d.hides(name) {
			member.SetZero()
		}
	}
	for name, member := range members(&props.floats) {
		if strings.HasPrefix(name, "shader") && d.hides(name) {
			member.SetZero()
		}
	}
	d.restrictLimits(members(&props.core.properties.limits))
	d.restrictLimits(members(&props.maintenance3))
	d.restrictLimits(members(&props.maintenance4))
	if operations := d.Properties[SubgroupOperations]; len(operations) > 0 {
		props.subgroup.supportedOperations &= C.VkSubgroupFeatureFlags(operations[0])
	}
	if d.is10() {
		props.subgroup.supportedOperations = 0
		feats.model.vulkanMemoryModel = C.VK_FALSE
	}
	d.restrictIndependence(DenormalIndependence, &props.floats.denormBehaviorIndependence)
	d.restrictIndependence(RoundingIndependence, &props.floats.roundingModeIndependence)
}

func (d *Description) restrictLimits(limits iter.Seq2[string, reflect.Value]) {
	for name, member := range limits {
		for i, imitated := range d.Properties[name] {
			limit := member
			if member.Kind() == reflect.Array && i < member.Len() {
				limit = member.Index(i)
			}
			switch {
			case !limit.CanUint():
			case strings.HasPrefix(name, "max"):
				limit.SetUint(min(limit.Uint(), imitated))
			case strings.HasSuffix(name, "OffsetAlignment"), name == "nonCoherentAtomSize":
				limit.SetUint(max(limit.Uint(), imitated))
			}
		}
	}
}

func (d *Description) restrictIndependence(name string, has *C.VkShaderFloatControlsIndependence) {
	imitated := d.Properties[name]
	if len(imitated) > 0 && Independence(imitated[0]) != IndependentAll && Independence(*has) != IndependentNone {
		*has = C.VkShaderFloatControlsIndependence(imitated[0])
	}
}

// members yields, settable, the data members of a C structure and of the structures within it.
func members[T any](structure *T) iter.Seq2[string, reflect.Value] {
	return func(yield func(string, reflect.Value) bool) { visitMembers(reflect.ValueOf(structure).Elem(), yield) }
}

func visitMembers(structure reflect.Value, yield func(string, reflect.Value) bool) bool {
	for field, member := range structure.Fields() {
		// C's names are not exported, so the member is reached by its address.
		member = reflect.NewAt(field.Type, unsafe.Pointer(member.UnsafeAddr())).Elem()
		switch {
		case field.Name == "sType" || field.Name == "pNext":
		case member.Kind() == reflect.Struct:
			if !visitMembers(member, yield) {
				return false
			}
		case !yield(field.Name, member):
			return false
		}
	}
	return true
}
