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
	PushConstants, LocalMemory, GroupSize, GroupDepth, GroupCount, Image2D uint32

	version vulkan.Version
}

// Version returns the newest Vulkan version that the profile uses, as in "1.1".
func (p *Profile) Version() string { return p.version.String() }

// phone is what phone GPUs lack, or are not known to have.
const phone = "fp64 fp32-atomics fp64-atomics fused-fma16 fused-fma32 exact-division32 accurate-native host-import "

// The phones follow reports from vulkan.gpuinfo.org, exported in November 2025. Those of
// Vulkan 1.1 drivers are not reliable about denormals, which are therefore hidden.
var profiles = []Profile{
	{
		Name: "minimal", Summary: "The least that Scoria runs on",
		Hidden: strings.Fields(phone + `int8 int16 int64 fp16 storage8 storage16 dot-product memory-model subgroups
			variable-pointers uniform-layout non-semantic-info float-controls read-without-format write-without-format
			linear-images coherent-memory external-memory external-semaphores timestamps`),
		PushConstants: 128, LocalMemory: 16 << 10, GroupSize: 128, GroupDepth: 64, GroupCount: 65535, Image2D: 4096,
		version: vulkan.Version11,
	},
	{
		Name: "adreno6xx", Summary: "Qualcomm Adreno 660, driver 512.525",
		Hidden:        strings.Fields(phone + "int64 storage8 dot-product non-semantic-info denormals dma-buf"),
		PushConstants: 128, LocalMemory: 32 << 10, GroupSize: 1024, GroupDepth: 64, GroupCount: 65535, Image2D: 16384,
		version: vulkan.Version11,
	},
	{
		Name: "adreno7xx", Summary: "Qualcomm Adreno 740, driver 512.676",
		Hidden:        strings.Fields(phone + "int64 denormals dma-buf"),
		PushConstants: 256, LocalMemory: 32 << 10, GroupSize: 1024, GroupCount: 65535, Image2D: 16384,
		version: vulkan.Version13,
	},
	{
		Name: "mali-bifrost", Summary: "Arm Mali-G76, driver r32",
		Hidden:        strings.Fields(phone + "int64 dot-product denormals"),
		PushConstants: 256, LocalMemory: 32 << 10, GroupSize: 384, Image2D: 16384,
		version: vulkan.Version11,
	},
	{
		Name: "mali-valhall", Summary: "Arm Mali-G78, driver r44",
		Hidden:        strings.Fields(phone),
		PushConstants: 256, LocalMemory: 32 << 10, GroupSize: 512, Image2D: 16384,
		version: vulkan.Version13,
	},
	{
		Name: "powervr", Summary: "Imagination PowerVR B-Series, driver 1.473",
		Hidden:        strings.Fields(phone + "int64-atomics dot-product denormals timestamps"),
		PushConstants: 128, LocalMemory: 16 << 10, GroupSize: 512, GroupDepth: 64, GroupCount: 65536, Image2D: 16384,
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
	lower(&l.GroupExtent[2], p.GroupDepth)
	for d := range 3 {
		lower(&l.GroupExtent[d], l.GroupSize)
		lower(&l.GroupCount[d], p.GroupCount)
	}
}
