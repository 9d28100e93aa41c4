// Package emit writes a lowered, structured kernel as a Vulkan module of SPIR-V 1.3:
// or of 1.0 for Vulkan 1.0, or of 1.4 if it lays out its local memory.
package emit

import (
	"fmt"
	"slices"

	"scoria/compiler/ir"
	"scoria/compiler/layout"
	"scoria/compiler/spirv/spv"
)

// EntryPoint is the name of every module's entry point.
const EntryPoint = "main"

// Shader is what a module says beyond its code.
type Shader struct {
	// GroupSize is the work-group size. If it is zero, the specialisation
	// constants GroupSizeIDs give it.
	GroupSize, GroupSizeIDs [3]uint32
	// Synchronises is set if work-items may communicate through global memory or images.
	Synchronises bool
}

// id is a SPIR-V result id, or any other word of an instruction.
type id = uint32

// section is a run of instructions.
type section []uint32

func (s *section) add(op spv.Op, operands ...id) {
	*s = append(append(*s, uint32(len(operands)+1)<<16|uint32(op)), operands...)
}

type module struct {
	target *layout.Target
	// lastVolatile is the latest volatile access of local memory.
	lastVolatile *ir.Value
	// memoryModel is set if the module uses the Vulkan memory model. Others need
	// no more than GLSL's, which drivers have had for longest.
	memoryModel  bool
	synchronises bool
	err          error

	bound        id
	capabilities []spv.Capability
	extensions   []string
	inputs       []id
	glsl         id

	decorations, declarations, locals, code section

	declared map[declaration]id
	values   []id
	blocks   []id
	variables
	lines
}

// Module returns the words of f's module.
func Module(f *ir.Body, target *layout.Target, shader Shader) ([]uint32, error) {
	m := &module{
		target: target, memoryModel: shader.Synchronises && target.MemoryModel, synchronises: shader.Synchronises,
		bound: 1, declared: map[declaration]id{}, variables: newVariables(), lines: newLines(f.Func),
		values: make([]id, f.NumValues()), blocks: make([]id, f.NumBlocks()),
	}
	m.glsl = m.newID()
	m.need(spv.CapabilityShader, "")
	m.declarePushConstants(f)
	m.declareGroupSize(shader)
	m.placeLocalArrays(f)
	for _, b := range f.Blocks {
		m.block(b)
	}
	if m.err != nil {
		return nil, m.err
	}
	m.declareAliasing()
	words := m.assemble(f, shader)
	// Only a workaround of a later driver that imitates Vulkan 1.0 brings sub-groups to it.
	if target.SPIRVVersion < spv.Version(1, 3) && !slices.Contains(m.capabilities, spv.CapabilityGroupNonUniform) {
		words = spv.AsVersion10(words)
	}
	return words, nil
}

func (m *module) newID() id {
	m.bound++
	return m.bound - 1
}

func (m *module) fail(format string, what fmt.Stringer) {
	if m.err == nil {
		m.err = fmt.Errorf(format, what)
	}
}

// need declares a capability, and the extension that brings it, if any.
func (m *module) need(capability spv.Capability, extension string) {
	if !slices.Contains(m.capabilities, capability) {
		m.capabilities = append(m.capabilities, capability)
	}
	if extension != "" && !slices.Contains(m.extensions, extension) {
		m.extensions = append(m.extensions, extension)
	}
}

func (m *module) decorate(target id, decoration spv.Decoration, operands ...id) {
	m.decorations.add(spv.OpDecorate, append([]id{target, id(decoration)}, operands...)...)
}

func (m *module) decorateMember(target id, member int, decoration spv.Decoration, operands ...id) {
	m.decorations.add(spv.OpMemberDecorate, append([]id{target, id(member), id(decoration)}, operands...)...)
}

func (m *module) declareGroupSize(shader Shader) {
	if shader.GroupSize[0] != 0 {
		return
	}
	size := m.newID()
	operands := []id{m.typeOf(ir.I32.Vector(3)), size}
	for _, spec := range shader.GroupSizeIDs {
		operands = append(operands, m.specConstant(spec))
	}
	m.declarations.add(spv.OpSpecConstantComposite, operands...)
	m.decorate(size, spv.DecorationBuiltIn, id(spv.BuiltInWorkgroupSize))
}

// reconverge asks for what sub-group functions rely on: that all of a sub-group reaches them together.
func (m *module) reconverge(entry id, modes *section) {
	isOfSubgroups := func(c spv.Capability) bool {
		return spv.CapabilityGroupNonUniform <= c && c <= spv.CapabilityGroupNonUniformQuad
	}
	if m.target.SubgroupReconvergence && slices.ContainsFunc(m.capabilities, isOfSubgroups) {
		m.need(spv.CapabilityGroupNonUniform, "SPV_KHR_subgroup_uniform_control_flow")
		modes.add(spv.OpExecutionMode, entry, id(spv.ExecutionModeSubgroupUniformControlFlowKHR))
	}
}

func (m *module) assemble(f *ir.Body, shader Shader) []uint32 {
	entry, void := m.newID(), m.typeOf(ir.Void)
	signature := m.declareType(spv.OpTypeFunction, void)
	var modes section
	size := shader.GroupSize
	modes.add(spv.OpExecutionMode, entry, id(spv.ExecutionModeLocalSize), max(size[0], 1), max(size[1], 1), max(size[2], 1))
	m.floatControls(f, entry, &modes)
	m.reconverge(entry, &modes)
	model := spv.MemoryModelGLSL450
	if m.memoryModel {
		model = spv.MemoryModelVulkan
		m.need(spv.CapabilityVulkanMemoryModel, "SPV_KHR_vulkan_memory_model")
		m.need(spv.CapabilityVulkanMemoryModelDeviceScope, "")
	}
	addressing := spv.AddressingModelLogical
	if slices.Contains(m.capabilities, spv.CapabilityPhysicalStorageBufferAddresses) {
		addressing = spv.AddressingModelPhysicalStorageBuffer64
	}
	start, version, reached := m.newID(), spv.Version(1, 3), m.inputs
	if m.laysOutLocal() {
		version, reached = spv.Version(1, 4), m.globals
	}

	out := make(section, 0, len(m.code)+len(m.declarations)+len(m.decorations)+len(m.locals)+256)
	out = append(out, spv.Magic, version, 0, m.bound, 0)
	for _, capability := range m.capabilities {
		out.add(spv.OpCapability, id(capability))
	}
	for _, extension := range m.extensions {
		out.add(spv.OpExtension, spv.StringWords(extension)...)
	}
	out.add(spv.OpExtInstImport, append([]id{m.glsl}, spv.StringWords("GLSL.std.450")...)...)
	out.add(spv.OpMemoryModel, id(addressing), id(model))
	out.add(spv.OpEntryPoint, slices.Concat([]id{id(spv.ExecutionModelGLCompute), entry}, spv.StringWords(EntryPoint), reached)...)
	out = append(append(out, modes...), m.fileNames...)
	const maxNameLength = 256
	out.add(spv.OpName, append([]id{entry}, spv.StringWords(fmt.Sprintf("%.*s", maxNameLength, f.Func.Name))...)...)
	out = append(append(out, m.decorations...), m.declarations...)
	out.add(spv.OpFunction, void, entry, id(spv.FunctionControlNone), signature)
	out.add(spv.OpLabel, start)
	out = append(out, m.locals...)
	out.add(spv.OpBranch, m.label(f.Entry()))
	out = append(out, m.code...)
	out.add(spv.OpFunctionEnd)
	return out
}
