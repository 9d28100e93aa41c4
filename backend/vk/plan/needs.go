package plan

import (
	"cmp"
	"fmt"
	"slices"

	"scoria/backend/vk/vulkan"
	"scoria/compiler/spirv/spv"
)

// Needs is what a program must enable.
type Needs struct {
	Version                        vulkan.Version
	InstanceExtensions, Extensions []vulkan.Extension
	// Features are sorted by their structures.
	Features []Feature
}

// A Feature is a member of one of Vulkan's structures of features.
type Feature struct {
	Structure
	Member string
}

// A Structure is one that VkDeviceCreateInfo can chain. The zero value stands for VkPhysicalDeviceFeatures.
type Structure struct {
	// Name follows VkPhysicalDevice, and Type follows VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_.
	Name, Type string
	Extension  vulkan.Extension
}

const floatControls2 = "VK_KHR_shader_float_controls2"

var (
	core          = Structure{}
	narrowTypes   = Structure{"ShaderFloat16Int8Features", "SHADER_FLOAT16_INT8_FEATURES", "VK_KHR_shader_float16_int8"}
	storage8      = Structure{"8BitStorageFeatures", "8BIT_STORAGE_FEATURES", "VK_KHR_8bit_storage"}
	storage16     = Structure{"16BitStorageFeatures", "16BIT_STORAGE_FEATURES", "VK_KHR_16bit_storage"}
	pointers      = Structure{"VariablePointersFeatures", "VARIABLE_POINTERS_FEATURES", "VK_KHR_variable_pointers"}
	addresses     = Structure{"BufferDeviceAddressFeatures", "BUFFER_DEVICE_ADDRESS_FEATURES", "VK_KHR_buffer_device_address"}
	memoryModel   = Structure{"VulkanMemoryModelFeatures", "VULKAN_MEMORY_MODEL_FEATURES", "VK_KHR_vulkan_memory_model"}
	atomics64     = Structure{"ShaderAtomicInt64Features", "SHADER_ATOMIC_INT64_FEATURES", "VK_KHR_shader_atomic_int64"}
	floatAtomics  = Structure{"ShaderAtomicFloatFeaturesEXT", "SHADER_ATOMIC_FLOAT_FEATURES_EXT", "VK_EXT_shader_atomic_float"}
	clock         = Structure{"ShaderClockFeaturesKHR", "SHADER_CLOCK_FEATURES_KHR", "VK_KHR_shader_clock"}
	dotProduct    = Structure{"ShaderIntegerDotProductFeatures", "SHADER_INTEGER_DOT_PRODUCT_FEATURES", "VK_KHR_shader_integer_dot_product"}
	fastMathModes = Structure{"ShaderFloatControls2FeaturesKHR", "SHADER_FLOAT_CONTROLS_2_FEATURES_KHR", floatControls2}
	fma           = Structure{"ShaderFmaFeaturesKHR", "SHADER_FMA_FEATURES_KHR", "VK_KHR_shader_fma"}
	subgroupSize  = Structure{"SubgroupSizeControlFeatures", "SUBGROUP_SIZE_CONTROL_FEATURES", "VK_EXT_subgroup_size_control"}
	subgroupTypes = Structure{
		"ShaderSubgroupExtendedTypesFeatures", "SHADER_SUBGROUP_EXTENDED_TYPES_FEATURES", "VK_KHR_shader_subgroup_extended_types",
	}
	subgroupFlow = Structure{
		"ShaderSubgroupUniformControlFlowFeaturesKHR", "SHADER_SUBGROUP_UNIFORM_CONTROL_FLOW_FEATURES_KHR",
		"VK_KHR_shader_subgroup_uniform_control_flow",
	}
	localLayout = Structure{
		"WorkgroupMemoryExplicitLayoutFeaturesKHR", "WORKGROUP_MEMORY_EXPLICIT_LAYOUT_FEATURES_KHR", "VK_KHR_workgroup_memory_explicit_layout",
	}
	uniformLayout = Structure{
		"UniformBufferStandardLayoutFeatures", "UNIFORM_BUFFER_STANDARD_LAYOUT_FEATURES", "VK_KHR_uniform_buffer_standard_layout",
	}

	deviceAddresses = Feature{addresses, "bufferDeviceAddress"}
	extendedFormats = Feature{core, "shaderStorageImageExtendedFormats"}
	storagePointers = Feature{pointers, "variablePointersStorageBuffer"}
	// floatControls is an extension that has no feature.
	floatControls = Feature{Structure: Structure{Extension: vulkan.ExtFloatControls}}
)

// ofCapability follows the Vulkan specification's appendix on SPIR-V. A capability without
// features needs only properties of the device, or features that depend on its instructions.
var ofCapability = map[spv.Capability][]Feature{
	spv.CapabilityShader: nil, spv.CapabilityMatrix: nil, spv.CapabilityImageQuery: nil,
	spv.CapabilitySampled1D: nil, spv.CapabilityImage1D: nil, spv.CapabilitySampledBuffer: nil, spv.CapabilityImageBuffer: nil,
	spv.CapabilityGroupNonUniform: nil, spv.CapabilityGroupNonUniformVote: nil, spv.CapabilityGroupNonUniformArithmetic: nil,
	spv.CapabilityGroupNonUniformBallot: nil, spv.CapabilityGroupNonUniformShuffle: nil, spv.CapabilityGroupNonUniformQuad: nil,
	spv.CapabilityGroupNonUniformShuffleRelative: nil, spv.CapabilityGroupNonUniformClustered: nil,
	spv.CapabilityInt64Atomics: nil, spv.CapabilityShaderClockKHR: nil, spv.CapabilityFMAKHR: nil,
	spv.CapabilityDotProductInputAll: nil, spv.CapabilityDotProductInput4x8Bit: nil, spv.CapabilityDotProductInput4x8BitPacked: nil,

	spv.CapabilityInt8:                               {{narrowTypes, "shaderInt8"}},
	spv.CapabilityInt16:                              {{core, "shaderInt16"}},
	spv.CapabilityInt64:                              {{core, "shaderInt64"}},
	spv.CapabilityFloat16:                            {{narrowTypes, "shaderFloat16"}},
	spv.CapabilityFloat64:                            {{core, "shaderFloat64"}},
	spv.CapabilityStorageBuffer8BitAccess:            {{storage8, "storageBuffer8BitAccess"}},
	spv.CapabilityUniformAndStorageBuffer8BitAccess:  {{storage8, "uniformAndStorageBuffer8BitAccess"}},
	spv.CapabilityStoragePushConstant8:               {{storage8, "storagePushConstant8"}},
	spv.CapabilityStorageBuffer16BitAccess:           {{storage16, "storageBuffer16BitAccess"}},
	spv.CapabilityUniformAndStorageBuffer16BitAccess: {{storage16, "uniformAndStorageBuffer16BitAccess"}},
	spv.CapabilityStoragePushConstant16:              {{storage16, "storagePushConstant16"}},
	spv.CapabilityVariablePointersStorageBuffer:      {storagePointers},
	spv.CapabilityVariablePointers:                   {storagePointers, {pointers, "variablePointers"}},
	spv.CapabilityPhysicalStorageBufferAddresses:     {deviceAddresses},
	spv.CapabilityVulkanMemoryModel:                  {{memoryModel, "vulkanMemoryModel"}},
	spv.CapabilityVulkanMemoryModelDeviceScope:       {{memoryModel, "vulkanMemoryModelDeviceScope"}},
	spv.CapabilityAtomicFloat32AddEXT:                {{floatAtomics, "shaderBufferFloat32AtomicAdd"}},
	spv.CapabilityAtomicFloat64AddEXT:                {{floatAtomics, "shaderBufferFloat64AtomicAdd"}},
	spv.CapabilityWorkgroupMemoryExplicitLayoutKHR:   {{localLayout, "workgroupMemoryExplicitLayout"}},
	spv.CapabilityDotProduct:                         {{dotProduct, "shaderIntegerDotProduct"}},
	spv.CapabilityStorageImageExtendedFormats:        {extendedFormats},
	spv.CapabilityStorageImageReadWithoutFormat:      {{core, "shaderStorageImageReadWithoutFormat"}},
	spv.CapabilityStorageImageWriteWithoutFormat:     {{core, "shaderStorageImageWriteWithoutFormat"}},
	spv.CapabilitySignedZeroInfNanPreserve:           {floatControls},
	spv.CapabilityDenormPreserve:                     {floatControls},
	spv.CapabilityRoundingModeRTE:                    {floatControls},
	spv.CapabilityRoundingModeRTZ:                    {floatControls},
	spv.CapabilityFloatControls2:                     {floatControls, {fastMathModes, "shaderFloatControls2"}},
}

// ofExtension has the extensions of SPIR-V that no capability stands for.
var ofExtension = map[string]Feature{
	"SPV_KHR_subgroup_uniform_control_flow": {subgroupFlow, "shaderSubgroupUniformControlFlow"},
	"SPV_KHR_non_semantic_info":             {Structure: Structure{Extension: vulkan.ExtNonSemanticInfo}},
}

// UsesAddresses reports whether the shader reaches memory through device addresses.
func (n *Needs) UsesAddresses() bool { return slices.Contains(n.Features, deviceAddresses) }

// FindNeeds fills in what the shader and the dispatches need of a device, and no more.
func (p *Plan) FindNeeds(device *vulkan.PhysicalDevice) error {
	features, err := moduleFeatures(p.SPIRV)
	if err != nil {
		return err
	}
	for _, d := range p.Dispatches {
		if d.SubgroupSize != 0 {
			features = append(features, Feature{subgroupSize, "subgroupSizeControl"})
		}
		if d.FullSubgroups {
			features = append(features, Feature{subgroupSize, "computeFullSubgroups"})
		}
	}
	isUniform := func(b Binding) bool { return b.Type == vulkan.UniformBuffer }
	if device.Features.UniformStandardLayout && slices.ContainsFunc(slices.Concat(p.Sets...), isUniform) {
		features = append(features, Feature{uniformLayout, "uniformBufferStandardLayout"})
	}

	var extensions []vulkan.Extension
	for _, f := range features {
		extensions = append(extensions, f.Extension)
	}
	least := min(device.Version, vulkan.Version11)
	switch version := p.SPIRV[spv.HeaderVersion]; {
	case version > spv.Version(1, 5):
		least = vulkan.Version13
	case version > spv.Version(1, 3):
		least = vulkan.Version12
	case version > spv.Version(1, 0):
		least = vulkan.Version11
	}
	p.Version, p.InstanceExtensions, p.Extensions = device.OldestWay(least, extensions)

	// Shaders may name the extended formats on any device. The feature only promises that they all work.
	features = slices.DeleteFunc(features, func(f Feature) bool {
		return f.Member == "" || f == extendedFormats && !device.Features.ExtendedFormats
	})
	slices.SortFunc(features, func(a, b Feature) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Member, b.Member)) })
	p.Features = slices.Compact(features)
	return nil
}

func moduleFeatures(words []uint32) (features []Feature, err error) {
	if err := spv.CheckFraming(words); err != nil {
		return nil, err
	}
	m := definitions{}
	for _, in := range spv.Instructions(words[spv.HeaderWords:]) {
		if id := in.Result(); id != 0 {
			m[id] = in
		}
	}
	for _, in := range spv.Instructions(words[spv.HeaderWords:]) {
		switch in.Op() {
		case spv.OpCapability:
			needed, known := ofCapability[spv.Capability(in[1])]
			if !known {
				return nil, fmt.Errorf("it is not known which feature the shader's capability %v needs", spv.Capability(in[1]))
			}
			features = append(features, needed...)
		case spv.OpExtension:
			name, _ := in.Text(1)
			features = append(features, ofExtension[name])
		default:
			if f, needed := m.featureOf(in); needed {
				features = append(features, f)
			}
		}
	}
	return features, nil
}

// definitions has the instruction that defines each id.
type definitions map[uint32]spv.Inst

// word returns a word of an id's definition, or 0 if there is none.
func (m definitions) word(id uint32, i int) uint32 {
	if in := m[id]; i < len(in) {
		return in[i]
	}
	return 0
}

func (m definitions) typeOf(value uint32) uint32 { return m.word(value, 1) }

// scalar returns the opcode and the width of a type, or of its components.
func (m definitions) scalar(t uint32) (op spv.Op, width uint32) {
	if spv.Op(m.word(t, 0)&0xffff) == spv.OpTypeVector {
		t = m.word(t, 2)
	}
	return spv.Op(m.word(t, 0) & 0xffff), m.word(t, 2)
}

// featureOf returns what an instruction needs beyond its capability.
func (m definitions) featureOf(in spv.Inst) (f Feature, needed bool) {
	switch op := in.Op(); {
	case op == spv.OpFmaKHR && len(in) > 1:
		_, width := m.scalar(in[1])
		return Feature{fma, fmt.Sprint("shaderFmaFloat", width)}, true
	case op == spv.OpReadClockKHR && spv.Scope(m.word(in[3], 3)) == spv.ScopeDevice:
		return Feature{clock, "shaderDeviceClock"}, true
	case op == spv.OpReadClockKHR:
		return Feature{clock, "shaderSubgroupClock"}, true
	case op == spv.OpAtomicStore:
		return m.atomicFeature(in[1])
	case spv.OpAtomicLoad <= op && op <= spv.OpAtomicXor:
		return m.atomicFeature(in[3])
	case op == spv.OpGroupNonUniformAllEqual:
		return m.subgroupFeature(m.typeOf(in[4]))
	case spv.OpGroupNonUniformElect <= op && op <= spv.OpGroupNonUniformQuadSwap:
		return m.subgroupFeature(in.Type())
	}
	return Feature{}, false
}

func (m definitions) atomicFeature(pointer uint32) (f Feature, needed bool) {
	t := m.typeOf(pointer)
	f = Feature{atomics64, "shaderBufferInt64Atomics"}
	if spv.StorageClass(m.word(t, 2)) == spv.StorageClassWorkgroup {
		f.Member = "shaderSharedInt64Atomics"
	}
	op, width := m.scalar(m.word(t, 3))
	return f, op == spv.OpTypeInt && width == 64
}

func (m definitions) subgroupFeature(t uint32) (f Feature, needed bool) {
	op, width := m.scalar(t)
	return Feature{subgroupTypes, "shaderSubgroupExtendedTypes"}, op == spv.OpTypeInt && width != 32 || op == spv.OpTypeFloat && width == 16
}
