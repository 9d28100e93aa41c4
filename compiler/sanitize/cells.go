package sanitize

import (
	"scoria/compiler/ir"
	"scoria/compiler/layout"
	"scoria/compiler/rewrite"
)

// verdict is what the cells of an access have shown.
type verdict struct {
	// race is zero, or a layout.Problem with the layout.Level above it. other is then the tag of the other access.
	race, other *ir.Value
	// contents has the bits below.
	contents *ir.Value
}

const (
	someSet = 1 << iota
	// neededUnset is for a cell that was never set, and has a lane that the kernel computes with.
	neededUnset
)

func (v verdict) words() []*ir.Value { return []*ir.Value{v.race, v.other, v.contents} }

func verdictOf(words []*ir.Value) verdict { return verdict{words[0], words[1], words[2]} }

// then adds a later verdict, and keeps the first race.
func (c *checker) then(first, second verdict) verdict {
	b, keep := c.b, c.isNonZero(first.race)
	return verdict{b.Select(keep, first.race, second.race), b.Select(keep, first.other, second.other), c.or(first.contents, second.contents)}
}

// checkShadow compares an access with the cells that it touches. It returns a problem or zero, and the tag of the other access.
func (c *checker) checkShadow(a *access, at location, inside *ir.Value) (problem, other *ir.Value) {
	b, s := c.b, a.family.shadow
	start := c.factOf(at.variable, a.candidates, ir.I32, func(v *variable) *ir.Value {
		return c.parameter(layout.FactShadow.Of(v.number))
	})
	words := b.Lanes(rewrite.Choose(b, c.and(inside, c.isNonZero(start)), ir.I32.Vector(3), func() *ir.Value {
		if a.family.memory == ir.LocalMemory {
			start = b.Binary(ir.OpAdd, start, c.groupArea)
		}
		granule := b.BinaryInt(ir.OpLShr, b.ResizeUnsigned(at.offset, ir.I32), rewrite.Log2(s.granule))
		first := b.Binary(ir.OpAdd, start, b.BinaryInt(ir.OpMul, granule, int64(s.cellWords())))
		return b.Construct(c.checkCells(a, first).words()...)
	}, func() *ir.Value { return b.Construct(b.Word(0), b.Word(0), b.Word(someSet)) }))
	found := verdictOf(words)
	unset := c.wordIf(c.readsUnset(a, found.contents), int(layout.Unset))
	return b.Select(c.isZero(found.race), unset, found.race), found.other
}

// readsUnset blames a load for any lane that the kernel needs. It blames a copy only if all that it moves was never set.
func (c *checker) readsUnset(a *access, contents *ir.Value) *ir.Value {
	b := c.b
	has := func(bit int64) *ir.Value { return c.isNonZero(b.BinaryInt(ir.OpAnd, contents, bit)) }
	if a.family.memory != ir.LocalMemory || !a.reads() {
		return b.Bool(false)
	}
	if a.Flags&ir.Copied == 0 {
		return has(neededUnset)
	}
	r := c.runs[a.ID]
	if r.allUnset == nil {
		r.allUnset = b.Bool(true)
	}
	r.allUnset = c.and(r.allUnset, b.Not(has(someSet)))
	return c.or(has(neededUnset), c.and(r.allUnset, b.Bool(a.Value == r.last)))
}

// reads reports whether what an access does depends on what memory held.
func (a *access) reads() bool {
	if a.Op != ir.OpAtomic {
		return a.Op == ir.OpLoad
	}
	op := ir.AtomicOp(a.Int)
	return op != ir.AtomicStore && (op != ir.AtomicExchange || a.used)
}

// checkCells visits the cells of an access, of which the first is at a word of the buffer.
func (c *checker) checkCells(a *access, first *ir.Value) verdict {
	b, s := c.b, a.family.shadow
	count := a.size() / s.granule
	hashes := c.hashGranules(a, s.granule)
	visit := func(i *ir.Value) verdict {
		var hash *ir.Value
		if hashes != nil {
			hash = hashes[0]
			for j := 1; j < count; j++ {
				hash = b.Select(b.BinaryInt(ir.OpEq, i, int64(j)), hashes[j], hash)
			}
		}
		cell := b.Binary(ir.OpAdd, first, b.BinaryInt(ir.OpMul, i, int64(s.cellWords())))
		return c.checkCell(a, cell, hash, c.isNeeded(a, i))
	}
	none := verdict{b.Word(0), b.Word(0), b.Word(0)}
	found := none
	if count <= maxUnrolledCells {
		for i := range count {
			found = c.then(found, visit(b.Word(i)))
		}
		return found
	}
	rewrite.Repeat(b, b.Word(0), func(i *ir.Value) (next, again *ir.Value) {
		phis := none.words()
		for n, initial := range phis {
			phis[n] = rewrite.NewPhi(c.Body, b.Block, ir.I32, initial)
		}
		found = c.then(verdictOf(phis), visit(i))
		for n, word := range found.words() {
			phis[n].Args = append(phis[n].Args, word)
		}
		next = b.BinaryInt(ir.OpAdd, i, 1)
		return next, b.BinaryInt(ir.OpULt, next, int64(count))
	})
	return found
}

// isNeeded reports whether the kernel computes with any of what a load has from its cell number i.
func (c *checker) isNeeded(a *access, i *ir.Value) *ir.Value {
	b, granule, laneSize := c.b, a.family.shadow.granule, a.AccessType().ElemSize()
	if a.Op != ir.OpLoad {
		return b.Bool(true)
	}
	lane := b.BinaryInt(ir.OpLShr, b.BinaryInt(ir.OpMul, i, int64(granule)), rewrite.Log2(laneSize))
	lanesInCell := 1<<max(granule/laneSize, 1) - 1
	return c.isNonZero(b.BinaryInt(ir.OpAnd, b.Binary(ir.OpLShr, b.Word(int(a.lanes)), lane), int64(lanesInCell)))
}

// hashGranules returns a word for each granule of what a store writes, of which the high bits are the best. For other accesses it returns nil.
func (c *checker) hashGranules(a *access, granule int) (hashes []*ir.Value) {
	if a.Op != ir.OpStore {
		return nil
	}
	const multiplier = 0x9e3779b1
	b, unit := c.b, min(granule, 4)
	pieces := rewrite.Repack(b, b.Lanes(a.Args[1]), ir.Int(8*unit))
	for ; len(pieces) > 0; pieces = pieces[granule/unit:] {
		hash := b.Word(0)
		for _, piece := range pieces[:granule/unit] {
			hash = b.Binary(ir.OpXor, hash, b.BinaryInt(ir.OpLShr, hash, 15))
			hash = b.BinaryInt(ir.OpMul, b.Binary(ir.OpXor, hash, b.ResizeUnsigned(piece, ir.I32)), multiplier)
		}
		hashes = append(hashes, hash)
	}
	return hashes
}

// checkCell compares an access with each tag of a cell.
func (c *checker) checkCell(a *access, cell, hash, needed *ir.Value) verdict {
	b, s := c.b, a.family.shadow
	var overwritten *overwrite
	if hash != nil {
		overwritten = c.recordValue(b.BinaryInt(ir.OpAdd, cell, int64(len(s.levels))), hash, s.levels[len(s.levels)-1])
	}
	found := verdict{b.Word(0), b.Word(0), b.Word(0)}
	for i, l := range s.levels {
		tracksUnset := i == 0 && a.family.memory == ir.LocalMemory
		update := tagUpdate{checker: c, access: a, level: l, word: b.BinaryInt(ir.OpAdd, cell, int64(i))}
		race, other, unset := update.run(overwritten, tracksUnset)
		contents := b.Word(0)
		if tracksUnset {
			contents = b.Select(unset, c.wordIf(needed, neededUnset), b.Word(someSet))
		}
		found = c.then(found, verdict{race, other, contents})
	}
	return found
}

// overwrite is what a store has learnt of the one before it.
type overwrite struct {
	// record has that store's epoch, in the same bits as a tag.
	record *ir.Value
	// changes is set if there was one, and its value was another.
	changes *ir.Value
}

// recordValue swaps the hash of a store into the last word of its cell. Work-items that all store one value do not race.
// If two work-items have stored and two values have been stored, some two stores differ in both, whichever the tags name.
func (c *checker) recordValue(word, hash *ir.Value, narrowest *level) *overwrite {
	b, shift := c.b, int64(c.shadows.epochShift)
	// The lowest bit tells a record from a word that is still zero.
	record := b.BinaryInt(ir.OpOr, b.BinaryInt(ir.OpLShr, hash, 32-shift), 1)
	if narrowest.Level == layout.WithinGroup {
		record = c.or(record, b.Get(narrowest.epoch))
	}
	old := c.atomic(ir.AtomicExchange, word, record)
	differences := b.BinaryInt(ir.OpAnd, b.Binary(ir.OpXor, old, record), 1<<shift-1)
	return &overwrite{record: old, changes: c.and(c.isNonZero(old), c.isNonZero(differences))}
}
