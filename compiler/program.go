package compiler

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"sync"

	"scoria/compiler/layout"
)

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
	compiler *Compiler
	kind     Kind
	units    []*unit
	binary   func() []byte

	// The rest is for executables.
	summary     summary
	executable  executable
	builtBefore bool

	mu      sync.Mutex
	lowered map[lowering]func() (*layout.Kernel, error)
}

type lowering struct {
	name    string
	variant layout.Variant
}

func (c *Compiler) newProgram(kind Kind, units []*unit) *Program {
	return &Program{
		compiler: c, kind: kind, units: units,
		binary:  sync.OnceValue(func() []byte { return encodeBinary(kind, units) }),
		lowered: map[lowering]func() (*layout.Kernel, error){},
	}
}

// unitsFor returns p's units, without their IR if that was made for another target.
func (p *Program) unitsFor(c *Compiler) []*unit {
	if p.compiler == c {
		return p.units
	}
	units := make([]*unit, len(p.units))
	for i, u := range p.units {
		units[i] = &unit{format: u.format, options: u.options, code: u.code, specConstants: u.specConstants}
	}
	return units
}

// id returns a hash of everything that p was made from: its binary's checksum.
func (p *Program) id() []byte {
	binary := p.binary()
	return binary[len(binary)-sha256.Size:]
}

// Kind says whether p is an object, a library or an executable.
func (p *Program) Kind() Kind { return p.kind }

// Binary returns p in the form that Load reads. The caller must not change it.
func (p *Program) Binary() []byte { return p.binary() }

// Kernels returns the signatures of an executable's kernels, in source order.
func (p *Program) Kernels() []*layout.Signature { return p.summary.Kernels }

// Globals returns the initial content of an executable's variables, or nil if it has none.
func (p *Program) Globals() *layout.Data { return p.summary.Globals }

func (p *Program) indexOf(name string) (int, error) {
	index := slices.IndexFunc(p.Kernels(), func(s *layout.Signature) bool { return s.Name == name })
	if index < 0 {
		return 0, fmt.Errorf("the program has no kernel %q", name)
	}
	return index, nil
}

// Usage returns what a launch must know of a kernel of an executable to choose its variant.
func (p *Program) Usage(name string) (usage layout.Usage, err error) {
	defer conclude(&err, LoweringFailure, nil)
	index, err := p.indexOf(name)
	if err != nil {
		return usage, err
	}
	if usage, err = p.executable.usage(index); err != nil {
		return usage, fmt.Errorf("kernel %q: %w", name, err)
	}
	return usage, nil
}

// Lower returns one variant of a kernel of an executable. The first call for a
// variant does the work, and later ones return the same pointer.
func (p *Program) Lower(name string, variant layout.Variant) (*layout.Kernel, error) {
	p.mu.Lock()
	key := lowering{name, variant}
	result := p.lowered[key]
	if result == nil {
		result = sync.OnceValues(func() (*layout.Kernel, error) { return p.lowerNamed(name, variant) })
		p.lowered[key] = result
	}
	p.mu.Unlock()
	return result()
}

func (p *Program) lowerNamed(name string, variant layout.Variant) (k *layout.Kernel, err error) {
	defer conclude(&err, LoweringFailure, nil)
	index, err := p.indexOf(name)
	if err != nil {
		return nil, err
	}
	if k, err = p.executable.lower(index, variant); err != nil {
		return nil, fmt.Errorf("kernel %q: %w", name, err)
	}
	return k, nil
}
