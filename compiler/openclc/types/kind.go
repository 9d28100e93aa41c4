package types

// Kind is the class of a type.
type Kind uint8

// The kinds.
const (
	// Invalid is the type of whatever has had an error reported about it.
	Invalid Kind = iota
	Void
	Bool
	Char
	UChar
	Short
	UShort
	Int
	UInt
	Long
	ULong
	Half
	Float
	Double
	Sampler
	Event
	Image
	Pipe
	ReserveID
	Pointer
	Vector
	Array
	Struct // or union
	Function

	kindCount
)

// numbers describes the arithmetic kinds. Of two operands, that of the lower rank is converted.
var numbers = [kindCount]struct {
	rank            int
	signed, isFloat bool
	unsigned        Kind
}{
	Bool:   {rank: 1, unsigned: Bool},
	Char:   {rank: 2, unsigned: UChar, signed: true},
	UChar:  {rank: 3, unsigned: UChar},
	Short:  {rank: 4, unsigned: UShort, signed: true},
	UShort: {rank: 5, unsigned: UShort},
	Int:    {rank: 6, unsigned: UInt, signed: true},
	UInt:   {rank: 7, unsigned: UInt},
	Long:   {rank: 8, unsigned: ULong, signed: true},
	ULong:  {rank: 9, unsigned: ULong},
	Half:   {rank: 10, isFloat: true},
	Float:  {rank: 11, isFloat: true},
	Double: {rank: 12, isFloat: true},
}

// SignedKinds lists the signed integers, the narrowest first.
var SignedKinds = [...]Kind{Char, Short, Int, Long}

// Unsigned returns the unsigned integer of the same size as k.
func (k Kind) Unsigned() Kind { return numbers[k].unsigned }

// Outranks reports whether the usual arithmetic conversions prefer k to other.
func (k Kind) Outranks(other Kind) bool { return numbers[k].rank > numbers[other].rank }

// Highest returns the arithmetic kind of the highest rank.
func Highest(first Kind, others ...Kind) Kind {
	for _, k := range others {
		if k.Outranks(first) {
			first = k
		}
	}
	return first
}
