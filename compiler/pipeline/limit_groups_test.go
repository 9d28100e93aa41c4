package pipeline

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/compiler/ir"
	"scoria/compiler/layout"
)

func nestedIfs(depth int, then string) string {
	return "kernel void k(global int *p) { int i = get_global_id(0);" +
		strings.Repeat("if (atomic_inc(p + i)) {", depth) + strings.Repeat("atomic_dec(p); }", depth) + then + "}"
}

func adreno(faults layout.Faults) layout.Target {
	target := desktop
	target.MaxGroupSize, target.Faults = 1024, faults
	return target
}

func TestNestingLimitsGroupsWithBarriers(t *testing.T) {
	const barrier = "barrier(CLK_GLOBAL_MEM_FENCE); p[i]++;"
	long, short := layout.Faults{SharedBranchStack: true}, layout.Faults{SharedBranchStack: true, ShortBranchStack: true}
	for _, c := range []struct {
		faults layout.Faults
		depth  int
		then   string
		want   uint32
	}{
		{long, 13, barrier, 1024}, {long, 14, barrier, 896}, {long, 29, barrier, 512}, {long, 100, barrier, 256},
		{short, 5, barrier, 1024}, {short, 13, barrier, 512}, {short, 61, barrier, 128},
		{long, 100, "p[i]++;", 1024}, {layout.Faults{}, 100, barrier, 1024},
	} {
		target := adreno(c.faults)
		k, _, err := lowerSource(t, nestedIfs(c.depth, c.then), target, layout.Variant{})
		require.NoError(t, err)
		assert.Equal(t, c.want, target.GroupLimit(k), "%+v", c)
	}
	// Selections are laid out flat beyond a depth, and loops cannot be.
	loops := strings.ReplaceAll(nestedIfs(62, barrier), "if (", "while (")
	_, _, err := lowerSource(t, loops, adreno(short), layout.Variant{})
	assert.ErrorContains(t, err, "which is more than this driver can run")
}

func TestOnlyLoopsThatUnrollFlatAreLeftToTheDriver(t *testing.T) {
	for loop, want := range map[string]int{
		"for (int j = 0; j < get_local_size(0); j++) atomic_inc(p);": 0,
		"for (int j = 0; j < n; j++) atomic_inc(p);":                 1,
		"for (int j = 0; j < 30; j++) if (atomic_inc(p)) break;":     1,
	} {
		target := adreno(layout.Faults{SharedBranchStack: true})
		target.DisabledPasses = "unroll,unroll-partly"
		source := "kernel void k(global int *p, int n) {" + loop + "barrier(CLK_GLOBAL_MEM_FENCE); p[1]++; }"
		_, body, err := lowerSource(t, source, target, layout.Variant{})
		require.NoError(t, err)
		kept := 0
		for _, b := range body.Blocks {
			if b.Unroll == ir.UnrollNever {
				kept++
			}
		}
		assert.Equal(t, want, kept, loop)
	}
}
