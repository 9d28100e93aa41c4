package printf

import (
	"strings"

	"scoria/compiler/printf"
)

// spec formats values as one conversion says.
type spec struct {
	printf.Conversion
	// truncates cuts off the digits that do not fit, in place of rounding them.
	truncates bool
}

// withStars returns s with the width and the precision that the first arguments give, if it asks for them.
func (s spec) withStars(args [][]byte) spec {
	if s.StarWidth {
		width := int(int32(number(args[0])))
		s.Left = s.Left || width < 0
		s.Width = min(max(width, -width), printf.MaxField)
		args = args[1:]
	}
	if s.StarPrecision {
		precision := int(int32(number(args[0])))
		s.Precision = min(max(precision, -1), printf.MaxField)
	}
	return s
}

// laneSize returns the size of an element of a vector of argSize bytes. The
// length modifier decides only where padding hides it.
func (s spec) laneSize(argSize int) int {
	lanes := s.Lanes
	if lanes == 3 && argSize%3 != 0 {
		lanes = 4
	}
	if argSize <= 4 && s.Size == 1 {
		return 1
	}
	return min(max(argSize/lanes, 1), 8)
}

// appendField pads a sign or prefix and the digits after it to the width.
func (s spec) appendField(dst []byte, prefix, body string, zeros bool) []byte {
	gap := max(s.Width-len(prefix)-len(body), 0)
	switch {
	case s.Left:
		body += strings.Repeat(" ", gap)
	case zeros && s.Zero:
		prefix += strings.Repeat("0", gap)
	default:
		prefix = strings.Repeat(" ", gap) + prefix
	}
	return append(append(dst, prefix...), body...)
}

func (s spec) sign(negative bool) string {
	switch {
	case negative:
		return "-"
	case s.Plus:
		return "+"
	case s.Space:
		return " "
	}
	return ""
}

func (s spec) appendString(dst []byte, text string) []byte {
	if s.Precision >= 0 {
		text = text[:min(len(text), s.Precision)]
	}
	return s.appendField(dst, "", text, false)
}
