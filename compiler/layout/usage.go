package layout

// Usage is what a launch must know of a kernel to choose a Variant. It is found before
// any variant is lowered, and may include what lowering later finds to be dead code.
type Usage struct {
	Prints bool
	// IgnoresGroups is set if the kernel cannot tell how its work-items are grouped.
	IgnoresGroups bool
	// AlwaysGuardsRange is set if, besides, it is so large that every variant has Kernel.GuardsRange.
	AlwaysGuardsRange bool
	// Large is set if a driver is likely to take a good part of a second for each pipeline.
	Large bool
	// SharesCalls is set if the calls of a large function share one copy of it, which is quicker to compile and may be slower
	// to run. The results are the same with Variant.CopiesCalls.
	SharesCalls bool
	// Brief is set if it ignores groups, and has no loop and few instructions.
	Brief bool
	// AsksBeyondRows is set if it asks for a global id in another dimension than the first.
	AsksBeyondRows bool
	// Specializable are the arguments that Variant.Constants may name without changing any result.
	Specializable []int
	// FilteredImages are the arguments that may go through a sampler's linear filter. They do
	// if FiltersAlways is set, or if one of the arguments in Samplers is linear.
	FilteredImages, Samplers []int
	FiltersAlways            bool
}
