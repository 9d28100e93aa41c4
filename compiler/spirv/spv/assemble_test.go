package spv

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAssemble(t *testing.T) {
	words, err := Assemble("%long = OpTypeInt 64 0 ; unsigned\n\n%big = OpConstant %long 0x100000002\nOpExtension \"abcd\"")
	require.NoError(t, err)
	assert.Equal(t, []uint32{
		Magic, Version(1, 3), 0, 3, 0,
		4<<16 | uint32(OpTypeInt), 1, 64, 0,
		5<<16 | uint32(OpConstant), 1, 2, 2, 1,
		3<<16 | uint32(OpExtension), 0x64636261, 0,
	}, words)
}

func TestAssembleNamesTheBadLine(t *testing.T) {
	for line, want := range map[string]string{
		"OpAbacus":                          "line 2: there is no instruction OpAbacus",
		"OpLabel":                           "line 2: OpLabel has the wrong form",
		"%x = OpLoad":                       "line 2: OpLoad has the wrong form",
		"OpCapability Abacus":               "line 2: Abacus is no id",
		"%x = OpConstant %uint 0x100000000": "line 2: 0x100000000 is no id",
	} {
		_, err := Assemble("%uint = OpTypeInt 32 0\n" + line)
		assert.ErrorContains(t, err, want)
	}
}
