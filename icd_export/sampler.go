package main

import (
	"scoria/frontend"
	enum "scoria/packedenums"
	"scoria/validation"
)

func createSampler(c *frontend.Context, normalized bool, addressing enum.AddressingMode, filter enum.FilterMode) (*frontend.Sampler, error) {
	state := frontend.SamplerState{Normalized: normalized, Addressing: addressing, Filter: filter}
	if err := validation.CreateSampler(c, state); err != nil {
		return nil, err
	}
	return frontend.NewSampler(c, state, frontend.Properties{})
}

func createSamplerWithProperties(c *frontend.Context, props frontend.Properties) (*frontend.Sampler, error) {
	state, err := validation.CreateSamplerWithProperties(c, props)
	if err != nil {
		return nil, err
	}
	return frontend.NewSampler(c, state, props)
}

func retainSampler(s *frontend.Sampler) error  { return retain(s, validation.Sampler) }
func releaseSampler(s *frontend.Sampler) error { return release(s, validation.Sampler) }

func getSamplerInfo(s *frontend.Sampler, name enum.SamplerInfo, out query) error {
	if err := validation.Sampler(s); err != nil {
		return err
	}
	return out.reply(s.Info(name))
}
