// Package tree is a checked translation unit: every name is resolved, every
// conversion explicit and every constant folded. Once the checker has returned
// it, it is only read.
package tree

import (
	"scoria/compiler/ir"
	"scoria/compiler/layout"
	"scoria/compiler/openclc/source"
	"scoria/compiler/openclc/types"
)

// Unit is a translation unit.
type Unit struct {
	Funcs []*Func
	// Statics are the variables that are not in private memory.
	Statics []*Var
}

// Func is a function.
type Func struct {
	// Name includes the parameter types if the function is overloadable.
	Name    string
	Type    *types.Type
	Pos     source.Pos
	Linkage ir.Linkage
	Kernel  *layout.Signature
	// Builtin is the library's function of this name and type, which stands in if there is no Body.
	Builtin *ir.Func

	Params []*Var
	Body   *Block
	// Locals and Labels count the private variables and the labels.
	Locals, Labels int
	// Calls and Uses list, once each, the functions and the variables from elsewhere that live code names.
	Calls []*Call
	Uses  []*Var
}

// Var is a variable, a string literal or a compound literal.
type Var struct {
	Name string
	types.Qualified
	Pos source.Pos
	// Align is what an attribute asks for, or 0.
	Align int
	// Index is the place of a private variable among those of its function,
	// and of any other in Unit.Statics.
	Index int
	// Value is set if the variable is read-only and its value is known.
	Value *Const

	// The rest is about variables that are not private.
	Linkage ir.Linkage
	Defined bool
	// Data holds the first bytes of the initial value; the rest are zero.
	Data []byte
	Refs []Ref
}

// IsStatic reports whether v is outside private memory.
func (v *Var) IsStatic() bool { return v.Space != types.Private }

// Alignment returns the alignment of v's address.
func (v *Var) Alignment() int { return max(v.Align, v.Type.Align()) }

// Ref is a pointer in a variable's initial value.
type Ref struct {
	Offset int
	Target *Var
	Addend int64
}

// Init gives a part of a private variable its value.
type Init struct {
	Offset int
	// Value is nil to clear Size bytes.
	Value Expr
	Size  int
}

// Stmt is a statement, or nil.
type Stmt interface{ stmt() }

// The statements.
type (
	// Block is a list of statements.
	Block struct{ List []Stmt }

	// Eval evaluates an expression for its effects.
	Eval struct{ X Expr }

	// Initialize initialises a private variable.
	Initialize struct {
		Var   *Var
		Parts []Init
	}

	// If chooses by whether a scalar is not zero.
	If struct {
		Cond       Expr
		Then, Else Stmt
	}

	// Loop is any loop. Cond and Post may be nil.
	Loop struct {
		Cond, Post      Expr
		Body            Stmt
		TestsLast       bool
		Break, Continue Label
		// Unroll is as in ir.Block.
		Unroll int
	}

	// Switch jumps to a label in Body. Default is Break if there is none.
	Switch struct {
		Tag            Expr
		Cases          []Case
		Body           Stmt
		Default, Break Label
	}

	// Label marks a place. Labels are numbered from 0 in each function.
	Label int

	// Goto is also break and continue.
	Goto struct{ Target Label }

	// Trap ends the work-item, and fails the launch.
	Trap struct{ At source.Pos }

	// Return leaves the function. Result may be nil.
	Return struct{ Result Expr }
)

// Case sends the values from First to Last to a label.
type Case struct {
	First, Last uint64
	Target      Label
}

func (*Block) stmt()      {}
func (*Eval) stmt()       {}
func (*Initialize) stmt() {}
func (*If) stmt()         {}
func (*Loop) stmt()       {}
func (*Switch) stmt()     {}
func (Label) stmt()       {}
func (Goto) stmt()        {}
func (*Trap) stmt()       {}
func (*Return) stmt()     {}
