package vk

import (
	"fmt"
	"slices"
	"strings"

	"scoria/backend/vk/vulkan"
	"scoria/internal/settings"
)

// Profile is a class of device that any other can imitate, by hiding features
// and lowering limits.
type Profile struct {
	Name, Summary string
	// Hidden names the features that are off.
	Hidden []string
	// The limits, or 0 for the device's own.
	PushConstants, LocalMemory, GroupSize, GroupCount, Image2D uint32

	version vulkan.Version
}

// Version returns the newest Vulkan version that the profile uses, as in "1.1".
func (p *Profile) Version() string { return p.version.String() }

// phone is what phone GPUs lack, or are not known to have.
const phone = "fp64 fp32-atomics fp64-atomics fused-fma16 fused-fma32 exact-division32 accurate-native host-import "

var profiles = []Profile{
	{
		Name: "minimal", Summary: "The least that Scoria runs on",
		Hidden: strings.Fields(phone + `int8 int16 int64 fp16 storage8 storage16 dot-product memory-model subgroups
			variable-pointers uniform-layout non-semantic-info float-controls read-without-format write-without-format
			linear-images coherent-memory external-memory external-semaphores timestamps`),
		PushConstants: 128, LocalMemory: 16 << 10, GroupSize: 128, GroupCount: 65535, Image2D: 4096,
		version: vulkan.Version11,
	},
	{
		Name: "adreno6xx", Summary: "Qualcomm Adreno 600 series",
		Hidden:        strings.Fields(phone + "int64 storage8 dot-product non-semantic-info denormals read-without-format"),
		PushConstants: 128, LocalMemory: 32 << 10, GroupSize: 1024, GroupCount: 65535, Image2D: 16384,
		version: vulkan.Version11,
	},
	{
		Name: "adreno7xx", Summary: "Qualcomm Adreno 700 series",
		Hidden:        strings.Fields(phone + "int64-atomics denormals"),
		PushConstants: 256, LocalMemory: 32 << 10, GroupSize: 1024, GroupCount: 65535, Image2D: 16384,
		version: vulkan.Version13,
	},
	{
		Name: "mali-bifrost", Summary: "Arm Mali-G31 to G76",
		Hidden:        strings.Fields(phone + "int64 dot-product non-semantic-info"),
		PushConstants: 256, LocalMemory: 32 << 10, GroupSize: 384, Image2D: 16384,
		version: vulkan.Version11,
	},
	{
		Name: "mali-valhall", Summary: "Arm Mali-G57 to G715",
		Hidden:        strings.Fields(phone),
		PushConstants: 256, LocalMemory: 32 << 10, GroupSize: 512, Image2D: 16384,
		version: vulkan.Version13,
	},
	{
		Name: "powervr", Summary: "Imagination PowerVR Rogue",
		Hidden:        strings.Fields(phone + "int64 dot-product memory-model subgroups non-semantic-info denormals"),
		PushConstants: 128, LocalMemory: 16 << 10, GroupSize: 512, GroupCount: 65535, Image2D: 4096,
		version: vulkan.Version11,
	},
	{
		Name: "discrete", Summary: "A GPU with memory of its own, so that every transfer is staged",
		Hidden:  []string{"unified-memory"},
		version: vulkan.Version13,
	},
}

// Profiles lists the profiles.
func Profiles() []Profile { return slices.Clone(profiles) }

func findProfile(name string) (*Profile, error) {
	if name == "" {
		return &Profile{version: vulkan.Version13}, nil
	}
	var names []string
	for i, p := range profiles {
		if strings.EqualFold(p.Name, name) {
			return &profiles[i], nil
		}
		names = append(names, p.Name)
	}
	return nil, fmt.Errorf("%s=%q is not one of %s", settings.Profile.Name, name, strings.Join(names, ", "))
}

// restrict lowers a device's limits to the profile's.
func (p *Profile) restrict(l *vulkan.Limits) {
	lower := func(limit *uint32, to uint32) {
		if to != 0 {
			*limit = min(*limit, to)
		}
	}
	lower(&l.PushConstants, p.PushConstants)
	lower(&l.SharedMemory, p.LocalMemory)
	lower(&l.GroupSize, p.GroupSize)
	lower(&l.Image2D, p.Image2D)
	for d := range 3 {
		lower(&l.GroupExtent[d], l.GroupSize)
		lower(&l.GroupCount[d], p.GroupCount)
	}
}
