package compiler

import "scoria/compiler/layout"

// Kind says how far a program has been taken.
type Kind uint8

// The kinds of program. Binaries store these numbers.
const (
	Object Kind = iota + 1
	Library
	Executable
)

// Program is the immutable result of compiling, linking or loading. It is safe
// for concurrent use.
type Program struct {
	kind Kind
}

// Kind says whether p is an object, a library or an executable.
func (p *Program) Kind() Kind { return p.kind }

// Binary returns p in the form that Load reads. The caller must not change it.
func (p *Program) Binary() []byte { return nil }

// Kernels returns the signatures of an executable's kernels, in source order.
func (p *Program) Kernels() []*layout.Signature { return nil }

// Globals returns the initial content of an executable's variables, or nil if it has none.
func (p *Program) Globals() *layout.Data { return nil }

// Lower returns one variant of a kernel of an executable. The first call for a
// variant does the work, and later ones return the same pointer.
func (p *Program) Lower(name string, variant layout.Variant) (*layout.Kernel, error) {
	return nil, errorf(LoweringFailure, "not connected")
}
