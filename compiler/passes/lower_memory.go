package passes

import (
	"scoria/compiler/ir"
	"scoria/compiler/layout"
	"scoria/internal/round"
)

// The high words of generic pointers into private and local memory. No device
// address has them: they are neither a canonical address nor an Arm memory tag of one.
var spaceTags = map[ir.Space]int64{ir.Private: 0x7ff00001, ir.Local: 0x7ff00002}

// lowerMemory replaces pointers by integers. A global, constant or generic
// pointer becomes a 64-bit address. A private or local one becomes a 32-bit
// offset in the array that holds the variables it may point at.
//
//	p = alloca 64
//	v = load f32 (ptradd p (shl i 2))    →   v = load f32 @private0 i
func lowerMemory(u *unit) bool {
	removeDeadCode(u)
	m := &memoryLowering{
		unit: u, b: foldingBuilder(u.f),
		addresses: map[*ir.Value]*ir.Value{},
		widened:   u.shortLoadsToWiden(),
		arenaOf:   make([]*arena, u.f.NumValues()),
		operand:   make([]pointerUse, u.f.NumValues()),
	}
	m.placeVariables()
	rewrite(m.b, m.lower)
	if u.constants.size > MaxDataSize || u.globals.size > MaxDataSize {
		fail("the program's variables exceed the limit of %d bytes", MaxDataSize)
	}
	return true
}

type memoryLowering struct {
	*unit
	b         *ir.Builder
	addresses map[*ir.Value]*ir.Value // of the variables and parameters
	widened   map[*ir.Value]bool      // narrow loads that read their whole word
	arenaOf   []*arena                // by the ID of an access
	operand   []pointerUse            // by the ID of an instruction whose first argument is a pointer
}

// pointerUse is what must be remembered of a pointer once it is an integer.
type pointerUse struct {
	space   ir.Space
	notNull bool
}

func addressType(s ir.Space) ir.Type {
	if isSmallSpace(s) {
		return ir.I32
	}
	return ir.I64
}

// placeVariables computes every root's address at the start of the kernel.
func (m *memoryLowering) placeVariables() {
	o := findOrigins(m.f)
	arenas := arenaTable{byKey: map[arenaKey]*arena{}}
	var nulls []*ir.Value
	for v := range m.f.Values {
		for _, a := range v.Args {
			if a.IsConst() && isPointer(a) {
				nulls = append(nulls, a)
			}
		}
		if len(v.Args) == 0 || !isPointer(v.Args[0]) {
			continue
		}
		p := v.Args[0]
		m.operand[v.ID] = pointerUse{p.Type.Space, v.Op != ir.OpPtrAdd && isVariable(rootOf(p))}
		if isAccess(v) && isSmallSpace(p.Type.Space) {
			a := arenas.get(o.of(p), p.Type.Space)
			a.accesses, m.arenaOf[v.ID] = append(a.accesses, v), a
		}
	}

	entry := m.f.Entry()
	rest := entry.Values
	entry.Values, m.b.Block = nil, entry
	for _, group := range o.all {
		for _, root := range group.roots {
			if space := root.Type.Space; isSmallSpace(space) {
				a := arenas.get(group, space)
				a.variables = append(a.variables, root)
			} else {
				m.addresses[root] = m.deviceAddress(root)
			}
		}
	}
	for _, a := range arenas.byKey {
		if a.chooseElement(&m.target); a.Space == ir.Local {
			m.out.LocalAlignment = max(m.out.LocalAlignment, uint32(a.Elem.Size()))
		}
	}
	next := arenaAlignment
	for _, key := range arenas.keys {
		a := arenas.byKey[key]
		if key.group.observed {
			a.base = next
		}
		next = round.Up(next+m.layOut(m.b, a, m.addresses), arenaAlignment)
	}
	entry.Values = append(entry.Values, rest...)

	for root, address := range m.addresses {
		root.ReplaceWith(address)
	}
	for _, null := range nulls {
		null.ReplaceWith(m.f.Const(addressType(null.Type.Space), 0))
	}
	m.f.Settle()
}

func (m *memoryLowering) deviceAddress(root *ir.Value) *ir.Value {
	g, ok := root.Aux.(*ir.Global)
	if !ok {
		return m.field(m.b, layout.ArgMemory, int(root.Int), ir.I64)
	}
	source := layout.GlobalData
	offset, shared := m.globals.offsets[g]
	if shared {
		m.out.UsesGlobals, m.out.Untraceable = true, true
	} else {
		source, offset = layout.ConstantData, m.constants.place(g)
	}
	return m.b.BinaryInt(ir.OpAdd, m.field(m.b, source, 0, ir.I64), int64(offset))
}

func (m *memoryLowering) lower(v *ir.Value) *ir.Value {
	b := m.b
	switch v.Op {
	case ir.OpPhi, ir.OpSelect:
		if isPointer(v) {
			v.Type = addressType(v.Type.Space)
		}
	case ir.OpPtrAdd:
		return b.Binary(ir.OpAdd, v.Args[0], b.Resize(v.Args[1], v.Args[0].Type, false))
	case ir.OpPtrToInt:
		return m.flatAddress(v)
	case ir.OpIntToPtr:
		return b.Resize(v.Args[0], addressType(v.Type.Space), false)
	case ir.OpSpaceCast:
		return b.Resize(m.flatAddress(v), addressType(v.Type.Space), false)
	case ir.OpInSpace:
		return m.inSpace(m.flatAddress(v), ir.Space(v.Int))
	case ir.OpLoad, ir.OpStore, ir.OpAtomic:
		if a := m.arenaOf[v.ID]; a != nil {
			return accessArray(b, v, a)
		}
		if m.widened[v] {
			return accessThroughWord(b, v)
		}
		return accessDevice(b, v, &m.target)
	default:
	}
	return nil
}

// flatAddress returns the first argument of v as a generic pointer's bits.
func (m *memoryLowering) flatAddress(v *ir.Value) *ir.Value {
	b, address, use := m.b, v.Args[0], m.operand[v.ID]
	if !isSmallSpace(use.space) {
		return address
	}
	tag := b.Int(ir.I32, spaceTags[use.space])
	if !use.notNull {
		tag = b.Select(b.BinaryInt(ir.OpEq, address, 0), b.Zero(ir.I32), tag)
	}
	return repack(b, []*ir.Value{address, tag}, ir.I64)[0]
}

func (m *memoryLowering) inSpace(address *ir.Value, space ir.Space) *ir.Value {
	b := m.b
	high := shiftBytes(b, address, -4, ir.I32)
	if isSmallSpace(space) {
		return b.BinaryInt(ir.OpEq, high, spaceTags[space])
	}
	tagged := b.Binary(ir.OpOr, m.inSpace(address, ir.Private), m.inSpace(address, ir.Local))
	return b.Binary(ir.OpAnd, b.Not(tagged), b.BinaryInt(ir.OpNe, address, 0))
}
