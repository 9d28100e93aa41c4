package opt

import (
	"scoria/compiler/analysis"
	"scoria/compiler/ir"
	"scoria/compiler/rewrite"
)

// longChain is the number of multiplications from which a chain is reassociated. Index arithmetic has fewer.
const longChain = 8

// Chains moves the constant terms of a long chain of integer sums and products to its end, where they
// fold into one. Mesa does that too, but in time and memory that grow far faster than the chain.
//
//	((x * 3 + 1) * 3 + y + 1) * 3    →   (x * 9 + y) * 3 + 12
func Chains(f *ir.Body) bool {
	f.Order()
	products := make([]int32, f.NumValues())
	found := false
	for v := range f.Values {
		if !isLinear(v) {
			continue
		}
		products[v.ID] = max(products[v.Args[0].ID], products[v.Args[1].ID])
		if v.Op == ir.OpMul || v.Op == ir.OpShl {
			products[v.ID]++
		}
		found = found || products[v.ID] >= longChain
	}
	if !found {
		return false
	}
	b := rewrite.Folding(f)
	return rewrite.Each(b, func(v *ir.Value) *ir.Value {
		if products[v.ID] < longChain {
			return nil
		}
		x, xConstant := withoutConstantTerm(b, v.Args[0])
		y, yConstant := withoutConstantTerm(b, v.Args[1])
		switch {
		case x == v.Args[0] && (y == v.Args[1] || v.Args[1].IsConst()):
			return nil
		case v.Op == ir.OpMul || v.Op == ir.OpShl:
			y = v.Args[1]
			yConstant = y
		}
		return b.Binary(ir.OpAdd, b.Binary(v.Op, x, y), b.Binary(v.Op, xConstant, yConstant))
	})
}

func isLinear(v *ir.Value) bool {
	scales := (v.Op == ir.OpMul || v.Op == ir.OpShl) && v.Args[1].IsConst()
	return scales || v.Op == ir.OpAdd || v.Op == ir.OpSub
}

// withoutConstantTerm writes v as rest + constant.
func withoutConstantTerm(b *ir.Builder, v *ir.Value) (rest, constant *ir.Value) {
	if v.IsConst() {
		return b.Zero(v.Type), v
	}
	if rest, constant, ok := analysis.WithConstant(v, ir.OpAdd); ok {
		return rest, constant
	}
	return v, b.Zero(v.Type)
}
