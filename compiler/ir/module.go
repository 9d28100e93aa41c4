package ir

import "scoria/compiler/layout"

// Module is one translation unit, or several that are linked.
type Module struct {
	// Funcs and Globals hold the definitions that other modules may name, and
	// the kernels. Globals also holds every variable in GlobalSpace, static ones too.
	Funcs   []*Func
	Globals []*Global

	funcs   map[string]*Func
	globals map[string]*Global
}

// Linkage says how a definition is seen from other modules.
type Linkage uint8

// The linkages.
const (
	Internal Linkage = iota
	External
	Weak // gives way to an External definition, and may be repeated
)

// Func is a function. A struct is passed as a Private pointer to a copy that
// the callee may change, and so is a kernel's struct argument.
type Func struct {
	Name    string
	Linkage Linkage
	Params  []Type
	Result  Type
	// Emit writes the body. It is nil for a function that another module defines.
	// It runs whenever a body is wanted, perhaps concurrently. Where it falls off
	// the end, the function returns zero.
	Emit func(b *Builder)
	// Callees and Imports let the linker check a function without its body.
	// Built-in functions need not be listed.
	Callees []Callee
	Imports []*Global
	// Kernel is set for a kernel, and has one Arg for each parameter.
	Kernel *layout.Signature
	// BuiltIn is set for a function of OpenCL C's library.
	BuiltIn bool
}

// Callee is a function that another calls, and where it first does so.
type Callee struct {
	Func *Func
	Pos  Position
}

// Global is a variable outside Private space: of the program, a string literal,
// a table, or a kernel's Local variable.
type Global struct {
	Name    string
	Linkage Linkage
	// Imported is set if another module defines the variable.
	Imported    bool
	Space       Space
	Size, Align int
	// Init holds the first bytes; the rest are zero. Local variables have none.
	Init []byte
	Refs []Ref
}

// Ref is a pointer in a Global's initial value.
type Ref struct {
	Offset int
	Target *Global
	Addend int64
}

// Label is what reports call a private variable, or an array within a variable. Only checked code has any.
type Label struct {
	Name  string
	Space Space
}

func (l *Label) auxName() string  { return l.Name }
func (f *Func) auxName() string   { return f.Name }
func (g *Global) auxName() string { return g.Name }

// Generate returns a new body for f, which must have a definition.
func (f *Func) Generate() *Body { return f.generate(false) }

// GenerateChecked is Generate with Builder.Checks.
func (f *Func) GenerateChecked() *Body { return f.generate(true) }

func (f *Func) generate(checks bool) *Body {
	b := NewBuilder(NewBody(f))
	b.Checks = checks
	f.Emit(b)
	b.finish()
	return b.Body
}
