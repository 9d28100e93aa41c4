package types

import (
	"cmp"
	"strconv"
	"strings"

	"scoria/compiler/layout"
)

var kindNames = [...]string{
	Invalid: "<invalid>", Void: "void", Bool: "bool", Char: "char", UChar: "uchar", Short: "short", UShort: "ushort",
	Int: "int", UInt: "uint", Long: "long", ULong: "ulong", Half: "half", Float: "float", Double: "double",
	Sampler: "sampler_t", Event: "event_t", ReserveID: "reserve_id_t",
}

var imageNames = [...]string{
	layout.Image1D: "image1d_t", layout.Image1DBuffer: "image1d_buffer_t", layout.Image1DArray: "image1d_array_t",
	layout.Image2D: "image2d_t", layout.Image2DArray: "image2d_array_t", layout.Image2DDepth: "image2d_depth_t",
	layout.Image2DArrayDepth: "image2d_array_depth_t", layout.Image3D: "image3d_t",
}

var accessNames = [...]string{layout.Read: "__read_only", layout.Write: "__write_only", layout.ReadWrite: "__read_write"}

func (s Space) String() string {
	return [...]string{Private: "__private", Global: "__global", Constant: "__constant", Local: "__local", Generic: "__generic"}[s]
}

func (q Qualifiers) String() string {
	var words []string
	for i, set := range []bool{q.Const, q.Volatile, q.Restrict, q.Space != Unspecified} {
		if set {
			words = append(words, []string{"const", "volatile", "restrict", q.Space.String()}[i])
		}
	}
	return strings.Join(words, " ")
}

// String spells the type as a declaration would, with the names of typedefs.
func (t *Type) String() string { return Qualified{Type: t}.String() }

func (q Qualified) String() string { return q.spell("", true) }

// Canonical spells the type without the names of typedefs, so that it is the
// same in every translation unit.
func (t *Type) Canonical() string { return Qualified{Type: t}.spell("", false) }

// Name spells the type as CL_KERNEL_ARG_TYPE_NAME does, with no qualifiers and no space before a star.
func (t *Type) Name() string {
	switch {
	case t.Kind == Pointer && t.Elem.Kind != Array:
		return cmp.Or(t.Elem.name, t.Elem.Name()) + "*"
	case t.Kind == Image:
		return cmp.Or(t.name, imageNames[t.Shape])
	case t.Kind == Pipe:
		return t.Elem.Name()
	}
	return t.String()
}

// spell returns a declaration of declarator with type q.
func (q Qualified) spell(declarator string, named bool) string {
	join := func(words ...string) string { return strings.Join(strings.Fields(strings.Join(words, " ")), " ") }
	if named && q.name != "" {
		return join(q.Qualifiers.String(), q.name, declarator)
	}
	switch q.Kind {
	case Pointer:
		if declarator = "*" + join(q.Qualifiers.String(), declarator); q.Elem.Kind == Array {
			declarator = "(" + declarator + ")"
		}
		return q.Pointee().spell(declarator, named)
	case Array:
		length := ""
		if q.Len != Unsized {
			length = strconv.Itoa(q.Len)
		}
		return Qualified{q.Elem, q.Qualifiers}.spell(declarator+"["+length+"]", named)
	case Function:
		params := make([]string, len(q.Params))
		for i, p := range q.Params {
			params[i] = Qualified{Type: p}.spell("", named)
		}
		return Qualified{Type: q.Elem}.spell(declarator+"("+strings.Join(params, ", ")+")", named)
	}
	return join(q.Qualifiers.String(), q.specifier(), declarator)
}

func (t *Type) specifier() string {
	switch {
	case t.Complex:
		return "_Complex " + kindNames[t.Elem.Kind]
	case t.Kind == Vector:
		return kindNames[t.Elem.Kind] + strconv.Itoa(t.Len)
	case t.Kind == Image:
		return accessNames[t.ImageAccess()] + " " + imageNames[t.Shape]
	case t.Kind == Pipe && t.Elem == nil:
		return accessNames[t.ImageAccess()] + " pipe"
	case t.Kind == Pipe:
		return accessNames[t.ImageAccess()] + " pipe " + t.Elem.Canonical()
	case t.Kind == Struct && t.Record.Union:
		return "union " + cmp.Or(t.Record.Tag, "(unnamed)")
	case t.Kind == Struct:
		return "struct " + cmp.Or(t.Record.Tag, "(unnamed)")
	case t.Atomic:
		return "atomic_" + kindNames[t.Kind]
	}
	return kindNames[t.Kind]
}

// Declare spells a declaration of name with type t.
func (t *Type) Declare(name string) string { return Qualified{Type: t}.spell(name, true) }
