// Package clspv runs Google's clspv compiler, and reads the reflection in its
// modules into the common kernel layout.
package clspv

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"scoria/compiler/layout"
	"scoria/compiler/spirv/spv"
	"scoria/compiler/spirv/tools"
)

// Program is a module of clspv, ready to run.
type Program struct {
	// Signatures and Kernels are in the same order. The kernels share their SPIR-V.
	Signatures []*layout.Signature
	Kernels    []*layout.Kernel
	// Globals is nil if the module has no program-scope variables.
	Globals *layout.Data
}

const reflectionSet = "NonSemantic.ClspvReflection."

// module is what the reflection refers to.
type module struct {
	integers map[uint32]uint32
	strings  map[uint32]string
	// entries has the OpEntryPoint of each function that has one.
	entries map[uint32]spv.Inst
	// sets and bindings have the decorations of each variable that is a descriptor.
	sets, bindings map[uint32]uint32
	capabilities   []spv.Capability
	reflection     []spv.Inst
	sharing        sharing
	// stripped is the module without non-semantic instructions, which not every driver accepts.
	stripped []uint32
}

// Read checks that a module is valid and that the target can run it, and reads its reflection.
func Read(words []uint32, target *layout.Target) (*Program, error) {
	if err := spv.CheckFraming(words); err != nil {
		return nil, err
	}
	m := scan(words)
	if !slices.Contains(m.capabilities, spv.CapabilityShader) {
		return nil, errors.New("the module is not Vulkan SPIR-V; OpenCL SPIR-V goes to clCreateProgramWithIL")
	}
	if err := m.checkTarget(target); err != nil {
		return nil, err
	}
	err := tools.Validate(m.stripped, max(tools.VulkanFor(words[spv.HeaderVersion]), tools.Vulkan11))
	if err != nil && !errors.Is(err, tools.ErrUnavailable) {
		return nil, fmt.Errorf("the module is invalid: %w", err)
	}
	return m.reflect(target)
}

func scan(words []uint32) *module {
	m := &module{
		integers: map[uint32]uint32{}, strings: map[uint32]string{}, entries: map[uint32]spv.Inst{},
		sets: map[uint32]uint32{}, bindings: map[uint32]uint32{},
		stripped: slices.Clone(words[:spv.HeaderWords]),
	}
	imports := map[uint32]string{}
	for _, in := range spv.Instructions(words[spv.HeaderWords:]) {
		var set string
		switch in.Op() {
		case spv.OpExtension:
			if name, _ := in.Text(1); name == "SPV_KHR_non_semantic_info" {
				continue
			}
		case spv.OpExtInstImport:
			set, _ = in.Text(2)
			imports[in[1]] = set
		case spv.OpExtInst:
			if set = imports[in[3]]; strings.HasPrefix(set, reflectionSet) {
				m.reflection = append(m.reflection, in)
			}
		default:
			m.note(in)
			m.sharing.note(in)
		}
		if !strings.HasPrefix(set, "NonSemantic.") {
			m.stripped = append(m.stripped, in...)
		}
	}
	m.stripped = pruneInterfaces(m.stripped)
	return m
}

func (m *module) note(in spv.Inst) {
	switch op := in.Op(); {
	case op == spv.OpCapability:
		m.capabilities = append(m.capabilities, spv.Capability(in[1]))
	case op == spv.OpEntryPoint:
		m.entries[in[2]] = in
	case op == spv.OpString:
		m.strings[in[1]], _ = in.Text(2)
	case op == spv.OpConstant && len(in) == 4:
		m.integers[in[2]] = in[3]
	case op == spv.OpDecorate && len(in) == 4 && spv.Decoration(in[2]) == spv.DecorationDescriptorSet:
		m.sets[in[1]] = in[3]
	case op == spv.OpDecorate && len(in) == 4 && spv.Decoration(in[2]) == spv.DecorationBinding:
		m.bindings[in[1]] = in[3]
	}
}

func (m *module) checkTarget(t *layout.Target) error {
	if version := m.stripped[spv.HeaderVersion]; version > t.SPIRVVersion {
		return fmt.Errorf("the module is SPIR-V %s, and the device takes at most %s", versionName(version), versionName(t.SPIRVVersion))
	}
	offered := capabilitiesOf(t)
	for _, c := range m.capabilities {
		if !offered[c] {
			return fmt.Errorf("the module needs the capability %v, which the device does not offer", c)
		}
	}
	return nil
}

func versionName(version uint32) string { return fmt.Sprintf("%d.%d", version>>16, version>>8&0xff) }

// capabilitiesOf says which capabilities a module may declare.
func capabilitiesOf(t *layout.Target) map[spv.Capability]bool {
	subgroups := func(ops layout.SubgroupOps) bool { return t.SubgroupSize > 0 && t.SubgroupOps.Has(ops) }
	anyWidth := func(has func(layout.Float) bool) bool { return has(t.Float16) || has(t.Float32) || has(t.Float64) }
	return map[spv.Capability]bool{
		spv.CapabilityShader: true, spv.CapabilityMatrix: true,

		spv.CapabilityInt8: t.Int8, spv.CapabilityInt16: t.Int16, spv.CapabilityInt64: t.Int64,
		spv.CapabilityFloat16: t.Float16.Supported, spv.CapabilityFloat64: t.Float64.Supported,
		spv.CapabilityInt64Atomics: t.Int64Atomics, spv.CapabilityVulkanMemoryModel: t.MemoryModel,
		spv.CapabilityStorageBuffer8BitAccess: t.Storage8, spv.CapabilityStorageBuffer16BitAccess: t.Storage16,

		spv.CapabilityVariablePointers: t.VariablePointers, spv.CapabilityVariablePointersStorageBuffer: t.VariablePointers,
		spv.CapabilityPhysicalStorageBufferAddresses: t.DeviceAddresses,

		spv.CapabilitySampled1D: t.Images, spv.CapabilityImage1D: t.Images, spv.CapabilityImageQuery: t.Images,
		spv.CapabilitySampledBuffer: t.Images, spv.CapabilityImageBuffer: t.Images,
		spv.CapabilityStorageImageReadWithoutFormat:  t.ReadWithoutFormat,
		spv.CapabilityStorageImageWriteWithoutFormat: t.WriteWithoutFormat,

		spv.CapabilityGroupNonUniform:                subgroups(layout.SubgroupBasic),
		spv.CapabilityGroupNonUniformVote:            subgroups(layout.SubgroupVote),
		spv.CapabilityGroupNonUniformArithmetic:      subgroups(layout.SubgroupArithmetic),
		spv.CapabilityGroupNonUniformBallot:          subgroups(layout.SubgroupBallot),
		spv.CapabilityGroupNonUniformShuffle:         subgroups(layout.SubgroupShuffle),
		spv.CapabilityGroupNonUniformShuffleRelative: subgroups(layout.SubgroupShuffleRelative),
		spv.CapabilityGroupNonUniformClustered:       subgroups(layout.SubgroupClustered),

		spv.CapabilityDotProduct: t.IntegerDotProduct, spv.CapabilityDotProductInputAll: t.IntegerDotProduct,
		spv.CapabilityDotProductInput4x8Bit: t.IntegerDotProduct, spv.CapabilityDotProductInput4x8BitPacked: t.IntegerDotProduct,

		spv.CapabilityRoundingModeRTE:          anyWidth(func(f layout.Float) bool { return f.RoundToEven }),
		spv.CapabilityDenormPreserve:           anyWidth(func(f layout.Float) bool { return f.PreserveDenormals }),
		spv.CapabilitySignedZeroInfNanPreserve: anyWidth(func(f layout.Float) bool { return f.PreserveSignedZeroInfNaN }),
	}
}
