package bench

import (
	"bytes"
	"encoding/xml"
	"errors"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/compiler/spirv/spv"
	"scoria/compiler/spirv/tools"
	"scoria/tools/clrun"
)

func cells(samples ...[]float64) []Cell {
	all := make([]Cell, len(samples))
	for i, s := range samples {
		all[i].Samples = s
	}
	return all
}

func sampleReport() *Report {
	return NewReport([]Platform{{Name: "Ours", Device: "<A & B>"}, {Name: "Theirs"}}, []Result{
		{Row{Name: "wait", Unit: microseconds}, cells([]float64{1, 2, 3, 4, 100}, []float64{6})},
		{Row{Name: "fast", Unit: "GB/s", Kernel: true}, cells([]float64{80}, []float64{10})},
		{Row{Name: "slow", Unit: "GB/s", Kernel: true}, cells([]float64{5}, []float64{10})},
	}, false)
}

func TestRatiosAreOfSpeed(t *testing.T) {
	report := sampleReport()
	assert.Equal(t, &Spread{2, 3, 4}, report.Rows[0].Cells[0].Figure)
	assert.Equal(t, &Spread{1.5, 2, 3}, report.Rows[0].Cells[1].Ratio, "half the time is twice the speed")
	assert.Equal(t, 8.0, report.Rows[1].Cells[1].Ratio.Median)
	assert.InDelta(t, 2, report.Platforms[1].KernelRatio, 1e-12)
	assert.False(t, report.Failed())
}

func TestFailedKernelLeavesNoMean(t *testing.T) {
	results := sampleReport().Rows
	results[2].Cells[0] = failed(errors.New("wrong result"))
	report := NewReport([]Platform{{Name: "Ours"}, {Name: "Theirs"}}, results, false)
	assert.True(t, report.Failed())
	assert.Zero(t, report.Platforms[1].KernelRatio)
	var table bytes.Buffer
	require.NoError(t, report.WriteTable(&table))
	assert.Contains(t, table.String(), "FAILED")
	assert.Contains(t, table.String(), "slow on Ours: wrong result")
}

func TestUnsupportedKernelIsLeftOutOfTheMean(t *testing.T) {
	results := sampleReport().Rows
	results[2].Cells[1] = failed(clrun.ErrUnsupported)
	report := NewReport([]Platform{{Name: "Ours"}, {Name: "Theirs"}}, results, false)
	assert.False(t, report.Failed())
	assert.InDelta(t, 8, report.Platforms[1].KernelRatio, 1e-12)
}

func TestChartEscapesNames(t *testing.T) {
	var svg struct {
		Texts []string `xml:"text"`
	}
	require.NoError(t, xml.Unmarshal(sampleReport().Chart(), &svg))
	assert.Contains(t, svg.Texts, "Speed of Ours on <A & B>")
	assert.Contains(t, svg.Texts, "8.00")
}

func TestChecksCatchWrongResults(t *testing.T) {
	one := func(int) float64 { return 1 }
	assert.NoError(t, near([]float32{1, 1.05}, 0.1, one))
	assert.Error(t, near([]float32{1.2, 1}, 0.1, one))
	assert.Error(t, near([]float32{1, float32(math.NaN())}, 0.1, one))
	assert.ErrorContains(t, equal([]int{0, 1, 3}, func(i int) int { return i }), "element 2 is 3, not 2")
}

func TestRowPatterns(t *testing.T) {
	chosen, err := Rows([]string{"transfer-*", "startup"})
	require.NoError(t, err)
	assert.Len(t, chosen, 3)
	_, err = Rows([]string{"nonesuch"})
	assert.ErrorContains(t, err, "nonesuch")
}

func TestFloorShadersAreValid(t *testing.T) {
	for row, kernel := range floorKernels {
		words, err := spv.Assemble(kernel.shader.assembly())
		require.NoError(t, err, row)
		assert.NoError(t, tools.Validate(words, tools.VulkanFor(spv.Version(1, 3))), row)
		assert.Len(t, kernel.problem(sizer{small: true}).inputs, len(kernel.shader.elements)-1, row)
	}
}
