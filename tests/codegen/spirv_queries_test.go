package codegen

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/compiler/spirv/spv"
	"scoria/compiler/spirv/tools"
	"scoria/tests/harness"
	"scoria/tools/cl"
)

// declaring assembles spirvKernel with declarations of capabilities and extensions in front.
func declaring(s *harness.Session, needs, declarations, body string) []byte {
	s.T.Helper()
	text := strings.Replace(fmt.Sprintf(spirvKernel, "", declarations, body), "%std =", needs+"\n%std =", 1)
	words, err := tools.Assemble(strings.ReplaceAll(text, ";", "\n"), spv.Version(1, 6))
	require.NoError(s.T, err)
	return spv.Bytes(words)
}

func answerOf(s *harness.Session, module []byte) int32 {
	s.T.Helper()
	buffer := harness.Buffer(s, []int32{-7, 3})
	s.Launch(s.KernelOf(programOfIL(s, module), "k"), cl.Global(1), buffer)
	return harness.Read[int32](s, buffer)[0]
}

func TestModulesMayDeclareAllThatTheDeviceLists(t *testing.T) {
	s := harness.Open(t)
	capabilities, err := cl.InfoSlice[spv.Capability](s.Device, cl.DEVICE_SPIRV_CAPABILITIES)
	require.NoError(t, err)
	extensions, err := cl.InfoStrings(s.Device, cl.DEVICE_SPIRV_EXTENSIONS)
	require.NoError(t, err)
	sets, err := cl.InfoStrings(s.Device, cl.DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS)
	require.NoError(t, err)
	assert.Contains(t, capabilities, spv.CapabilityPipes)
	assert.Contains(t, extensions, "SPV_KHR_bit_instructions")
	assert.Contains(t, sets, "OpenCL.std")

	var needs strings.Builder
	for _, c := range capabilities {
		fmt.Fprintf(&needs, "OpCapability !%d\n", uint32(c))
	}
	for _, name := range extensions {
		fmt.Fprintf(&needs, "OpExtension %q\n", name)
	}
	for i, name := range sets {
		fmt.Fprintf(&needs, "%%set%d = OpExtInstImport %q\n", i, name)
	}
	assert.EqualValues(t, -4, answerOf(s, declaring(s, needs.String(), "", "%r = OpIAdd %int %x %y")))
}

func TestSPIRVOfUniformArithmetic(t *testing.T) {
	const needs = `OpCapability Groups; OpCapability GroupUniformArithmeticKHR; OpExtension "SPV_KHR_uniform_group_instructions"`
	s := harness.Open(t)
	// The only work-item of a group finds each operation's identity before it.
	for body, want := range map[string]int32{
		"%r = OpGroupIMulKHR %int %c2 ExclusiveScan %x":                                                     1,
		"%r = OpGroupBitwiseAndKHR %int %c2 ExclusiveScan %x":                                               -1,
		"%r = OpGroupBitwiseXorKHR %int %c2 Reduce %x":                                                      -7,
		"%no = OpIEqual %bool %x %y; %b = OpGroupLogicalAndKHR %bool %c2 ExclusiveScan %no" + spirvFromBool: 1,
	} {
		assert.Equal(t, want, answerOf(s, declaring(s, needs, "", body)), body)
	}
}

func TestSPIRVReadsTheClockOrIsRefused(t *testing.T) {
	s := harness.Open(t)
	module := declaring(s, `OpCapability ShaderClockKHR; OpExtension "SPV_KHR_shader_clock"`, "%halves = OpTypeVector %int 2",
		`%first = OpReadClockKHR %halves %c3; %then = OpReadClockKHR %long %c3; %before = OpBitcast %long %first
		%passed = OpISub %long %then %before; %top = OpShiftRightLogical %long %then %c3; %b = OpULessThan %bool %passed %top`+spirvFromBool)
	if s.Device.Has("cl_khr_kernel_clock") {
		assert.EqualValues(t, 1, answerOf(s, module))
		return
	}
	program, err := s.Context.CreateProgramWithIL(module)
	s.Own(program, err)
	assert.ErrorIs(t, program.Build(""), cl.BUILD_PROGRAM_FAILURE)
}

func TestKernelGetsTheNumberOfSubgroupsThatItRequires(t *testing.T) {
	text := "OpCapability SubgroupDispatch" + fmt.Sprintf(spirvKernel, "OpExecutionMode %k SubgroupsPerWorkgroup 3; OpDecorate %count BuiltIn NumSubgroups",
		"%input = OpTypePointer Input %int; %count = OpVariable %input Input", "%r = OpLoad %int %count")
	text = strings.NewReplacer(`"k"`, `"k" %count`, ";", "\n").Replace(text)
	words, err := tools.Assemble(text, spv.Version(1, 2))
	require.NoError(t, err)
	s := harness.Open(t)
	k, out := s.KernelOf(programOfIL(s, spv.Bytes(words)), "k"), harness.Zeros[int32](s, 2)
	count, err := k.SubGroupInfo(s.Device, cl.KERNEL_COMPILE_NUM_SUB_GROUPS, nil, 1)
	require.NoError(t, err)
	assert.Equal(t, []int{3}, count)
	local, err := k.SubGroupInfo(s.Device, cl.KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, count, 1)
	require.NoError(t, err)

	s.Launch(k, cl.Global(4*local[0]), out)
	assert.EqualValues(t, 3, harness.Read[int32](s, out)[0])
	assert.ErrorIs(t, s.Queue.Launch(k, cl.Global(4*local[0]).In(local[0]/3)), cl.INVALID_WORK_GROUP_SIZE)
}
