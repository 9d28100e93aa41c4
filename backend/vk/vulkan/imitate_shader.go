package vulkan

import (
	"errors"
	"slices"

	"scoria/compiler/spirv/spv"
)

// checkShader looks for the execution modes and sub-group operations that the view hides.
// Those are properties and not features, so the real device has them enabled.
func (m *imitation) checkShader(words []uint32) error {
	if m == nil {
		return nil
	}
	if err := spv.CheckFraming(words); err != nil {
		return err
	}
	for _, in := range spv.Instructions(words[spv.HeaderWords:]) {
		switch {
		case in.Op() == spv.OpCapability && !m.offersCapability(spv.Capability(in[1])):
			return hidden("the capability %v", spv.Capability(in[1]))
		case in.Op() == spv.OpExecutionMode && len(in) == 4 && !m.offersMode(spv.ExecutionMode(in[2]), in[3]):
			return hidden("the execution mode %d for %d bits", in[2], in[3])
		}
	}
	return nil
}

// subgroupCapabilities are in the order of the bits of VkSubgroupFeatureFlags.
var subgroupCapabilities = [...]spv.Capability{
	spv.CapabilityGroupNonUniform, spv.CapabilityGroupNonUniformVote, spv.CapabilityGroupNonUniformArithmetic,
	spv.CapabilityGroupNonUniformBallot, spv.CapabilityGroupNonUniformShuffle, spv.CapabilityGroupNonUniformShuffleRelative,
	spv.CapabilityGroupNonUniformClustered, spv.CapabilityGroupNonUniformQuad,
}

// TolerateSubgroupOps lets shaders use operations that a view hides, for a workaround of the real driver.
func (p *PhysicalDevice) TolerateSubgroupOps(ops uint32) { p.tolerated |= ops }

func (m *imitation) offersCapability(c spv.Capability) bool {
	bit := slices.Index(subgroupCapabilities[:], c)
	return bit < 0 || (m.view.SubgroupOps|m.view.tolerated)>>bit&1 != 0
}

func (m *imitation) offersMode(mode spv.ExecutionMode, bits uint32) bool {
	var offered FloatControls
	if width := slices.Index([]uint32{16, 32, 64}, bits); width >= 0 {
		offered = m.view.Floats[width]
	}
	switch mode {
	case spv.ExecutionModeSignedZeroInfNanPreserve:
		return offered.SignedZeroInfNaN
	case spv.ExecutionModeDenormPreserve:
		return offered.Denormals
	case spv.ExecutionModeRoundingModeRTE:
		return offered.RoundToEven
	case spv.ExecutionModeRoundingModeRTZ:
		return offered.RoundToZero
	default:
		return true
	}
}

func (m *imitation) checkPipeline(info *PipelineInfo) error {
	if m == nil {
		return nil
	}
	group := measureGroup(m.lookUp(info.Shader).code, info)
	limits := &m.view.Limits
	errs := []error{
		within("work-items in a group", group.size[0]*group.size[1]*group.size[2], limits.GroupSize),
		within("bytes of shared memory", group.memory, limits.SharedMemory),
	}
	for d, size := range group.size {
		errs = append(errs, within("work-items along one dimension of a group", size, limits.GroupExtent[d]))
	}
	return errors.Join(errs...)
}

// groupNeeds is at least what a work-group needs.
type groupNeeds struct {
	size   [3]uint64
	memory uint64
}

// measureGroup reads a specialised module. It counts no padding, and nothing that may belong to another entry point.
func measureGroup(words []uint32, info *PipelineInfo) (group groupNeeds) {
	// numbers has the value of each constant, and the size of each type or of what it points to.
	numbers, specialised := map[uint32]uint64{}, map[uint32]uint64{}
	var sizeConstant uint32
	entries := 0
	for _, in := range spv.Instructions(words[min(spv.HeaderWords, len(words)):]) {
		switch in.Op() {
		case spv.OpEntryPoint:
			entries++
		case spv.OpExecutionMode:
			if spv.ExecutionMode(in[2]) == spv.ExecutionModeLocalSize && len(in) == 6 && entries == 1 {
				group.size = [3]uint64{uint64(in[3]), uint64(in[4]), uint64(in[5])}
			}
		case spv.OpDecorate:
			decoration, operand := spv.Decoration(in[2]), in[len(in)-1]
			if i := slices.Index(info.IDs, operand); decoration == spv.DecorationSpecId && i >= 0 {
				specialised[in[1]] = uint64(info.Values[i])
			}
			if decoration == spv.DecorationBuiltIn && spv.BuiltIn(operand) == spv.BuiltInWorkgroupSize {
				sizeConstant = in[1]
			}
		case spv.OpConstant, spv.OpSpecConstant:
			numbers[in.Result()] = uint64(in[3])
			if value, ok := specialised[in.Result()]; ok {
				numbers[in.Result()] = value
			}
		case spv.OpConstantComposite, spv.OpSpecConstantComposite:
			if in.Result() == sizeConstant && len(in) == 6 {
				group.size = [3]uint64{numbers[in[3]], numbers[in[4]], numbers[in[5]]}
			}
		case spv.OpVariable:
			if spv.StorageClass(in[3]) == spv.StorageClassWorkgroup && entries == 1 {
				group.memory += numbers[in.Type()]
			}
		default:
			if size := sizeOfType(in, numbers); size != 0 {
				numbers[in.Result()] = size
			}
		}
	}
	return group
}

// sizeOfType returns 0 for an instruction that declares no type with a size.
func sizeOfType(in spv.Inst, numbers map[uint32]uint64) (size uint64) {
	switch in.Op() {
	case spv.OpTypeInt, spv.OpTypeFloat:
		size = uint64(in[2] / 8)
	case spv.OpTypeVector:
		size = numbers[in[2]] * uint64(in[3])
	case spv.OpTypeArray:
		size = numbers[in[2]] * numbers[in[3]]
	case spv.OpTypeStruct:
		for _, member := range in[2:] {
			size += numbers[member]
		}
	case spv.OpTypePointer:
		size = numbers[in[3]]
	default:
	}
	return size
}
