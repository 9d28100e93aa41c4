package passes

import "scoria/compiler/ir"

// origins groups the pointers of a kernel that may point into the same
// variables: two are in one group if either is computed from the other.
type origins struct {
	parent []*ir.Value // the union-find forest, by value ID
	groups map[*ir.Value]*origin
	all    []*origin
}

// origin is one group of pointers.
type origin struct {
	// roots are the parameters, globals and allocas that they start from.
	roots []*ir.Value
	// unknown is set if one was loaded or made from an integer.
	unknown bool
	// observed is set if the program can tell the value of one, not just what it points at.
	observed bool
}

func isPointer(v *ir.Value) bool { return v.Type.Kind == ir.KindPointer }

func isAccess(v *ir.Value) bool {
	return v.Op == ir.OpLoad || v.Op == ir.OpStore || v.Op == ir.OpAtomic
}

// derivesPointer reports whether v's result points where its pointer arguments do.
func derivesPointer(v *ir.Value) bool {
	return isPointer(v) && (v.Op == ir.OpPtrAdd || v.Op == ir.OpSpaceCast || v.Op == ir.OpPhi || v.Op == ir.OpSelect)
}

// pointerFacts are the pointers that one walk of a kernel found to be of note.
type pointerFacts struct {
	roots, unknown, escaped, compared []*ir.Value
}

func findOrigins(f *ir.Body) *origins {
	o := &origins{parent: make([]*ir.Value, f.NumValues()), groups: map[*ir.Value]*origin{}}
	facts := o.scan(f)
	for _, space := range [...]ir.Space{ir.Private, ir.Local} {
		o.pool(space, facts)
	}
	for _, root := range facts.roots {
		group := o.of(root)
		group.roots = append(group.roots, root)
	}
	for _, p := range facts.unknown {
		o.of(p).unknown = true
	}
	for _, list := range [...][]*ir.Value{facts.unknown, facts.escaped, facts.compared} {
		for _, p := range list {
			o.of(p).observed = true
		}
	}
	return o
}

func (o *origins) scan(f *ir.Body) *pointerFacts {
	facts := &pointerFacts{}
	listed := make([]bool, f.NumValues())
	for v := range f.Values {
		if v.Op == ir.OpAlloca {
			facts.roots = append(facts.roots, v)
		} else if isPointer(v) && !derivesPointer(v) {
			facts.unknown = append(facts.unknown, v)
		}
		for i, a := range v.Args {
			if !isPointer(a) || a.IsConst() {
				continue
			}
			if a.Block == nil && !listed[a.ID] {
				listed[a.ID] = true
				facts.roots = append(facts.roots, a)
			}
			switch {
			case derivesPointer(v):
				o.union(v, a)
			case v.Op.IsComparison() || v.Op == ir.OpInSpace:
				facts.compared = append(facts.compared, a)
			case i > 0 || !isAccess(v):
				facts.escaped = append(facts.escaped, a)
			}
		}
	}
	return facts
}

// pool joins the pointers that come out of memory or integers, and may point
// into space, with the variables there whose addresses went in.
func (o *origins) pool(space ir.Space, facts *pointerFacts) {
	var pool *ir.Value
	for _, p := range facts.unknown {
		if p.Type.Space == space || p.Type.Space == ir.Generic {
			if pool == nil {
				pool = p
			}
			o.union(pool, p)
		}
	}
	if pool == nil {
		return
	}
	escapes := map[*ir.Value]bool{}
	for _, p := range facts.escaped {
		escapes[o.find(p)] = true
	}
	var members []*ir.Value
	for _, root := range facts.roots {
		if root.Type.Space == space && escapes[o.find(root)] {
			members = append(members, root)
		}
	}
	for _, root := range members {
		o.union(pool, root)
	}
}

func (o *origins) find(v *ir.Value) *ir.Value {
	for o.parent[v.ID] != nil {
		if above := o.parent[o.parent[v.ID].ID]; above != nil {
			o.parent[v.ID] = above
		}
		v = o.parent[v.ID]
	}
	return v
}

func (o *origins) union(v, w *ir.Value) {
	if v, w = o.find(v), o.find(w); v != w {
		o.parent[v.ID] = w
	}
}

// of returns the group of a pointer that was in the kernel when it was analysed.
func (o *origins) of(p *ir.Value) *origin {
	leader := o.find(p)
	if o.groups[leader] == nil {
		o.groups[leader] = &origin{}
		o.all = append(o.all, o.groups[leader])
	}
	return o.groups[leader]
}

// spaces returns the spaces that a generic pointer of the group may point into. Global comes last.
func (g *origin) spaces() []ir.Space {
	var has [ir.Generic + 1]bool
	for _, root := range g.roots {
		has[root.Type.Space] = true
	}
	var spaces []ir.Space
	for _, s := range [...]ir.Space{ir.Private, ir.Local} {
		if has[s] {
			spaces = append(spaces, s)
		}
	}
	if g.unknown || has[ir.GlobalSpace] || has[ir.Constant] || len(spaces) == 0 {
		spaces = append(spaces, ir.GlobalSpace)
	}
	return spaces
}

// accessOrigins returns the group of each access's pointer, by the access's ID.
func (o *origins) accessOrigins(f *ir.Body) []*origin {
	groups := make([]*origin, f.NumValues())
	for v := range f.Values {
		if isAccess(v) {
			groups[v.ID] = o.of(v.Args[0])
		}
	}
	return groups
}
