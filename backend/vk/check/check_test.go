package check

import (
	"encoding/binary"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/backend"
	"scoria/compiler/layout"
)

type buffer struct{ backend.Buffer }

// kernel writes to two global arguments and a local one, with a cell of two words for each four bytes.
func kernel(divisible bool) *layout.Kernel {
	variable := func(arg int) layout.CheckedVariable {
		return layout.CheckedVariable{Arg: arg, IsLocal: arg == 2, CellWords: 2, Granule: 2, Written: true}
	}
	return &layout.Kernel{Divisible: divisible, Checks: &layout.Checks{
		Places:    []layout.Place{{Line: 1, Action: layout.Writes}, {Line: 2, Memory: "image"}, {Line: 3, Action: layout.WaitsForGroup}},
		Variables: []layout.CheckedVariable{variable(0), variable(1), variable(2)},
		Sites:     [][]int{{0, 1}},
		Tags:      layout.TagFormat{ItemBits: 10, SiteBits: 2, SiteShift: [2]uint8{24, 10}},

		HasBarriers: true, SubgroupSize: 8,
	}}
}

func launch(groups uint64) *backend.Launch {
	return &backend.Launch{
		Args: []backend.Arg{
			{Memory: backend.Span{Buffer: new(buffer), Size: 1 << 20}}, {Memory: backend.Span{Buffer: new(buffer), Size: 64}}, {AskedLocalSize: 1024},
		},
		Range: backend.NDRange{Global: [3]uint64{64 * groups, 1, 1}, Local: [3]uint64{64, 1, 1}},
	}
}

func TestShadowsThatDoNotFitAreLeftOutAndNamed(t *testing.T) {
	hasShadow := func(p *Plan) (has [3]bool) {
		for i := range has {
			has[i] = *p.fact(layout.FactShadow, i) != 0
		}
		return has
	}
	for _, c := range []struct {
		divisible bool
		limit     uint64
		want      [3]bool
		gap       string
	}{
		{true, 1 << 30, [3]bool{true, true, true}, ""},
		{true, 1 << 20, [3]bool{false, true, true}, "races in global argument 0"},
		{false, 8 << 20, [3]bool{true, true, false}, "local memory"},
	} {
		p := NewPlan(kernel(c.divisible), launch(10_000), c.limit)
		assert.Equal(t, c.want, hasShadow(p), "%+v", c)
		assert.LessOrEqual(t, p.Size, c.limit)
		assert.Equal(t, p.Size, p.Areas+p.AreaBytes(p.Groups))
		assert.Equal(t, c.divisible, p.Groups < 10_000)
		if c.gap == "" {
			assert.Empty(t, p.Gaps)
		} else if assert.Len(t, p.Gaps, 1) {
			assert.Contains(t, p.Gaps[0], c.gap)
		}
	}
}

func TestTheOtherAccessIsNamedOnlyAsFarAsItsTagTells(t *testing.T) {
	other := func(groups uint64) (line int, hasItem bool) {
		code := kernel(true)
		report := make([]byte, code.Checks.ReportSize())
		record := layout.Record{Claimed: 1, Item: 1 << layout.VariableShift, High: 2<<24 | 70}
		_, err := binary.Encode(report[layout.RecordOffset(0, layout.Race):], binary.LittleEndian, record)
		require.NoError(t, err)
		event := NewPlan(code, launch(groups), 1<<30).Read("k", report).Findings[0].Other
		return event.Line, event.Item != nil && event.Item.Global[0]%(1<<24) == 70
	}
	for groups, want := range map[uint64]struct {
		line    int
		hasItem bool
	}{1 << 18: {2, true}, 1 << 19: {2, true}, 1 << 20: {0, true}, 1 << 21: {0, false}} {
		line, hasItem := other(groups)
		assert.Equal(t, want.line, line, groups)
		assert.Equal(t, want.hasItem, hasItem, groups)
	}
}

// A store through a pointer that could not be traced may land in the report.
func FuzzRead(f *testing.F) {
	f.Add([]byte{0xff})
	f.Add([]byte{1, 0, 0, 0})
	f.Add([]byte{0, 0x10, 1, 0})
	f.Fuzz(func(t *testing.T, pattern []byte) {
		code := kernel(true)
		report := make([]byte, code.Checks.ReportSize())
		for rest := report; len(pattern) > 0 && len(rest) > 0; {
			rest = rest[copy(rest, pattern):]
		}
		for _, finding := range NewPlan(code, launch(3), 1<<30).Read("k", report).Findings {
			assert.Contains(t, finding.String(), "in kernel k")
			assert.Contains(t, finding.Brief(), "kernel k")
		}
	})
}
