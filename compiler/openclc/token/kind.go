package token

import "slices"

// Kind is the class of a token.
type Kind uint8

// The kinds of token.
const (
	EOF Kind = iota
	Ident
	Number
	CharLit
	StringLit
	// Unknown is a stray character or an unterminated literal.
	Unknown
	// Pragma and PragmaEnd enclose the tokens of a pragma that the parser acts on.
	Pragma
	PragmaEnd
	// MacroParam is a parameter in a macro's body.
	MacroParam

	// Punctuators.
	LParen
	RParen
	LBracket
	RBracket
	LBrace
	RBrace
	Dot
	Arrow
	Ellipsis
	Comma
	Semicolon
	Colon
	Question
	Hash
	HashHash
	Inc
	Dec
	Not
	Tilde
	Mul
	Div
	Rem
	Add
	Sub
	Shl
	Shr
	And
	Xor
	Or
	MulAssign
	DivAssign
	RemAssign
	AddAssign
	SubAssign
	ShlAssign
	ShrAssign
	AndAssign
	XorAssign
	OrAssign
	Assign
	Less
	Greater
	LessEq
	GreaterEq
	Eq
	NotEq
	AndAnd
	OrOr

	// Keywords that can begin a declaration.
	Typedef
	Extern
	Static
	Auto
	Register
	Inline
	Noreturn
	Kernel
	Alignas
	Const
	Volatile
	Restrict
	Global
	Local
	Constant
	Private
	Generic
	ReadOnly
	WriteOnly
	ReadWrite
	Attribute
	Void
	Bool
	Char
	Short
	Int
	Long
	Half
	Float
	Double
	Signed
	Unsigned
	Complex
	Struct
	Union
	Enum
	Typeof
	AutoType

	// Other keywords.
	If
	Else
	Switch
	Case
	Default
	While
	Do
	For
	Goto
	Continue
	Break
	Return
	Sizeof
	True
	False
	Alignof
	VecStep
	Real
	Imag
	GenericSelection
	StaticAssert
	Extension
	Asm
	Offsetof
	AsType
	ConvertVector
	TypesCompatible

	kindCount
)

var spellings = [kindCount]string{
	LParen: "(", RParen: ")", LBracket: "[", RBracket: "]", LBrace: "{", RBrace: "}", Dot: ".", Arrow: "->",
	Ellipsis: "...", Comma: ",", Semicolon: ";", Colon: ":", Question: "?", Hash: "#", HashHash: "##", Inc: "++",
	Dec: "--", Not: "!", Tilde: "~", Mul: "*", Div: "/", Rem: "%", Add: "+", Sub: "-", Shl: "<<", Shr: ">>",
	And: "&", Xor: "^", Or: "|", MulAssign: "*=", DivAssign: "/=", RemAssign: "%=", AddAssign: "+=",
	SubAssign: "-=", ShlAssign: "<<=", ShrAssign: ">>=", AndAssign: "&=", XorAssign: "^=", OrAssign: "|=",
	Assign: "=", Less: "<", Greater: ">", LessEq: "<=", GreaterEq: ">=", Eq: "==", NotEq: "!=", AndAnd: "&&",
	OrOr: "||",

	Typedef: "typedef", Extern: "extern", Static: "static", Auto: "auto", Register: "register", Inline: "inline",
	Noreturn: "_Noreturn", Kernel: "__kernel", Alignas: "_Alignas", Const: "const", Volatile: "volatile",
	Restrict: "restrict", Global: "__global", Local: "__local", Constant: "__constant", Private: "__private",
	Generic: "__generic", ReadOnly: "__read_only", WriteOnly: "__write_only", ReadWrite: "__read_write",
	Attribute: "__attribute__", Void: "void", Bool: "bool", Char: "char", Short: "short", Int: "int",
	Long: "long", Half: "half", Float: "float", Double: "double", Signed: "signed", Unsigned: "unsigned", Complex: "_Complex",
	Struct: "struct", Union: "union", Enum: "enum", Typeof: "__typeof__", AutoType: "__auto_type",

	If: "if", Else: "else", Switch: "switch", Case: "case", Default: "default", While: "while", Do: "do",
	For: "for", Goto: "goto", Continue: "continue", Break: "break", Return: "return", Sizeof: "sizeof",
	True: "true", False: "false", Alignof: "_Alignof", VecStep: "vec_step", GenericSelection: "_Generic",
	StaticAssert: "_Static_assert", Extension: "__extension__", Asm: "__asm__", Offsetof: "__builtin_offsetof",
	AsType: "__builtin_astype", ConvertVector: "__builtin_convertvector",
	TypesCompatible: "__builtin_types_compatible_p", Real: "__real__", Imag: "__imag__",
}

var keywords = func() map[string]Kind {
	m := map[string]Kind{
		"_Bool": Bool, "__typeof": Typeof, "__attribute": Attribute, "__asm": Asm,
		"__alignof": Alignof, "__alignof__": Alignof, "__complex": Complex, "__complex__": Complex, "__real": Real, "__imag": Imag,
	}
	for k := range kindCount {
		if k.IsKeyword() {
			m[spellings[k]] = k
		}
	}
	for _, k := range []Kind{Kernel, Global, Local, Constant, Private, Generic, ReadOnly, WriteOnly, ReadWrite} {
		m[spellings[k][len("__"):]] = k
	}
	for _, k := range []Kind{Inline, Const, Volatile, Restrict, Signed} {
		m["__"+spellings[k]] = k
		m["__"+spellings[k]+"__"] = k
	}
	return m
}()

// String returns the spelling of a punctuator or keyword.
func (k Kind) String() string { return spellings[k] }

// IsKeyword reports whether k is a keyword.
func (k Kind) IsKeyword() bool { return spellings[k] != "" && wordBytes[spellings[k][0]] }

// IsPunctuator reports whether k is an operator, a bracket or a separator.
func (k Kind) IsPunctuator() bool { return spellings[k] != "" && !k.IsKeyword() }

// specifierBits numbers, from 1, the keywords that can begin a declaration.
var specifierBits = func() (bits [kindCount]uint8) {
	for i, k := range []Kind{
		Typedef, Extern, Static, Auto, Register, Inline, Noreturn, Kernel, Alignas, Attribute,
		Const, Volatile, Restrict, Global, Local, Constant, Private, Generic, ReadOnly, WriteOnly, ReadWrite,
		Void, Bool, Char, Short, Int, Long, Half, Float, Double, Signed, Unsigned, Complex, Struct, Union, Enum, Typeof, AutoType,
	} {
		bits[k] = uint8(i + 1)
	}
	return bits
}()

// IsSpecifier reports whether k is a keyword that can begin a declaration.
func (k Kind) IsSpecifier() bool { return specifierBits[k] != 0 }

// SpecifierBit returns the bit that stands for a specifier in a set of them.
func (k Kind) SpecifierBit() uint64 { return 1 << specifierBits[k] }

// IsQualifier reports whether k is a type, address space or access qualifier.
func (k Kind) IsQualifier() bool {
	return k.is(Const, Volatile, Restrict, Global, Local, Constant, Private, Generic, ReadOnly, WriteOnly, ReadWrite)
}

// IsAssignment reports whether k is a simple or compound assignment.
func (k Kind) IsAssignment() bool { return k == Assign || operators[k] != EOF }

// IsComparison reports whether k is a relational or equality operator.
func (k Kind) IsComparison() bool { return k.is(Less, Greater, LessEq, GreaterEq, Eq, NotEq) }

// NeedsIntegers reports whether k is a binary operator that takes no floating-point operands.
func (k Kind) NeedsIntegers() bool { return k.is(Rem, Shl, Shr, And, Xor, Or) }

// IsBracket reports whether k opens or closes a bracket of any shape.
func (k Kind) IsBracket() bool { return k.is(LParen, RParen, LBracket, RBracket, LBrace, RBrace) }

func (k Kind) is(kinds ...Kind) bool { return slices.Contains(kinds, k) }

// Closer returns the bracket that closes k.
func (k Kind) Closer() Kind { return closers[k] }

// Operator returns the binary operator of a compound assignment.
func (k Kind) Operator() Kind { return operators[k] }

var (
	closers   = [kindCount]Kind{LParen: RParen, LBracket: RBracket, LBrace: RBrace}
	operators = [kindCount]Kind{
		MulAssign: Mul, DivAssign: Div, RemAssign: Rem, AddAssign: Add, SubAssign: Sub,
		ShlAssign: Shl, ShrAssign: Shr, AndAssign: And, XorAssign: Xor, OrAssign: Or,
	}
)

var precedences = [kindCount]uint8{
	OrOr: 1, AndAnd: 2, Or: 3, Xor: 4, And: 5, Eq: 6, NotEq: 6, Less: 7, Greater: 7, LessEq: 7, GreaterEq: 7,
	Shl: 8, Shr: 8, Add: 9, Sub: 9, Mul: 10, Div: 10, Rem: 10,
}

// Precedence returns how tightly a binary operator binds, from 1 up, and 0 for other kinds.
func (k Kind) Precedence() int { return int(precedences[k]) }
