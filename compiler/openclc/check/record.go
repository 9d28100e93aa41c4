package check

import (
	"cmp"
	"math"

	"scoria/compiler/openclc/source"
	"scoria/compiler/openclc/syntax"
	"scoria/compiler/openclc/token"
	"scoria/compiler/openclc/tree"
	"scoria/compiler/openclc/types"
)

// A tag is the name of a struct, union or enum.
type tag struct {
	pos     source.Pos
	keyword token.Kind
	t       *types.Type
	defined bool
}

// findTag returns the tag that a specifier means. Its type is nil if it is new.
// A specifier that declares does not see the tags of outer scopes.
func (c *checker) findTag(name syntax.Name, keyword token.Kind, declares, defines bool) *tag {
	fresh := &tag{pos: name.At, keyword: keyword, defined: defines}
	if name.Sym == nil {
		return fresh
	}
	old := c.tags.Lookup(name.Sym)
	if declares || defines {
		old = c.tags.Innermost(name.Sym)
	}
	switch {
	case old == nil:
		c.tags.Bind(name.Sym, fresh)
	case old.keyword != keyword:
		c.log.Errorf(name.At, "use of '%s' with tag type that does not match previous declaration", name)
		c.log.Notef(old.pos, "previous use is here")
	case defines && old.defined:
		c.redefined(name, old.pos, "")
	default:
		old.defined = old.defined || defines
		return old
	}
	return fresh
}

func (c *checker) record(spec *syntax.Record, alone bool) *types.Type {
	keyword := token.Struct
	if spec.Union {
		keyword = token.Union
	}
	tag := c.findTag(spec.Tag, keyword, alone, spec.Defines)
	if tag.t == nil {
		tag.t = (&types.Record{Tag: spec.Tag.String(), Union: spec.Union}).Type()
	}
	if !spec.Defines {
		return tag.t
	}
	var attrs attributes
	c.attributes(&attrs, spec.Attrs)
	r := tag.t.Record
	for _, member := range spec.Members {
		if decl, ok := member.(*syntax.Decl); ok {
			c.fields(r, decl, types.Placement{Packed: attrs.packed, Pack: spec.Pack})
		} else {
			c.declaration(member)
		}
	}
	r.Finish(attrs.align)
	c.log.Check(spec.Pos(), &source.ObjectSize, tag.t.Size())
	c.log.Check(spec.Pos(), &source.TypeDepth, tag.t.Depth())
	return tag.t
}

func (c *checker) fields(r *types.Record, decl *syntax.Decl, place types.Placement) {
	c.checkStorage(decl.Specifiers, 0)
	base := c.baseType(decl.Specifiers, false)
	list := decl.List
	if len(list) == 0 {
		if inner, ok := decl.Type.(*syntax.Record); !ok || inner.Tag.Sym != nil {
			c.warnEmpty(decl)
			return
		}
		list = []*syntax.Declarator{{Name: syntax.Name{Node: decl.Node}}}
	}
	for _, declarator := range list {
		d := c.derive(base, decl.Specifiers, declarator)
		if n := len(r.Fields); n > 0 && !r.Fields[n-1].IsComplete() {
			c.log.Errorf(d.At, "flexible array member '%s' is not at the end of the struct", r.Fields[n-1].Name)
		}
		field := types.Field{Name: d.Name.String(), Qualified: c.fieldType(&d, r)}
		if field.Name == "" && field.Kind != types.Struct {
			continue
		}
		if name := r.Add(field, types.Placement{Packed: place.Packed || d.packed, Align: d.align, Pack: place.Pack}); name != "" {
			c.log.Errorf(d.At, "duplicate member '%s'", name)
		}
	}
}

func (c *checker) fieldType(d *declared, r *types.Record) types.Qualified {
	switch inner := d.Innermost(); {
	case d.Space != types.Unspecified:
		return c.typeErrorf(d.At, "field may not be qualified with an address space")
	case inner.IsOpaque():
		return c.typeErrorf(d.At, "the '%s' type cannot be used to declare a structure or union field", inner)
	case !d.IsComplete() && (d.Kind != types.Array || r.Union || len(r.Fields) == 0):
		return c.typeErrorf(d.At, "field has incomplete type '%s'", d.Type)
	}
	return d.Qualified
}

func (c *checker) enum(spec *syntax.Enum) *types.Type {
	tag := c.findTag(spec.Tag, token.Enum, false, spec.Defines)
	name := "enum " + cmp.Or(spec.Tag.String(), "(unnamed)")
	if !spec.Defines {
		if tag.t == nil {
			return uintType.Named(name)
		}
		return tag.t
	}
	var least, greatest, next int64
	for _, e := range spec.Values {
		if e.Value != nil {
			next, _ = c.integerConstant(e.Value)
		}
		least, greatest = min(least, next), max(greatest, next)
		t := intType
		if next != int64(int32(next)) {
			t = smallestInteger(types.Int, min(next, 0), next)
		}
		c.bind(e.Name, &entity{pos: e.At, constant: &tree.Const{Typed: typed(t, e.At), Bits: uint64(next)}})
		next++
	}
	var attrs attributes
	from := types.Int
	if c.attributes(&attrs, spec.Attrs); attrs.packed {
		from = types.Char
	}
	t := smallestInteger(from, least, greatest)
	if attrs.mode != nil {
		t = c.attributeMode(t, attrs.mode)
	}
	if tag.t = t.Named(name); attrs.align != 0 {
		tag.t = tag.t.Aligned(attrs.align)
	}
	return tag.t
}

// smallestInteger returns the first type from that signed kind on that holds a range. It is unsigned if it can be.
func smallestInteger(from types.Kind, least, greatest int64) *types.Type {
	var t *types.Type
	for _, k := range types.SignedKinds {
		if least >= 0 {
			k = k.Unsigned()
		}
		t = types.Basic(k)
		holds := normalize(t, uint64(least)) == uint64(least) && normalize(t, uint64(greatest)) == uint64(greatest)
		if holds && !from.Outranks(k) {
			break
		}
	}
	return t
}

// integerConstant evaluates an expression that must be an integer constant.
func (c *checker) integerConstant(e syntax.Expr) (n int64, ok bool) {
	x := c.value(e)
	if k, constant := x.(*tree.Const); constant && k.T.IsInteger() {
		return int64(k.Bits), true
	}
	if !isInvalid(x) {
		c.log.Errorf(e.Pos(), "expression is not an integer constant expression")
	}
	return 0, false
}

// positiveConstant evaluates the operand of an attribute or pragma. It returns 0 after an error.
func (c *checker) positiveConstant(e syntax.Expr, what string) int {
	n, ok := c.integerConstant(e)
	if ok && (n <= 0 || n > math.MaxInt32) {
		c.log.Errorf(e.Pos(), "%s requires a positive 32-bit integer constant", what)
		return 0
	}
	return int(n)
}
