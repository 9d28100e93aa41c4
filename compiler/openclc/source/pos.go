package source

import (
	"fmt"
	"sort"
)

// Pos is a compact position in a Map. The zero value is no position.
type Pos struct {
	// Offset is where the token is spelled.
	Offset uint32
	// Expansion is the use of a macro whose body holds the token, or 0.
	Expansion uint32
}

// Position is a Pos made readable.
type Position struct {
	File         string
	Line, Column int
}

func (p Position) String() string { return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column) }

type expansion struct {
	site Pos
	// root is the offset of the outermost macro use.
	root uint32
	// name is the offset of the macro's name in its definition.
	name uint32
}

// Map gives meaning to positions. Once it has stopped growing it may be read concurrently.
type Map struct {
	files      []*File
	expansions []expansion
	size       int
}

// AddFile registers an inclusion of text.
func (m *Map) AddFile(name string, text *Text, includedAt Pos) *File {
	f := &File{Text: text, Name: name, Base: uint32(m.size + 1), IncludedAt: includedAt}
	m.size += len(text.Clean) + 1
	m.files = append(m.files, f)
	return f
}

// Size is the number of bytes in all files, counting each inclusion.
func (m *Map) Size() int { return m.size }

// AddExpansion registers the use at site of the macro whose definition has its
// name at name, and returns the Pos.Expansion of the tokens of its body.
func (m *Map) AddExpansion(site, name Pos) uint32 {
	m.expansions = append(m.expansions, expansion{site, m.Root(site), name.Offset})
	return uint32(len(m.expansions))
}

// Root returns the offset of pos, or that of the outermost macro use that led to it.
func (m *Map) Root(pos Pos) uint32 {
	if pos.Expansion == 0 {
		return pos.Offset
	}
	return m.expansions[pos.Expansion-1].root
}

// Position returns the place of pos, or that of the outermost macro use that led to it.
func (m *Map) Position(pos Pos) Position {
	f, offset := m.find(m.Root(pos))
	if f == nil {
		return Position{}
	}
	return f.Position(offset)
}

func (m *Map) find(offset uint32) (*File, int) {
	i := sort.Search(len(m.files), func(i int) bool { return m.files[i].Base > offset })
	if i == 0 {
		return nil, 0
	}
	f := m.files[i-1]
	return f, int(offset - f.Base)
}
