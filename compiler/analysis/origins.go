package analysis

import "scoria/compiler/ir"

// origins groups the pointers of a kernel that may point into the same
// variables: two are in one group if either is computed from the other.
type origins struct {
	parent []*ir.Value // the union-find forest, by value ID
	groups map[*ir.Value]*Origin
	All    []*Origin
}

// Origin is one group of pointers.
type Origin struct {
	// Roots are the parameters, globals and allocas that they start from.
	Roots []*ir.Value
	// Unknown is set if one was loaded or made from an integer.
	Unknown bool
	// Observed is set if the program can tell the value of one, not just what it points at.
	Observed bool
}

// DerivesPointer reports whether v's result points where its pointer arguments do.
func DerivesPointer(v *ir.Value) bool {
	return v.IsPointer() && (v.Op == ir.OpPtrAdd || v.Op == ir.OpSpaceCast || v.Op == ir.OpPhi || v.Op == ir.OpSelect)
}

// pointerFacts are the pointers that one walk of a kernel found to be of note.
type pointerFacts struct {
	roots, unknown, escaped, compared []*ir.Value
}

// FindOrigins groups the pointers of f, by union-find as in Steensgaard's analysis.
func FindOrigins(f *ir.Body) *origins {
	o := &origins{parent: make([]*ir.Value, f.NumValues()), groups: map[*ir.Value]*Origin{}}
	facts := o.scan(f)
	for _, space := range [...]ir.Space{ir.Private, ir.Local} {
		o.pool(space, facts)
	}
	for _, root := range facts.roots {
		group := o.Of(root)
		group.Roots = append(group.Roots, root)
	}
	for _, p := range facts.unknown {
		o.Of(p).Unknown = true
	}
	for _, list := range [...][]*ir.Value{facts.unknown, facts.escaped, facts.compared} {
		for _, p := range list {
			o.Of(p).Observed = true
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
		} else if v.IsPointer() && !DerivesPointer(v) {
			facts.unknown = append(facts.unknown, v)
		}
		for i, a := range v.Args {
			if !a.IsPointer() || a.IsConst() {
				continue
			}
			if a.Block == nil && !listed[a.ID] {
				listed[a.ID] = true
				facts.roots = append(facts.roots, a)
			}
			switch {
			case DerivesPointer(v):
				o.union(v, a)
			case v.Op.IsComparison() || v.Op == ir.OpInSpace:
				facts.compared = append(facts.compared, a)
			case i > 0 || !v.IsAccess():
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

// Of returns the group of a pointer that was in the kernel when it was analysed.
func (o *origins) Of(p *ir.Value) *Origin {
	leader := o.find(p)
	if o.groups[leader] == nil {
		o.groups[leader] = &Origin{}
		o.All = append(o.All, o.groups[leader])
	}
	return o.groups[leader]
}

// Spaces returns the spaces that a generic pointer of the group may point into. Global comes last.
func (g *Origin) Spaces() []ir.Space {
	has := map[ir.Space]bool{}
	for _, root := range g.Roots {
		has[root.Type.Space] = true
	}
	var spaces []ir.Space
	for _, s := range [...]ir.Space{ir.Private, ir.Local} {
		if has[s] {
			spaces = append(spaces, s)
		}
	}
	if g.Unknown || has[ir.GlobalSpace] || has[ir.Constant] || len(spaces) == 0 {
		spaces = append(spaces, ir.GlobalSpace)
	}
	return spaces
}

// AccessOrigins returns the group of each access's pointer, by the access's ID.
func (o *origins) AccessOrigins(f *ir.Body) []*Origin {
	groups := make([]*Origin, f.NumValues())
	for v := range f.Values {
		if v.IsAccess() {
			groups[v.ID] = o.Of(v.Args[0])
		}
	}
	return groups
}
