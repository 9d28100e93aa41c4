// Package profile describes devices for others to imitate: the built-in ones,
// and those in reports from vulkan.gpuinfo.org or vulkaninfo.
package profile

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"scoria/backend/vk/vulkan"
)

// Profile is a device to imitate.
type Profile struct {
	Name, Summary string
	// Report is the number of a built-in profile's report on vulkan.gpuinfo.org, or "".
	Report string
	// Hidden names features of the back end that are off, for want of a way to say so in Vulkan's terms.
	Hidden []string
	Device vulkan.Description
}

// IsBuiltIn reports whether a name, in any case, is that of a built-in profile.
func IsBuiltIn(name string) bool { return slices.Contains(Names(), strings.ToLower(name)) }

// Find returns the built-in profile of a name, or else the one in the file of that name.
func Find(name string) (*Profile, error) {
	if IsBuiltIn(name) {
		return builtIn(strings.ToLower(name))
	}
	p, err := readFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no such file, and it is not one of %s", strings.Join(Names(), ", "))
	}
	return p, err
}

// Truncates reports whether the device offers rounding to zero for floats, and not to the nearest.
func (p *Profile) Truncates() bool {
	return p.Device.Offers["shaderRoundingModeRTZFloat32"] && !p.Device.Offers["shaderRoundingModeRTEFloat32"]
}

// ComputeOnlyFamily is what Lift calls a queue family without graphics.
const ComputeOnlyFamily = "computeOnlyFamily"

// Lift lets the real device show through, for an extension, feature, float mode or property.
func (p *Profile) Lift(name string) {
	d := &p.Device
	if d.Offers != nil {
		d.Offers[name] = true
	}
	delete(d.Properties, name)
	if name == ComputeOnlyFamily && len(d.QueueFamilies) > 0 {
		d.QueueFamilies = append(d.QueueFamilies, vulkan.ComputeFamily{TimestampBits: 64})
	}
	if name == "timestampValidBits" {
		for i := range d.QueueFamilies {
			d.QueueFamilies[i].TimestampBits = 64
		}
	}
}
