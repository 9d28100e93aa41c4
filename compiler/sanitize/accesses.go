package sanitize

import (
	"slices"

	"scoria/compiler/analysis"
	"scoria/compiler/ir"
	"scoria/compiler/layout"
	"scoria/compiler/rewrite"
)

// access is a load, a store or an atomic operation that is checked.
type access struct {
	*ir.Value
	origin *analysis.Origin
	family *family
	// candidates are the variables that it may be in.
	candidates []*variable
	at         location
	// lanes has a bit for each lane of the result that the kernel computes with, and does not just pass on to memory.
	lanes uint32
	// used is set if anything needs the result.
	used bool
}

func (a *access) size() int { return a.AccessType().Size() }

func (a *access) action() layout.Action {
	switch {
	case a.Op == ir.OpLoad:
		return layout.Reads
	case a.Op == ir.OpStore:
		return layout.Writes
	case ir.AtomicOp(a.Int) == ir.AtomicLoad:
		return layout.ReadsAtomically
	}
	return layout.UpdatesAtomically
}

// family is the variables in one memory that pointers may be shared between, with their accesses.
type family struct {
	memory    ir.Memory
	accesses  []*access
	variables []*variable
	// shadow is nil unless the variables are checked for races.
	shadow *familyShadow
}

// findAccesses sorts the kernel's own accesses into families, and counts them.
func (c *checker) findAccesses() (count int) {
	c.variables = variableTable{byRoot: map[*ir.Value]*variable{}, reachable: map[int32][]*variable{}}
	c.findDeviceVariables()
	origins := analysis.FindOrigins(c.Body)
	uses := findUses(c.Body)
	c.accesses = make([]*access, c.Body.NumValues())
	// Memory that several origins may reach must have one shadow for all.
	oneOnDevice := c.Variant.AliasedPointers
	for v := range c.Body.Values {
		if v.IsPointer() && v.Op != ir.OpAlloca && !analysis.DerivesPointer(v) && !analysis.IsRuntimeBuffer(v) {
			c.variables.reachable[v.ID] = c.candidates(origins.Of(v), v.Type.Space.Memory())
		}
		if !isOwn(v) {
			continue
		}
		origin := origins.Of(v.Args[0])
		if slices.ContainsFunc(origin.Roots, c.isPipe) {
			continue
		}
		c.accesses[v.ID] = &access{Value: v, origin: origin, lanes: uses.lanesOf(v), used: uses.any[v.ID]}
		oneOnDevice = oneOnDevice || origin.Unknown && v.IsDeviceAccess()
		count++
	}
	c.findFamilies(oneOnDevice)
	return count
}

func (c *checker) findFamilies(oneOnDevice bool) {
	type key struct {
		origin *analysis.Origin
		memory ir.Memory
	}
	families, candidates := map[key]*family{}, map[key][]*variable{}
	for v := range c.Body.Values {
		a := c.accesses[v.ID]
		if a == nil {
			continue
		}
		own := key{a.origin, v.Memory()}
		shared := own
		if oneOnDevice && v.IsDeviceAccess() {
			shared.origin = nil
		}
		if families[shared] == nil {
			families[shared] = &family{memory: v.Memory()}
			c.families = append(c.families, families[shared])
		}
		a.family = families[shared]
		if _, known := candidates[own]; !known {
			candidates[own] = c.candidates(a.origin, v.Memory())
			a.family.variables = append(a.family.variables, candidates[own]...)
		}
		a.candidates = candidates[own]
		a.family.accesses = append(a.family.accesses, a)
	}
}

// nullPage is the addresses that count as a null pointer with an offset.
const nullPage = 1 << 16

// checkAccess returns what takes the place of an access. One that is outside reads zero, or does nothing.
func (c *checker) checkAccess(a *access) *ir.Value {
	b := c.b
	at := location{a.at.variable.Resolve(), a.at.offset.Resolve()}
	if a.origin.Unknown {
		// A pointer that was loaded may have been the end of one variable, which is the start of another or in none.
		byAddress := c.search(a.Args[0], a.candidates)
		doubtful := c.or(c.isZero(at.variable), b.BinaryInt(ir.OpSLt, at.offset, 0))
		at = c.selectLocation(c.and(doubtful, c.isNonZero(byAddress.variable)), byAddress, at)
	}
	inside := c.fits(at.offset, a.size(), c.factOf(at.variable, a.candidates, ir.I64, c.sizeOf))
	untraced := b.Bool(false)
	if a.origin.Unknown && a.IsDeviceAccess() {
		untraced = c.and(c.isZero(at.variable), b.Binary(ir.OpULe, b.Int(ir.I64, nullPage), at.offset))
	}
	offset := rewrite.Repack(b, []*ir.Value{at.offset}, ir.I32)
	found := finding{b.Word(0), offset[0], offset[1]}
	if a.family.shadow != nil {
		found.problem, found.high = c.checkShadow(a, at, inside)
		found.high = b.Select(inside, found.high, offset[1])
	}
	found.problem = b.Select(inside, found.problem, b.Select(untraced, b.Word(int(layout.Untraced)), b.Word(int(layout.Outside))))
	c.note(a.Value, found, at.variable)

	c.beforeSignal(a)
	result := rewrite.Choose(b, c.or(inside, untraced), a.Type, func() *ir.Value {
		return b.Insert(rewrite.Duplicate(c.Body, a.Value, a.Type, a.Args...))
	}, func() *ir.Value {
		if a.Type == ir.Void {
			return rewrite.Dropped
		}
		return b.Zero(a.Type)
	})
	c.afterReceipt(a)
	return result
}

// fits reports whether some bytes at an offset are within a size.
func (c *checker) fits(offset *ir.Value, bytes int, size *ir.Value) *ir.Value {
	b := c.b
	starts := b.Int(ir.I64, max(size.Signed()-int64(bytes)+1, 0))
	if !size.IsConst() {
		starts = b.Select(b.BinaryInt(ir.OpULt, size, int64(bytes)), b.Zero(ir.I64), b.BinaryInt(ir.OpSub, size, int64(bytes-1)))
	}
	return b.Binary(ir.OpULt, offset, starts)
}

// checkFault reports what a front end or the library has tested: an index, or the coordinates in an image.
func (c *checker) checkFault(v *ir.Value) {
	if c.runs[v.ID] == nil {
		return
	}
	detail := rewrite.Repack(c.b, v.Args[1:2], ir.I32)
	c.note(v, finding{c.wordIf(v.Args[0], int(layout.Outside)), detail[0], detail[1]}, c.imageNumber(v.Args[2]))
}

func (c *checker) imageNumber(subject *ir.Value) *ir.Value {
	switch {
	case subject.Type != ir.Image:
	case subject.Op == ir.OpParam:
		return c.b.Word(c.variableAt(subject).number)
	case subject.Op == ir.OpSelect:
		return c.b.Select(subject.Args[0], c.imageNumber(subject.Args[1]), c.imageNumber(subject.Args[2]))
	}
	return c.b.Word(0)
}
