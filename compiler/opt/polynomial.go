package opt

import (
	"cmp"
	"slices"

	"scoria/compiler/ir"
)

// The size of the polynomials that are worth following.
const (
	maxDegree    = 3
	maxMonomials = 16
)

// polynomial is a sum, modulo 2^64, of products of integers that are extended by their
// signs. Its monomials are sorted, so equal sums are equal slices.
type polynomial []monomial

type monomial struct {
	coefficient uint64
	factors     [maxDegree]*ir.Value // by ID, and then nil
}

func constantPolynomial(c uint64) polynomial { return polynomial{{coefficient: c}}.normal() }

func variablePolynomial(v *ir.Value) polynomial {
	return polynomial{{1, [maxDegree]*ir.Value{v}}}
}

func (m *monomial) variables() []*ir.Value {
	if n := slices.Index(m.factors[:], nil); n >= 0 {
		return m.factors[:n]
	}
	return m.factors[:]
}

func byID(v, w *ir.Value) int { return cmp.Compare(v.ID, w.ID) }

// normal sorts and merges the monomials, in place.
func (p polynomial) normal() polynomial {
	slices.SortFunc(p, func(m, n monomial) int { return slices.CompareFunc(m.variables(), n.variables(), byID) })
	for i := 1; i < len(p); i++ {
		if p[i].factors == p[i-1].factors {
			p[i].coefficient, p[i-1].coefficient = p[i].coefficient+p[i-1].coefficient, 0
		}
	}
	return slices.DeleteFunc(p, func(m monomial) bool { return m.coefficient == 0 })
}

// plus returns p + scale*q, and whether that is small enough.
func (p polynomial) plus(q polynomial, scale uint64) (polynomial, bool) {
	sum := slices.Clone(p)
	for _, m := range q {
		sum = append(sum, monomial{m.coefficient * scale, m.factors})
	}
	sum = sum.normal()
	return sum, len(sum) <= maxMonomials
}

// times returns p*q, and whether that is small enough.
func (p polynomial) times(q polynomial) (polynomial, bool) {
	var product polynomial
	for _, m := range p {
		for _, n := range q {
			factors := slices.Concat(m.variables(), n.variables())
			if len(factors) > maxDegree {
				return nil, false
			}
			slices.SortFunc(factors, byID)
			product = append(product, monomial{coefficient: m.coefficient * n.coefficient})
			copy(product[len(product)-1].factors[:], factors)
		}
	}
	product = product.normal()
	return product, len(product) <= maxMonomials
}

func (p polynomial) withoutConstant() (rest polynomial, constant uint64) {
	if len(p) > 0 && p[0].factors[0] == nil {
		return p[1:], p[0].coefficient
	}
	return p, 0
}

// build computes p as a t, with what fetch returns in the place of each variable.
func (p polynomial) build(b *ir.Builder, t ir.Type, fetch func(*ir.Value) *ir.Value) *ir.Value {
	sum := b.Zero(t)
	for _, m := range slices.Backward(p) {
		product := b.Int(t, 1)
		for _, v := range m.variables() {
			product = b.Binary(ir.OpMul, product, b.ResizeSigned(fetch(v), t))
		}
		sum = b.Binary(ir.OpAdd, sum, b.Binary(ir.OpMul, product, b.Const(t, m.coefficient)))
	}
	return sum
}
