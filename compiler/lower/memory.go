package lower

import (
	"fmt"

	"scoria/compiler/analysis"
	"scoria/compiler/ir"
	"scoria/compiler/rewrite"
	"scoria/internal/round"
)

// The high words of generic pointers into private and local memory. No device
// address has them: they are neither a canonical address nor an Arm memory tag of one.
var spaceTags = map[ir.Space]int64{ir.Private: 0x7ff00001, ir.Local: 0x7ff00002}

// Memory replaces pointers by integers. A global, constant or generic
// pointer becomes a 64-bit address. A private or local one becomes a 32-bit
// offset in the array that holds the variables it may point at.
//
//	p = alloca 64
//	v = load f32 (ptradd p (shl i 2))    →   v = load f32 @private0 i
func Memory(k *Kernel) bool {
	rewrite.DeadCode(k.Body)
	m := &memoryLowering{
		Kernel: k, b: rewrite.Folding(k.Body),
		addresses: map[*ir.Value]*ir.Value{},
		arenaOf:   make([]*arena, k.Body.NumValues()),
		operand:   make([]pointerUse, k.Body.NumValues()),
	}
	m.placeVariables()
	rewrite.Each(m.b, m.lower)
	if k.constants.size > MaxDataSize || k.globals.size > MaxDataSize {
		ir.Fail(fmt.Errorf("the program's variables exceed the limit of %d bytes", MaxDataSize))
	}
	return true
}

type memoryLowering struct {
	*Kernel
	b         *ir.Builder
	addresses map[*ir.Value]*ir.Value // of the variables and parameters
	arenaOf   []*arena                // by the ID of an access
	operand   []pointerUse            // by the ID of an instruction whose first argument is a pointer
}

// pointerUse is what must be remembered of a pointer once it is an integer.
type pointerUse struct {
	space   ir.Space
	notNull bool
	// path is set for an access to private or local memory.
	path pointerPath
}

func addressType(s ir.Space) ir.Type {
	if s.IsSmall() {
		return ir.I32
	}
	return ir.I64
}

// placeVariables computes every root's address at the start of the kernel.
func (m *memoryLowering) placeVariables() {
	o, widensLocal := analysis.FindOrigins(m.Body), m.WidensLocal()
	arenas := arenaTable{byKey: map[arenaKey]*arena{}}
	var nulls []*ir.Value
	for v := range m.Body.Values {
		for _, a := range v.Args {
			if a.IsConst() && a.IsPointer() {
				nulls = append(nulls, a)
			}
		}
		if len(v.Args) == 0 || !v.Args[0].IsPointer() {
			continue
		}
		p := v.Args[0]
		m.operand[v.ID] = pointerUse{space: p.Type.Space, notNull: v.Op != ir.OpPtrAdd && analysis.IsVariable(analysis.RootOf(p))}
		if v.IsAccess() && p.Type.Space.IsSmall() {
			a := arenas.get(o.Of(p), p.Type.Space)
			a.accesses, m.arenaOf[v.ID] = append(a.accesses, v), a
			m.operand[v.ID].path = pathOf(p)
		}
	}

	entry := m.Body.Entry()
	rest := entry.Values
	entry.Values, m.b.Block = nil, entry
	for _, group := range o.All {
		for _, root := range group.Roots {
			if space := root.Type.Space; space.IsSmall() {
				a := arenas.get(group, space)
				a.variables = append(a.variables, root)
			} else {
				m.addresses[root] = m.deviceAddress(root)
			}
		}
	}
	for _, a := range arenas.byKey {
		a.chooseElement(m.Target)
		if a.Space == ir.Local {
			m.Out.LocalAlignment = max(m.Out.LocalAlignment, uint32(a.Elem.Size()))
		}
	}
	next := arenaAlignment
	var ordered []*arena
	for _, key := range arenas.keys {
		a := arenas.byKey[key]
		ordered = append(ordered, a)
		if key.group.Observed {
			a.base = next
		}
		next = round.Up(next+m.layOut(m.b, a, m.addresses), arenaAlignment)
	}
	entry.Values = append(entry.Values, rest...)
	if !m.Target.Disables(ShareLocal) {
		shareLocal(m.Body, ordered)
	}
	if widensLocal {
		allowViews(ordered)
	}

	for root, address := range m.addresses {
		root.ReplaceWith(address)
	}
	for _, null := range nulls {
		null.ReplaceWith(m.Body.Const(addressType(null.Type.Space), 0))
	}
	m.Body.Settle()
}

func (m *memoryLowering) deviceAddress(root *ir.Value) *ir.Value {
	buffer, offset, _ := m.locateRoot(root)
	return m.b.BinaryInt(ir.OpAdd, m.field(m.b, buffer.Source, int(buffer.Index), ir.I64), int64(offset))
}

func (m *memoryLowering) lower(v *ir.Value) *ir.Value {
	b := m.b
	switch v.Op {
	case ir.OpPhi, ir.OpSelect:
		if v.IsPointer() {
			v.Type = addressType(v.Type.Space)
		}
	case ir.OpPtrAdd:
		return b.Binary(ir.OpAdd, v.Args[0], b.ResizeUnsigned(v.Args[1], v.Args[0].Type))
	case ir.OpPtrToInt:
		return m.flatAddress(v)
	case ir.OpIntToPtr:
		return b.ResizeUnsigned(v.Args[0], addressType(v.Type.Space))
	case ir.OpSpaceCast:
		return b.ResizeUnsigned(m.flatAddress(v), addressType(v.Type.Space))
	case ir.OpInSpace:
		return m.inSpace(m.flatAddress(v), ir.Space(v.Int))
	case ir.OpLoad, ir.OpStore, ir.OpAtomic:
		if a := m.arenaOf[v.ID]; a != nil {
			return accessArray(b, v, a, m.operand[v.ID].path)
		}
		if m.WholeWordLoads[v] || !hasStorage(m.Target, v.AccessType()) {
			return accessThroughWord(b, v)
		}
	default:
	}
	return nil
}

// flatAddress returns the first argument of v as a generic pointer's bits.
func (m *memoryLowering) flatAddress(v *ir.Value) *ir.Value {
	b, address, use := m.b, v.Args[0], m.operand[v.ID]
	if !use.space.IsSmall() {
		return address
	}
	tag := b.Int(ir.I32, spaceTags[use.space])
	if !use.notNull {
		tag = b.Select(b.BinaryInt(ir.OpEq, address, 0), b.Zero(ir.I32), tag)
	}
	return rewrite.Repack(b, []*ir.Value{address, tag}, ir.I64)[0]
}

func (m *memoryLowering) inSpace(address *ir.Value, space ir.Space) *ir.Value {
	b := m.b
	high := rewrite.ShiftBytes(b, address, -4, ir.I32)
	if space.IsSmall() {
		return b.BinaryInt(ir.OpEq, high, spaceTags[space])
	}
	tagged := b.Binary(ir.OpOr, m.inSpace(address, ir.Private), m.inSpace(address, ir.Local))
	return b.Binary(ir.OpAnd, b.Not(tagged), b.BinaryInt(ir.OpNe, address, 0))
}
