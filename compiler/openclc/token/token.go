// Package token defines the tokens of OpenCL C and splits text into them.
package token

import "scoria/compiler/openclc/source"

// Token is a preprocessing token. Keywords are identifiers until the
// preprocessor hands them to the parser.
type Token struct {
	// Sym is the spelling of an identifier, keyword, literal or Unknown.
	Sym   *Symbol
	Pos   source.Pos
	Kind  Kind
	Flags Flags
	// Index is the parameter that a MacroParam stands for.
	Index uint16
}

// Flags are facts about a token's surroundings.
type Flags uint8

// The flags.
const (
	SpaceBefore Flags = 1 << iota
	LineStart
	// NoExpand marks a macro's name that was met in the macro's own expansion.
	NoExpand
	// Stringify and PasteNext stand for the operators # and ## in a macro's body.
	Stringify
	PasteNext
)

// Text returns the token's spelling.
func (t Token) Text() string {
	if t.Sym != nil {
		return t.Sym.Name
	}
	return spellings[t.Kind]
}

// Symbol is an interned spelling.
type Symbol struct {
	Name string
	// ID is dense within a Table, so that slices can map symbols to their meanings.
	ID int32
	// Keyword is Ident if the symbol is no keyword.
	Keyword Kind
}

// Table interns the spellings of one translation unit.
type Table struct {
	symbols map[string]*Symbol
	free    []Symbol
}

// NewTable returns an empty table.
func NewTable() *Table { return &Table{symbols: make(map[string]*Symbol, 768)} }

// Intern returns the one symbol with that spelling.
func (t *Table) Intern(name string) *Symbol {
	if s := t.symbols[name]; s != nil {
		return s
	}
	if len(t.free) == 0 {
		t.free = make([]Symbol, 256)
	}
	s := &t.free[0]
	t.free = t.free[1:]
	*s = Symbol{Name: name, ID: int32(len(t.symbols)), Keyword: Ident}
	if k, ok := keywords[name]; ok {
		s.Keyword = k
	}
	t.symbols[name] = s
	return s
}

// SymbolMap maps the symbols of one Table to values, without hashing.
type SymbolMap[T any] struct{ values []T }

// Get returns the value of s, or the zero value.
func (m *SymbolMap[T]) Get(s *Symbol) (value T) {
	if int(s.ID) < len(m.values) {
		return m.values[s.ID]
	}
	return value
}

// Set changes the value of s.
func (m *SymbolMap[T]) Set(s *Symbol, value T) {
	if missing := int(s.ID) + 1 - len(m.values); missing > 0 {
		m.values = append(m.values, make([]T, missing+len(m.values)+256)...)
	}
	m.values[s.ID] = value
}

// Scopes is a SymbolMap with nested scopes.
type Scopes[T any] struct {
	bindings SymbolMap[binding[T]]
	hidden   []hidden[T]
	starts   []int
}

type binding[T any] struct {
	sym   *Symbol
	value T
	depth int
}

type hidden[T any] struct {
	sym *Symbol
	was binding[T]
}

// Depth returns the number of open scopes, not counting the outermost.
func (s *Scopes[T]) Depth() int { return len(s.starts) }

// Open begins a scope.
func (s *Scopes[T]) Open() { s.starts = append(s.starts, len(s.hidden)) }

// CloseTo ends scopes until depth are left.
func (s *Scopes[T]) CloseTo(depth int) {
	if depth >= len(s.starts) {
		return
	}
	start := s.starts[depth]
	for i := len(s.hidden) - 1; i >= start; i-- {
		s.bindings.Set(s.hidden[i].sym, s.hidden[i].was)
	}
	s.hidden, s.starts = s.hidden[:start], s.starts[:depth]
}

// Close ends the innermost scope.
func (s *Scopes[T]) Close() { s.CloseTo(len(s.starts) - 1) }

// Lookup returns the visible value of sym, or the zero value.
func (s *Scopes[T]) Lookup(sym *Symbol) T { return s.bindings.Get(sym).value }

// Innermost returns the value that the innermost scope gave sym, or the zero value.
func (s *Scopes[T]) Innermost(sym *Symbol) (value T) {
	if b := s.bindings.Get(sym); b.depth == len(s.starts) {
		return b.value
	}
	return value
}

// Bind gives sym a value in the innermost scope.
func (s *Scopes[T]) Bind(sym *Symbol, value T) {
	if len(s.starts) > 0 {
		s.hidden = append(s.hidden, hidden[T]{sym, s.bindings.Get(sym)})
	}
	s.bindings.Set(sym, binding[T]{sym, value, len(s.starts)})
}

// All iterates over the visible symbols and their values.
func (s *Scopes[T]) All(yield func(*Symbol, T) bool) {
	for _, b := range s.bindings.values {
		if b.sym != nil && !yield(b.sym, b.value) {
			return
		}
	}
}

// Binding is a symbol with its value.
type Binding[T any] struct {
	Sym   *Symbol
	Value T
}

// Inner returns what the innermost scope, which must be an open one, has bound.
func (s *Scopes[T]) Inner() []Binding[T] {
	var list []Binding[T]
	for _, h := range s.hidden[s.starts[len(s.starts)-1]:] {
		list = append(list, Binding[T]{h.sym, s.Lookup(h.sym)})
	}
	return list
}

// BindAll binds again what Inner returned.
func (s *Scopes[T]) BindAll(list []Binding[T]) {
	for _, b := range list {
		s.Bind(b.Sym, b.Value)
	}
}
