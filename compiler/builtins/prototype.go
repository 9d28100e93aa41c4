package builtins

import (
	"slices"
	"strconv"
	"strings"

	"scoria/compiler/ir"
	"scoria/compiler/layout"
)

// prototype is a function's result and then its parameters.
type prototype []pattern

// pattern is a type that may depend on a family's generic type.
type pattern struct {
	// CType has no Lanes where they are the generic type's.
	ir.CType
	// derive, if set, gives the base from the generic type.
	derive func(generic ir.CType) ir.Base
	spaces []ir.Space
}

// parsePrototype reads a prototype such as "T(size_t, const any S*)".
//
// T is the generic type and S its element. U and I are the unsigned and signed
// integers of T's width, W the integer of twice its width, and R the result of
// comparing Ts. intn and its kin have T's lanes. Digits give any type other
// lanes. A pointer names an address space, or one of the sets in spaceSets.
func parsePrototype(text string) prototype {
	var proto prototype
	for field := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '(' || r == ',' || r == ')' }) {
		if words := strings.Fields(field); len(words) > 0 {
			proto = append(proto, parsePattern(words))
		}
	}
	return proto
}

var spaceSets = map[string][]ir.Space{
	"global":   {ir.GlobalSpace},
	"local":    {ir.Local},
	"generic":  {ir.Generic},
	"private":  {ir.Private},
	"own":      {ir.Private, ir.Generic},
	"shared":   {ir.GlobalSpace, ir.Local, ir.Generic},
	"writable": {ir.Private, ir.GlobalSpace, ir.Local, ir.Generic},
	"any":      {ir.Private, ir.GlobalSpace, ir.Local, ir.Constant, ir.Generic},
}

var accessNames = map[string]layout.Access{"read_only": layout.Read, "write_only": layout.Write, "read_write": layout.ReadWrite}

func parsePattern(words []string) pattern {
	name, pointer := strings.CutSuffix(words[len(words)-1], "*")
	p := parseType(name)
	p.Pointer = pointer
	for _, word := range words[:len(words)-1] {
		switch {
		case word == "const":
			p.Const = true
		case word == "volatile":
			p.Volatile = true
		case word == "atomic":
			p.Volatile, p.Atomic = true, true
		case pointer:
			p.spaces = spaceSets[word]
		default:
			p.Access = accessNames[word]
		}
	}
	return p
}

var baseNames = map[string]ir.Base{
	"void": ir.BaseVoid, "bool": ir.BaseBool, "char": ir.BaseChar, "uchar": ir.BaseUChar, "short": ir.BaseShort,
	"ushort": ir.BaseUShort, "int": ir.BaseInt, "uint": ir.BaseUInt, "long": ir.BaseLong, "ulong": ir.BaseULong,
	"half": ir.BaseHalf, "float": ir.BaseFloat, "double": ir.BaseDouble,
	"size_t": ir.BaseULong, "sampler_t": ir.BaseSampler, "event_t": ir.BaseEvent,
	"pipe": ir.BasePipe, "reserve_id_t": ir.BaseReserveID,
}

var shapeNames = map[string]layout.ImageShape{
	"image1d_t": layout.Image1D, "image1d_buffer_t": layout.Image1DBuffer, "image1d_array_t": layout.Image1DArray,
	"image2d_t": layout.Image2D, "image2d_array_t": layout.Image2DArray, "image3d_t": layout.Image3D,
	"image2d_depth_t": layout.Image2DDepth, "image2d_array_depth_t": layout.Image2DArrayDepth,
}

var derivations = map[string]func(ir.CType) ir.Base{
	"T": func(t ir.CType) ir.Base { return t.Base },
	"S": func(t ir.CType) ir.Base { return t.Base },
	"U": func(t ir.CType) ir.Base { return integerBase(t.Elem().Bits, false) },
	"I": func(t ir.CType) ir.Base { return integerBase(t.Elem().Bits, true) },
	"W": func(t ir.CType) ir.Base { return integerBase(2*t.Elem().Bits, t.Base.IsSigned()) },
	"R": func(t ir.CType) ir.Base {
		if t.Lanes == 1 {
			return ir.BaseInt
		}
		return integerBase(t.Elem().Bits, true)
	},
}

func integerBase(bits uint8, signed bool) ir.Base {
	return integers[slices.IndexFunc(integers, func(b ir.Base) bool { return typeOf(b).Bits == bits && b.IsSigned() == signed })]
}

func parseType(text string) pattern {
	if shape, ok := shapeNames[text]; ok {
		return pattern{CType: ir.CType{Base: ir.BaseImage, Lanes: 1, Shape: shape}}
	}
	name, lanes := splitLanes(text)
	if derive := derivations[name]; derive != nil {
		if name == text && name != "S" {
			lanes = 0
		}
		return pattern{CType: ir.CType{Lanes: lanes}, derive: derive}
	}
	name, genericLanes := strings.CutSuffix(name, "n")
	base, ok := baseNames[name]
	if !ok {
		panic("builtins: unknown type " + text)
	}
	if genericLanes {
		lanes = 0
	}
	return pattern{CType: ir.CType{Base: base, Lanes: lanes}}
}

// splitLanes splits "int4" into "int" and 4, and "int" into "int" and 1.
func splitLanes(text string) (name string, lanes uint8) {
	for _, n := range slices.Backward(anyLanes[1:]) {
		if name, ok := strings.CutSuffix(text, laneSuffix(n)); ok {
			return name, n
		}
	}
	return text, 1
}

func laneSuffix(lanes uint8) string {
	if lanes == 1 {
		return ""
	}
	return strconv.Itoa(int(lanes))
}

// inEachSpace returns a prototype for each choice of p's address spaces.
func (p prototype) inEachSpace(withGeneric bool) []prototype {
	i := slices.IndexFunc(p, func(t pattern) bool { return t.spaces != nil })
	if i < 0 {
		return []prototype{p}
	}
	var all []prototype
	for _, space := range p[i].spaces {
		if space != ir.Generic || withGeneric {
			fixed := slices.Clone(p)
			fixed[i].Space, fixed[i].spaces = space, nil
			all = append(all, fixed.inEachSpace(withGeneric)...)
		}
	}
	return all
}

func (p prototype) instantiate(generic ir.CType) (result ir.CType, params []ir.CType) {
	types := make([]ir.CType, len(p))
	for i, t := range p {
		types[i] = t.CType
		if t.derive != nil {
			types[i].Base = t.derive(generic)
		}
		if t.Lanes == 0 {
			types[i].Lanes = generic.Lanes
		}
	}
	return types[0], types[1:]
}
