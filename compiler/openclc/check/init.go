package check

import (
	"slices"

	"scoria/compiler/openclc/source"
	"scoria/compiler/openclc/syntax"
	"scoria/compiler/openclc/tree"
	"scoria/compiler/openclc/types"
)

// initializer flattens an initialiser into the values of an object's parts.
// Where parts overlap, the later one wins.
type initializer struct {
	*checker
	v     *tree.Var
	parts []tree.Init
	// end is the greatest offset reached, and covered the sum of the parts' sizes.
	end, covered int
	overlaps     bool
}

// initializer checks e as the initial value of v, and completes v's type.
func (c *checker) initializer(v *tree.Var, e syntax.Expr) *initializer {
	in := &initializer{checker: c, v: v}
	length := in.object(v.Type, 0, e)
	if v.Kind == types.Array && v.Len == types.Unsized {
		v.Type = types.ArrayOf(v.Elem, c.arrayLength(v.Elem, uint64(length), e.Pos()))
	}
	return in
}

func (in *initializer) add(part tree.Init, pos source.Pos) {
	in.initializers++
	in.log.Check(pos, &source.Initializers, in.initializers)
	in.overlaps = in.overlaps || part.Offset < in.end
	in.end, in.covered = max(in.end, part.Offset+part.Size), in.covered+part.Size
	in.parts = append(in.parts, part)
}

func (in *initializer) set(offset int, x tree.Expr) {
	in.add(tree.Init{Offset: offset, Value: x, Size: x.Type().Size()}, x.Pos())
}

// object initialises a whole object. If that is an array, it returns how long the initialiser is.
func (in *initializer) object(t *types.Type, offset int, e syntax.Expr) (length int) {
	list, braced := e.(*syntax.InitList)
	text := stringFor(t, e)
	if (braced || text != nil) && offset < in.end {
		in.add(tree.Init{Offset: offset, Size: t.Size()}, e.Pos())
	}
	switch {
	case text != nil:
		return in.text(t, offset, text)
	case braced && t.IsAggregate():
		return in.aggregate(t, offset, list)
	case braced:
		in.bracedValue(t, offset, list)
	case t.Kind == types.Array:
		if !isInvalid(in.expr(e)) {
			in.log.Errorf(e.Pos(), "array initializer must be an initializer list or string literal")
		}
	default:
		in.set(offset, in.assignable(in.value(e), t, initializing))
	}
	return 1
}

// stringFor returns the string literal in e if t is an array that it can initialise.
func stringFor(t *types.Type, e syntax.Expr) *syntax.String {
	if t.Kind != types.Array {
		return nil
	}
	if list, ok := e.(*syntax.InitList); ok && len(list.Items) == 1 && list.Items[0].Path == nil {
		e = list.Items[0].Value
	}
	s, ok := unparen(e).(*syntax.String)
	if ok && (s.IsWide && t.Elem.Kind == types.Int || !s.IsWide && t.Elem.Kind.Unsigned() == types.UChar) {
		return s
	}
	return nil
}

func unparen(e syntax.Expr) syntax.Expr {
	for {
		p, ok := e.(*syntax.Paren)
		if !ok {
			return e
		}
		e = p.X
	}
}

func (in *initializer) text(t *types.Type, offset int, s *syntax.String) (length int) {
	text := s.Wide
	for _, char := range []byte(s.Value) {
		text = append(text, rune(char))
	}
	if t.Len != types.Unsized && len(text) > t.Len {
		in.log.Warnf(s.At, "excess-initializers", "initializer-string for char array is too long")
		text = text[:t.Len]
	}
	for i, char := range text {
		in.set(offset+i*t.Elem.Size(), integer(t.Elem, uint64(char), s.At))
	}
	if t.Len == types.Unsized && in.v.Kind == types.Struct {
		in.set(offset+len(text)*t.Elem.Size(), integer(t.Elem, 0, s.At))
	}
	return len(text) + 1
}

// bracedValue initialises a scalar or a vector.
func (in *initializer) bracedValue(t *types.Type, offset int, list *syntax.InitList) {
	operands := make([]syntax.Expr, len(list.Items))
	for i, item := range list.Items {
		if operands[i] = item.Value; item.Path != nil {
			in.log.Errorf(item.Path[0].Field.At, "designator in initializer for type '%s'", t)
		}
	}
	switch {
	case len(operands) == 0:
		in.set(offset, constantOf(typed(t, list.At), func(int) uint64 { return 0 }))
	case t.IsVector(), t.Complex && len(operands) == t.Len:
		in.set(offset, in.concat(t, operands, list.At))
	default:
		if in.object(t, offset, operands[0]); len(operands) > 1 {
			in.log.Warnf(operands[1].Pos(), "excess-initializers", "excess elements in scalar initializer")
		}
	}
}

// A level is an aggregate whose part number index is the next to initialise.
type level struct {
	t             *types.Type
	offset, index int
}

func (l *level) exhausted() bool {
	if l.t.Kind == types.Array {
		return l.index >= l.t.Len && l.t.Len != types.Unsized
	}
	return l.index >= len(l.t.Record.Fields)
}

func (l *level) part() (t *types.Type, offset int) {
	if l.t.Kind == types.Array {
		return l.t.Elem, l.offset + l.index*l.t.Elem.Size()
	}
	f := &l.t.Record.Fields[l.index]
	return f.Type, l.offset + f.Offset
}

func (l *level) advance() {
	if l.index++; l.t.Kind == types.Struct && l.t.Record.Union {
		l.index = len(l.t.Record.Fields)
	}
}

// A cursor is the path from the aggregate in braces to the next part. It is
// longer than one where braces are left out or designators nest.
type cursor []level

func (c cursor) top() *level { return &c[len(c)-1] }

func (c cursor) descend() cursor {
	t, offset := c.top().part()
	return append(c, level{t: t, offset: offset})
}

func (in *initializer) aggregate(t *types.Type, offset int, list *syntax.InitList) (length int) {
	at := append(make(cursor, 0, 4), level{t: t, offset: offset})
	for _, item := range list.Items {
		var ranges []elementRange
		if item.Path != nil {
			if at, ranges = in.designate(at[:1], item.Path); at == nil {
				return length
			}
		}
		for len(at) > 1 && at.top().exhausted() {
			at = at[:len(at)-1]
			at.top().advance()
		}
		if at.top().exhausted() {
			in.log.Warnf(item.Value.Pos(), "excess-initializers", "excess elements in initializer of '%s'", t)
			in.unevaluatedItem(item.Value)
			continue
		}
		first := len(in.parts)
		at = in.item(at, item.Value)
		for _, r := range slices.Backward(ranges) {
			in.repeat(in.parts[first:], at[r.level:], r.repeats, item.Value.Pos())
		}
		in.reserveElement(at)
		length = max(length, at[0].index+1)
		at.top().advance()
	}
	return length
}

func (in *initializer) unevaluatedItem(e syntax.Expr) {
	if _, braced := e.(*syntax.InitList); !braced {
		in.unevaluated(e)
	}
}

// item initialises the part at the cursor, or the first part of it that e can initialise.
func (in *initializer) item(at cursor, e syntax.Expr) cursor {
	var x tree.Expr
	_, braced := e.(*syntax.InitList)
	for {
		t, offset := at.top().part()
		if t.Kind == types.Array && t.Len == types.Unsized && !in.mayExtend(at) && !isEmptyList(e) {
			in.log.Errorf(e.Pos(), "initialization of flexible array member is not allowed")
			return at
		}
		if braced || stringFor(t, e) != nil {
			in.object(t, offset, e)
			return at
		}
		if x == nil {
			x = in.value(e)
		}
		if inner := (level{t: t}); !t.IsAggregate() || types.Identical(t, x.Type()) || isInvalid(x) || inner.exhausted() {
			in.set(offset, in.assignable(x, t, initializing))
			return at
		}
		at = at.descend()
	}
}

// mayExtend reports whether the flexible array member at the cursor may have elements. As in GNU C,
// that of a static variable itself may, and the variable grows to hold them.
func (in *initializer) mayExtend(at cursor) bool {
	return in.v.IsStatic() && len(at) == 1 && at[0].t == in.v.Type
}

// reserveElement makes room for all of the element of a flexible array member that the cursor is in.
func (in *initializer) reserveElement(at cursor) {
	for _, l := range at {
		if l.t.Kind == types.Array && l.t.Len == types.Unsized && in.v.Kind == types.Struct {
			in.end = max(in.end, l.offset+(l.index+1)*l.t.Elem.Size())
		}
	}
}

func isEmptyList(e syntax.Expr) bool {
	list, ok := e.(*syntax.InitList)
	return ok && len(list.Items) == 0
}

// elementRange is a designator [first ... last] of the array at one level of a cursor.
type elementRange struct{ level, repeats int }

// repeat gives the next n elements of the array at[0] the parts of the present one, each of which
// is evaluated once. It moves the cursor to the same place in the last of them.
func (in *initializer) repeat(parts []tree.Init, at cursor, n int, pos source.Pos) {
	array := &at[0]
	for i := 1; i <= n && len(parts) > 0; i++ {
		for _, part := range parts {
			if _, constant := part.Value.(*tree.Const); !constant && part.Value != nil && !in.v.IsStatic() {
				whole := &tree.VarRef{Typed: typed(in.v.Type, pos), Var: in.v}
				part.Value = &tree.Member{Typed: typed(part.Value.Type(), pos), X: whole, Offset: part.Offset}
			}
			part.Offset += i * array.t.Elem.Size()
			in.add(part, pos)
		}
	}
	array.index += n
	for i := 1; i < len(at); i++ {
		at[i].offset += n * array.t.Elem.Size()
	}
}

// designate moves the cursor along a path, to the first element of each range. It returns nil after an error.
func (in *initializer) designate(at cursor, path []syntax.Designator) (moved cursor, ranges []elementRange) {
	for i, d := range path {
		if i > 0 {
			at = at.descend()
		}
		repeats := 0
		switch t := at.top().t; {
		case d.Index == nil && t.Kind == types.Struct:
			at = in.designateField(at, d.Field)
		case d.Index != nil && t.Kind == types.Array && (i == 0 || t.Len != types.Unsized || in.mayExtend(at[:len(at)-1])):
			at, repeats = in.designateElements(at, d)
		default:
			in.log.Errorf(d.Field.At, "this designator cannot initialize type '%s'", t)
			return nil, nil
		}
		if at == nil {
			break
		}
		if repeats > 0 {
			ranges = append(ranges, elementRange{len(at) - 1, repeats})
		}
	}
	return at, ranges
}

func (in *initializer) designateField(at cursor, name syntax.Name) cursor {
	for {
		l := at.top()
		index, ok := l.t.Record.Index(name.String())
		if !ok {
			in.log.Errorf(name.At, "field designator '%s' does not refer to any field in type '%s'", name, l.t)
			return nil
		}
		if l.index = index; l.t.Record.Fields[index].Name != "" {
			return at
		}
		at = at.descend()
	}
}

func (in *initializer) designateElements(at cursor, d syntax.Designator) (moved cursor, repeats int) {
	t := at.top().t
	first, last, ok := in.constantRange(d.Index, d.Last)
	if !ok {
		return nil, 0
	}
	if first < 0 || last < first || t.Len != types.Unsized && last >= int64(t.Len) {
		in.log.Errorf(d.Index.Pos(), "array designator is outside the bounds of '%s'", t)
		return nil, 0
	}
	in.arrayLength(t.Elem, uint64(last)+1, d.Index.Pos())
	at.top().index = int(first)
	return at, int(last - first)
}

// Constant initialisers of at least these sizes are copied from constant
// memory. That is less code, and lets a table that never changes stay there.
const (
	readOnlyTableSize = 64
	tableSize         = 512
)

func (c *checker) initializePrivate(v *tree.Var, e syntax.Expr) *tree.Initialize {
	in := c.initializer(v, e)
	out := &tree.Initialize{Var: v, Parts: in.parts}
	switch {
	case !v.IsAggregate():
		if len(in.parts) == 1 && v.Const && !v.Volatile {
			v.Value, _ = in.parts[0].Value.(*tree.Const)
		}
	case (in.covered >= tableSize || v.Const && in.covered >= readOnlyTableSize) && allConstant(in.parts):
		table := c.addStatic(&tree.Var{Name: v.Name + ".init", Pos: v.Pos, Align: v.Align, Defined: true})
		table.Type, table.Space = v.Type, types.Constant
		c.fill(table, in)
		out.Parts = []tree.Init{{Value: &tree.VarRef{Typed: typed(v.Type, v.Pos), Var: table}, Size: v.Size()}}
	case in.overlaps || in.covered < v.Size():
		out.Parts = append([]tree.Init{{Size: v.Size()}}, in.parts...)
	}
	return out
}

func allConstant(parts []tree.Init) bool {
	for _, part := range parts {
		if _, ok := part.Value.(*tree.Const); !ok {
			return false
		}
	}
	return true
}
