package printf

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"scoria/compiler/printf"
	"scoria/internal/half"
)

// appendScalar formats a value that occupies size bytes.
func (s spec) appendScalar(dst []byte, bits uint64, size int) []byte {
	switch s.Verb {
	case 'c':
		return s.appendField(dst, "", string([]byte{byte(bits)}), false)
	case 'p':
		return s.appendField(dst, "0x", strconv.FormatUint(bits, 16), false)
	case 'd', 'i', 'o', 'u', 'x', 'X':
		return s.appendInteger(dst, bits, max(min(size, cmp.Or(s.Size, 4)), 1))
	}
	switch size {
	case 2:
		return s.appendFloat(dst, half.Value(uint16(bits)))
	case 4:
		return s.appendFloat(dst, float64(math.Float32frombits(uint32(bits))))
	}
	s.truncates = false
	return s.appendFloat(dst, math.Float64frombits(bits))
}

var bases = map[byte]int{'o': 8, 'x': 16, 'X': 16}

func (s spec) appendInteger(dst []byte, bits uint64, size int) []byte {
	unused := 64 - 8*size
	value, prefix := bits<<unused>>unused, ""
	if s.Verb == 'd' || s.Verb == 'i' {
		signed := int64(bits<<unused) >> unused
		if prefix = s.sign(signed < 0); signed < 0 {
			value = uint64(-signed)
		}
	}
	base := cmp.Or(bases[s.Verb], 10)
	digits := strconv.FormatUint(value, base)
	if value == 0 && s.Precision == 0 {
		digits = ""
	}
	digits = strings.Repeat("0", max(s.Precision-len(digits), 0)) + digits
	switch {
	case s.Alternate && base == 8 && !strings.HasPrefix(digits, "0"):
		digits = "0" + digits
	case s.Alternate && base == 16 && value != 0:
		prefix = "0x"
	}
	return s.appendField(dst, s.cased(prefix), s.cased(digits), s.Precision < 0)
}

// cased puts text in the case of the verb.
func (s spec) cased(text string) string {
	if s.Verb < 'a' {
		return strings.ToUpper(text)
	}
	return text
}

func (s spec) appendFloat(dst []byte, x float64) []byte {
	if math.IsNaN(x) {
		return s.appendField(dst, s.sign(false), s.cased("nan"), false)
	}
	prefix := s.sign(math.Signbit(x))
	if x = math.Abs(x); math.IsInf(x, 0) {
		return s.appendField(dst, prefix, s.cased("inf"), false)
	}
	precision := s.Precision
	if precision < 0 {
		precision = 6
	}
	var digits, exponent string
	switch verb := s.Verb | ('a' - 'A'); verb {
	case 'a':
		prefix += "0x"
		digits, exponent = s.hexadecimal(x, s.Precision)
	case 'g':
		digits, exponent = s.general(x, max(precision, 1), s.Alternate)
	default:
		digits, exponent = s.decimal(x, verb, precision)
	}
	if s.Alternate && !strings.Contains(digits, ".") {
		digits += "."
	}
	return s.appendField(dst, s.cased(prefix), s.cased(digits+exponent), true)
}

func (s spec) decimal(x float64, verb byte, precision int) (digits, exponent string) {
	// A float has no more decimal places than this, so they print it exactly.
	const allPlaces = 149
	surplus := 0
	if s.truncates {
		surplus = allPlaces
	}
	text := strconv.FormatFloat(x, verb, precision+surplus, 64)
	digits, _, _ = strings.Cut(text, "e")
	return strings.TrimSuffix(digits[:len(digits)-surplus], "."), text[len(digits):]
}

// general is %g, which has that many significant digits in the shorter style.
func (s spec) general(x float64, significant int, keepZeros bool) (digits, exponent string) {
	digits, exponent = s.decimal(x, 'e', significant-1)
	if power, _ := strconv.Atoi(exponent[1:]); power >= -4 && power < significant {
		digits, exponent = s.decimal(x, 'f', significant-1-power)
	}
	if !keepZeros && strings.Contains(digits, ".") {
		digits = strings.TrimSuffix(strings.TrimRight(digits, "0"), ".")
	}
	return digits, exponent
}

// hexadecimal is %a. Unlike strconv, C does not renormalise after rounding or pad the exponent.
func (s spec) hexadecimal(x float64, precision int) (digits, exponent string) {
	const places = 13
	mantissa, power := math.Float64bits(x)&(1<<52-1), int(math.Float64bits(x)>>52)-1023
	switch {
	case x == 0:
		power = 0
	case power == -1023:
		power++
	default:
		mantissa |= 1 << 52
	}
	if precision >= 0 && precision < places && !s.truncates {
		dropped := 4 * (places - precision)
		mantissa += 1<<(dropped-1) - 1 + mantissa>>dropped&1
	}
	// A bit above the leading digit keeps its zeros.
	text := strconv.FormatUint(mantissa|1<<56, 16)[1:]
	fraction := strings.TrimRight(text[1:], "0")
	if precision >= 0 {
		fraction = (text[1:] + strings.Repeat("0", precision))[:precision]
	}
	return strings.TrimSuffix(text[:1]+"."+fraction, "."), "p" + spec{Conversion: printf.Conversion{Plus: true}}.sign(power < 0) + strconv.Itoa(max(power, -power))
}
