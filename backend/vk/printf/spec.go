package printf

import "strings"

// maxField bounds widths and precisions. C requires only 4095 characters of a conversion.
const maxField = 1 << 14

const maxLanes = 16

// spec is one conversion: %[flags][width][.precision][vN][length]verb.
type spec struct {
	left, plus, space, alternate, zero bool
	width                              int
	// precision is -1 if there is none.
	precision int
	// lanes is 0 for a scalar. size is what the length modifier says, in bytes, or 0.
	lanes, size int
	// verb is 0 if the conversion is malformed.
	verb byte
}

var lengths = []struct {
	text string
	size int
}{{"hh", 1}, {"hl", 4}, {"h", 2}, {"ll", 8}, {"l", 8}, {"z", 8}}

// parse reads the conversion that follows a percent sign.
func parse(text string) (s spec, rest string) {
	rest = strings.TrimLeft(text, "-+ #0")
	has := func(flag string) bool { return strings.Contains(text[:len(text)-len(rest)], flag) }
	s = spec{left: has("-"), plus: has("+"), space: has(" "), alternate: has("#"), zero: has("0"), precision: -1}
	s.width, rest = cutNumber(rest)
	if after, ok := strings.CutPrefix(rest, "."); ok {
		s.precision, rest = cutNumber(after)
	}
	if after, ok := strings.CutPrefix(rest, "v"); ok {
		s.lanes, rest = cutNumber(after)
		s.lanes = min(s.lanes, maxLanes)
	}
	for _, length := range lengths {
		if after, ok := strings.CutPrefix(rest, length.text); ok {
			s.size, rest = length.size, after
			break
		}
	}
	if rest != "" && strings.IndexByte("diouxXfFeEgGaAcsp%", rest[0]) >= 0 {
		s.verb, rest = rest[0], rest[1:]
	}
	return s, rest
}

func cutNumber(text string) (n int, rest string) {
	for ; text != "" && '0' <= text[0] && text[0] <= '9'; text = text[1:] {
		n = min(10*n+int(text[0]-'0'), maxField)
	}
	return n, text
}

// laneSize returns the size of an element of a vector of argSize bytes. The
// length modifier decides only where padding hides it.
func (s spec) laneSize(argSize int) int {
	lanes := s.lanes
	if lanes == 3 && argSize%3 != 0 {
		lanes = 4
	}
	if argSize <= 4 && s.size == 1 {
		return 1
	}
	return min(max(argSize/lanes, 1), 8)
}

// appendField pads a sign or prefix and the digits after it to the width.
func (s spec) appendField(dst []byte, prefix, body string, zeros bool) []byte {
	gap := max(s.width-len(prefix)-len(body), 0)
	switch {
	case s.left:
		body += strings.Repeat(" ", gap)
	case zeros && s.zero:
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
	case s.plus:
		return "+"
	case s.space:
		return " "
	}
	return ""
}

func (s spec) appendString(dst []byte, text string) []byte {
	if s.precision >= 0 {
		text = text[:min(len(text), s.precision)]
	}
	return s.appendField(dst, "", text, false)
}
