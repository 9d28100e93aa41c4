// Package printf parses the format strings of OpenCL C's printf. The checker, the
// lowering and the host's formatter all use it, so they agree on which argument is whose.
package printf

import (
	"iter"
	"strings"
)

// MaxField bounds widths and precisions. C requires only 4095 characters of a conversion.
const MaxField = 1 << 14

const maxLanes = 16

// Conversion is %[flags][width][.precision][vN][length]verb.
type Conversion struct {
	Left, Plus, Space, Alternate, Zero bool
	Width                              int
	// Precision is -1 if there is none.
	Precision int
	// StarWidth and StarPrecision say that an int argument, before the value, gives the number.
	StarWidth, StarPrecision bool
	// Lanes is 0 for a scalar.
	Lanes int
	// Size is what the length modifier says, in bytes, or 0.
	Size int
	Verb byte
}

// Arguments returns the number of arguments that c takes. The last is its value.
func (c *Conversion) Arguments() int {
	n := 1
	if c.StarWidth {
		n++
	}
	if c.StarPrecision {
		n++
	}
	return n
}

// Piece is a conversion, or else text to print as it stands.
type Piece struct {
	Text       string
	Conversion *Conversion
	// Malformed marks a percent sign that starts no conversion.
	Malformed bool
}

// Pieces splits a format.
func Pieces(format string) iter.Seq[Piece] {
	return func(yield func(Piece) bool) {
		for rest := format; rest != ""; {
			var piece Piece
			piece, rest = cutPiece(rest)
			if !yield(piece) {
				return
			}
		}
	}
}

// Verbs returns the verb of each argument that a format takes, with '*' for a width or a precision.
func Verbs(format string) []byte {
	var verbs []byte
	for piece := range Pieces(format) {
		if c := piece.Conversion; c != nil {
			verbs = append(verbs, strings.Repeat("*", c.Arguments()-1)...)
			verbs = append(verbs, c.Verb)
		}
	}
	return verbs
}

func cutPiece(format string) (piece Piece, rest string) {
	if text, _, _ := strings.Cut(format, "%"); text != "" {
		return Piece{Text: text}, format[len(text):]
	}
	c, rest := cutConversion(format[1:])
	switch c.Verb {
	case 0:
		return Piece{Text: "%", Malformed: true}, format[1:]
	case '%':
		return Piece{Text: "%"}, rest
	}
	return Piece{Text: format[:len(format)-len(rest)], Conversion: c}, rest
}

var lengths = []struct {
	text string
	size int
}{{"hh", 1}, {"hl", 4}, {"h", 2}, {"ll", 8}, {"l", 8}, {"z", 8}, {"t", 8}}

// cutConversion reads what follows a percent sign. The verb is 0 if that is malformed.
func cutConversion(text string) (c *Conversion, rest string) {
	rest = strings.TrimLeft(text, "-+ #0")
	flags := text[:len(text)-len(rest)]
	has := func(flag string) bool { return strings.Contains(flags, flag) }
	c = &Conversion{Left: has("-"), Plus: has("+"), Space: has(" "), Alternate: has("#"), Zero: has("0"), Precision: -1}
	c.Width, c.StarWidth, rest = cutField(rest)
	if after, ok := strings.CutPrefix(rest, "."); ok {
		c.Precision, c.StarPrecision, rest = cutField(after)
	}
	if after, ok := strings.CutPrefix(rest, "v"); ok {
		c.Lanes, rest = cutNumber(after)
		c.Lanes = min(c.Lanes, maxLanes)
	}
	for _, length := range lengths {
		if after, ok := strings.CutPrefix(rest, length.text); ok {
			c.Size, rest = length.size, after
			break
		}
	}
	if rest != "" && strings.IndexByte("diouxXfFeEgGaAcsp%", rest[0]) >= 0 {
		c.Verb, rest = rest[0], rest[1:]
	}
	return c, rest
}

// cutField reads a width or a precision.
func cutField(text string) (n int, star bool, rest string) {
	rest, star = strings.CutPrefix(text, "*")
	if !star {
		n, rest = cutNumber(text)
	}
	return n, star, rest
}

func cutNumber(text string) (n int, rest string) {
	for ; text != "" && '0' <= text[0] && text[0] <= '9'; text = text[1:] {
		n = min(10*n+int(text[0]-'0'), MaxField)
	}
	return n, text
}
