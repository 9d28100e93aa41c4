package vk

import (
	"fmt"
	"slices"
	"strings"

	"scoria/backend/vk/profile"
	"scoria/backend/vk/vulkan"
	"scoria/internal/settings"
)

// newestVersion is the newest Vulkan that the back end uses.
const newestVersion = vulkan.Version13

// findProfile returns the profile that a setting names, less what the switches take back.
// The profile of no setting has no name.
func findProfile(setting string, s switches) (*profile.Profile, error) {
	if setting == "" {
		return &profile.Profile{Device: vulkan.Description{Version: newestVersion}}, nil
	}
	p, err := profile.Find(setting)
	if err != nil {
		return nil, fmt.Errorf("%s=%q: %w", settings.Profile.Name, setting, err)
	}
	p.Device.Version = min(p.Device.Version, newestVersion)
	for _, f := range Features() {
		if s.wanted[f.Name] {
			for _, name := range strings.Fields(strings.ReplaceAll(f.Requires, ",", " ") + " " + alsoRequired[f.Name]) {
				p.Lift(name)
			}
		}
	}
	return p, nil
}

// alsoRequired has what some features need of Vulkan and their rows do not spell out.
var alsoRequired = map[string]string{
	"compute-queue":     profile.ComputeOnlyFamily,
	"variable-pointers": "variablePointersStorageBuffer",
	"subgroups":         vulkan.SubgroupOperations + " shaderSubgroupExtendedTypes subgroupSizeControl",
	"denormals":         vulkan.DenormalIndependence + " shaderDenormPreserveFloat32 shaderDenormPreserveFloat64",
	"float-controls": vulkan.RoundingIndependence + ` shaderRoundingModeRTEFloat16 shaderRoundingModeRTEFloat32 shaderRoundingModeRTEFloat64
		shaderSignedZeroInfNanPreserveFloat16 shaderSignedZeroInfNanPreserveFloat32 shaderSignedZeroInfNanPreserveFloat64`,
}

// imitate returns the device as the rest of the back end is to see it.
func imitate(p *vulkan.PhysicalDevice, as *profile.Profile) *vulkan.PhysicalDevice {
	if as.Name == "" {
		return p
	}
	return p.Imitate(&as.Device)
}

// profileWants returns a profile's choice for a row that does not follow from the imitated device, if it has one.
func profileWants(p *profile.Profile, f *feature) (on, chosen bool) {
	if f.name == "imitate-truncation" && p.Truncates() {
		return true, true
	}
	return false, slices.Contains(p.Hidden, f.name)
}

// tunedFor returns the driver whose name tunes a device: none, if the device stands in for one of another name.
func tunedFor(p *vulkan.PhysicalDevice, d driver) driver {
	if p.Name != p.Real().Name {
		return driver{}
	}
	return d
}
