package sanitize

import (
	"slices"

	"scoria/compiler/ir"
	"scoria/compiler/layout"
	"scoria/compiler/rewrite"
)

// A tag is one word that sums up the accesses to a granule. From its highest bits down it has:
//
//	epoch    within a group only: the number of the last barrier before the access
//	state    the kind of access, whether several actors made such, and whether the memory is unset
//	final    only with an ordering: set if no release can follow the access
//	site     which place made it
//	id       which work-item made it, and whether for an asynchronous copy
//
// A tag only ever grows, by atomic maximum: to a later epoch, or to a state that conflicts with more. The operations on
// one word have a single order, so of two conflicting accesses the later sees the earlier or something worse,
// however they are timed. Nothing waits or retries, which a GPU's lanes could not do for each other.

// kind is a kind of access, or of several by one actor.
type kind int

const (
	atomicRead kind = 1 + iota
	plainRead
	atomicWrite
	readAndAtomicWrite
	plainWrite
)

// The parts of a state.
const (
	unsetBit = 1
	// changedBit takes its place for a plain write, and says that more than one value has been stored.
	changedBit = unsetBit
	sharedBit  = 2
	kindShift  = 2
	stateBits  = 5
)

// kind takes a volatile load for an atomic one, as OpenCL 1.x has no other to begin a compare-and-swap with.
func (a *access) kind() kind {
	switch a.action() {
	case layout.Writes:
		return plainWrite
	case layout.UpdatesAtomically:
		return atomicWrite
	case layout.Reads:
		if a.Flags&ir.Volatile == 0 {
			return plainRead
		}
	default:
	}
	return atomicRead
}

// conflicts has, for the kind of an access, those of another actor's that it races with.
var conflicts = map[kind][]kind{
	atomicRead:  {plainWrite},
	plainRead:   {atomicWrite, readAndAtomicWrite, plainWrite},
	atomicWrite: {plainRead, readAndAtomicWrite, plainWrite},
	plainWrite:  {atomicRead, plainRead, atomicWrite, readAndAtomicWrite, plainWrite},
}

// counterparts are the kinds that make readAndAtomicWrite together.
var counterparts = map[kind]kind{plainRead: atomicWrite, atomicWrite: plainRead}

// stateSet has a bit for each of some states.
type stateSet uint32

// statesOf returns the states of some kinds that are shared, or that are not.
func statesOf(shared int, kinds ...kind) (set stateSet) {
	for _, k := range kinds {
		state := int(k)<<kindShift | shared
		set |= 1<<state | 1<<(state|unsetBit)
	}
	return set
}

// unsetStates are that of a tag that is still zero, and all with the unsetBit.
const unsetStates stateSet = 0xaaaaaaab & (1<<(plainWrite<<kindShift) - 1)

// oneValueWritten is the state of stores that, as far as they could tell, were all of the same value.
const oneValueWritten = int(plainWrite) << kindShift

// tagUpdate is the meeting of an access with one tag.
type tagUpdate struct {
	*checker
	access *access
	level  *level
	// word is the index of the tag in the buffer.
	word *ir.Value
	// own is the access's tag, without a state.
	own *ir.Value
}

// run returns a verdict's race and other, and whether the memory was unset if that is asked.
func (u *tagUpdate) run(overwritten *overwrite, tracksUnset bool) (race, other, unset *ir.Value) {
	b, k := u.b, u.access.kind()
	u.own = u.ownTag()
	state, changes := b.Word(int(k)<<kindShift), b.Bool(true)
	if overwritten != nil {
		// Two stores may reach the tag in another order than they reached the hash. So the one that saw both values tells the other.
		changes = u.seesChange(overwritten)
		state = u.or(state, u.wordIf(changes, changedBit))
	}
	old := u.raise(state)
	unset = b.Bool(false)
	if tracksUnset {
		unset = u.isIn(old, b.Word(int(unsetStates)))
	}
	if k != plainWrite {
		// The maximum of two states may say less than both do together.
		joined := u.join(old, unset)
		old = rewrite.Choose(b, b.BinaryInt(ir.OpNe, joined, int64(k)<<kindShift), ir.I32,
			func() *ir.Value { return u.raise(joined) }, func() *ir.Value { return old })
	}
	problem := b.Select(u.isOthers(old), b.Word(int(layout.Race)), b.Word(int(layout.RaceWithMany)))
	problem = b.BinaryInt(ir.OpOr, problem, int64(u.level.Level)<<layout.LevelShift)
	return b.Select(u.racesWith(old, changes), problem, b.Word(0)), old, unset
}

func (u *tagUpdate) stateShift() int64 {
	if u.level.Level == layout.AcrossLaunch {
		return 32 - stateBits
	}
	return int64(u.shadows.stateShift)
}

func (u *tagUpdate) finalBit() int64 { return 1 << (u.stateShift() - 1) }

func (u *tagUpdate) ownTag() *ir.Value {
	b, a, l := u.b, u.access, u.level
	site := 1 + slices.Index(a.family.shadow.sites, u.runs[a.ID].place)
	tag := u.or(l.id, b.BinaryInt(ir.OpAnd, l.siteMask, int64(site)<<u.out.Tags.SiteShift[l.Level]))
	if a.Flags&ir.Async != 0 {
		tag = b.BinaryInt(ir.OpOr, tag, 1)
	}
	if l.ordering != nil && !l.ordering.published[a.ID] {
		tag = b.BinaryInt(ir.OpOr, tag, u.finalBit())
	}
	if l.Level == layout.WithinGroup {
		tag = u.or(tag, b.Get(l.epoch))
	}
	return tag
}

// raise offers the access's tag with a state, and returns the tag that was there.
func (u *tagUpdate) raise(state *ir.Value) *ir.Value {
	return u.atomic(ir.AtomicUMax, u.word, u.or(u.own, u.b.BinaryInt(ir.OpShl, state, u.stateShift())))
}

// isIn reports whether a tag's state is in a stateSet.
func (u *tagUpdate) isIn(tag, set *ir.Value) *ir.Value {
	b := u.b
	state := b.BinaryInt(ir.OpAnd, b.BinaryInt(ir.OpLShr, tag, u.stateShift()), 1<<stateBits-1)
	return u.isNonZero(b.BinaryInt(ir.OpAnd, b.Binary(ir.OpLShr, set, state), 1))
}

func (u *tagUpdate) isOthers(tag *ir.Value) *ir.Value {
	return u.isNonZero(u.and(u.b.Binary(ir.OpXor, tag, u.own), u.level.idMask))
}

// isConcurrent reports whether no barrier has come since a tag was made. In the last epoch that cannot be told.
func (u *tagUpdate) isConcurrent(tag *ir.Value) *ir.Value {
	b := u.b
	if u.level.Level == layout.AcrossLaunch {
		return b.Bool(true)
	}
	shift := u.shadows.epochShift
	same := b.BinaryInt(ir.OpULt, b.Binary(ir.OpXor, tag, u.own), 1<<shift)
	return u.and(same, b.BinaryInt(ir.OpNe, b.Get(u.level.epoch), -1<<shift))
}

// join returns the state that covers both the access and an old tag that it does not race with.
func (u *tagUpdate) join(old, unset *ir.Value) *ir.Value {
	b, k := u.b, u.access.kind()
	concurrent, others := u.isConcurrent(old), u.isOthers(old)
	isLone := func(k kind) *ir.Value { return u.and(concurrent, u.isIn(old, b.Word(int(statesOf(0, k))))) }
	state := b.BinaryInt(ir.OpOr, u.wordIf(u.and(others, isLone(k)), sharedBit), int64(k)<<kindShift)
	if k != atomicWrite {
		state = u.or(state, u.wordIf(unset, unsetBit))
	}
	if counterpart, has := counterparts[k]; has {
		state = b.Select(u.and(b.Not(others), isLone(counterpart)), b.Word(int(readAndAtomicWrite)<<kindShift), state)
	}
	return state
}

// seesChange reports whether a store has replaced another value that was stored since the level's last barrier.
func (u *tagUpdate) seesChange(overwritten *overwrite) *ir.Value {
	if u.level.Level == layout.AcrossLaunch {
		return overwritten.changes
	}
	return u.and(overwritten.changes, u.b.Binary(ir.OpULe, u.b.Get(u.level.epoch), overwritten.record))
}

func (u *tagUpdate) racesWith(old, changes *ir.Value) *ir.Value {
	b, l := u.b, u.level
	rivals := conflicts[u.access.kind()]
	// A shared state stands for some other actor's access, even if its id is this one's.
	shared := b.Word(int(statesOf(sharedBit, rivals...)))
	lone := b.Word(int(statesOf(0, rivals...)))
	lone = b.Select(changes, lone, b.BinaryInt(ir.OpAnd, lone, ^(1<<oneValueWritten)))
	if l.ordering != nil && l.ordering.acquired[u.access.ID] {
		// Of the several accesses behind a shared state, it is not known whether they were released.
		shared = b.Word(0)
		lone = b.Select(u.isNonZero(b.BinaryInt(ir.OpAnd, old, u.finalBit())), lone, b.Word(0))
	}
	return u.and(u.isConcurrent(old), u.isIn(old, b.Select(u.isOthers(old), u.or(shared, lone), shared)))
}
