package check

import (
	"strings"

	"scoria/compiler/openclc/source"
	"scoria/compiler/openclc/syntax"
	"scoria/compiler/openclc/tree"
	"scoria/compiler/openclc/types"
)

// vectorLiteral is (type)(operands), which the parser takes for a cast.
type vectorLiteral struct {
	syntax.Node
	t        *types.Type
	operands []syntax.Expr
}

// withVectorLiteral takes the operand of a cast to the vector type t. If that
// begins with a parenthesis, it returns it with a literal in the place of the
// parenthesis, since postfix operators apply to the literal. Otherwise it returns nil.
func withVectorLiteral(operand syntax.Expr, t *types.Type, pos source.Pos) syntax.Expr {
	for first := &operand; ; {
		switch e := (*first).(type) {
		case *syntax.Member:
			first = &e.X
		case *syntax.Index:
			first = &e.X
		case *syntax.Postfix:
			first = &e.X
		case *vectorLiteral: // This expression is being checked again.
			return operand
		case *syntax.Paren:
			literal := &vectorLiteral{syntax.Node{At: pos}, t, []syntax.Expr{e.X}}
			if list, ok := e.X.(*syntax.Comma); ok {
				literal.operands = list.List
			}
			*first = literal
			return operand
		default:
			return nil
		}
	}
}

func (c *checker) vectorLiteral(e *vectorLiteral) tree.Expr {
	if len(e.operands) == 1 {
		return c.cast(c.value(e.operands[0]), e.t, e.At)
	}
	return c.concat(e.t, e.operands, e.At)
}

// concat makes a vector of scalars and of vectors with the same elements.
func (c *checker) concat(t *types.Type, operands []syntax.Expr, pos source.Pos) tree.Expr {
	parts := make([]tree.Expr, 0, t.Len)
	lanes, failed := 0, false
	for _, operand := range operands {
		if list, ok := operand.(*syntax.InitList); ok && len(list.Items) == 1 {
			operand = list.Items[0].Value
		}
		x := c.value(operand)
		part := c.assignable(x, types.VectorOf(t.Elem.Kind, x.Type().Lanes()), initializing)
		parts = append(parts, part)
		lanes, failed = lanes+x.Type().Lanes(), failed || isInvalid(part)
	}
	switch {
	case failed:
		return invalid(pos)
	case lanes < t.Len && t.GNU:
		for range t.Len - lanes {
			parts = append(parts, convert(integer(intType, 0, pos), t.Elem))
		}
	case lanes < t.Len:
		return c.errorf(pos, "too few elements in vector initialization (expected %d elements, have %d)", t.Len, lanes)
	case lanes > t.Len:
		return c.errorf(pos, "excess elements in vector initializer (expected %d elements, have %d)", t.Len, lanes)
	}
	return foldConcat(&tree.Concat{Typed: typed(t, pos), Parts: parts})
}

func foldConcat(v *tree.Concat) tree.Expr {
	var lanes []uint64
	for _, part := range v.Parts {
		k, ok := part.(*tree.Const)
		if !ok {
			return v
		}
		for i := range k.T.Lanes() {
			lanes = append(lanes, k.Lane(i))
		}
	}
	return &tree.Const{Typed: v.Typed, Lanes: lanes}
}

// components checks x.name for a vector x.
func (c *checker) components(x tree.Expr, name syntax.Name) tree.Expr {
	t := x.Type()
	lanes := halfLanes(name.String(), t.PaddedLanes())
	if lanes == nil {
		if lanes = namedLanes(name.String()); lanes == nil {
			return c.errorf(name.At, "illegal vector component name '%s'", name)
		}
		for _, lane := range lanes {
			if int(lane) >= t.Len {
				return c.errorf(name.At, "vector component access exceeds type '%s'", t)
			}
		}
	}
	if types.VectorOf(t.Elem.Kind, len(lanes)) == nil {
		return c.errorf(name.At, "vector component access has invalid length %d; supported: 1,2,3,4,8,16", len(lanes))
	}
	return swizzle(x, lanes, name.At)
}

func halfLanes(name string, n int) []uint8 {
	first, step := 0, 1
	switch name {
	case "lo":
	case "hi":
		first = n / 2
	case "even":
		step = 2
	case "odd":
		first, step = 1, 2
	default:
		return nil
	}
	lanes := make([]uint8, n/2)
	for i := range lanes {
		lanes[i] = uint8(first + i*step)
	}
	return lanes
}

func namedLanes(name string) []uint8 {
	letters := "xyzw"
	switch name[0] {
	case 's', 'S':
		letters, name = "0123456789abcdef", strings.ToLower(name[1:])
	case 'r', 'g', 'b', 'a':
		letters = "rgba"
	}
	var lanes []uint8
	for _, letter := range []byte(name) {
		i := strings.IndexByte(letters, letter)
		if i < 0 {
			return nil
		}
		lanes = append(lanes, uint8(i))
	}
	return lanes
}

// swizzle selects lanes of x. Its result is never a swizzle of a swizzle.
func swizzle(x tree.Expr, lanes []uint8, pos source.Pos) tree.Expr {
	t := typed(types.VectorOf(x.Type().Elem.Kind, len(lanes)), pos)
	switch x := x.(type) {
	case *tree.Const:
		return selectLanes(x, lanes, t)
	case *tree.Swizzle:
		for i, lane := range lanes {
			if lanes[i] = types.MaxLanes; int(lane) < len(x.Lanes) {
				lanes[i] = x.Lanes[lane]
			}
		}
		return &tree.Swizzle{Typed: t, X: x.X, Lanes: lanes}
	}
	return &tree.Swizzle{Typed: t, X: x, Lanes: lanes}
}

func selectLanes(k *tree.Const, lanes []uint8, t tree.Typed) *tree.Const {
	return constantOf(t, func(i int) uint64 {
		if int(lanes[i]) >= len(k.Lanes) {
			return 0
		}
		return k.Lanes[lanes[i]]
	})
}

func repeatsLanes(x tree.Expr) bool {
	s, ok := x.(*tree.Swizzle)
	if !ok {
		return false
	}
	var seen uint32
	for _, lane := range s.Lanes {
		if seen&(1<<lane) != 0 {
			return true
		}
		seen |= 1 << lane
	}
	return false
}

// vectorSelect checks cond ? x : y for a vector cond.
func (c *checker) vectorSelect(cond, x, y tree.Expr, pos source.Pos) tree.Expr {
	a, b, mask := x.Type(), y.Type(), cond.Type()
	var t *types.Type
	switch {
	case !a.Scalar().IsArithmetic() || !b.Scalar().IsArithmetic():
		return c.errorf(pos, "incompatible operand types ('%s' and '%s')", a, b)
	case a.Kind == types.Vector || b.Kind == types.Vector:
		if t = c.commonType(x, y, pos); t.Kind == types.Invalid {
			return invalid(pos)
		}
	default:
		t = types.VectorOf(types.Highest(a.Kind, b.Kind, types.Char), mask.Len)
	}
	if t.Len != mask.Len || t.Elem.Size() != mask.Elem.Size() {
		return c.errorf(pos, "vector condition type '%s' and result type '%s' do not have the same number and size of elements", mask, t)
	}
	out := &tree.Conditional{Typed: typed(t, pos), Cond: cond, Then: convert(x, t), Else: convert(y, t)}
	k, known := cond.(*tree.Const)
	then, thenKnown := out.Then.(*tree.Const)
	otherwise, elseKnown := out.Else.(*tree.Const)
	if !known || !thenKnown || !elseKnown {
		return out
	}
	return constantOf(out.Typed, func(i int) uint64 {
		if k.Lane(i)>>(8*mask.Elem.Size()-1)&1 != 0 {
			return then.Lane(i)
		}
		return otherwise.Lane(i)
	})
}
