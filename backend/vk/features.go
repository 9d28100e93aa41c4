package vk

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"scoria/backend"
	"scoria/backend/vk/vulkan"
	"scoria/compiler/layout"
	"scoria/internal/log"
	"scoria/internal/settings"
)

// config is the state of every feature on one device.
type config struct {
	layout.Target

	subgroups, floatControls, roundFloats, denormals bool
	coherentMemory, unifiedMemory, memoryWindow      bool
	hostImport, hostAddresses, sharedMemory          bool
	externalMemory, dmaBuf, externalSemaphores       bool
	linearImages, timestamps, pipelineCache, spin    bool
	shortForkedExit                                  bool
	arrayCopies, copyKernel, allBarriers, validation bool
}

// feature is a row of the table. It is on if it is possible and either usual or
// switched on, and if what it needs is on.
type feature struct {
	name            string
	state, needs    *bool
	possible, usual bool
	requires        string
	reason          string
}

const validationFeature = "validation"

// table is the one place that knows drivers apart. A row follows those that it needs.
func (c *config) table(p *vulkan.PhysicalDevice) []feature {
	var (
		has         = &p.Features
		nvidia      = p.Driver == vulkan.DriverNVIDIA
		lavapipe    = p.Driver == vulkan.DriverLavapipe
		swiftShader = p.Driver == vulkan.DriverSwiftShader
		hardware    = p.Type != vulkan.CPU
		// mesa is 2602 for release 26.2. Lavapipe 22 does not tell, and gives 0.
		mesa  = p.DriverVersion.Major()*100 + p.DriverVersion.Minor()
		fuses = nvidia || lavapipe && mesa >= 2602

		mappable = findMemoryType(p, anyType, mappableLocal) >= 0
	)
	offered := func(name string, state, needs *bool, possible bool, requires, reason string) feature {
		return feature{name, state, needs, possible, true, requires, reason}
	}
	judged := func(name string, state *bool, usual bool, reason string) feature {
		return feature{name: name, state: state, possible: true, usual: usual, reason: reason}
	}
	return []feature{
		offered("device-addresses", &c.DeviceAddresses, nil, has.DeviceAddresses,
			"bufferDeviceAddress", "Global pointers. Without them only clspv can compile"),
		offered("int8", &c.Int8, nil, has.Int8, "shaderInt8", "8-bit arithmetic, else done in 32 bits"),
		offered("int16", &c.Int16, nil, has.Int16, "shaderInt16", "16-bit arithmetic, else done in 32 bits"),
		offered("int64", &c.Int64, nil, has.Int64, "shaderInt64", "64-bit arithmetic, else done in pairs of words"),
		offered("fp16", &c.Float16.Supported, nil, has.Float16, "shaderFloat16", "Arithmetic on half"),
		offered("fp64", &c.Float64.Supported, nil, has.Float64, "shaderFloat64", "Arithmetic on double"),
		offered("storage8", &c.Storage8, nil, has.Storage8,
			"storageBuffer8BitAccess", "8-bit loads and stores, else done on whole words"),
		offered("storage16", &c.Storage16, nil, has.Storage16,
			"storageBuffer16BitAccess", "16-bit loads and stores, else done on whole words"),
		offered("int64-atomics", &c.Int64Atomics, &c.Int64, has.BufferAtomics64 && has.SharedAtomics64,
			"shaderBufferInt64Atomics, shaderSharedInt64Atomics", "Atomics on long"),
		offered("fp32-atomics", &c.AtomicAddFloat32, nil, has.AtomicAddFloat32,
			"shaderBufferFloat32AtomicAdd", "Atomic addition of floats, else a compare-and-swap loop"),
		offered("fp64-atomics", &c.AtomicAddFloat64, &c.Float64.Supported, has.AtomicAddFloat64,
			"shaderBufferFloat64AtomicAdd", "Atomic addition of doubles, else a compare-and-swap loop"),
		offered("dot-product", &c.IntegerDotProduct, nil, has.DotProduct,
			"shaderIntegerDotProduct", "Integer dot products in one instruction"),
		{name: "long-high-product", state: &c.LongHighProduct, needs: &c.Int64,
			possible: true, usual: nvidia, requires: "shaderInt64",
			reason: "Leaving mul_hi of long to the driver, else it is four products of words; known to be right on NVIDIA"},
		offered("memory-model", &c.MemoryModel, nil, has.MemoryModel && has.MemoryModelDeviceScope,
			"vulkanMemoryModel, vulkanMemoryModelDeviceScope", "Exact ordering of atomics and fences, else Coherent memory"),
		{name: "omit-fences", state: &c.OmitFences,
			possible: !hardware && runtime.GOARCH == "amd64", usual: lavapipe && mesa < 2300, requires: "a software driver on x86-64",
			reason: "Lavapipe 22 runs a fence as a work-group barrier. The processor orders memory without it"},
		offered("subgroups", &c.subgroups, nil, layout.SubgroupOps(p.SubgroupOps).Has(layout.SubgroupBasic),
			"sub-group operations in compute shaders", "Sub-group functions"),
		offered("variable-pointers", &c.VariablePointers, nil, has.VariablePointers,
			"variablePointers", "Choosing between pointers in clspv's code"),
		offered("uniform-layout", &c.UniformStandardLayout, nil, has.UniformStandardLayout,
			"uniformBufferStandardLayout", "Tightly packed arguments in clspv's uniform buffers"),
		offered("non-semantic-info", &c.NonSemanticInfo, nil, p.Has(vulkan.ExtNonSemanticInfo),
			"VK_KHR_shader_non_semantic_info", "The driver accepts clspv's reflection, else it is stripped"),

		offered("float-controls", &c.floatControls, nil, p.Has(vulkan.ExtFloatControls),
			"VK_KHR_shader_float_controls", "Asking for NaN, signed zero and rounding to even"),
		judged("rounding-mode32", &c.roundFloats, !nvidia,
			"Asking for floats to round to even. NVIDIA does so anyway, and when asked divides three times more slowly"),
		offered("denormals", &c.denormals, &c.floatControls, true,
			"shaderDenormPreserveFloat16, 32 or 64", "Asking for denormals, at the widths that offer them"),
		judged("fused-fma16", &c.Float16.FusedFMA, nvidia, "The driver's half fma rounds once; known of NVIDIA"),
		judged("fused-fma32", &c.Float32.FusedFMA, fuses,
			"The driver's float fma rounds once; known of NVIDIA and of lavapipe from 26.2"),
		judged("fused-fma64", &c.Float64.FusedFMA, fuses,
			"The driver's double fma rounds once; known of NVIDIA and of lavapipe from 26.2"),
		judged("exact-division32", &c.Float32.ExactDivision, lavapipe,
			"Float division and square root are correctly rounded; known of lavapipe"),
		judged("exact-division64", &c.Float64.ExactDivision, lavapipe || nvidia,
			"Double division and square root are correctly rounded; known of NVIDIA and lavapipe"),
		judged("emulate-denormals64", &c.FlushesDoubles, lavapipe && mesa >= 2300,
			"Short built-in functions keep the double denormals that lavapipe 26.2 flushes; assumed of 23 to 25 too"),
		judged("guard-idle-loads", &c.IdleLoads, lavapipe && p.DriverVersion.Major() >= 24,
			"Keeping loads in branches that no work-item takes from faulting; needed by lavapipe 26.2, and assumed of 24 and 25"),
		{name: "derive-ids", state: &c.DerivedIDs, needs: &c.subgroups,
			possible: lavapipe, usual: mesa >= 2602, requires: "lavapipe",
			reason: "Computing work-item ids from sub-group ids. Lavapipe 26.2 divides for each work-item after each barrier"},
		judged("tests-at-end", &c.TestsAtEnd, lavapipe && mesa >= 2602,
			"Moving a loop's test to its end. After a test at the start, lavapipe 26.2 runs the body once more, for nobody"),
		judged("exits-at-top", &c.ExitsAtTop, lavapipe && mesa < 2400 || swiftShader,
			"Leaving loops only at their start. SwiftShader and lavapipe 22 lose the last loads of a work-item that leaves early; assumed of 23 too"),
		judged("hide-byte-swaps", &c.FaultyByteSwap, nvidia,
			"Keeping the driver from recognising a swap of two bytes, which NVIDIA's 580 computes as zero"),
		judged("hide-long-parity", &c.FaultyLongParity, nvidia,
			"Disguising a test of a long's lowest bit, which NVIDIA's 580 gets wrong beside another condition"),
		judged("hide-long-conversions", &c.FaultyLongConversion, nvidia,
			"Using both words of a float converted to long. NVIDIA's 580 saturates the low one if it is used alone"),
		judged("hide-narrow-counts", &c.FaultyNarrowCount, nvidia,
			"Disguising popcount of a char or short, whose extended sign NVIDIA's 580 counts too"),
		judged("mask-scaled-indices", &c.FaultyScaledIndex, nvidia,
			"Masking private array indices made from negative values, for which NVIDIA's 580 picks the wrong register"),
		judged("accurate-native", &c.Float32.AccurateNative, nvidia,
			"exp2, log2, sin, cos and rsqrt keep their accuracy over their whole range; known of NVIDIA"),

		offered("images", &c.Images, nil, true, "", "Images and samplers"),
		offered("read-without-format", &c.ReadWithoutFormat, &c.Images, has.ReadUnformatted,
			"shaderStorageImageReadWithoutFormat", "One kernel for read_write images of all formats, else one for each"),
		offered("write-without-format", &c.WriteWithoutFormat, &c.Images, has.WriteUnformatted,
			"shaderStorageImageWriteWithoutFormat", "One kernel for written images of all formats, else one for each"),
		judged("precise-filtering", &c.PreciseFiltering, hardware,
			"Samplers filter well enough. Those of software drivers do not, so kernels filter by themselves"),
		judged("fetch-by-sampler", &c.FetchBySampler, lavapipe && mesa >= 2602,
			"Reading texels through a sampler, which on lavapipe 26.2 is twice as fast as fetching them"),
		judged("array-copies", &c.arrayCopies, !nvidia,
			"Copying directly between image arrays, else by way of a buffer. On NVIDIA 580 direct copies gave wrong pixels"),
		offered("linear-images", &c.linearImages, &c.Images, true,
			"linear tiling", "A 2D image shares its buffer's memory if the pitch suits, else it is copied for each launch"),

		offered("coherent-memory", &c.coherentMemory, nil, true,
			"", "Trusting memory that says it is coherent, else staging memory is flushed and invalidated"),
		{name: "unified-memory", state: &c.unifiedMemory, needs: &c.coherentMemory,
			possible: mappable, usual: p.Type != vulkan.DiscreteGPU, requires: "device-local, host-coherent memory",
			reason: "Buffers are mapped without copying. Off on discrete GPUs, where the host reads such memory slowly"},
		offered("memory-window", &c.memoryWindow, &c.coherentMemory, mappable,
			"device-local, host-coherent memory", "The host writes small buffers and argument blocks in place"),
		offered("host-import", &c.hostImport, &c.unifiedMemory, p.Has(vulkan.ExtHostMemory),
			"VK_EXT_external_memory_host", "CL_MEM_USE_HOST_PTR without a copy"),
		{name: "host-addresses", state: &c.hostAddresses, needs: &c.DeviceAddresses,
			possible: lavapipe || swiftShader, usual: true, requires: "lavapipe or SwiftShader",
			reason: "Device addresses are host addresses, which gives fine-grain shared virtual memory"},
		{name: "svm", state: &c.sharedMemory, needs: &c.DeviceAddresses,
			possible: true, usual: nvidia || lavapipe || swiftShader, requires: "bufferDeviceAddress",
			reason: "Shared virtual memory. Device addresses must be valid in the process; known of NVIDIA and software drivers"},
		offered("external-memory", &c.externalMemory, nil, p.Has(vulkan.ExtMemoryFD),
			"VK_KHR_external_memory_fd", "Importing memory from file descriptors"),
		offered("dma-buf", &c.dmaBuf, &c.externalMemory, p.Has(vulkan.ExtDMABuf),
			"VK_EXT_external_memory_dma_buf", "Importing dma-bufs"),
		offered("external-semaphores", &c.externalSemaphores, nil, p.Has(vulkan.ExtSemaphoreFD),
			"VK_KHR_external_semaphore_fd", "Sharing semaphores as file descriptors"),

		offered("timestamps", &c.timestamps, nil, p.TimestampBits > 0,
			"timestampValidBits", "Profiling by the device's clock, else by the host's"),
		judged("pipeline-cache", &c.pipelineCache, hardware,
			"Keeping the driver's machine code in the program cache. Software drivers return none"),
		{name: "copy-kernel", state: &c.copyKernel, needs: &c.DeviceAddresses,
			possible: true, usual: nvidia, requires: "bufferDeviceAddress",
			reason: "Large copies between buffers are done by a kernel. NVIDIA's copy command is far slower than its memory"},
		judged("spin-wait", &c.spin, hardware,
			"Spinning briefly before sleeping in a wait. Off for software drivers, which need the core"),

		judged("all-barriers", &c.allBarriers, false, "For debugging: a barrier between all commands"),
		judged("short-forked-exit", &c.shortForkedExit, nvidia,
			"A forked child skips the exit handlers that are as old as the driver's. NVIDIA's tear down the parent's device and crash"),
		judged("bounds-check", &c.BoundsCheck, false, "For debugging: kernels report and suppress accesses outside buffers"),
		judged(validationFeature, &c.validation, false, "For debugging: load the Khronos validation layer"),
	}
}

// Features lists every feature, with no state.
func Features() []backend.Feature {
	var list []backend.Feature
	for _, f := range new(config).table(new(vulkan.PhysicalDevice)) {
		list = append(list, backend.Feature{Name: f.name, Reason: f.reason, Requires: f.requires})
	}
	return list
}

// switches are a user's choices of features and compiler passes.
type switches struct {
	wanted         map[string]bool
	disabledPasses []string
}

// parseSwitches reads a list such as "-int64,+bounds-check,-pass-unroll". It
// returns what it understood even with an error.
func parseSwitches(list string) (switches, error) {
	s := switches{wanted: map[string]bool{}}
	var errs []error
	for _, item := range settings.Switches(list) {
		pass, isPass := strings.CutPrefix(item.Name, "pass-")
		switch {
		case isPass:
			s.disabledPasses = slices.DeleteFunc(s.disabledPasses, func(p string) bool { return p == pass })
			if !item.On {
				s.disabledPasses = append(s.disabledPasses, pass)
			}
		case slices.ContainsFunc(Features(), func(f backend.Feature) bool { return f.Name == item.Name }):
			s.wanted[item.Name] = item.On
		default:
			errs = append(errs, fmt.Errorf("%s: ignoring %q, which is no feature; scoria doctor lists them",
				settings.Features.Name, item.Text))
		}
	}
	slices.Sort(s.disabledPasses)
	return s, errors.Join(errs...)
}

// configure decides every feature. The user's switches win over the profile's.
func configure(p *vulkan.PhysicalDevice, profile *Profile, s switches) (config, []backend.Feature) {
	var c, plain config
	defaults := plain.table(p)
	var list []backend.Feature
	for i, f := range c.table(p) {
		wanted, switched := s.wanted[f.name]
		if !switched {
			wanted = f.usual && !slices.Contains(profile.Hidden, f.name)
		}
		if !f.set(wanted) && wanted && switched {
			log.Noticef("%s: %s cannot have %s", settings.Features.Name, p.Name, f.name)
		}
		list = append(list, backend.Feature{
			Name: f.name, Reason: f.reason, Requires: f.requires, Default: defaults[i].set(f.usual), Enabled: *f.state,
		})
	}
	// SPIR-V has no BGRA format by which to write such images.
	c.SwappedBGRA = c.Images && !c.WriteWithoutFormat
	c.DisabledPasses = strings.Join(s.disabledPasses, ",")
	return c, list
}

func (f *feature) set(wanted bool) bool {
	*f.state = wanted && f.possible && (f.needs == nil || *f.needs)
	return *f.state
}

// request returns what to enable in the Vulkan device. It leaves out whatever
// is off, so that the validation layers catch any use of it.
func (c *config) request(p *vulkan.PhysicalDevice) (vulkan.Features, []vulkan.Extension) {
	has := &p.Features
	features := vulkan.Features{
		Int8: c.Int8, Int16: c.Int16, Int64: c.Int64, Float16: c.Float16.Supported, Float64: c.Float64.Supported,
		Storage8: c.Storage8, Uniform8: c.Storage8 && has.Uniform8, Push8: c.Storage8 && has.Push8,
		Storage16: c.Storage16, Uniform16: c.Storage16 && has.Uniform16, Push16: c.Storage16 && has.Push16,
		DeviceAddresses: c.DeviceAddresses, UniformStandardLayout: c.UniformStandardLayout,
		VariablePointers: c.VariablePointers, VariableStoragePointers: c.VariablePointers,
		MemoryModel: c.MemoryModel, MemoryModelDeviceScope: c.MemoryModel,
		BufferAtomics64: c.Int64Atomics, SharedAtomics64: c.Int64Atomics,
		AtomicAddFloat32: c.AtomicAddFloat32, AtomicAddFloat64: c.AtomicAddFloat64, DotProduct: c.IntegerDotProduct,
		SubgroupExtendedTypes: c.subgroups && has.SubgroupExtendedTypes,
		SubgroupSizeControl:   c.subgroups && has.SubgroupSizeControl && p.SubgroupSizeVaries,
		ExtendedFormats:       c.Images && has.ExtendedFormats,
		ReadUnformatted:       c.ReadWithoutFormat, WriteUnformatted: c.WriteWithoutFormat,
	}
	var extensions []vulkan.Extension
	for extension, on := range map[vulkan.Extension]bool{
		vulkan.ExtFloatControls: c.floatControls, vulkan.ExtNonSemanticInfo: c.NonSemanticInfo,
		vulkan.ExtHostMemory: c.hostImport, vulkan.ExtMemoryFD: c.externalMemory, vulkan.ExtDMABuf: c.dmaBuf,
		vulkan.ExtSemaphoreFD: c.externalSemaphores,
	} {
		if on {
			extensions = append(extensions, extension)
		}
	}
	return features, extensions
}
