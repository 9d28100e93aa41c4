package vk

import (
	"runtime"

	"golang.org/x/sys/cpu"

	"scoria/backend/vk/vulkan"
)

type workaroundConfig struct{ arrayCopies, shortForkedExit, padImages bool }

// workarounds has a row for each fault of a driver. Each is right on any driver that can have it.
func (c *config) workarounds(p *vulkan.PhysicalDevice, d driver) []feature {
	double := &c.Float64.Supported
	return []feature{
		// These faults crash or hang the process, so no probe shows them.
		blamed("omit-fences", &c.OmitFences, d.lavapipe() && d.mesa < 2300,
			"Lavapipe 22 runs a fence as a work-group barrier. The processor orders memory without it").
			requiring(isSoftware(p) && runtime.GOARCH == "amd64", "a software driver on x86-64"),
		blamed("omit-subgroup-barriers", &c.OmitSubgroupBarriers, d.lavapipe(),
			"A fence in the place of a sub-group's barrier, which lavapipe runs as the work-group's").
			requiring(isSoftware(p), "a software driver"),
		blamed("guard-idle-loads", &c.IdleLoads, d.loadsWhenIdle(),
			"Keeping loads in branches that no work-item takes from faulting; needed by lavapipe 26.2, and assumed of 24 and 25").
			requiring(p.Version >= vulkan.Version11, "Vulkan 1.1"),
		blamed("hide-atomic-doubles", &c.FaultyDoubleAtomics, d.lavapipe() && d.mesa < 2400,
			"Disguising the operands of 64-bit atomics. Lavapipe 22 gives LLVM invalid code for the bits of a double, which aborts without AVX-512"),
		blamed("widen-private-arrays", &c.FaultyNarrowArrays, d.lavapipe() && d.mesa >= 2400 && cpu.X86.HasAVX512,
			"Packing private arrays of narrow elements into words. With AVX-512, the LLVM 23 of lavapipe 26.2 aborts on some stores to them"),
		blamed("hide-joined-shorts", &c.FaultyJoinedShorts, d.honeykrisp(),
			"Keeping the driver from recognising a long that is made of four shorts, on which Honeykrisp's compiler crashes"),
		blamed("touch-private-arrays", &c.FaultyArrayPhis, d.turnip(),
			"A store to each small private array in inner loops, without which Turnip's compiler can crash"),
		blamed("join-array-exits", &c.FaultyJoinedExits, d.panvk(),
			"One exit for a loop that reads a private or local array. PanVK's compiler can crash when it joins two by itself"),
		blamed("limit-barrier-groups", &c.SharedBranchStack, d.turnip(),
			"Smaller groups for kernels with a barrier and deeply nested control flow. Turnip ends the process if a group does not fit a core"),
		blamed("short-branch-stack", &c.ShortBranchStack, d.turnip() && d.mesa < 2602,
			"Halving the nesting that limit-barrier-groups allows; needed by Turnip 25.0, and assumed up to 26.1").needing(&c.SharedBranchStack),
		blamed("short-forked-exit", &c.shortForkedExit, d.nvidia(),
			"A forked child ends before the driver's destructors. NVIDIA's tear down the parent's device and crash"),

		blamed("check-nesting", &c.ShortMaskStacks, d.lavapipe(),
			"Refusing a kernel whose loops nest more than 77 deep. Lavapipe silently ignores control flow beyond 80 levels"),
		blamed("check-frame", &c.SmallFrames, d.id == vulkan.DriverSwiftShader,
			"Refusing a kernel with several thousand accesses of memory. SwiftShader ends the process if its stack frame exceeds 512 KiB"),
		blamed("group-conditionals", &c.CountsPaths, d.id == vulkan.DriverSwiftShader,
			"Nesting every few conditionals of a loop in another. SwiftShader's time and memory double with each in a row"),
		byName("array-copies", &c.arrayCopies, !d.nvidia(),
			"Copying directly between image arrays, which on the graphics queue of NVIDIA's 580 loses the device. The workaround is off: by way of a buffer"),
		blamed("pad-images", &c.padImages, d.lavapipe() && d.mesa >= 2500,
			"Padding images once there have been 32 sizes. Lavapipe 26.2 compiles and keeps code for each size that kernels read; assumed of 25"),
		suspected("count-subgroups", &c.LosesSubgroups,
			"Laying groups out in one row, and counting their sub-groups. Lavapipe 22 leaves out one that is not full", "partial-subgroup").
			needing(&c.subgroups),
		suspected("exits-at-top", &c.ExitsAtTop,
			"Leaving loops only at their start. SwiftShader and lavapipe 22 lose the last loads of a work-item that leaves early", "early-exit"),
		suspected("check-loop-budget", &c.LoopBudget,
			"Failing a launch whose loops the driver has cut short. Lavapipe 22 silently ends them after 65,535 iterations in all", "long-loop").
			settled(false, func() bool { return !isSoftware(p) }),
		suspected("hide-wrapping-limits", &c.FaultyTripCounts,
			"Disguising the limit of a loop that ends by wrapping round, whose iterations Mesa miscounts", "wrapping-loop"),

		suspected("hide-zero-operands", &c.FoldsZeroOperands,
			"Disguising floating-point values that may be zero. Lavapipe 22 takes inf * 0 for 0, and -0 + 0 for -0", "nan", "signed-zero"),
		suspected("hide-zero-quotients", &c.FoldsZeroQuotients,
			"Disguising the operands of a division. Lavapipe takes 0 / x and x / 0 for 0", "zero-quotient"),
		suspected("emulate-denormals64", &c.FlushesDoubles,
			"Testing each operation on doubles for denormals, which lavapipe 26.2 flushes", "denormals-double").needing(double),
		suspected("emulate-rounding64", &c.FaultyDoubleRounding,
			"Rounding doubles to whole numbers without the driver. Lavapipe's rint and trunc are wrong without AVX-512", "whole-doubles").needing(double),
		suspected("flush-extremes", &c.UnflushedExtremes,
			"Flushing the result of fmin and fmax. Software drivers compare denormals as zeros, and then return either", "extremes"),
		suspected("split-unsigned-conversions", &c.FaultyUnsignedConversion,
			"Converting uint to float in two halves. SwiftShader rounds values beyond the range of int twice", "unsigned-conversion"),

		suspected("hide-long-comparisons", &c.FaultyLongComparison,
			"Comparing longs as unsigned numbers. Lavapipe 22 takes an int that was widened to long for greater than a constant", "long-comparison").
			needing(&c.Int64),
		suspected("hide-byte-swaps", &c.FaultyByteSwap,
			"Keeping the driver from recognising a swap of two bytes, which NVIDIA's 580 computes as zero", "byte-swap").knownOf(d.nvidia()),
		suspected("hide-long-parity", &c.FaultyLongParity,
			"Disguising a test of a long's lowest bit, which NVIDIA's 580 gets wrong beside another condition", "long-parity").
			needing(&c.Int64).knownOf(d.nvidia()),
		suspected("hide-long-conversions", &c.FaultyLongConversion,
			"Using both words of a float converted to long. NVIDIA's 580 saturates the low one if it is used alone", "long-conversion").
			needing(&c.Int64).knownOf(d.nvidia()),
		suspected("hide-long-saturation", &c.FaultyLongSaturation,
			"Disguising saturating arithmetic on ulong, which NVIDIA's 580 recognises and gets wrong", "long-saturation").
			needing(&c.Int64).knownOf(d.nvidia()),
		suspected("hide-narrow-counts", &c.FaultyNarrowCount,
			"Disguising popcount of a char or short, whose extended sign NVIDIA's 580 counts too", "narrow-count").knownOf(d.nvidia()),
		suspected("mask-scaled-indices", &c.FaultyScaledIndex,
			"Masking private array indices made from negative values, for which NVIDIA's 580 picks the wrong register", "scaled-index").knownOf(d.nvidia()),
	}
}
