package passes

import "slices"

// pass is one transformation. It reports whether it changed the body.
type pass struct {
	name string
	run  func(*unit) bool
	// An optional pass only makes code faster, and layout.Target.DisabledPasses can name it.
	optional bool
}

var (
	// functionPasses prepare each function for inlining, callees first.
	functionPasses []pass
	// kernelPasses take a kernel from its prepared body to what emit accepts.
	kernelPasses []pass
	// tidyPasses repeat for as long as they find work.
	tidyPasses []pass
)

// The tables are filled here because some passes refer to them.
func init() {
	tidyPasses = []pass{
		{name: "simplify", run: simplify},
		{name: "dead-code", run: removeDeadCode},
		{name: "promote", run: promoteMemory},
		{name: "branches", run: simplifyBranches},
		{name: "flatten", run: flattenBranches, optional: true},
	}
	tidy := pass{name: "tidy", run: tidy}

	functionPasses = []pass{
		{name: "resolve-globals", run: resolveGlobals},
		{name: "reducible", run: makeReducible},
		{name: "scalarize", run: scalarize},
		{name: "promote", run: promoteMemory},
		tidy,
		{name: "substitute", run: substitute},
		{name: "inline", run: andTidy(inlineCalls)},
	}

	kernelPasses = []pass{
		{name: "arguments", run: lowerArguments},
		{name: "work-items", run: lowerWorkItems},
		tidy,
		{name: "unroll", run: unrollLoops, optional: true},
		{name: "tables", run: forwardTables, optional: true},
		{name: "printf", run: lowerPrintf},
		{name: "images", run: lowerImages},
		{name: "copies", run: lowerCopies},
		{name: "generic", run: lowerGeneric},
		{name: "access", run: classifyAccesses},
		{name: "group-waits", run: findGroupWaits},
		{name: "idle-stores", run: dropIdleStores, optional: true},
		{name: "hoist", run: hoistBounds, optional: true},
		{name: "bounds", run: checkBounds},
		{name: "combine", run: combineAccesses, optional: true},
		{name: "split", run: splitAccesses},
		{name: "memory", run: lowerMemory},
		tidy,
		{name: "divisions", run: shortenDivisions, optional: true},
		{name: "cursors", run: andTidy(stepAddresses), optional: true},
		{name: "invariants", run: andTidy(moveInvariants), optional: true},
		{name: "unroll-partly", run: andTidy(unrollPartly), optional: true},
		{name: "rotate-loops", run: andTidy(rotateLoops), optional: true},
		{name: "idle-loads", run: guardIdleLoads},
		{name: "ids", run: deriveIDs},
		{name: "word-swaps", run: spellByteSwaps, optional: true},
		{name: "hide-idioms", run: hideIdioms},
		{name: "hide-joined-shorts", run: hideJoinedShorts},
		{name: "touch-arrays", run: touchArrays},
		{name: "inputs", run: placeInputs},
		{name: "legalize", run: legalize},
		{name: "rotations", run: keepRotations, optional: true},
		{name: "keep-nesting", run: keepNesting},
		{name: "structurize", run: structurize},
		{name: "limit-groups", run: limitGroups},
	}
}

// OptionalPasses returns the names that layout.Target.DisabledPasses accepts.
func OptionalPasses() []string {
	names := []string{distinctArguments}
	for _, p := range slices.Concat(tidyPasses, functionPasses, kernelPasses) {
		if p.optional {
			names = append(names, p.name)
		}
	}
	return names
}

// maxTidyRounds keeps tidy linear; real code settles in three or four rounds.
const maxTidyRounds = 24

// tidy repeats the clean-up passes. Simplification does all that it can in one
// walk, so another round is needed only if a later pass found something.
func tidy(u *unit) bool {
	const cheap = 2
	changed := u.run(tidyPasses[:cheap])
	for range maxTidyRounds {
		if !u.run(tidyPasses[cheap:]) {
			break
		}
		changed = true
		u.run(tidyPasses[:cheap])
	}
	return changed
}

// andTidy returns a pass that tidies up after run, if that changed anything.
func andTidy(run func(*unit) bool) func(*unit) bool {
	return func(u *unit) bool {
		if !run(u) {
			return false
		}
		u.check("a pass, before tidying")
		tidy(u)
		return true
	}
}

// legalize leaves only the types and operations that the target has.
func legalize(u *unit) bool {
	if u.run(legalizePasses) {
		tidy(u)
	}
	useWords(u)
	return true
}

var legalizePasses = []pass{
	{name: "switches", run: widenSwitches},
	{name: "narrow-integers", run: lowerNarrowIntegers},
	{name: "int64", run: lowerInt64},
}
