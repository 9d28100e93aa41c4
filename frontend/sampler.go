package frontend

import (
	"scoria/compiler/layout"
	enum "scoria/packedenums"
)

// SamplerState says how a sampler reads images.
type SamplerState struct {
	Normalized bool
	Addressing enum.AddressingMode
	Filter     enum.FilterMode
}

var addressingBits = [...]layout.SamplerBits{
	enum.AddressNone:           layout.AddressNone,
	enum.AddressClampToEdge:    layout.AddressClampToEdge,
	enum.AddressClamp:          layout.AddressClamp,
	enum.AddressRepeat:         layout.AddressRepeat,
	enum.AddressMirroredRepeat: layout.AddressMirroredRepeat,
}

var filterBits = [...]layout.SamplerBits{enum.FilterNearest: layout.FilterNearest, enum.FilterLinear: layout.FilterLinear}

func (s SamplerState) bits() layout.SamplerBits {
	return when(s.Normalized, layout.NormalizedCoords) | addressingBits[s.Addressing] | filterBits[s.Filter]
}

// Sampler is a sampler object. Kernels copy its state, so nothing depends on it.
type Sampler struct {
	Object
	Context    *Context
	state      SamplerState
	properties Properties
}

// NewSampler makes a sampler. The property list is kept only for queries.
func NewSampler(c *Context, state SamplerState, props Properties) (*Sampler, error) {
	s := &Sampler{Context: c, state: state, properties: props}
	s.begin(s)
	c.hold()
	return published(s, c.handles)
}

func (s *Sampler) destroy() {
	s.unpublish()
	s.Context.drop()
}

var samplerQueries = queries[*Sampler]{
	enum.SamplerReferenceCount:   (*Sampler).refCount,
	enum.SamplerContext:          func(s *Sampler) Answer { return handles(s.Context) },
	enum.SamplerNormalizedCoords: func(s *Sampler) Answer { return boolean(s.state.Normalized) },
	enum.SamplerAddressingMode:   func(s *Sampler) Answer { return u32(s.state.Addressing.ToCL()) },
	enum.SamplerFilterMode:       func(s *Sampler) Answer { return u32(s.state.Filter.ToCL()) },
	enum.SamplerProperties:       func(s *Sampler) Answer { return u64(s.properties.Raw...) },
}

// Info answers clGetSamplerInfo.
func (s *Sampler) Info(name enum.SamplerInfo) (Answer, error) { return ask(samplerQueries, s, name) }
