package compiler

// Part is a translation unit in a form that any OpenCL implementation can build.
type Part struct {
	// Code is preprocessed OpenCL C, or else OpenCL SPIR-V. The caller must not change it.
	Code          []byte
	IsSPIRV       bool
	Options       string
	SpecConstants map[uint32]uint64
}

// Parts returns what p was made from, or nil if clspv made it.
func (p *Program) Parts() []Part {
	var parts []Part
	for _, u := range p.units {
		if formats[u.format] != Builtin {
			return nil
		}
		parts = append(parts, Part{Code: u.code, IsSPIRV: u.format == tagSPIRV, Options: u.options.text(), SpecConstants: u.specConstants})
	}
	return parts
}
