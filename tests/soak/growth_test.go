package soak

import (
	"fmt"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"scoria/tests/harness"
	"scoria/tests/hosts"
)

// growthSizes has the smaller size of each kind of work in growth.c.
var growthSizes = []struct {
	kind string
	size int
}{
	{"statements", 2000}, {"branches", 1000}, {"functions", 2000}, {"chain", 400}, {"array", 32768}, {"nest", 32},
	{"commands", 10_000}, {"unordered", 10_000}, {"buffers", 20_000},
}

// cost runs growth.c, and returns its processor time and peak memory. SPIR-V validation would dominate both.
func cost(tb testing.TB, program, kind string, size int) (seconds, kib float64) {
	tb.Helper()
	result := harness.Exec(tb, []string{"SCORIA_CACHE_DIR=off", "SCORIA_VERIFY=off", "MESA_SHADER_CACHE_DISABLE=true"}, program, kind, strconv.Itoa(size))
	require.NoError(tb, result.Err, result.Stderr)
	_, err := fmt.Sscan(result.Stdout, &seconds, &kib)
	require.NoError(tb, err)
	return seconds, kib
}

// BenchmarkGrowth reports what ten times the work costs, and how much of a core an idle process uses.
func BenchmarkGrowth(b *testing.B) {
	program := hosts.Build(b, "growth")
	for _, work := range growthSizes {
		b.Run(work.kind, func(b *testing.B) {
			var seconds, memory [2]float64
			for b.Loop() {
				for i, size := range []int{work.size, 10 * work.size} {
					s, kib := cost(b, program, work.kind, size)
					seconds[i], memory[i] = seconds[i]+s, memory[i]+kib
				}
			}
			b.ReportMetric(seconds[1]/seconds[0], "×time")
			b.ReportMetric(memory[1]/memory[0], "×memory")
		})
	}
	for _, kind := range []string{"idle", "waiting"} {
		b.Run(kind, func(b *testing.B) {
			var used float64
			for b.Loop() {
				s, _ := cost(b, program, kind, 1)
				used += s
			}
			b.ReportMetric(100*used/float64(b.N), "%core")
		})
	}
}
