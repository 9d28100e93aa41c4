package layout

// Tuning chooses between forms of code that are equally right. The zero value suits a GPU.
type Tuning struct {
	// PreferBindings is set where a storage buffer and a 32-bit index cost less than a device address.
	PreferBindings bool
	// CostlyBindings is set where that holds only of a kernel that uses each buffer several times.
	CostlyBindings bool
	// KeepDivisions leaves integer divisions by constants to the driver.
	KeepDivisions bool
	// KeepAddresses leaves the strength reduction of addresses in loops to the driver.
	KeepAddresses bool
	// WholeRotations spells rotations as LLVM knows them, and not as funnel shifts of words.
	WholeRotations bool
	// QuickDotProducts is set where the dot product of four bytes is one instruction of the hardware.
	QuickDotProducts bool
	// CostlyDivergence is set where a branch that work-items may take apart costs more than a few instructions.
	CostlyDivergence bool
	// QuickDoubleRoots is set where the driver's double square root beats refining a float estimate.
	QuickDoubleRoots bool
	// ArraysInScratch is set where the time to compile a private array grows faster than its length.
	ArraysInScratch bool
	// DerivedIDs is set where sub-groups hold consecutive work-items, and the
	// driver's own work-item ids cost more than ids made from the sub-group's.
	DerivedIDs bool
	// WideLocal holds where it pays to join neighbouring accesses of local memory, and views of it work.
	WideLocal Fact
	// ShareCalls has the calls of a large function in a huge kernel share one copy. ShareAlways has all do so that can, to test that.
	ShareCalls, ShareAlways bool
	// EagerUnrolling is set where the driver leaves most short loops as they are, unless it is asked.
	EagerUnrolling bool
	// TestsAtEnd is set where a loop is quicker with its test at the end.
	TestsAtEnd bool
	// FetchBySampler is set where sampling the centre of a texel is quicker than fetching it.
	FetchBySampler bool
}
