package check

import (
	"math/bits"

	"scoria/compiler/layout"
	"scoria/compiler/openclc/source"
	"scoria/compiler/openclc/syntax"
	"scoria/compiler/openclc/token"
	"scoria/compiler/openclc/tree"
	"scoria/compiler/openclc/types"
)

// keywordTypes has every valid combination of type keywords.
var keywordTypes = func() map[syntax.Keywords]types.Kind {
	set := syntax.KeywordSet
	m := map[syntax.Keywords]types.Kind{
		set(token.Void): types.Void, set(token.Bool): types.Bool, set(token.Half): types.Half,
		set(token.Float): types.Float, set(token.Double): types.Double, set(token.Long, token.Double): types.Double,
	}
	for size, k := range map[syntax.Keywords]types.Kind{
		set(token.Char): types.Char, 0: types.Int, set(token.Int): types.Int,
		set(token.Short): types.Short, set(token.Short, token.Int): types.Short,
		set(token.Long): types.Long, set(token.Long, token.Int): types.Long,
	} {
		m[size], m[size|set(token.Signed)], m[size|set(token.Unsigned)] = k, k, k.Unsigned()
	}
	return m
}()

var (
	spaceKeywords  = syntax.KeywordSet(token.Global, token.Local, token.Constant, token.Private, token.Generic)
	accessKeywords = syntax.KeywordSet(token.ReadOnly, token.WriteOnly, token.ReadWrite)

	keywordSpaces = map[syntax.Keywords]types.Space{
		syntax.KeywordSet(token.Global): types.Global, syntax.KeywordSet(token.Local): types.Local,
		syntax.KeywordSet(token.Constant): types.Constant, syntax.KeywordSet(token.Private): types.Private,
		syntax.KeywordSet(token.Generic): types.Generic,
	}
	keywordAccess = map[syntax.Keywords]layout.Access{
		syntax.KeywordSet(token.ReadOnly): layout.Read, syntax.KeywordSet(token.WriteOnly): layout.Write,
		syntax.KeywordSet(token.ReadWrite): layout.ReadWrite,
	}
)

// baseType returns the type that specifiers name. alone is set if no declarator follows them.
func (c *checker) baseType(s *syntax.Specifiers, alone bool) types.Qualified {
	c.enter(s.At)
	defer c.leave()
	var t types.Qualified
	switch spec := s.Type.(type) {
	case nil:
		t = c.keywordType(s)
	case *syntax.Name:
		t = c.namedType(spec)
	case *syntax.Record:
		t.Type = c.record(spec, alone)
	case *syntax.Enum:
		t.Type = c.enum(spec)
	case *syntax.Typeof:
		t = c.typeOf(spec.Of)
	default:
		t.Type = invalidType
	}
	if t.Scalar().Kind == types.Double && !c.Double {
		return c.typeErrorf(s.At, "use of type '%s' requires cl_khr_fp64 support", t.Type)
	}
	if s.Pipe && t.Kind != types.Invalid {
		t = c.pipeType(t.Type, s.At)
	}
	if s.Keywords&accessKeywords != 0 && t.Kind != types.Invalid {
		t.Type = c.withAccess(t.Type, s)
	}
	return c.qualify(t, s.Keywords, s.At)
}

func (c *checker) keywordType(s *syntax.Specifiers) types.Qualified {
	words := s.Keywords & syntax.TypeKeywords
	if words == syntax.KeywordSet(token.Complex) {
		words |= syntax.KeywordSet(token.Double)
	}
	k, ok := keywordTypes[words&^syntax.KeywordSet(token.Complex)]
	switch {
	case words.Has(token.AutoType):
		return c.typeErrorf(s.At, "'__auto_type' needs a plain variable with an initializer")
	case !ok, words.Has(token.Complex) && (k == types.Void || k == types.Bool):
		return c.typeErrorf(s.At, "invalid combination of type specifiers")
	case words.Has(token.Complex):
		return types.Qualified{Type: types.ComplexOf(k)}
	case words == 0:
		c.log.Warnf(s.At, "implicit-int", "type specifier missing, defaults to 'int'")
	}
	return types.Qualified{Type: types.Basic(k)}
}

func (c *checker) namedType(name *syntax.Name) types.Qualified {
	if e := c.names.Lookup(name.Sym); e != nil && e.typedef.Type != nil {
		return e.typedef
	}
	t := types.Lookup(name.String()).Type
	switch {
	case t == nil: // The typedef was lost to a syntax error.
		return c.typeErrorf(name.At, "unknown type name '%s'", name)
	case t.Kind == types.Image && !c.Images:
		return c.typeErrorf(name.At, "use of type '%s' requires image support", name)
	case t.Kind == types.ReserveID && !c.Pipes:
		return c.typeErrorf(name.At, "use of type '%s' requires the __opencl_c_pipes feature", name)
	case t.Kind == types.Vector && t.Elem.Kind == types.Half && !c.Half:
		return c.typeErrorf(name.At, "use of type '%s' requires cl_khr_fp16 support", name)
	}
	return types.Qualified{Type: t}
}

// typeOf returns the type of an operand that is not evaluated.
func (c *checker) typeOf(of syntax.TypeOrExpr) types.Qualified {
	if of.Type != nil {
		return c.typeName(of.Type)
	}
	x := c.unevaluated(of.X)
	q, _ := tree.Object(x)
	if q.Space == types.Private {
		q.Space = types.Unspecified
	}
	return types.Qualified{Type: x.Type(), Qualifiers: q}
}

func (c *checker) withAccess(t *types.Type, s *syntax.Specifiers) *types.Type {
	access, ok := keywordAccess[s.Keywords&accessKeywords]
	switch {
	case !t.IsMemoryObject():
		c.log.Errorf(s.At, "access qualifier can only be used for pipe and image types")
	case !ok || t.Access != 0 && t.Access != access:
		c.log.Errorf(s.At, "multiple access qualifiers")
	case access == layout.ReadWrite && t.Kind == types.Pipe:
		c.log.Errorf(s.At, "access qualifier 'read_write' cannot be used for a pipe")
	case access == layout.ReadWrite && !c.ReadWriteImages:
		c.log.Errorf(s.At, "access qualifier 'read_write' requires OpenCL C 2.0 or later and the __opencl_c_read_write_images feature")
	default:
		image := *t
		image.Access = access
		return &image
	}
	return t
}

func (c *checker) qualify(t types.Qualified, words syntax.Keywords, pos source.Pos) types.Qualified {
	q := types.Qualifiers{Const: words.Has(token.Const), Volatile: words.Has(token.Volatile), Restrict: words.Has(token.Restrict)}
	if spaces := words & spaceKeywords; spaces != 0 {
		q.Space = keywordSpaces[spaces]
		if bits.OnesCount64(uint64(spaces)) > 1 || t.Space != types.Unspecified && t.Space != q.Space {
			return c.typeErrorf(pos, "multiple address spaces specified for type")
		}
	}
	if q.Space == types.Generic && !c.Generic {
		return c.typeErrorf(pos, "the 'generic' address space requires OpenCL C 2.0 or later and the __opencl_c_generic_address_space feature")
	}
	if k := t.Innermost().Kind; q.Restrict && k != types.Pointer && k != types.Invalid {
		c.log.Errorf(pos, "restrict requires a pointer ('%s' is invalid)", t.Type)
	}
	t.Qualifiers = t.Add(q)
	return t
}

// declared is what a declarator says about its name.
type declared struct {
	syntax.Name
	types.Qualified
	attributes
	keywords syntax.Keywords
	// parameterList is set if the declarator has one.
	parameterList
}

type parameterList struct {
	params []parameter
	// names and tags are all that the list declares, which a definition's body sees too.
	names []token.Binding[*entity]
	tags  []token.Binding[*tag]
}

type parameter struct {
	name syntax.Name
	types.Qualified
}

func (c *checker) typeName(t *syntax.TypeName) types.Qualified {
	d := c.derive(c.baseType(t.Specifiers, false), t.Specifiers, t.Declarator)
	return d.Qualified
}

// derive applies a declarator to the type that its specifiers name.
func (c *checker) derive(base types.Qualified, s *syntax.Specifiers, d *syntax.Declarator) declared {
	out := declared{Name: d.Name, Qualified: base, keywords: s.Keywords}
	c.attributes(&out.attributes, s.Attrs)
	c.attributes(&out.attributes, d.Attrs)
	if out.mode != nil && out.Kind != types.Invalid {
		out.Type = c.attributeMode(out.Type, out.mode)
	}
	if out.vector != nil && out.Kind != types.Invalid {
		out.Type = c.attributeVector(out.Type, out.vector)
	}
	for i := range d.Steps {
		step := &d.Steps[i]
		switch {
		case step.Kind == token.LParen:
			out.parameterList = c.parameters(step)
			out.Qualified = c.functionType(out.Qualified, step, out.params)
		case out.Kind == types.Invalid:
		case step.Kind == token.Mul:
			out.Qualified = c.pointerType(out.Qualified, step)
		default:
			out.Qualified = c.arrayType(out.Qualified, step)
		}
		c.log.Check(step.At, &source.TypeDepth, out.Depth())
	}
	return out
}

func (c *checker) pointerType(target types.Qualified, step *syntax.Step) types.Qualified {
	switch target.Kind {
	case types.Function:
		return c.typeErrorf(step.At, "pointers to functions are not allowed")
	case types.Image, types.Pipe, types.Sampler:
		return c.typeErrorf(step.At, "pointer to type '%s' is invalid in OpenCL", target.Type)
	}
	return c.qualify(types.Qualified{Type: c.pointerTo(target)}, step.Qualifiers, step.At)
}

func (c *checker) arrayType(elem types.Qualified, step *syntax.Step) types.Qualified {
	switch {
	case !elem.IsComplete():
		return c.typeErrorf(step.At, "array has incomplete element type '%s'", elem.Type)
	case elem.IsHandle():
		return c.typeErrorf(step.At, "array of '%s' type is invalid in OpenCL", elem.Type)
	}
	length := types.Unsized
	if step.Length != nil {
		x := c.value(step.Length)
		n, constant := x.(*tree.Const)
		switch {
		case isInvalid(x):
			return types.Qualified{Type: invalidType}
		case !x.Type().IsInteger():
			return c.typeErrorf(x.Pos(), "size of array has non-integer type '%s'", x.Type())
		case !constant:
			return c.typeErrorf(step.At, "variable length arrays are not supported in OpenCL")
		case x.Type().IsSigned() && int64(n.Bits) < 0:
			return c.typeErrorf(x.Pos(), "array size is negative")
		}
		length = c.arrayLength(elem.Type, n.Bits, x.Pos())
	}
	elem.Type = types.ArrayOf(elem.Type, length)
	return elem
}

// arrayLength returns n if an array can have that many elements.
func (c *checker) arrayLength(elem *types.Type, n uint64, pos source.Pos) int {
	length := int(min(n, uint64(source.ObjectSize.Max)+1))
	c.log.Check(pos, &source.ObjectSize, length*max(elem.Size(), 1))
	return length
}

func (c *checker) functionType(result types.Qualified, step *syntax.Step, params []parameter) types.Qualified {
	switch {
	case result.Kind == types.Array || result.Kind == types.Function:
		result = c.typeErrorf(step.At, "function cannot return type '%s'", result.Type)
	case result.Space != types.Unspecified:
		c.log.Errorf(step.At, "return value cannot be qualified with address space")
	case result.Kind == types.Half && !c.Half, result.IsMemoryObject():
		c.log.Errorf(step.At, "declaring function return value of type '%s' is not allowed", result.Type)
	}
	list := make([]*types.Type, len(params))
	for i, p := range params {
		list[i] = p.Type
	}
	return types.Qualified{Type: types.FunctionOf(result.Type, list, step.Variadic)}
}

func (c *checker) parameters(step *syntax.Step) parameterList {
	params := make([]parameter, 0, len(step.Params))
	c.openScope()
	defer c.closeScope()
	for _, p := range step.Params {
		d := c.derive(c.baseType(p.Specifiers, false), p.Specifiers, p.Declarator)
		if d.Kind == types.Void && d.Sym == nil && len(step.Params) == 1 {
			break
		}
		c.checkStorage(p.Specifiers, 0)
		t := c.parameterType(&d, p.Declarator)
		// Later parameters may mention this one, but only for its type.
		v := &tree.Var{Qualified: t}
		v.Space = types.Private
		c.bind(d.Name, &entity{pos: d.At, variable: v})
		params = append(params, parameter{d.Name, t})
	}
	return parameterList{params, c.names.Inner(), c.tags.Inner()}
}

func (c *checker) parameterType(d *declared, declarator *syntax.Declarator) types.Qualified {
	switch {
	case d.Kind == types.Array:
		t := types.Qualified{Type: c.pointerTo(types.Qualified{Type: d.Elem, Qualifiers: d.Qualifiers})}
		if n := len(declarator.Steps); n > 0 {
			return c.qualify(t, declarator.Steps[n-1].Qualifiers, d.At)
		}
		return t
	case d.Kind == types.Function:
		return c.typeErrorf(d.At, "pointers to functions are not allowed")
	case d.Kind == types.Void:
		return c.typeErrorf(d.At, "'void' must be the first and only parameter if specified")
	case d.Kind == types.Half && !c.Half:
		return c.typeErrorf(d.At, "declaring function parameter of type 'half' is not allowed; did you forget * ?")
	case !d.Space.IsPrivate():
		return c.typeErrorf(d.At, "parameter may not be qualified with an address space")
	}
	return d.Qualified
}
