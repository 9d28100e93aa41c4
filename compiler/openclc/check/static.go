package check

import (
	"slices"

	"scoria/compiler/ir"
	"scoria/compiler/openclc/source"
	"scoria/compiler/openclc/syntax"
	"scoria/compiler/openclc/tree"
	"scoria/compiler/openclc/types"
)

// defineStatic defines a variable that is not private. init may be nil.
func (c *checker) defineStatic(v *tree.Var, init syntax.Expr) {
	if v.Defined = true; init != nil {
		c.fill(v, c.initializer(v, init))
	}
}

// fill evaluates an initialiser at compile time.
func (c *checker) fill(v *tree.Var, in *initializer) {
	c.charge(in.end, v.Pos)
	img := image{checker: c, data: make([]byte, in.end), overlaps: in.overlaps}
	img.write(0, in.parts)
	v.Data, v.Refs = img.data, img.refs
}

func (c *checker) charge(bytes int, pos source.Pos) {
	c.staticBytes += bytes
	c.log.Check(pos, &source.InitializerSize, c.staticBytes)
}

// image is the initial content of a variable.
type image struct {
	*checker
	data     []byte
	refs     []tree.Ref
	overlaps bool
}

func (m *image) write(base int, parts []tree.Init) {
	for _, part := range parts {
		offset := base + part.Offset
		if m.overlaps || part.Value == nil {
			m.charge(part.Size+len(m.refs), source.Pos{})
			clear(m.data[offset : offset+part.Size])
			m.refs = slices.DeleteFunc(m.refs, func(r tree.Ref) bool { return offset <= r.Offset && r.Offset < offset+part.Size })
		}
		if part.Value != nil && !m.writeValue(offset, part.Value) {
			m.log.Errorf(part.Value.Pos(), "initializer element is not a compile-time constant")
		}
	}
}

func (m *image) writeValue(offset int, x tree.Expr) bool {
	switch x := x.(type) {
	case *tree.Const:
		encode(m.data[offset:], x)
		return true
	case *tree.CompoundLiteral:
		m.write(offset, x.Init.Parts)
		return true
	case *tree.Convert:
		if x.T.Kind == types.Struct {
			return m.writeValue(offset, x.X)
		}
	}
	if a, ok := pointerValue(x); ok && a.base == nil {
		return m.writeValue(offset, integer(ulongType, uint64(a.offset), x.Pos()))
	} else if ok {
		m.refs = append(m.refs, tree.Ref{Offset: offset, Target: a.base, Addend: a.offset})
		return a.base.Space == types.Global || a.base.Space == types.Constant
	}
	return m.copyObject(offset, x)
}

// copyObject copies the initial value of a read-only object or a compound literal.
func (m *image) copyObject(offset int, x tree.Expr) bool {
	a, ok := objectAddress(x)
	size := int64(x.Type().Size())
	if !ok || !a.isInitialized(size) || !a.base.ReadOnly() && a.base.Name != literalName {
		return false
	}
	copy(m.data[offset:][:size], a.data())
	m.charge(len(a.base.Refs)*refSize, x.Pos())
	for _, r := range a.base.Refs {
		if at := int64(r.Offset) - a.offset; 0 <= at && at < size {
			r.Offset = offset + int(at)
			m.refs = append(m.refs, r)
		}
	}
	return true
}

// refSize is what a tree.Ref counts for against the limit.
const refSize = 24

// An address is a place in a variable, or a number if base is nil.
type address struct {
	base   *tree.Var
	offset int64
}

// isInitialized reports whether size bytes at a are part of a variable with an initialiser.
func (a address) isInitialized(size int64) bool {
	return a.base != nil && a.base.Data != nil && 0 <= a.offset && a.offset <= int64(a.base.Size())-size
}

func (a address) data() []byte { return a.base.Data[min(int(a.offset), len(a.base.Data)):] }

// maxAddressSteps keeps long chains of pointer arithmetic from taking quadratic time.
const maxAddressSteps = 256

// pointerValue evaluates a pointer, or one that is cast to a 64-bit integer.
func pointerValue(x tree.Expr) (address, bool) { return evaluateAddress(x, false) }

// objectAddress evaluates the address of an object.
func objectAddress(x tree.Expr) (address, bool) { return evaluateAddress(x, true) }

func evaluateAddress(x tree.Expr, isObject bool) (a address, ok bool) {
	for range maxAddressSteps {
		if isObject {
			switch e := x.(type) {
			case *tree.VarRef:
				a.base = e.Var
				return a, true
			case *tree.Member:
				x, a.offset = e.X, a.offset+int64(e.Offset)
			case *tree.Deref:
				x, isObject = e.Pointer, false
			default:
				return a, false
			}
			continue
		}
		switch e := x.(type) {
		case *tree.Const:
			a.offset += int64(e.Bits)
			return a, e.T.Kind == types.Pointer
		case *tree.AddressOf:
			x, isObject = e.X, true
		case *tree.Convert:
			if x = e.X; e.T.Size() != sizeType.Size() || e.T.IsFloat() || x.Type().Kind != types.Pointer {
				return a, false
			}
		case *tree.Advance:
			index, constant := e.Index.(*tree.Const)
			if !constant {
				return a, false
			}
			x, a.offset = e.Pointer, a.offset+int64(index.Bits)*int64(e.Scale)
		default:
			return a, false
		}
	}
	return a, false
}

// knownValue returns the value of an object that cannot have changed since it was initialised, or nil.
func knownValue(x tree.Expr) *tree.Const {
	t := typed(x.Type(), x.Pos())
	var k *tree.Const
	switch x := x.(type) {
	case *tree.VarRef:
		k = x.Var.Value
	case *tree.CompoundLiteral:
		if len(x.Init.Parts) == 1 {
			k, _ = x.Init.Parts[0].Value.(*tree.Const)
		}
	case *tree.Swizzle:
		if k = knownValue(x.X); k != nil {
			return selectLanes(k, x.Lanes, t)
		}
	}
	if k != nil && types.Identical(k.T, t.T) {
		return &tree.Const{Typed: t, Bits: k.Bits, Lanes: k.Lanes}
	}
	a, ok := objectAddress(x)
	if !ok || !t.T.HasValue() || !a.isInitialized(int64(t.T.Size())) {
		return nil
	}
	if v := a.base; !v.ReadOnly() && v.Name != literalName || v.Volatile || v.Refs != nil || v.Linkage == ir.Weak {
		return nil
	}
	return decode(a.data(), t)
}
