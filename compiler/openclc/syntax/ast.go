// Package syntax parses OpenCL C. It knows which names are types, as the grammar
// demands, and nothing else about what a program means.
package syntax

import (
	"scoria/compiler/openclc/source"
	"scoria/compiler/openclc/token"
)

// Node gives a node the position that diagnostics about it point at.
type Node struct{ At source.Pos }

// Pos returns the node's position.
func (n Node) Pos() source.Pos { return n.At }

// Name is an identifier. Sym is nil where an optional name is missing.
type Name struct {
	Node
	Sym *token.Symbol
}

func (n Name) String() string {
	if n.Sym == nil {
		return ""
	}
	return n.Sym.Name
}

// Expr is an expression or an initialiser list.
type Expr interface{ Pos() source.Pos }

// The expressions. An identifier is a *Name.
type (
	// Bad stands for an expression whose error has been reported.
	Bad struct{ Node }

	// Literal is a number, a character, true or false.
	Literal struct {
		Node
		Kind token.Kind
		Sym  *token.Symbol
	}

	// String is one or more adjacent string literals.
	String struct {
		Node
		Value string
		// Wide takes the place of Value if one of them has the prefix L.
		Wide   []rune
		IsWide bool
	}

	// Paren is a parenthesised expression.
	Paren struct {
		Node
		X Expr
	}

	// Comma is a list of two or more expressions.
	Comma struct {
		Node
		List []Expr
	}

	// Unary is a prefix operator.
	Unary struct {
		Node
		Op token.Kind
		X  Expr
	}

	// Postfix is X++ or X--.
	Postfix struct {
		Node
		Op token.Kind
		X  Expr
	}

	// Binary is a binary operator or an assignment.
	Binary struct {
		Node
		Op   token.Kind
		X, Y Expr
	}

	// Conditional is Cond ? Then : Else. Then may be nil.
	Conditional struct {
		Node
		Cond, Then, Else Expr
	}

	// Call is Func(Args).
	Call struct {
		Node
		Func Expr
		Args []Expr
	}

	// Index is X[Index].
	Index struct {
		Node
		X, Index Expr
	}

	// Member is X.Name or X->Name.
	Member struct {
		Name
		X     Expr
		Arrow bool
	}

	// Cast is (Type)X. It may turn out to be a vector literal.
	Cast struct {
		Node
		Type *TypeName
		X    Expr
	}

	// CompoundLiteral is (Type){...}.
	CompoundLiteral struct {
		Node
		Type *TypeName
		Init *InitList
	}

	// Measure is sizeof, _Alignof or vec_step.
	Measure struct {
		Node
		Op token.Kind
		Of TypeOrExpr
	}

	// StmtExpr is ({...}).
	StmtExpr struct{ *Block }

	// Selection is _Generic(X, Choices).
	Selection struct {
		Node
		X       Expr
		Choices []Choice
	}

	// Reinterpret is __builtin_astype(X, Type) or __builtin_convertvector(X, Type).
	Reinterpret struct {
		Node
		Op   token.Kind
		X    Expr
		Type *TypeName
	}

	// Offsetof is __builtin_offsetof(Type, Path).
	Offsetof struct {
		Node
		Type *TypeName
		Path []Designator
	}

	// TypesCompatible is __builtin_types_compatible_p(A, B).
	TypesCompatible struct {
		Node
		A, B *TypeName
	}

	// InitList is a braced initialiser.
	InitList struct {
		Node
		Items []InitItem
	}
)

// TypeOrExpr is an operand that may be either.
type TypeOrExpr struct {
	Type *TypeName
	X    Expr
}

// Choice is an association of _Generic. Type is nil for the default.
type Choice struct {
	Type *TypeName
	X    Expr
}

// InitItem is one element of an InitList.
type InitItem struct {
	Path  []Designator
	Value Expr
}

// Designator is .Field, [Index] or [Index ... Last].
type Designator struct {
	Field       Name
	Index, Last Expr
}

// Stmt is a statement or a declaration. It is nil for an empty statement.
type Stmt interface{ Pos() source.Pos }

// The statements.
type (
	// Block is a compound statement.
	Block struct {
		Node
		List []Stmt
		End  source.Pos
	}

	// ExprStmt is an expression used as a statement.
	ExprStmt struct{ Expr }

	// If is an if statement.
	If struct {
		Node
		Cond       Expr
		Then, Else Stmt
	}

	// Loop is a for, while or do loop.
	Loop struct {
		Node
		Init       Stmt
		Cond, Post Expr
		Body       Stmt
		TestsLast  bool
		Hint       *UnrollHint
	}

	// Switch is a switch statement.
	Switch struct {
		Node
		Tag  Expr
		Body Stmt
	}

	// Labeled is a statement with labels.
	Labeled struct {
		Node
		Labels []Label
		Stmt   Stmt
	}

	// Jump is goto, break, continue or return.
	Jump struct {
		Node
		Op     token.Kind
		Label  Name
		Result Expr
	}

	// Asm is assembly without instructions.
	Asm struct {
		Node
		Outputs, Inputs []AsmOperand
	}

	// Contract is a pragma that sets FP_CONTRACT.
	Contract struct {
		Node
		On, Default bool
	}
)

// AsmOperand is [Name] "Constraint" (X). The name is optional.
type AsmOperand struct {
	Name, Constraint string
	X                Expr
}

// Label is a name, a case, a range of cases, or with none of those the default.
type Label struct {
	Name
	Value, Last Expr
}

// UnrollHint is a pragma or attribute on a loop. With no count it asks for full unrolling.
type UnrollHint struct {
	Count Expr
	Never bool
}

// The declarations, which are also statements.
type (
	// Decl declares any number of names.
	Decl struct {
		*Specifiers
		List []*Declarator
	}

	// FuncDef defines a function.
	FuncDef struct {
		*Specifiers
		Declarator *Declarator
		Body       *Block
	}

	// StaticAssert is _Static_assert(Cond, Message).
	StaticAssert struct {
		Node
		Cond    Expr
		Message string
	}
)

// Keywords is a set of specifier keywords.
type Keywords uint64

// KeywordSet returns the set of those keywords.
func KeywordSet(kinds ...token.Kind) Keywords {
	var set Keywords
	for _, k := range kinds {
		set |= Keywords(k.SpecifierBit())
	}
	return set
}

// Has reports whether k is in the set.
func (s Keywords) Has(k token.Kind) bool { return s&Keywords(k.SpecifierBit()) != 0 }

// Specifiers are what a declaration begins with.
type Specifiers struct {
	Node
	Keywords Keywords
	// Pipe makes the type that of a pipe's packets.
	Pipe bool
	// Type is a *Name, *Record, *Enum, *Typeof or *Bad, or nil if keywords give the type.
	Type  TypeSpec
	Attrs []Attr
}

// TypeSpec is a type specifier other than a keyword.
type TypeSpec interface{ Pos() source.Pos }

// Record is a struct or union specifier.
type Record struct {
	Tag            Name
	Union, Defines bool
	// Members are *Decl and *StaticAssert.
	Members []Stmt
	Attrs   []Attr
	// Pack is the value of #pragma pack, or 0.
	Pack int
}

// Pos returns the position of the tag, or of where it would be.
func (r *Record) Pos() source.Pos { return r.Tag.At }

// Enum is an enum specifier.
type Enum struct {
	Tag     Name
	Defines bool
	Values  []Enumerator
	Attrs   []Attr
}

// Pos returns the position of the tag, or of where it would be.
func (e *Enum) Pos() source.Pos { return e.Tag.At }

// Enumerator is one constant of an Enum. Value may be nil.
type Enumerator struct {
	Name
	Value Expr
}

// Typeof is __typeof__(Of).
type Typeof struct {
	Node
	Of TypeOrExpr
}

// Attr is a GNU attribute. _Alignas is an "aligned" attribute.
type Attr struct {
	Node
	// Name has no surrounding underscores.
	Name string
	Args []TypeOrExpr
}

// Declarator is a name and how its type derives from the specifiers.
type Declarator struct {
	Name
	// Steps are in the order in which they apply to the specifiers' type.
	Steps []Step
	Attrs []Attr
	Init  Expr
}

// Step makes a pointer (Mul), an array (LBracket) or a function (LParen) of a type.
type Step struct {
	Node
	Kind       token.Kind
	Qualifiers Keywords
	Length     Expr
	Params     []*TypeName
	Variadic   bool
	// OldStyle is set if the parameters are declared after the list.
	OldStyle bool

	// names are those that the list declares, which a definition's body sees too.
	names []token.Binding[nameKind]
}

// TypeName is a type with an optional name: a parameter, or the operand of a cast.
type TypeName struct {
	*Specifiers
	Declarator *Declarator
}
