package ir

import "slices"

// Body is the code of a function.
type Body struct {
	Func   *Func
	Stage  Stage
	Params []*Value
	Blocks []*Block // the first is the entry, which has no predecessors

	constants map[constKey]*Value
	globals   map[*Global]*Value
	values    int32
	blocks    int32
	pool      []Value
}

type constKey struct {
	bits uint64
	t    Type
}

// NewBody returns a body for f with an empty entry block.
func NewBody(f *Func) *Body {
	body := &Body{Func: f, constants: map[constKey]*Value{}}
	for i, t := range f.Params {
		p := body.NewValue(OpParam, t)
		p.Int = uint64(i)
		body.Params = append(body.Params, p)
	}
	body.NewBlock()
	return body
}

// NumValues is greater than the ID of any value.
func (f *Body) NumValues() int { return int(f.values) }

// NumBlocks is greater than the ID of any block.
func (f *Body) NumBlocks() int { return int(f.blocks) }

// Entry returns the first block.
func (f *Body) Entry() *Block { return f.Blocks[0] }

// Size is the number of instructions.
func (f *Body) Size() int {
	n := 0
	for _, b := range f.Blocks {
		n += len(b.Values) + 1
	}
	return n
}

// NewValue returns a value that is in no block yet.
func (f *Body) NewValue(op Op, t Type, args ...*Value) *Value {
	if len(f.pool) == 0 {
		f.pool = make([]Value, min(max(f.values/2, 8), 256))
	}
	v := &f.pool[0]
	f.pool = f.pool[1:]
	v.ID, v.Op, v.Type = f.values, op, t
	v.SetArgs(args...)
	f.values++
	return v
}

// Const returns the one constant of scalar type t with those bits.
func (f *Body) Const(t Type, bits uint64) *Value {
	key := constKey{bits & t.Mask(), t}
	v := f.constants[key]
	if v == nil {
		v = f.NewValue(OpConst, t)
		v.Int = key.bits
		f.constants[key] = v
	}
	return v
}

// Address returns the one value that is the address of g.
func (f *Body) Address(g *Global) *Value {
	v := f.globals[g]
	if v == nil {
		if f.globals == nil {
			f.globals = map[*Global]*Value{}
		}
		v = f.NewValue(OpGlobal, Pointer(g.Space))
		v.Aux = g
		f.globals[g] = v
	}
	return v
}

// NewBlock appends an empty, open block.
func (f *Body) NewBlock() *Block {
	b := &Block{ID: f.blocks}
	f.blocks++
	f.Blocks = append(f.Blocks, b)
	return b
}

// Values iterates over the instructions, block by block.
func (f *Body) Values(yield func(*Value) bool) {
	for _, b := range f.Blocks {
		for _, v := range b.Values {
			if !yield(v) {
				return
			}
		}
	}
}

// Contains reports whether any instruction satisfies match.
func (f *Body) Contains(match func(*Value) bool) bool {
	for v := range f.Values {
		if match(v) {
			return true
		}
	}
	return false
}

// Settle drops replaced values from their blocks and redirects their uses.
func (f *Body) Settle() {
	for _, b := range f.Blocks {
		b.Values = slices.DeleteFunc(b.Values, (*Value).Replaced)
		for _, v := range b.Values {
			v.ResolveArgs()
		}
		if b.Control != nil {
			b.Control = b.Control.Resolve()
		}
	}
}
