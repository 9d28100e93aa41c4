package spirv

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"scoria/compiler/spirv/spv"
)

// translated are the extensions whose instructions the reader knows, or that describe a program and no more.
// One that needs more of the device than it has fails where it is used.
var translated = strings.Fields(`
	SPV_KHR_bit_instructions SPV_KHR_expect_assume SPV_KHR_integer_dot_product SPV_KHR_linkonce_odr
	SPV_KHR_no_integer_wrap_decoration SPV_KHR_non_semantic_info SPV_KHR_shader_clock SPV_KHR_subgroup_rotate
	SPV_KHR_uniform_group_instructions SPV_EXT_shader_atomic_float_add SPV_EXT_shader_atomic_float16_add
	SPV_EXT_shader_atomic_float_min_max SPV_INTEL_subgroups
	SPV_GOOGLE_decorate_string SPV_GOOGLE_hlsl_functionality1 SPV_GOOGLE_user_type`)

// A hint is an extension that a module means the same without. What it adds is taken out
// before anything else reads the module, since a validator may be too old to know it.
type hint struct {
	capabilities []spv.Capability
	ops          []spv.Op
	decorations  []spv.Decoration
	modes        []spv.ExecutionMode
	// edit returns another instruction without the extension's operands.
	edit func(spv.Inst) spv.Inst
}

var optNone = hint{
	capabilities: []spv.Capability{spv.CapabilityOptNoneINTEL},
	edit: func(in spv.Inst) spv.Inst {
		if in.Op() == spv.OpFunction {
			return withoutBits(in, 3, uint32(spv.FunctionControlOptNoneINTEL))
		}
		return in
	},
}

var hints = map[string]hint{
	"SPV_EXT_optnone": optNone, "SPV_INTEL_optnone": optNone,
	"SPV_INTEL_cache_controls": {
		capabilities: []spv.Capability{spv.CapabilityCacheControlsINTEL},
		decorations:  []spv.Decoration{spv.DecorationCacheControlLoadINTEL, spv.DecorationCacheControlStoreINTEL},
	},
	"SPV_INTEL_debug_module": {capabilities: []spv.Capability{spv.CapabilityDebugInfoModuleINTEL}},
	"SPV_INTEL_fp_fast_math_mode": {
		capabilities: []spv.Capability{spv.CapabilityFPFastMathModeINTEL},
		decorations:  []spv.Decoration{spv.DecorationFPFastMathMode},
	},
	"SPV_INTEL_fpga_buffer_location": {
		capabilities: []spv.Capability{spv.CapabilityFPGABufferLocationINTEL},
		decorations:  []spv.Decoration{spv.DecorationBufferLocationINTEL},
	},
	"SPV_INTEL_fpga_loop_controls": {capabilities: []spv.Capability{spv.CapabilityFPGALoopControlsINTEL}, edit: withCoreLoopControls},
	"SPV_INTEL_kernel_attributes": {
		capabilities: []spv.Capability{
			spv.CapabilityKernelAttributesINTEL, spv.CapabilityFPGAKernelAttributesINTEL, spv.CapabilityFPGAKernelAttributesv2INTEL,
		},
		modes: []spv.ExecutionMode{
			spv.ExecutionModeMaxWorkgroupSizeINTEL, spv.ExecutionModeMaxWorkDimINTEL, spv.ExecutionModeNoGlobalOffsetINTEL,
			spv.ExecutionModeNumSIMDWorkitemsINTEL, spv.ExecutionModeSchedulerTargetFmaxMhzINTEL,
			spv.ExecutionModeStreamingInterfaceINTEL, spv.ExecutionModeRegisterMapInterfaceINTEL,
		},
	},
	"SPV_INTEL_maximum_registers": {
		capabilities: []spv.Capability{spv.CapabilityRegisterLimitsINTEL},
		modes: []spv.ExecutionMode{
			spv.ExecutionModeMaximumRegistersINTEL, spv.ExecutionModeMaximumRegistersIdINTEL, spv.ExecutionModeNamedMaximumRegistersINTEL,
		},
	},
	"SPV_INTEL_memory_access_aliasing": {
		capabilities: []spv.Capability{spv.CapabilityMemoryAccessAliasingINTEL},
		ops:          []spv.Op{spv.OpAliasDomainDeclINTEL, spv.OpAliasScopeDeclINTEL, spv.OpAliasScopeListDeclINTEL},
		decorations:  []spv.Decoration{spv.DecorationAliasScopeINTEL, spv.DecorationNoAliasINTEL},
		edit:         withoutAliasScopes,
	},
	"SPV_INTEL_unstructured_loop_controls": {
		capabilities: []spv.Capability{spv.CapabilityUnstructuredLoopControlsINTEL}, ops: []spv.Op{spv.OpLoopControlINTEL},
	},
}

// KnowsExtension reports whether modules may use an extension.
func KnowsExtension(name string) bool {
	_, isHint := hints[name]
	return isHint || slices.Contains(translated, name)
}

// UnknownExtensions is the error of a module that may be valid, but uses these.
type UnknownExtensions []string

func (e UnknownExtensions) Error() string {
	return fmt.Sprintf("the SPIR-V module uses %s, which Scoria does not support", strings.Join(e, " and "))
}

// withoutHints returns the module without the extensions that are hints.
func (f *File) withoutHints() ([]uint32, error) {
	if unknown := slices.DeleteFunc(slices.Clone(f.extensions), KnowsExtension); len(unknown) > 0 {
		return nil, UnknownExtensions(unknown)
	}
	words := f.words
	for _, name := range slices.Compact(slices.Sorted(slices.Values(f.extensions))) {
		h, isHint := hints[name]
		if !isHint {
			continue
		}
		rest := slices.Clone(words[:spv.HeaderWords])
		for _, in := range spv.Instructions(words[spv.HeaderWords:]) {
			switch {
			case h.adds(in, name):
			case h.edit != nil:
				rest = append(rest, h.edit(in)...)
			default:
				rest = append(rest, in...)
			}
		}
		words = rest
	}
	return words, nil
}

// adds reports whether all of an instruction belongs to the hint of that name.
func (h *hint) adds(in spv.Inst, name string) bool {
	switch in.Op() {
	case spv.OpExtension:
		declared, _ := in.Text(1)
		return declared == name
	case spv.OpCapability:
		return slices.Contains(h.capabilities, spv.Capability(in[1]))
	case spv.OpDecorate, spv.OpDecorateId:
		return slices.Contains(h.decorations, spv.Decoration(in[2]))
	case spv.OpExecutionMode, spv.OpExecutionModeId:
		return slices.Contains(h.modes, spv.ExecutionMode(in[2]))
	default:
		return slices.Contains(h.ops, in.Op())
	}
}

// reframed corrects the length in an instruction's first word.
func reframed(in spv.Inst) spv.Inst {
	in[0] = uint32(len(in))<<16 | uint32(in.Op())
	return in
}

func withoutBits(in spv.Inst, word int, mask uint32) spv.Inst {
	in = slices.Clone(in)
	in[word] &^= mask
	return in
}

func withCoreLoopControls(in spv.Inst) spv.Inst {
	if in.Op() != spv.OpLoopMerge {
		return in
	}
	// Each of these controls has one operand, and those of extensions come after them.
	const counted = uint32(2*spv.LoopControlPartialCount - spv.LoopControlDependencyLength)
	const core = uint32(2*spv.LoopControlPartialCount - 1)
	end := min(len(in), 4+bits.OnesCount32(in[3]&counted))
	return reframed(withoutBits(in[:end], 3, ^core))
}

// firstMemoryOperand has the position of the optional operands of an access.
var firstMemoryOperand = map[spv.Op]int{spv.OpLoad: 4, spv.OpStore: 3, spv.OpCopyMemory: 3, spv.OpCopyMemorySized: 4}

func withoutAliasScopes(in spv.Inst) spv.Inst {
	const (
		scopes = uint32(spv.MemoryAccessAliasScopeINTELMask | spv.MemoryAccessNoAliasINTELMask)
		// Each of these has one operand, as each of the scopes has after them.
		counted = uint32(spv.MemoryAccessAligned | spv.MemoryAccessMakePointerAvailable | spv.MemoryAccessMakePointerVisible)
	)
	first, isAccess := firstMemoryOperand[in.Op()]
	if !isAccess {
		return in
	}
	out := slices.Clone(in[:first])
	// A copy may have a mask for each end.
	for rest := in[first:]; len(rest) > 0; {
		mask := rest[0]
		kept := 1 + bits.OnesCount32(mask&counted)
		all := kept + bits.OnesCount32(mask&scopes)
		if all > len(rest) {
			failf("%v has too few operands", in.Op())
		}
		out = append(append(out, mask&^scopes), rest[1:kept]...)
		rest = rest[all:]
	}
	return reframed(out)
}
