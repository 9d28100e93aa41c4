package lower

import (
	"slices"

	"scoria/compiler/ir"
	"scoria/compiler/rewrite"
)

// PointerBits keeps all 64 bits of an integer that passes through a private or local pointer, which
// Memory cuts to 32. Whatever looks at such a pointer's value gets it from a copy that stays an integer.
//
//	p = inttoptr x;  q = ptradd p n;  v = ptrtoint q    →   v = add x n
func PointerBits(f *ir.Body) bool {
	made := madeFromIntegers(f)
	observes := func(v *ir.Value) bool {
		looks := v.Op == ir.OpPtrToInt || v.Op == ir.OpSpaceCast || v.Op.IsComparison()
		return looks && slices.ContainsFunc(v.Args, func(a *ir.Value) bool { return made[a] && isSmallPointer(a) })
	}
	if len(made) == 0 || !f.Contains(observes) {
		return false
	}
	c := pointerCopies{Builder: ir.NewBuilder(f), bits: map[*ir.Value]*ir.Value{}}
	rewrite.Each(c.Builder, func(v *ir.Value) *ir.Value {
		if observes(v) {
			return c.observe(v)
		}
		if made[v] && isSmallPointer(v) {
			c.bits[v] = c.copy(v)
		}
		return nil
	})
	for _, phi := range c.phis {
		for i, a := range phi.Args {
			c.Block = phi.Block.Preds[i]
			phi.Args[i] = c.bitsOf(a)
		}
	}
	return true
}

func isSmallPointer(v *ir.Value) bool { return v.IsPointer() && v.Type.Space.IsSmall() }

// madeFromIntegers returns the pointers that may have been computed from an integer, as all that are loaded have.
func madeFromIntegers(f *ir.Body) map[*ir.Value]bool {
	made, derived := map[*ir.Value]bool{}, map[*ir.Value][]*ir.Value{}
	var work []*ir.Value
	for v := range f.Values {
		if !v.IsPointer() || v.Type.Space.IsDevice() {
			continue
		}
		if v.Op == ir.OpIntToPtr || v.Op == ir.OpSpaceCast && v.Args[0].Type.Space.IsDevice() {
			work = append(work, v)
		}
		for _, a := range v.Args {
			if a.IsPointer() {
				derived[a] = append(derived[a], v)
			}
		}
	}
	for ; len(work) > 0; work = work[1:] {
		if v := work[0]; !made[v] {
			made[v] = true
			work = append(work, derived[v]...)
		}
	}
	return made
}

// pointerCopies has, for some pointers, their values as integers.
type pointerCopies struct {
	*ir.Builder
	bits map[*ir.Value]*ir.Value
	// phis are copies whose arguments are still pointers.
	phis []*ir.Value
}

func (c *pointerCopies) bitsOf(p *ir.Value) *ir.Value {
	if bits := c.bits[p]; bits != nil {
		return bits
	}
	return c.Op(ir.OpPtrToInt, ir.I64, p)
}

func (c *pointerCopies) copy(p *ir.Value) *ir.Value {
	switch p.Op {
	case ir.OpIntToPtr:
		return p.Args[0]
	case ir.OpPtrAdd:
		return c.Binary(ir.OpAdd, c.bitsOf(p.Args[0]), p.Args[1])
	case ir.OpSelect:
		return c.Select(p.Args[0], c.bitsOf(p.Args[1]), c.bitsOf(p.Args[2]))
	case ir.OpPhi:
		phi := c.Op(ir.OpPhi, ir.I64, slices.Clone(p.Args)...)
		c.phis = append(c.phis, phi)
		return phi
	default: // A cast from a generic pointer, which has all the bits.
		return c.bitsOf(p.Args[0])
	}
}

func (c *pointerCopies) observe(v *ir.Value) *ir.Value {
	bits := c.bitsOf(v.Args[0])
	switch v.Op {
	case ir.OpPtrToInt:
		return bits
	case ir.OpSpaceCast:
		return c.Op(ir.OpIntToPtr, v.Type, bits)
	default:
		return c.Binary(v.Op, bits, c.bitsOf(v.Args[1]))
	}
}
