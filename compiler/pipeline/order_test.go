package pipeline

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"scoria/compiler/ir"
)

func TestTheTableMeetsItsConstraints(t *testing.T) {
	assert.NoError(t, checkOrder(rows(), constraints))
}

func TestBrokenConstraintsAreReported(t *testing.T) {
	reversed := rows()
	slices.Reverse(reversed)
	for _, c := range constraints {
		assert.ErrorContains(t, checkOrder(reversed, constraints), c.first+" must run before "+c.then)
	}
	assert.Error(t, checkOrder(rows(), []constraint{{"inline", "no-such-pass", ""}}))
	assert.Error(t, checkOrder(append(rows(), pass{name: "tidy"}), constraints))
}

func TestStagesJoinUpAndPassesKnowOnlyWhatTheirsHas(t *testing.T) {
	for _, p := range functionStage.passes {
		assert.IsNotType(t, onKernel(nil), p.run, p.name)
	}
	reached := functionStage.to
	for _, s := range kernelStages {
		assert.Equal(t, reached, s.from)
		reached = s.to
		for _, p := range s.passes {
			assert.IsNotType(t, onFunction(nil), p.run, p.name)
		}
	}
	assert.Equal(t, ir.Structured, reached)
}
