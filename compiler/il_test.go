package compiler

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/compiler/spirv"
	"scoria/compiler/spirv/spv"
)

func TestReaderKnowsEveryOfferedExtension(t *testing.T) {
	for _, offer := range spirvOffers {
		for name := range strings.FieldsSeq(offer.extensions) {
			assert.True(t, spirv.KnowsExtension(name), name)
		}
	}
}

func TestUnknownExtensionIsNamedInTheBuildLog(t *testing.T) {
	name := spv.StringWords("SPV_NEW_thing")
	words := append([]uint32{spv.Magic, spv.Version(1, 0), 0, 1, 0, uint32(1+len(name))<<16 | uint32(spv.OpExtension)}, name...)
	il, err := ParseIL(spv.Bytes(words))
	require.NoError(t, err)
	_, log, err := New(testTarget, Config{}).Build(il, "")
	require.Error(t, err)
	assert.Contains(t, log, "uses SPV_NEW_thing")
}
