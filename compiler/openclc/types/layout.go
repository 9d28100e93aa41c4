package types

import "scoria/internal/round"

// Record is a struct or a union.
type Record struct {
	Tag      string
	Union    bool
	Complete bool
	Fields   []Field
	// HasConst is set if some member, however deep, is const.
	HasConst bool

	size, align, depth int
	// byName gives the index of the field that is, or anonymously contains, each member.
	byName map[string]int
}

// Field is a member of a Record. Its name is empty if it is an anonymous struct or union.
type Field struct {
	Name string
	Qualified
	Offset int
}

// Placement is what attributes and pragmas say about the place of a field.
type Placement struct {
	Packed bool
	// Align is a least alignment, and Pack a greatest one. Either may be 0.
	Align, Pack int
}

// Type returns the type that r describes.
func (r *Record) Type() *Type { return &Type{Kind: Struct, Record: r} }

// Add appends a field. If one of its names is taken, it returns that.
func (r *Record) Add(f Field, p Placement) (duplicate string) {
	align := f.Align()
	if p.Packed {
		align = 1
	}
	if align = max(align, p.Align); p.Pack != 0 {
		align = min(align, p.Pack)
	}
	if !r.Union {
		f.Offset = round.Up(r.size, align)
	}
	r.size, r.align, r.depth = max(r.size, f.Offset+f.Size()), max(r.align, align), max(r.depth, f.Depth()+1)
	inner := f.Innermost().Record
	r.HasConst = r.HasConst || f.Const || inner != nil && inner.HasConst

	names := map[string]int{f.Name: 0}
	if f.Name == "" {
		names = inner.byName
	}
	if r.byName == nil {
		r.byName = map[string]int{}
	}
	for name := range names {
		if _, taken := r.byName[name]; taken {
			duplicate = max(duplicate, name)
		}
		r.byName[name] = len(r.Fields)
	}
	r.Fields = append(r.Fields, f)
	return duplicate
}

// Finish completes the record, with at least that alignment.
func (r *Record) Finish(align int) {
	r.align = max(r.align, align, 1)
	r.size, r.Complete = round.Up(r.size, r.align), true
}

// Index returns the field that has that name, or the anonymous one that contains it.
func (r *Record) Index(name string) (int, bool) {
	i, ok := r.byName[name]
	return i, ok
}

// Lookup returns the member with that name, with its offset from the start of r.
func (r *Record) Lookup(name string) (Field, bool) {
	i, ok := r.byName[name]
	if !ok {
		return Field{}, false
	}
	f := r.Fields[i]
	if f.Name != "" {
		return f, true
	}
	inner, _ := f.Record.Lookup(name)
	inner.Offset += f.Offset
	inner.Qualifiers = inner.Add(f.Qualifiers)
	return inner, true
}

var sizes = [kindCount]int{
	Invalid: 1, Void: 1, Bool: 1, Char: 1, UChar: 1, Short: 2, UShort: 2, Int: 4, UInt: 4, Long: 8, ULong: 8,
	Half: 2, Float: 4, Double: 8, Sampler: 8, Event: 8, Image: 8, Pipe: 8, ReserveID: 8, Pointer: 8, Function: 1,
}

// Size returns sizeof(t). As in GNU C, that of void is 1.
func (t *Type) Size() int {
	switch t.Kind {
	case Vector:
		return sizes[t.Elem.Kind] * t.PaddedLanes()
	case Array:
		return max(t.Len, 0) * t.Elem.Size()
	case Struct:
		return t.Record.size
	}
	return sizes[t.Kind]
}

// PaddedLanes returns vec_step(t).
func (t *Type) PaddedLanes() int {
	if n := t.Lanes(); n != 3 {
		return n
	}
	return 4
}

// Align returns _Alignof(t).
func (t *Type) Align() int {
	switch {
	case t.align != 0:
		return t.align
	case t.Kind == Array:
		return t.Elem.Align()
	case t.Kind == Struct:
		return max(t.Record.align, 1)
	}
	return t.Size()
}
