package check

import (
	"math"

	"scoria/compiler/ir"
	"scoria/compiler/openclc/syntax"
	"scoria/compiler/openclc/token"
	"scoria/compiler/openclc/tree"
	"scoria/compiler/openclc/types"
)

// The warnings here err on the side of silence, since -Werror must not fail what clang passes.

func (c *checker) warnUnused(e syntax.Expr) {
	b, ok := e.(*syntax.Binary)
	switch {
	case !ok || b.At.Expansion != 0 || b.Op.IsAssignment() || b.Op == token.AndAnd || b.Op == token.OrOr || !c.isLive():
	case b.Op.IsComparison():
		c.log.Warnf(b.At, "unused-comparison", "comparison result unused")
	default:
		c.log.Warnf(b.At, "unused-value", "expression result unused")
	}
}

func (c *checker) warnStackAddress(x tree.Expr) {
	if _, direct := x.(*tree.AddressOf); !direct || c.body.Type.Elem.Kind != types.Pointer {
		return
	}
	if a, ok := pointerValue(x); ok && a.base != nil && !a.base.IsStatic() {
		c.log.Warnf(x.Pos(), "return-stack-address", "address of stack memory associated with local variable '%s' returned", a.base.Name)
	}
}

// warnConstantConversion warns of a constant that does not fit an integer type, signed or not.
func (c *checker) warnConstantConversion(x tree.Expr, to *types.Type) {
	k, ok := x.(*tree.Const)
	if !ok || !to.IsInteger() || to.Kind == types.Bool || k.At.Expansion != 0 || k.T.Kind == to.Kind {
		return
	}
	limit := math.Ldexp(1, 8*to.Size())
	value := float64(int64(k.Bits))
	switch {
	case k.T.IsFloat():
		value = ir.FloatValue(k.T.IR(), k.Bits)
	case k.T.Size() <= to.Size():
		return
	case k.T.Kind == types.UInt: // Masks such as ~1u are meant to be cut.
		value = float64(int32(k.Bits))
	}
	if value >= limit || value < -limit {
		c.log.Warnf(k.At, "constant-conversion", "implicit conversion from '%s' to '%s' changes value from %v to %d",
			k.T, to, value, int64(normalize(to, convertBits(k.Bits, k.T, to))))
	}
}

// suggestion returns "; did you mean ...?" if a visible name is a likely meaning of a mistyped one.
func (c *checker) suggestion(name string) string {
	const longest = 64
	if len(name) > longest {
		return ""
	}
	best, least := "", (len(name)+2)/3
	for sym, e := range c.names.All {
		if e != nil && math.Abs(float64(len(sym.Name)-len(name))) < float64(least) {
			if d := editDistance(name, sym.Name); d < least {
				best, least = sym.Name, d
			}
		}
	}
	if best == "" {
		return ""
	}
	return "; did you mean '" + best + "'?"
}

func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			diagonal, row[j+1] = row[j+1], min(row[j+1]+1, row[j]+1, diagonal+int(bit(a[i] != b[j])))
		}
	}
	return row[len(b)]
}
