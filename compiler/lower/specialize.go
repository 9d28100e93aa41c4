package lower

import (
	"maps"

	"scoria/compiler/analysis"
	"scoria/compiler/ir"
	"scoria/compiler/layout"
)

// Specialize puts the variant's constants in the place of their arguments. A conversion
// to floating point goes on reading the argument; analysis.SpecializableArguments says why.
//
//	n = input push 8
//	i = mul row n        →    i = mul row 640
//	x = stof n                x = stof n
func Specialize(k *Kernel) bool {
	if k.Variant.Constants == "" {
		return false
	}
	values, changed := maps.Collect(k.Variant.Constants.All), false
	for v := range k.Body.Values {
		for i, a := range v.Args {
			if constant := k.constantFor(a, values); constant != nil && !analysis.ConvertsWord(v) {
				v.Args[i], changed = constant, true
			}
		}
	}
	for _, b := range k.Body.Blocks {
		if b.Control == nil {
			continue
		}
		if constant := k.constantFor(b.Control, values); constant != nil {
			b.Control, changed = constant, true
		}
	}
	return changed
}

// constantFor returns nil unless v reads one of the arguments that have values.
func (k *Kernel) constantFor(v *ir.Value, values map[int]uint64) *ir.Value {
	part, _ := v.Aux.(*ir.Input)
	f := k.inputs.parts[part]
	if f == nil || f.Source != layout.ArgBytes {
		return nil
	}
	value, known := values[int(f.Index)]
	if !known {
		return nil
	}
	return k.Body.Const(v.Type, value>>(8*part.Offset)&v.Type.Mask())
}
