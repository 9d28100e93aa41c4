package compiler

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"scoria/compiler/layout"
	"scoria/compiler/spirv/spv"
)

func TestSubgroupFunctionsAskForReconvergence(t *testing.T) {
	target := testTarget
	target.SubgroupSize, target.SubgroupOps = 16, layout.SubgroupClustered<<1-1
	requests := func(expression string) int {
		all := instructionsOf(t, target, expression, "-cl-std=CL3.0")
		return count(all, spv.OpExecutionMode, 2, uint32(spv.ExecutionModeSubgroupUniformControlFlowKHR))
	}
	assert.Zero(t, requests("sub_group_reduce_add(a)"), "the device does not offer it")
	target.SubgroupReconvergence = true
	assert.Equal(t, 1, requests("sub_group_reduce_add(a)"))
	assert.Zero(t, requests("a + b"))
}
