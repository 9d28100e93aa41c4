package check

import (
	"fmt"
	"slices"

	"scoria/compiler/openclc/source"
	"scoria/compiler/openclc/syntax"
	"scoria/compiler/openclc/token"
	"scoria/compiler/openclc/tree"
	"scoria/compiler/openclc/types"
)

// convert applies a conversion that is known to be allowed.
func convert(x tree.Expr, to *types.Type) tree.Expr {
	from := x.Type()
	if from == to || from.Kind == types.Invalid || from.Kind == to.Kind && from.IsArithmetic() || types.Identical(from, to) {
		return x
	}
	if from.Complex != to.Complex && meetAsComplex(from, to) {
		return convertComplex(x, to)
	}
	if to.Kind == types.Vector && from.Kind != types.Vector {
		x = convert(x, to.Elem)
	}
	result := typed(to, x.Pos())
	if from.Kind == types.Pointer && to.Kind != types.Void {
		// The traditional offsetof is arithmetic on a null pointer.
		if a, ok := pointerValue(x); ok && a.base == nil {
			x = integer(ulongType, uint64(a.offset), x.Pos())
		}
	}
	if k, ok := x.(*tree.Const); ok && to.Kind != types.Void {
		return constantOf(result, func(i int) uint64 { return convertBits(k.Lane(i), k.T.Scalar(), to.Scalar()) })
	}
	return &tree.Convert{Typed: result, X: x}
}

// widen converts a scalar to a vector by assignment or cast, in which true becomes -1.
func widen(x tree.Expr, to *types.Type) tree.Expr {
	if x.Type().Kind == types.Bool {
		x = foldUnary(&tree.Unary{Typed: typed(intType, x.Pos()), Op: token.Sub, X: convert(x, intType)})
	}
	return convert(x, to)
}

// isNull reports whether x is a null pointer constant.
func (c *checker) isNull(x tree.Expr) bool {
	k, ok := x.(*tree.Const)
	if !ok || k.Bits != 0 {
		return false
	}
	return k.T.IsInteger() || k.T.Kind == types.Pointer && k.T.Elem.Kind == types.Void && k.T.Target == types.Qualifiers{Space: c.defaultSpace()}
}

// An occasion describes an implicit conversion, given the types from and to.
type occasion string

const (
	assigning    occasion = "assigning to '%[2]s' from '%[1]s'"
	initializing occasion = "initializing '%[2]s' with an expression of type '%[1]s'"
	passing      occasion = "passing '%[1]s' to parameter of type '%[2]s'"
	returning    occasion = "returning '%[1]s' from a function with result type '%[2]s'"
)

func (o occasion) describe(from, to *types.Type) string { return fmt.Sprintf(string(o), from, to) }

// assignable converts a value as if by assignment.
func (c *checker) assignable(x tree.Expr, to *types.Type, o occasion) tree.Expr {
	from, pos := x.Type(), x.Pos()
	switch {
	case from.Kind == types.Invalid || to.Kind == types.Invalid:
		return invalid(pos)
	case from.IsArithmetic() && to.IsArithmetic():
		c.warnConstantConversion(x, to)
	case meetAsComplex(from, to):
	case from.IsArithmetic() && to.Kind == types.Vector:
		return widen(x, to)
	case to.Kind == types.Pointer && c.isNull(x), to.Kind == types.Event && c.isNull(x):
		return integer(to, 0, pos)
	case from.Kind == types.Pointer && to.Kind == types.Pointer:
		return c.assignablePointer(x, to, o)
	case from.Kind == types.Pointer && to.Kind == types.Bool, from.IsInteger() && to.Kind == types.Sampler:
	case from.Kind == types.Pointer && to.IsInteger():
		return c.errorf(pos, "incompatible pointer to integer conversion %s", o.describe(from, to))
	case from.IsInteger() && to.Kind == types.Pointer:
		return c.errorf(pos, "incompatible integer to pointer conversion %s", o.describe(from, to))
	case from.Kind == types.Void || !types.Identical(from, to):
		return c.errorf(pos, "incompatible types %s", o.describe(from, to))
	}
	return convert(x, to)
}

func (c *checker) assignablePointer(x tree.Expr, to *types.Type, o occasion) tree.Expr {
	from, pos := x.Type(), x.Pos()
	switch {
	case !to.Target.Space.Contains(from.Target.Space):
		return c.errorf(pos, "%s changes address space of pointer", o.describe(from, to))
	case from.Elem.Kind == types.Void || to.Elem.Kind == types.Void || types.Identical(from.Elem, to.Elem):
		if dropsQualifiers(from, to) {
			c.log.Warnf(pos, "incompatible-pointer-types-discards-qualifiers", "%s discards qualifiers", o.describe(from, to))
		}
	case !sameNestedSpaces(from.Elem, to.Elem):
		return c.errorf(pos, "%s changes address space of nested pointer", o.describe(from, to))
	case from.Elem.IsInteger() && to.Elem.IsInteger() && from.Elem.Size() == to.Elem.Size() && from.Elem.Atomic == to.Elem.Atomic:
		c.log.Warnf(pos, "pointer-sign", "%s converts between pointers to integer types with different sign", o.describe(from, to))
	default:
		c.log.Warnf(pos, "incompatible-pointer-types", "incompatible pointer types %s", o.describe(from, to))
	}
	return convert(x, to)
}

func dropsQualifiers(from, to *types.Type) bool {
	return from.Target.Const && !to.Target.Const || from.Target.Volatile && !to.Target.Volatile
}

func sameNestedSpaces(a, b *types.Type) bool {
	for ; a.Kind == types.Pointer && b.Kind == types.Pointer; a, b = a.Elem, b.Elem {
		if a.Target.Space != b.Target.Space {
			return false
		}
	}
	return true
}

func overlap(a, b types.Space) bool { return a.Contains(b) || b.Contains(a) }

func (c *checker) castExpr(e *syntax.Cast) tree.Expr {
	to := c.typeName(e.Type).Type
	if to.IsVector() {
		if rewritten := withVectorLiteral(e.X, to, e.At); rewritten != nil {
			return c.expr(rewritten)
		}
	}
	if to.Kind == types.Void {
		return &tree.Sequence{Typed: typed(to, e.At), Before: []tree.Stmt{&tree.Eval{X: c.discarded(e.X)}}}
	}
	return c.cast(c.value(e.X), to, e.At)
}

func (c *checker) cast(x tree.Expr, to *types.Type, pos source.Pos) tree.Expr {
	from := x.Type()
	switch {
	case from.Kind == types.Invalid || to.Kind == types.Invalid:
		return invalid(pos)
	case to.Kind == types.Half && !c.Half:
		return c.errorf(pos, "casting to type 'half' is not allowed without cl_khr_fp16")
	case meetAsComplex(from, to):
	case keepsBits(from, to):
		return asValue(c.bitcast(x, to, pos), to)
	case from.IsArithmetic() && to.Kind == types.Vector:
		return widen(x, to)
	case to.Kind == types.Struct && to.Record.Union && !types.Identical(from, to):
		return c.castToUnion(x, to, pos)
	case c.isNull(x) && (to.Kind == types.Pointer || to.Kind == types.Event):
		return integer(to, 0, pos)
	case from.Kind == types.Pointer && to.Kind == types.Pointer:
		if !overlap(from.Target.Space, to.Target.Space) {
			return c.errorf(pos, "casting '%s' to type '%s' changes address space of pointer", from, to)
		}
	case from.IsArithmetic() && to.IsArithmetic(), from.IsInteger() && to.Kind == types.Sampler:
	case from.IsInteger() && to.Kind == types.Pointer, from.Kind == types.Pointer && to.IsInteger():
	case from.Kind == types.Vector && to.Kind == types.Vector && !types.Identical(from, to):
		return c.errorf(pos, "invalid conversion between vector types '%s' and '%s'; use convert_%s or as_%[3]s", to, from, to.Canonical())
	case !types.Identical(from, to):
		return c.errorf(pos, "cannot cast '%s' to '%s'", from, to)
	}
	return asValue(convert(x, to), to)
}

// keepsBits reports whether a cast involves a GNU vector, and so reinterprets its operand.
func keepsBits(from, to *types.Type) bool {
	if to.GNU {
		return from.Kind == types.Vector || from.IsInteger() && from.Size() == to.Size()
	}
	return from.GNU && (to.IsInteger() || to.Kind == types.Vector)
}

// castToUnion makes a union of a value that has the type of one of its members.
func (c *checker) castToUnion(x tree.Expr, to *types.Type, pos source.Pos) tree.Expr {
	c.spend(len(to.Record.Fields), pos)
	if !slices.ContainsFunc(to.Record.Fields, func(f types.Field) bool { return types.Identical(f.Type, x.Type()) }) {
		return c.errorf(pos, "cannot cast '%s' to '%s'", x.Type(), to)
	}
	v := &tree.Var{Name: literalName, Qualified: types.Qualified{Type: to}, Pos: pos}
	if c.body != nil {
		c.body.addLocal(v)
	}
	parts := []tree.Init{{Value: x, Size: x.Type().Size()}}
	return asValue(&tree.CompoundLiteral{Typed: typed(to, pos), Init: &tree.Initialize{Var: v, Parts: parts}}, to)
}

// asValue keeps an object from being assigned to, and gives a value exactly the type t, which it has but for a name.
func asValue(x tree.Expr, t *types.Type) tree.Expr {
	if k, ok := x.(*tree.Const); ok {
		return &tree.Const{Typed: typed(t, k.At), Bits: k.Bits, Lanes: k.Lanes}
	}
	if _, isObject := tree.Object(x); isObject || x.Type().Atomic {
		return &tree.Convert{Typed: typed(t, x.Pos()), X: x}
	}
	return x
}

func (c *checker) reinterpret(e *syntax.Reinterpret) tree.Expr {
	x, to := c.value(e.X), c.typeName(e.Type).Type
	switch from := x.Type(); {
	case e.Op == token.AsType:
		return c.bitcast(x, to, e.At)
	case isInvalid(x) || to.Kind == types.Invalid:
		return invalid(e.At)
	case from.Kind != types.Vector || to.Kind != types.Vector || from.Len != to.Len:
		return c.errorf(e.At, "__builtin_convertvector needs two vector types of the same length")
	}
	return asValue(convert(x, to), to)
}

func (c *checker) bitcast(x tree.Expr, to *types.Type, pos source.Pos) tree.Expr {
	from := x.Type()
	switch {
	case from.Kind == types.Invalid || to.Kind == types.Invalid:
		return invalid(pos)
	case from.Size() != to.Size() || !from.Scalar().IsScalar() && from.Kind != types.Sampler || !to.Scalar().IsScalar():
		return c.errorf(pos, "invalid reinterpretation: sizes of '%s' and '%s' must match", to, from)
	case to.Kind == types.Pointer || to.Kind == types.Bool:
		return convert(c.bitcast(x, unsignedOfSize(to), pos), to)
	case !from.Scalar().IsArithmetic() || from.Kind == types.Bool:
		x = convert(x, unsignedOfSize(from))
	}
	if k, ok := x.(*tree.Const); ok {
		memory := make([]byte, from.Size())
		encode(memory, k)
		return decode(memory, typed(to, pos))
	}
	return &tree.Bitcast{Typed: typed(to, pos), X: x}
}

func unsignedOfSize(t *types.Type) *types.Type {
	return types.Basic([...]types.Kind{1: types.UChar, 2: types.UShort, 4: types.UInt, 8: types.ULong}[t.Size()])
}
