package vk

import "scoria/backend"

const validationFeature = "validation"

type debugConfig struct{ allBarriers, validation bool }

// debugFeatures are off unless they are switched on.
func (c *config) debugFeatures() []feature {
	optional := func(name string, state *bool, reason string) feature {
		return feature{name: name, state: state, possible: true, basis: backend.ByDefault, reason: reason}
	}
	return []feature{
		optional("all-barriers", &c.allBarriers, "A barrier between all commands"),
		optional("bounds-check", &c.BoundsCheck, "Kernels report and suppress accesses outside buffers"),
		optional(validationFeature, &c.validation, "Loading the Khronos validation layer"),
	}
}
