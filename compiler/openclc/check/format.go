package check

import (
	"strings"

	"scoria/compiler/openclc/tree"
	"scoria/compiler/openclc/types"
	"scoria/compiler/printf"
)

// checkFormat warns where printf's arguments are certain to print wrongly.
func (c *checker) checkFormat(args []tree.Expr) {
	a, ok := pointerValue(args[0])
	if !ok || !a.isInitialized(1) {
		return
	}
	pos, rest := args[0].Pos(), args[1:]
	c.spend(nodeCost*len(a.data()), pos)
	format, _, _ := strings.Cut(string(a.data()), "\x00")
	for piece := range printf.Pieces(format) {
		if piece.Malformed {
			c.log.Warnf(pos, "format-invalid-specifier", "invalid or incomplete conversion specifier")
			return
		}
		if piece.Conversion == nil {
			continue
		}
		count := piece.Conversion.Arguments()
		if len(rest) < count {
			c.log.Warnf(pos, "format-insufficient-args", "more '%%' conversions than data arguments")
			return
		}
		if x := rest[count-1]; !isInvalid(x) && !suits(x.Type(), piece.Conversion) {
			c.log.Warnf(x.Pos(), "format", "format specifies '%s' but the argument has type '%s'", piece.Text, x.Type())
		}
		rest = rest[count:]
	}
	if len(rest) > 0 {
		c.log.Warnf(rest[0].Pos(), "format-extra-args", "data argument not used by format string")
	}
}

func suits(t *types.Type, c *printf.Conversion) bool {
	switch {
	case (c.Lanes != 0) != (t.Kind == types.Vector):
		return false
	case strings.ContainsRune("aAeEfFgG", rune(c.Verb)):
		return t.Scalar().IsFloat()
	case strings.ContainsRune("cdiouxX", rune(c.Verb)):
		return t.Scalar().IsInteger()
	}
	return t.Kind == types.Pointer
}
