package main

import (
	"slices"

	"scoria/backend/vk/profile"
	"scoria/backend/vk/vulkan"
)

// lacks lists the ways in which a profile most changes what Scoria does.
func lacks(p *profile.Profile) []string {
	d := &p.Device
	hides := func(name string) bool { return d.Offers != nil && !d.Offers[name] }
	cannot := func(f vulkan.Format, feature vulkan.FormatFeatures) bool {
		return d.Formats != nil && d.Formats[f].Optimal&feature == 0
	}
	const cachedCoherent = vulkan.HostCached | vulkan.HostCoherent
	isCachedCoherent := func(t vulkan.MemoryType) bool { return t.Flags&cachedCoherent == cachedCoherent }
	var list []string
	for _, row := range []struct {
		lacking bool
		what    string
	}{
		{hides("bufferDeviceAddress"), "buffer device addresses"},
		{hides("shaderInt64"), "`long`"},
		{hides("shaderFloat16"), "`half`"},
		{hides("shaderInt16"), "narrow arithmetic"},
		{hides("storageBuffer8BitAccess"), "8-bit storage"},
		{p.Truncates(), "rounding to nearest"},
		{hides("shaderDenormPreserveFloat32"), "denormals"},
		{cannot(vulkan.RGBA32SFloat, vulkan.CanFilter), "float filtering"},
		{cannot(vulkan.RGBA16UNorm, vulkan.CanFilter), "16-bit `UNORM` filtering"},
		{cannot(vulkan.BGRA8UNorm, vulkan.CanStore), "BGRA writes"},
		{hides("shaderStorageImageWriteWithoutFormat"), "writes without a format"},
		{!slices.ContainsFunc(d.MemoryTypes, isCachedCoherent), "cached coherent memory"},
	} {
		if row.lacking {
			list = append(list, row.what)
		}
	}
	return list
}
