package validation

import (
	"scoria/frontend"
	enum "scoria/packedenums"
)

// CreateSampler checks clCreateSampler.
func CreateSampler(c *frontend.Context, state frontend.SamplerState) error {
	if err := contextHasImages(c); err != nil {
		return err
	}
	if state.Addressing == enum.AddressingModeInvalid || state.Filter == enum.FilterModeInvalid {
		return enum.InvalidValue.Errorf("the addressing mode or the filter mode is unknown")
	}
	return nil
}

// CreateSamplerWithProperties checks clCreateSamplerWithProperties, and returns what the list says.
func CreateSamplerWithProperties(c *frontend.Context, props frontend.Properties) (frontend.SamplerState, error) {
	normalized := props.Value(enum.PropSamplerNormalizedCoords, 1)
	state := frontend.SamplerState{
		Normalized: normalized != 0,
		Addressing: enum.AddressingModeFromCL(uint32(props.Value(enum.PropSamplerAddressingMode, uint64(enum.AddressClamp.ToCL())))),
		Filter:     enum.FilterModeFromCL(uint32(props.Value(enum.PropSamplerFilterMode, uint64(enum.FilterNearest.ToCL())))),
	}
	err := first(CreateSampler(c, state), properties(props, enum.InvalidValue,
		enum.PropSamplerNormalizedCoords, enum.PropSamplerAddressingMode, enum.PropSamplerFilterMode))
	if err == nil && normalized > 1 {
		err = enum.InvalidValue.Errorf("CL_SAMPLER_NORMALIZED_COORDS is %d, which is not a cl_bool", normalized)
	}
	return state, err
}
