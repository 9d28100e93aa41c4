package token

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Integer is the meaning of an integer literal.
type Integer struct {
	Value                   uint64
	Decimal, Unsigned, Long bool
	// LongLong implies Long.
	LongLong bool
}

// NegatesToLeastLong reports whether the literal is 2⁶³ and signed. It fits no signed type here,
// but clang gives it one of 128 bits, so programs write its negation for the least long.
func (n Integer) NegatesToLeastLong() bool {
	return n.Value == 1<<63 && !n.Unsigned && (n.Decimal || n.LongLong)
}

func isHex(text string) bool { return len(text) > 1 && text[0] == '0' && text[1]|0x20 == 'x' }

// IsFloat reports whether the spelling of a Number is that of a floating-point literal.
func IsFloat(text string) bool {
	if isHex(text) {
		return strings.ContainsAny(text, ".pP")
	}
	rest := strings.TrimLeft(text, "0123456789")
	return rest != "" && (rest[0] == '.' || rest[0]|0x20 == 'e')
}

// ParseInteger interprets an integer literal.
func ParseInteger(text string) (Integer, error) {
	base, digits, body := 10, "0123456789", text
	switch {
	case isHex(text):
		base, digits, body = 16, "0123456789abcdefABCDEF", text[2:]
	case len(text) > 2 && text[0] == '0' && text[1]|0x20 == 'b':
		base, body = 2, text[2:]
	case text[0] == '0':
		base = 8
	}
	suffix := strings.TrimLeft(body, digits)
	n := Integer{Decimal: base == 10}
	length := suffix
	if last := len(suffix) - 1; last >= 0 && suffix[0]|0x20 == 'u' {
		n.Unsigned, length = true, suffix[1:]
	} else if last >= 0 && suffix[last]|0x20 == 'u' {
		n.Unsigned, length = true, suffix[:last]
	}
	n.LongLong = length == "ll" || length == "LL"
	n.Long = n.LongLong || length == "l" || length == "L"
	if length != "" && !n.Long {
		return n, fmt.Errorf("invalid suffix '%s' on integer constant", suffix)
	}
	var err error
	n.Value, err = strconv.ParseUint(body[:len(body)-len(suffix)], base, 64)
	switch {
	case errors.Is(err, strconv.ErrRange):
		return n, errors.New("integer literal is too large to be represented in any integer type")
	case err != nil:
		return n, fmt.Errorf("invalid digit in base-%d constant", base)
	}
	return n, nil
}

// SplitFloat separates a floating-point literal into what strconv.ParseFloat
// accepts and a lower-case suffix: 'f', 'h', 'l' or 0.
func SplitFloat(text string) (number string, suffix byte, err error) {
	digits, exponent, rest := "0123456789", byte('e'), text
	if isHex(text) {
		digits, exponent, rest = "0123456789abcdefABCDEF", 'p', text[2:]
	}
	rest = strings.TrimLeft(strings.TrimPrefix(strings.TrimLeft(rest, digits), "."), digits)
	if rest != "" && rest[0]|0x20 == exponent {
		power := strings.TrimLeft(rest[1:], "+-")
		if rest = strings.TrimLeft(power, "0123456789"); rest == power {
			return "", 0, errors.New("exponent has no digits")
		}
	} else if exponent == 'p' {
		return "", 0, errors.New("hexadecimal floating constant requires an exponent")
	}
	if rest == "" {
		return text, 0, nil
	}
	if len(rest) > 1 || !strings.ContainsAny(rest, "fFhHlL") {
		return "", 0, fmt.Errorf("invalid suffix '%s' on floating constant", rest)
	}
	return text[:len(text)-1], rest[0] | 0x20, nil
}

// IsWide reports whether a string or character literal has the prefix L.
func IsWide(text string) bool { return text[0] == 'L' }

// ParseChar returns the value of a character literal.
func ParseChar(text string) (value int32, err error) {
	if IsWide(text) {
		units, err := UnquoteWide(text)
		if err != nil || len(units) == 0 {
			return 0, cmp.Or(err, errEmptyChar)
		}
		return units[0], nil
	}
	s, err := Unquote(text)
	switch {
	case err != nil || s == "":
		return 0, cmp.Or(err, errEmptyChar)
	case len(s) == 1:
		return int32(int8(s[0])), nil
	}
	for _, c := range []byte(s) {
		value = value<<8 | int32(c)
	}
	return value, nil
}

var (
	errEmptyChar   = errors.New("empty character constant")
	errEscapeRange = errors.New("escape sequence is empty or out of range")
)

// content returns what stands between a literal's quotes.
func content(text string) string {
	text = strings.TrimPrefix(text, "L")
	return text[1 : len(text)-1]
}

// Unquote returns the bytes of a string or character literal.
func Unquote(text string) (string, error) {
	var out []byte
	for rest := content(text); ; {
		plain, escape, found := strings.Cut(rest, `\`)
		if out = append(out, plain...); !found {
			return string(out), nil
		}
		value, after, err := unescape(escape)
		switch rest = after; {
		case err != nil:
			return "", err
		case escape[0]|0x20 == 'u':
			out = utf8.AppendRune(out, rune(value))
		case value > 0xff:
			return "", errEscapeRange
		default:
			out = append(out, byte(value))
		}
	}
}

// UnquoteWide returns the 32-bit characters of a literal that is wide, or is joined to one.
func UnquoteWide(text string) ([]rune, error) {
	var out []rune
	for rest := content(text); ; {
		plain, escape, found := strings.Cut(rest, `\`)
		if out = append(out, []rune(plain)...); !found {
			return out, nil
		}
		value, after, err := unescape(escape)
		if err != nil {
			return nil, err
		}
		out, rest = append(out, rune(value)), after
	}
}

// unescape returns the meaning of the escape sequence whose backslash came before s.
func unescape(s string) (value uint64, rest string, err error) {
	const letters, meanings = "abeEfnrtv", "\a\b\x1b\x1b\f\n\r\t\v"
	const hexDigits = "0123456789abcdefABCDEF"
	base, digits, most := 16, hexDigits, len(s)
	c := s[0]
	switch {
	case c == 'x':
		s = s[1:]
	case c == 'u':
		s, most = s[1:], 4
	case c == 'U':
		s, most = s[1:], 8
	case '0' <= c && c <= '7':
		base, digits, most = 8, hexDigits[:8], 3
	default:
		if i := strings.IndexByte(letters, c); i >= 0 {
			c = meanings[i]
		}
		return uint64(c), s[1:], nil
	}
	n := min(most, len(s)-len(strings.TrimLeft(s, digits)))
	value, err = strconv.ParseUint(s[:n], base, 32)
	if c|0x20 == 'u' && (n < most || !utf8.ValidRune(rune(value))) {
		return 0, "", errors.New("invalid universal character name")
	}
	if err != nil {
		return 0, "", errEscapeRange
	}
	return value, s[n:], nil
}

// Quote returns a string literal with the bytes of s.
func Quote(s string) string {
	out := []byte{'"'}
	for _, c := range []byte(s) {
		switch {
		case c == '"' || c == '\\' || c == '?':
			out = append(out, '\\', c)
		case c < ' ':
			out = fmt.Appendf(out, `\%03o`, c)
		default:
			out = append(out, c)
		}
	}
	return string(append(out, '"'))
}

// CutImaginary takes from the suffix of a Number the i or j that GNU C gives to an imaginary constant.
func CutImaginary(text string) (rest string, found bool) {
	i := strings.LastIndexAny(text, "ijIJ")
	if i < 0 || strings.Trim(text[i+1:], "fFlLuU") != "" {
		return text, false
	}
	return text[:i] + text[i+1:], true
}
