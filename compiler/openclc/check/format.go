package check

import (
	"regexp"
	"strings"
	"sync"

	"scoria/compiler/openclc/tree"
	"scoria/compiler/openclc/types"
)

// conversions matches a printf conversion, and captures its vector width and its letter.
var conversions = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`%[-+ #0-9.*]*(v\d+)?[hlz]*(.)`)
})

// checkFormat warns where printf's arguments are certain to print wrongly.
func (c *checker) checkFormat(args []tree.Expr) {
	a, ok := pointerValue(args[0])
	if !ok || !a.isInitialized(1) {
		return
	}
	pos, rest := args[0].Pos(), args[1:]
	c.spend(nodeCost*len(a.data()), pos)
	format, _, _ := strings.Cut(string(a.data()), "\x00")
	for _, m := range conversions().FindAllStringSubmatch(format, -1) {
		if m[2] == "%" {
			continue
		}
		stars := strings.Count(m[0], "*")
		if len(rest) <= stars {
			c.log.Warnf(pos, "format-insufficient-args", "more '%%' conversions than data arguments")
			return
		}
		if x := rest[stars]; !isInvalid(x) && !suits(x.Type(), m[2], m[1] != "") {
			c.log.Warnf(x.Pos(), "format", "format specifies '%s' but the argument has type '%s'", m[0], x.Type())
		}
		rest = rest[stars+1:]
	}
	if len(rest) > 0 {
		c.log.Warnf(rest[0].Pos(), "format-extra-args", "data argument not used by format string")
	}
}

func suits(t *types.Type, letter string, vector bool) bool {
	switch {
	case vector != (t.Kind == types.Vector):
		return false
	case strings.ContainsAny(letter, "aAeEfFgG"):
		return t.Scalar().IsFloat()
	case strings.ContainsAny(letter, "cdiouxX"):
		return t.Scalar().IsInteger()
	}
	return t.Kind == types.Pointer
}
