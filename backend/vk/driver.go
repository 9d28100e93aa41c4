package vk

import (
	"fmt"
	"strings"

	"scoria/backend/vk/vulkan"
)

// driver is a Vulkan driver's name and version. The zero value is an unknown driver.
type driver struct {
	id vulkan.DriverID
	// mesa is 2602 for Mesa 26.2, and 0 for a driver that is not Mesa's.
	mesa int
}

// identify reads Mesa's release from its description, as some builds of lavapipe give 0.0.1 for their version.
func identify(p *vulkan.PhysicalDevice) driver {
	d := driver{id: p.Driver}
	_, release, _ := strings.Cut(p.DriverInfo, "Mesa ")
	var year, number int
	if _, err := fmt.Sscanf(release, "%d.%d", &year, &number); err == nil {
		d.mesa = year*100 + number
	}
	return d
}

func (d driver) nvidia() bool     { return d.id == vulkan.DriverNVIDIA }
func (d driver) lavapipe() bool   { return d.id == vulkan.DriverLavapipe }
func (d driver) turnip() bool     { return d.id == vulkan.DriverTurnip }
func (d driver) panvk() bool      { return d.id == vulkan.DriverPanVK }
func (d driver) honeykrisp() bool { return d.id == vulkan.DriverHoneykrisp }

func (d driver) loadsWhenIdle() bool { return d.lavapipe() && d.mesa >= 2400 }

// gainsByBinding is false of the drivers whose code is hardly shorter with bound buffers, and at times much longer, and of NVIDIA's own.
func (d driver) gainsByBinding() bool {
	return !d.nvidia() && !d.honeykrisp() && d.id != vulkan.DriverNVK && d.id != vulkan.DriverV3DV
}

// isSoftware reports whether kernels really run on the host's processor, whatever a profile says.
func isSoftware(p *vulkan.PhysicalDevice) bool { return p.Real().Type == vulkan.CPU }
