package vk

import "scoria/backend/vk/vulkan"

type tuningConfig struct{ squareGroups, pipelineCache, compileEarly, tuneHotKernels, rerunLaunches, openEnds, copyKernel, spin bool }

// tuning has the rows that change only speed.
func (c *config) tuning(p *vulkan.PhysicalDevice, d driver) []feature {
	// A software driver that imitates a GPU is given a GPU's code.
	software := p.Type == vulkan.CPU
	newLavapipe := d.lavapipe() && d.mesa >= 2602
	// The top of a Mali's id is its architecture.
	const valhall = 9
	bifrost := d.panvk() && p.DeviceID>>28 < valhall
	return []feature{
		byName("bound-buffers", &c.PreferBindings, !software && d.gainsByBinding(),
			"Reaching buffers through descriptors and 32-bit indices where a kernel allows it, else by address. Off on software drivers, NVIDIA, NVK, Honeykrisp and V3DV").
			requiring(true, "bufferDeviceAddress").needing(&c.DeviceAddresses),
		byName("costly-bindings", &c.CostlyBindings, bifrost,
			"Binding buffers only in kernels that use each several times. On Bifrost, PanVK's shaders load each descriptor themselves").
			needing(&c.PreferBindings),
		byKind("keep-divisions", &c.KeepDivisions, software,
			"Leaving integer divisions by constants to a software driver's compiler"),
		byKind("keep-addresses", &c.KeepAddresses, software,
			"Leaving the strength reduction of addresses to a software driver's compiler"),
		byKind("whole-rotations", &c.WholeRotations, software,
			"Spelling rotations as a processor has them, else as a GPU's funnel shifts"),
		byKind("quick-dot-products", &c.QuickDotProducts, p.QuickDots.Unsigned || p.QuickDots.Signed,
			"Making one instruction of a dot product of bytes that is written out").
			requiring(true, "shaderIntegerDotProduct").needing(&c.IntegerDotProduct),
		byKind("costly-divergence", &c.CostlyDivergence, software,
			"Avoiding short paths and extra loops that work-items may take apart, which software drivers run in full"),
		byKind("quick-double-roots", &c.QuickDoubleRoots, software,
			"Using the driver's double square root. On a GPU, refining a float estimate is quicker"),
		byKind("arrays-in-scratch", &c.ArraysInScratch, isSoftware(p),
			"Keeping private arrays in a buffer from 1,024 elements on, not 2,048. A software driver's time to compile one grows with the square of its length"),
		byKind("square-groups", &c.squareGroups, software,
			"Choosing square work-groups, which suit a processor's caches, else long rows"),
		byName("derive-ids", &c.DerivedIDs, newLavapipe,
			"Computing work-item ids from sub-group ids. Lavapipe 26.2 divides for each work-item after each barrier").
			requiring(d.lavapipe(), "lavapipe").needing(&c.subgroups),
		byName("tests-at-end", &c.TestsAtEnd, newLavapipe,
			"Moving a loop's test to its end. After a test at the start, lavapipe 26.2 runs an extra iteration with no lane active"),
		byName("fetch-by-sampler", &c.FetchBySampler, newLavapipe,
			"Reading texels through a sampler, which on lavapipe 26.2 is twice as fast as fetching them"),
		trusted("wide-local", &c.WideLocal,
			"Joining neighbouring accesses of local memory, through views of its arrays. Only on NVIDIA, as Mesa's compilers join them by themselves", "local-views").
			requiring(true, "workgroupMemoryExplicitLayout").needing(&c.ExplicitLocalLayout).
			settled(false, func() bool { return !d.nvidia() }),
		byName("eager-unrolling", &c.EagerUnrolling, d.nvidia(),
			"Unrolling larger loops, and asking the driver to unroll those that halve the local size. Only on NVIDIA, as Mesa's compilers have rules of their own"),
		byName("share-calls", &c.ShareCalls, d.nvidia(),
			"One copy of a large function in a huge kernel, until that is hot. Only on NVIDIA, as Mesa's compilers then spill far more"),
		byKind("pipeline-cache", &c.pipelineCache, !software,
			"Keeping the driver's machine code in the program cache. Software drivers return none"),
		byKind("compile-early", &c.compileEarly, true,
			"Compiling a new kernel's likely pipeline in the background, else at its first launch"),
		byKind("tune-hot-kernels", &c.tuneHotKernels, true,
			"Trying constant arguments and other local sizes on launches that repeat, and keeping what is faster").
			requiring(true, "timestamps").needing(&c.timestamps),
		byKind("rerun-launches", &c.rerunLaunches, true,
			"Keeping the command buffer of a launch that is repeated on an idle queue, else recording it each time"),
		byKind("open-ends", &c.openEnds, true,
			"Ending a launch without a barrier, if its queue is idle and the only one, and the host cannot see its buffers. Not on unified memory"),
		byName("copy-kernel", &c.copyKernel, d.nvidia(),
			"Large copies between buffers are done by a kernel. NVIDIA's copy command is far slower than its memory").
			requiring(p.Version >= vulkan.Version11, "bufferDeviceAddress").needing(&c.DeviceAddresses),
		byKind("spin-wait", &c.spin, !isSoftware(p),
			"Spinning briefly before sleeping in a wait. Off for software drivers, which need the core"),
	}
}
