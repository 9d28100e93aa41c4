package lower

import (
	"math"
	"math/bits"

	"scoria/compiler/ir"
)

// A double has n places if it is a multiple of 2^-n. A sum has the places of its longer term, a product those of
// both factors, and rounding adds none. With at most 1,022 places, no result is a denormal.
const (
	// A value passes its test if it is zero, or no less than leastOrdinary.
	leastOrdinary = 0x1p-256
	testedPlaces  = 256 + 52
	// maxPlaces leaves room to add a normal constant that has more, as that is then too small to cancel a term.
	maxPlaces     = 960
	unknownPlaces = 1074
	floatPlaces   = 149
	// maxDivisor keeps the quotient of tested values normal.
	maxDivisor = 0x1p700
)

// underflowGuard tests as few values as will show that no operation of a run meets a denormal.
type underflowGuard struct {
	b *ir.Builder
	// suspect holds if a test has failed.
	suspect *ir.Value
	// places has a bound for each value that is computed or tested, which holds unless suspect does.
	places map[*ir.Value]int
}

func newUnderflowGuard(b *ir.Builder) *underflowGuard {
	return &underflowGuard{b: b, suspect: b.Bool(false), places: map[*ir.Value]int{}}
}

// admit tests what it must of an instruction's operands.
func (g *underflowGuard) admit(v *ir.Value) {
	switch a := v.Args; v.Op {
	case ir.OpFNeg:
	case ir.OpFAdd, ir.OpFSub:
		g.places[v] = max(g.term(a[0]), g.term(a[1]))
	case ir.OpFMul:
		g.places[v] = g.product(a[0], a[1])
	case ir.OpFDiv:
		g.test(a[0])
		g.test(a[1])
		g.fail(g.b.Binary(ir.OpULt, g.b.Bits(ir.I64, math.Float64bits(maxDivisor)<<1), g.unsigned(a[1])))
	default:
		g.places[v] = max(g.product(a[0], a[1]), g.term(a[2]))
	}
}

// term makes x safe to add, and returns its places.
func (g *underflowGuard) term(x *ir.Value) int {
	const leastNormal = 0x1p-1022
	isNormalConstant := x.IsConst() && math.Abs(math.Float64frombits(x.Int)) >= leastNormal
	if g.placesOf(x) > maxPlaces && !isNormalConstant {
		g.test(x)
	}
	return g.placesOf(x)
}

// product makes x and y safe to multiply, and returns the places of the result.
func (g *underflowGuard) product(x, y *ir.Value) int {
	if g.placesOf(x) < g.placesOf(y) {
		x, y = y, x
	}
	for _, factor := range []*ir.Value{x, y} {
		if g.placesOf(x)+g.placesOf(y) > maxPlaces && !factor.IsConst() {
			g.test(factor)
		}
	}
	places := g.placesOf(x) + g.placesOf(y)
	if places > maxPlaces {
		// A factor is a tiny constant.
		g.fail(g.b.Bool(true))
	}
	return places
}

func (g *underflowGuard) placesOf(x *ir.Value) int {
	x, _ = withoutNegation(x)
	if places, known := g.places[x]; known {
		return places
	}
	switch x.Op {
	case ir.OpConst:
		const fractionBits = 52
		_, exponent := math.Frexp(math.Float64frombits(x.Int))
		return max(0, fractionBits+1-exponent-min(bits.TrailingZeros64(x.Int), fractionBits))
	case ir.OpSToF, ir.OpUToF:
		return 0
	case ir.OpFConvert:
		return floatPlaces
	default:
		return unknownPlaces
	}
}

// test fails for a tiny x. Taking one from the bits makes zero the greatest value.
func (g *underflowGuard) test(x *ir.Value) {
	if g.placesOf(x) <= testedPlaces {
		return
	}
	x, _ = withoutNegation(x)
	g.fail(g.b.Binary(ir.OpULt, g.b.BinaryInt(ir.OpSub, g.unsigned(x), 1), g.b.Bits(ir.I64, math.Float64bits(leastOrdinary)<<1-1)))
	g.places[x] = testedPlaces
}

// unsigned returns the bits of x, with the sign shifted out.
func (g *underflowGuard) unsigned(x *ir.Value) *ir.Value {
	return g.b.BinaryInt(ir.OpShl, g.b.Bitcast(x, ir.I64), 1)
}

func (g *underflowGuard) fail(condition *ir.Value) {
	g.suspect = g.b.Binary(ir.OpOr, g.suspect, condition)
}
