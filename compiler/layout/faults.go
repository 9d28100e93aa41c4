package layout

// Faults are what a driver gets wrong, so that code must avoid it. The back end's
// table of workarounds names the drivers. A workaround is right on every driver.
type Faults struct {
	// OmitFences is set where memory is ordered anyway, a sub-group runs in lock step, and the driver takes for a work-group
	// barrier anything that orders memory: a fence, a sub-group barrier, an ordered atomic operation or a published access.
	OmitFences bool
	// OmitSubgroupBarriers is set where a sub-group runs in lock step, and the driver takes its barrier for the work-group's.
	OmitSubgroupBarriers bool
	// ShortMaskStacks is set where the driver ignores control flow that nests too deeply.
	ShortMaskStacks bool
	// SmallFrames is set where the driver ends the process if a kernel needs too much stack.
	SmallFrames bool
	// CountsPaths is set where the driver's time and memory double with each conditional in a loop.
	CountsPaths bool
	// IdleLoads is set where the driver may load from memory in code that no
	// work-item runs. It needs sub-group ballots.
	IdleLoads bool
	// FaultyDoubleAtomics is set where a 64-bit atomic operation on a buffer crashes the
	// driver's compiler if an operand is the bits of a double.
	FaultyDoubleAtomics bool
	// FaultyNarrowArrays is set where a private array of 8- or 16-bit elements can crash the driver's compiler.
	FaultyNarrowArrays bool
	// LosesSubgroups holds where the driver's count and ids of sub-groups are wrong if whole ones do not fill each row of a group.
	LosesSubgroups Fact
	// ExitsAtTop holds where a work-item that leaves a loop before its neighbours loses what it loaded in its last iteration.
	ExitsAtTop Fact
	// LoopBudget holds where the driver silently ends a work-item's loops after some number of iterations in all.
	LoopBudget Fact
	// FaultyTripCounts holds where a loop with constant bounds runs too long if its counter ends it by wrapping round.
	FaultyTripCounts Fact

	// FaultyJoinedShorts is set where the driver crashes if it sees that a long is made of four 16-bit values.
	FaultyJoinedShorts bool
	// FaultyArrayPhis is set where the driver may crash on a small private array that an inner loop does not write.
	FaultyArrayPhis bool
	// FaultyJoinedExits is set where the driver may crash on a loop that reads a private or local array between two exits.
	FaultyJoinedExits bool
	// SharedBranchStack is set where nested control flow limits the groups of a kernel with a barrier, and the
	// driver ends the process if one is too large. ShortBranchStack is set where it allows half as much nesting.
	SharedBranchStack, ShortBranchStack bool

	// FoldsZeroOperands holds where x * 0 is zero and x + 0 is x, if the driver knows the zero for one.
	// FoldsZeroQuotients holds where 0 / x or x / 0 is then wrong.
	FoldsZeroOperands, FoldsZeroQuotients Fact
	// FlushesDoubles holds where the driver takes double denormals for zero.
	FlushesDoubles Fact
	// FaultyDoubleRounding holds where Trunc, RoundEven, Floor or Ceil of a double can be wrong.
	FaultyDoubleRounding Fact
	// UnflushedExtremes holds where NMin and NMax compare denormals as zeros, and then return either as it is.
	UnflushedExtremes Fact
	// FaultyUnsignedConversion holds where a uint beyond the range of int is rounded twice on its way to float.
	FaultyUnsignedConversion Fact

	// These hold where the driver recognises an integer idiom, and then miscompiles it.
	FaultyByteSwap, FaultyLongParity, FaultyLongConversion Fact
	FaultyLongSaturation, FaultyNarrowCount                Fact
	FaultyScaledIndex, FaultyLongComparison                Fact
}
