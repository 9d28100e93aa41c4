// Package check gives meaning to parsed OpenCL C. It reports every error that a
// translation unit has, and builds its typed tree.
//
// Whatever has had an error reported gets the type Invalid, about which nothing
// more is said.
package check

import (
	"scoria/compiler/ir"
	"scoria/compiler/openclc/source"
	"scoria/compiler/openclc/syntax"
	"scoria/compiler/openclc/token"
	"scoria/compiler/openclc/tree"
	"scoria/compiler/openclc/types"
)

// Language is the dialect of OpenCL C to accept.
type Language struct {
	// Version is as in __OPENCL_C_VERSION__.
	Version                   int
	Double, Half              bool
	Images, ReadWriteImages   bool
	Generic, ProgramVariables bool
	Pipes                     bool
	SinglePrecisionConstant   bool
	// Truncates may be nil.
	Truncates func(bits int) bool
	// Contract is the default of FP_CONTRACT.
	Contract         bool
	NonUniformGroups bool
	Library          ir.Library

	// earlyAtomics gives OpenCL C 1.x the atomic types and their constants. The program's own names hide those.
	earlyAtomics bool
}

// Enable follows the pragma for an extension. Programs find cl_ext_float_atomics, and use it with no -cl-std.
func (l *Language) Enable(extension string) {
	l.earlyAtomics = l.earlyAtomics || extension == "cl_ext_float_atomics"
}

// IsTypeName reports whether the language has a built-in type of that name.
func (l *Language) IsTypeName(name string) bool {
	t := types.Lookup(name)
	return t.Type != nil && (t.Since <= l.Version || l.earlyAtomics && t.Atomic)
}

func (l *Language) reservesType(name string) bool {
	t := types.Lookup(name)
	return t.Type != nil && t.Since <= l.Version
}

// An entity is what an ordinary identifier stands for. One of the fields after pos is set.
type entity struct {
	pos      source.Pos
	typedef  types.Qualified
	variable *tree.Var
	constant *tree.Const
	funcs    []*function
}

type checker struct {
	*Language
	log  *source.Log
	unit *tree.Unit

	names token.Scopes[*entity]
	tags  token.Scopes[*tag]
	// linked holds the functions and variables with linkage, whatever scope declared them.
	linked token.SymbolMap[*entity]
	funcs  []*function
	// body is nil at file scope.
	body     *body
	contract bool

	pointers map[types.Qualified]*types.Type
	strings  map[string]*tree.Var
	builtins map[string][]overload

	// These are held against the limits.
	depth, work, initializers, staticBytes int
}

// Check checks the declarations of a translation unit as they come. The result
// is of use only if log has no errors afterwards.
func Check(declarations func(yield func(syntax.Stmt) bool), language *Language, log *source.Log) *tree.Unit {
	c := &checker{
		Language: language, log: log, unit: &tree.Unit{}, contract: language.Contract,
		pointers: map[types.Qualified]*types.Type{}, strings: map[string]*tree.Var{}, builtins: map[string][]overload{},
	}
	for d := range declarations {
		if def, ok := d.(*syntax.FuncDef); ok {
			c.funcDef(def)
		} else {
			c.declaration(d)
		}
	}
	for _, f := range c.funcs {
		c.finishFunc(f)
	}
	for _, v := range c.unit.Statics {
		switch {
		case !v.Defined || v.IsComplete():
		case v.Kind == types.Array:
			c.log.Warnf(v.Pos, "tentative-definition-array", "tentative array definition assumed to have one element")
			v.Type = types.ArrayOf(v.Elem, 1)
		default:
			c.log.Errorf(v.Pos, "tentative definition has type '%s' that is never completed", v.Type)
		}
	}
	return c.unit
}

var (
	invalidType = types.Basic(types.Invalid)
	voidType    = types.Basic(types.Void)
	boolType    = types.Basic(types.Bool)
	intType     = types.Basic(types.Int)
	uintType    = types.Basic(types.UInt)
	longType    = types.Basic(types.Long)
	ulongType   = types.Basic(types.ULong)
	floatType   = types.Basic(types.Float)
	doubleType  = types.Basic(types.Double)
	sizeType    = types.Lookup("size_t").Type
	ptrdiffType = types.Lookup("ptrdiff_t").Type
)

func typed(t *types.Type, pos source.Pos) tree.Typed { return tree.Typed{T: t, At: pos} }

func invalid(pos source.Pos) tree.Expr { return &tree.Const{Typed: typed(invalidType, pos)} }

func isInvalid(x tree.Expr) bool { return x.Type().Kind == types.Invalid }

// errorf reports an error, and returns an invalid expression.
func (c *checker) errorf(pos source.Pos, format string, args ...any) tree.Expr {
	c.log.Errorf(pos, format, args...)
	return invalid(pos)
}

// typeErrorf reports an error, and returns the invalid type.
func (c *checker) typeErrorf(pos source.Pos, format string, args ...any) types.Qualified {
	c.log.Errorf(pos, format, args...)
	return types.Qualified{Type: invalidType}
}

func (c *checker) enter(pos source.Pos) {
	c.depth++
	c.log.Check(pos, &source.Nesting, c.depth)
	c.spend(nodeCost, pos)
}

// nodeCost is the work of checking a node, where comparing two types counts 1.
const nodeCost = 16

// spend bounds the work that a program can multiply, such as comparing overloads or checking an operand twice.
func (c *checker) spend(work int, pos source.Pos) {
	c.work += work
	c.log.Check(pos, &source.CheckWork, c.work)
}

func (c *checker) leave() { c.depth-- }

func (c *checker) openScope() {
	c.names.Open()
	c.tags.Open()
}

func (c *checker) closeScope() {
	c.names.Close()
	c.tags.Close()
}

// bind declares a name that the innermost scope must not have yet.
func (c *checker) bind(name syntax.Name, e *entity) {
	if name.Sym == nil {
		return
	}
	if old := c.names.Innermost(name.Sym); old != nil && old != e {
		c.redefined(name, old.pos, "")
	}
	c.names.Bind(name.Sym, e)
}

func (c *checker) redefined(name syntax.Name, previous source.Pos, how string) {
	c.log.Errorf(name.At, "redefinition of '%s'%s", name, how)
	c.log.Notef(previous, "previous definition is here")
}

// defaultSpace is where a pointer points if it does not say.
func (c *checker) defaultSpace() types.Space {
	if c.Generic {
		return types.Generic
	}
	return types.Private
}

func (c *checker) pointerTo(target types.Qualified) *types.Type {
	if target.Space == types.Unspecified {
		target.Space = c.defaultSpace()
	}
	t := c.pointers[target]
	if t == nil {
		t = types.PointerTo(target)
		c.pointers[target] = t
	}
	return t
}
