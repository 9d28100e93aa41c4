package spv

import "slices"

// AsVersion10 returns a module of SPIR-V 1.3 as one of 1.0. It declares the extensions that
// became storage buffers and 16-bit storage; the module must use nothing else that is newer.
func AsVersion10(words []uint32) []uint32 {
	extensions := []string{"SPV_KHR_storage_buffer_storage_class"}
	end := HeaderWords
	for _, in := range Instructions(words[HeaderWords:]) {
		if in.Op() != OpCapability {
			break
		}
		if Capability(in[1]) == CapabilityStorageBuffer16BitAccess {
			extensions = append(extensions, "SPV_KHR_16bit_storage")
		}
		end += len(in)
	}
	older := slices.Clone(words[:end])
	older[HeaderVersion] = Version(1, 0)
	for _, extension := range extensions {
		name := StringWords(extension)
		older = append(append(older, uint32(1+len(name))<<16|uint32(OpExtension)), name...)
	}
	return append(older, words[end:]...)
}
