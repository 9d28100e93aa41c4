package irgen

import (
	"slices"

	"scoria/compiler/ir"
	"scoria/compiler/layout"
	"scoria/compiler/openclc/tree"
	"scoria/compiler/openclc/types"
)

// A subscript is an index into an array that is only part of a variable: a row, or a member of a struct.
// In the IR a variable is just bytes, so only the front end can tell that such an index is too large.
type subscript struct {
	index  *ir.Value
	length int
	array  *ir.Label
}

// atAccess gives an access of checked code its own position, since a statement may have many lines.
func (g *generator) atAccess(x tree.Expr) {
	if g.Checks {
		g.at(x.Pos())
	}
}

// dereference returns the place that a pointer points at.
func (g *generator) dereference(x *tree.Deref) place {
	defer g.atAccess(x)
	step, _ := x.Pointer.(*tree.Advance)
	if !g.Checks || step == nil || !indexesInnerArray(step) {
		return g.pointee(x.Pointer)
	}
	array := step.Pointer.(*tree.AddressOf).X
	start := g.place(array)
	index := g.value(step.Index)
	element := g.advance(start, index, step.Scale)
	label := &ir.Label{Name: variableOf(array), Space: start.address.Type.Space}
	element.subscripts = append(slices.Clip(start.subscripts), subscript{index, array.Type().Len, label})
	return element
}

// indexesInnerArray leaves out arrays of one element, with which older programs end a struct of varying size.
func indexesInnerArray(step *tree.Advance) bool {
	decayed, ok := step.Pointer.(*tree.AddressOf)
	if !ok {
		return false
	}
	_, whole := decayed.X.(*tree.VarRef)
	t := decayed.X.Type()
	return !whole && t.Kind == types.Array && t.Len > 1 && step.Scale == t.Elem.Size()
}

// variableOf returns the name of the variable through which an object is reached, or "".
func variableOf(x tree.Expr) string {
	switch x := x.(type) {
	case *tree.VarRef:
		return x.Var.Name
	case *tree.Member:
		return variableOf(x.X)
	case *tree.AddressOf:
		return variableOf(x.X)
	case *tree.Convert:
		return variableOf(x.X)
	case *tree.Deref:
		return variableOf(x.Pointer)
	case *tree.Advance:
		return variableOf(x.Pointer)
	}
	return ""
}

// checkSubscripts tests those of a place that is about to be accessed, and takes them from it.
func (g *generator) checkSubscripts(p *place, action layout.Action) {
	for _, s := range p.subscripts {
		length := g.Int(ir.I64, int64(s.length))
		g.OpInt(ir.OpCheck, uint64(action), ir.Void, g.Binary(ir.OpULe, length, s.index), s.index, length).Aux = s.array
	}
	p.subscripts = nil
}
