//go:build !nospirvtools

package tools

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/compiler/spirv/spv"
)

const shader = `
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
%void = OpTypeVoid
%type = OpTypeFunction %void
%main = OpFunction %void None %type
%entry = OpLabel
OpReturn
OpFunctionEnd`

func TestRoundTrip(t *testing.T) {
	words, err := Assemble(shader, spv.Version(1, 3))
	require.NoError(t, err)
	require.NoError(t, Validate(words, Vulkan11))
	text, err := Disassemble(words)
	require.NoError(t, err)
	assert.Contains(t, text, "LocalSize 1 1 1")
}

func TestValidateRefuses(t *testing.T) {
	words, err := Assemble(strings.Replace(shader, "OpReturn", "", 1), spv.Version(1, 3))
	require.NoError(t, err)
	require.ErrorContains(t, Validate(words, Vulkan11), "block")

	words, err = Assemble(shader, spv.Version(1, 5))
	require.NoError(t, err)
	require.ErrorContains(t, Validate(words, Vulkan11), "version")
	require.NoError(t, Validate(words, VulkanFor(words[spv.HeaderVersion])))
	require.Error(t, Validate(nil, Universal))
}

func TestAssembleRefuses(t *testing.T) {
	_, err := Assemble("OpNonsense", spv.Version(1, 0))
	require.ErrorContains(t, err, "OpNonsense")
}
