package sanitize

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"

	"scoria/compiler/analysis"
	"scoria/compiler/ir"
	"scoria/compiler/layout"
	"scoria/compiler/rewrite"
)

// shadows is what a kernel needs to find races and unset memory.
type shadows struct {
	local, global memoryShadow
	orderings     []*ordering
	// The positions in a tag within a group; see tags.go.
	stateShift, epochShift int
	// meetings counts the barriers that the group has passed, whether the work-item would have reached them or not.
	meetings ir.Var
	// subgroup is the id of the work-item's sub-group, in a kernel that has barriers for those.
	subgroup *ir.Value
}

// memoryShadow says how the accesses to local or to global memory are compared.
type memoryShadow struct {
	fence uint64
	// levels go from the widest to the narrowest.
	levels []*level
	// isUsed is set if any variable has such a shadow.
	isUsed bool
}

// actors are those whose accesses a level tells apart.
type actors uint8

const (
	workItems actors = iota
	subgroups
	groups
)

// level is one tag of each cell.
type level struct {
	layout.Level
	actors actors
	// ordering is nil unless atomics may order the actors.
	ordering *ordering
	// epoch has the number of the last barrier that ordered the actors, in its place in a tag. Across a launch there is none.
	epoch ir.Var
	// id is the work-item's bits of a tag, idMask those of them that differ between actors, and siteMask those left for the site.
	id, idMask, siteMask *ir.Value
}

// familyShadow is the cells of a family's variables.
type familyShadow struct {
	*memoryShadow
	// granule is the bytes for each cell: the most that no access touches only a part of.
	granule int
	// sites has the places that tags can name.
	sites []int
}

func (s *familyShadow) cellWords() int { return len(s.levels) + 1 }

const (
	// maxUnrolledCells is the most that one access checks without a loop.
	maxUnrolledCells = 4
	// leastEpochBits are kept for counting barriers, even if tags then cannot name every place.
	leastEpochBits = 12
)

// planShadows decides which variables get cells, and what those hold.
func (c *checker) planShadows() {
	s := &shadows{local: memoryShadow{fence: ir.FenceLocal}, global: memoryShadow{fence: ir.FenceGlobal}}
	c.shadows = s
	for v := range c.Body.Values {
		c.out.HasBarriers = c.out.HasBarriers || v.Op == ir.OpBarrier
		if v.Op == ir.OpBarrier && v.Int == ir.ScopeSubgroup {
			c.out.SubgroupSize = c.SubgroupSize()
		}
	}
	c.chooseLevels()

	updates := 0
	shadowed := slices.DeleteFunc(slices.Clone(c.families), func(f *family) bool { return !f.needsShadow() })
	for _, f := range shadowed {
		f.shadow = c.planFamily(f)
		for _, a := range f.accesses {
			cells := a.size() / f.shadow.granule
			if cells > maxUnrolledCells {
				cells = 1
			}
			updates += cells * len(f.shadow.levels)
		}
	}
	if updates > maxTagUpdates {
		c.out.Gaps = append(c.out.Gaps, fmt.Sprintf("races and unset memory: it is too large, with %d tests where %d can be made", updates, maxTagUpdates))
		for _, f := range shadowed {
			f.shadow = nil
		}
		shadowed = nil
	}
	c.chooseTags(shadowed)
	for _, f := range shadowed {
		c.describeFamily(f)
	}
	c.noteOrderings()
}

func (c *checker) chooseLevels() {
	s := c.shadows
	hasBarrier := func(m *memoryShadow, among uint64) bool {
		return c.Body.Contains(func(v *ir.Value) bool {
			return v.Op == ir.OpBarrier && v.Int == among && v.Flags&ir.Hidden == 0 && mayHave(v.Args[0], m.fence)
		})
	}
	withinGroup := func(m *memoryShadow) []*level {
		order := c.findOrdering(m.fence, false)
		items := &level{Level: layout.WithinGroup, actors: workItems, ordering: order}
		if hasBarrier(m, ir.ScopeSubgroup) {
			return []*level{{Level: layout.WithinGroup, actors: subgroups, ordering: order}, items}
		}
		return []*level{items}
	}
	s.local.levels = withinGroup(&s.local)
	inner := withinGroup(&s.global)
	if len(inner) > 1 || inner[0].ordering != nil || hasBarrier(&s.global, ir.ScopeWorkGroup) {
		outer := &level{Level: layout.AcrossLaunch, actors: groups, ordering: c.findOrdering(ir.FenceGlobal, true)}
		// Groups share a cell's inner tags, so what orders them must count there too.
		for _, l := range inner {
			l.ordering = cmp.Or(l.ordering, outer.ordering)
		}
		s.global.levels = append([]*level{outer}, inner...)
	} else {
		s.global.levels = []*level{{Level: layout.AcrossLaunch, actors: workItems}}
	}
}

// needsShadow reports whether the family is local, where memory may be unset, or has accesses that could race.
func (f *family) needsShadow() bool {
	has := func(k kind) bool {
		return slices.ContainsFunc(f.accesses, func(a *access) bool { return a.kind() == k })
	}
	return f.memory == ir.LocalMemory || f.memory == ir.DeviceMemory && (has(plainWrite) || has(plainRead) && has(atomicWrite))
}

func (c *checker) planFamily(f *family) *familyShadow {
	s := &familyShadow{memoryShadow: &c.shadows.global, granule: analysis.MaxAccessSize}
	if f.memory == ir.LocalMemory {
		s.memoryShadow = &c.shadows.local
	}
	for _, a := range f.accesses {
		size := a.size()
		s.granule = min(s.granule, size&-size)
		if a.Op != ir.OpAtomic {
			s.granule = min(s.granule, max(int(a.Align), analysis.ProvenAlignment(a.Args[0], c.Variant.PointerAlignment())))
		}
		if place := c.runs[a.ID].place; !slices.Contains(s.sites, place) {
			s.sites = append(s.sites, place)
		}
	}
	return s
}

// chooseTags shares out the bits of a tag.
func (c *checker) chooseTags(shadowed []*family) {
	s, tags := c.shadows, &c.out.Tags
	items := c.Target.MaxGroupSize
	if fixed := c.Body.Func.Kernel.RequiredGroupSize; fixed[0] != 0 && c.out.SubgroupSize == 0 {
		items = min(items, fixed[0]*fixed[1]*fixed[2])
	}
	tags.ItemBits = uint8(bits.Len32(max(items, 2) - 1))
	sites, flags := 0, 0
	for _, f := range shadowed {
		sites = max(sites, len(f.shadow.sites))
		if slices.ContainsFunc(f.accesses, func(a *access) bool { return a.Flags&ir.Async != 0 }) {
			tags.ItemShift = 1
		}
		if slices.ContainsFunc(f.shadow.levels, func(l *level) bool { return l.ordering != nil }) {
			flags = 1
		}
	}
	below := int(tags.ItemShift + tags.ItemBits)
	siteBits := min(bits.Len(uint(sites)), 32-leastEpochBits-stateBits-flags-below)
	s.stateShift = below + siteBits + flags
	s.epochShift = s.stateShift + stateBits
	tags.SiteBits = uint8(siteBits)
	tags.SiteShift = [2]uint8{layout.AcrossLaunch: uint8(layout.MaxItemBits - siteBits), layout.WithinGroup: uint8(below)}
	tags.Epochs = 1<<(32-s.epochShift) - 1
}

func (c *checker) describeFamily(f *family) {
	s := f.shadow
	s.isUsed = true
	s.sites = s.sites[:min(len(s.sites), 1<<c.out.Tags.SiteBits-1)]
	for _, v := range f.variables {
		if v.isArgument() || v.root.Type.Space != ir.Constant {
			d := c.described(v)
			d.CellWords, d.Granule, d.Sites = uint8(s.cellWords()), uint8(rewrite.Log2(s.granule)), len(c.out.Sites)
		}
	}
	c.out.Sites = append(c.out.Sites, s.sites)
	for _, a := range f.accesses {
		if a.kind() == plainWrite || a.kind() == atomicWrite {
			for _, v := range a.candidates {
				c.described(v).Written = true
			}
		}
	}
}

// levels returns those that any variable has.
func (s *shadows) levels() (all []*level) {
	for _, m := range [...]*memoryShadow{&s.local, &s.global} {
		if m.isUsed {
			all = append(all, m.levels...)
		}
	}
	return all
}

func (c *checker) noteOrderings() {
	s := c.shadows
	for _, l := range s.levels() {
		if l.ordering != nil {
			s.orderings = append(s.orderings, l.ordering)
		}
	}
	if len(s.orderings) > 0 {
		c.out.Gaps = append(c.out.Gaps, "races between an access before a release and one after an acquisition, which count as ordered")
	}
}

// startShadows computes the work-item's part of the tags.
func (c *checker) startShadows() {
	b, s, tags := c.b, c.shadows, &c.out.Tags
	itemShift := int64(tags.ItemShift)
	// asyncBit makes a copy an actor of its own, which races even with the work-item that performs it.
	asyncBit := 1<<itemShift - 1
	groupMask := 1<<(tags.ItemShift+tags.ItemBits) - 1
	inGroup := c.localID
	if size := int64(c.out.SubgroupSize); size != 0 {
		s.subgroup = c.query(ir.SubgroupID, 0)
		inGroup = b.Binary(ir.OpAdd, b.BinaryInt(ir.OpMul, s.subgroup, size), c.query(ir.SubgroupLocalID, 0))
	}
	s.meetings = b.NewVar(b.Word(0))
	for _, l := range s.levels() {
		if l.Level == layout.WithinGroup {
			l.epoch = b.NewVar(b.Word(0))
			l.id = b.BinaryInt(ir.OpAnd, b.BinaryInt(ir.OpShl, inGroup, itemShift), int64(groupMask))
			l.idMask, l.siteMask = b.Word(groupMask), b.Word(-1)
			if l.actors == subgroups {
				l.idMask = b.Word(groupMask&-(int(c.out.SubgroupSize)<<itemShift) | asyncBit)
			}
			continue
		}
		localBits, itemMask := c.parameter(layout.ParameterLocalBits), c.parameter(layout.ParameterItemMask)
		item := c.or(b.Binary(ir.OpShl, c.groupID, localBits), c.localID)
		l.id = c.and(b.BinaryInt(ir.OpShl, item, itemShift), itemMask)
		l.idMask, l.siteMask = itemMask, b.Not(itemMask)
		if l.actors == groups {
			l.idMask = c.and(itemMask, b.Binary(ir.OpShl, b.Word(-1<<itemShift), localBits))
		}
	}
}
