package pipeline

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"scoria/compiler/layout"
)

func TestOnlyKernelsThatWaitForLaterGroupsAreIndivisible(t *testing.T) {
	const (
		head = `kernel void k(volatile global int *flags, global int *count, global int *out, global const int *in, int n) {
			int i = get_global_id(0), lane = get_local_id(0); local int shared;`
		byID     = "int g = get_group_id(0);"
		byTicket = "if (lane == 0) shared = atomic_inc(count); barrier(CLK_LOCAL_MEM_FENCE); int g = shared;"
		lookBack = `atomic_xchg(&flags[g], 1); int sum = 0;
			for (int p = g - 1; p >= 0;) { int f = atomic_or(&flags[p], 0); sum += f; if (f == 2) break; if (f == 1) p--; }
			atomic_xchg(&flags[g], 2); out[g] = sum;`
	)
	for name, c := range map[string]struct {
		body      string
		divisible bool
	}{
		"no sharing":      {"for (int j = 0; j < in[i]; j++) out[i] += j;", true},
		"histogram":       {"for (int j = i; in[j] != 0; j++) atomic_inc(&count[in[j]]);", true},
		"appending":       {"for (int j = 0; j < n; j++) { int at = atomic_inc(count); if (at < 99) out[at] = j; }", true},
		"last group sums": {"mem_fence(CLK_GLOBAL_MEM_FENCE); if (atomic_inc(count) == n) for (int j = 0; j < n; j++) *out += flags[j];", true},
		"global fences":   {"for (int j = 0; j < n; j++) { out[i] += out[i ^ 1]; barrier(CLK_GLOBAL_MEM_FENCE); }", true},
		"retry by loading": {`union { int i; float f; } old, sum;
			do { old.i = *flags; sum.f = old.f + 1; } while (atomic_cmpxchg(flags, old.i, sum.i) != old.i);`, true},
		"retry with the result": {"int old, seen = *count; do { old = seen; seen = atomic_cmpxchg(count, old, old * 3); } while (seen != old);", true},
		"chained scan":          {byID + "if (g > 0) while (flags[g - 1] == 0); flags[g] = 1;", true},
		"look-back by id":       {byID + lookBack, true},
		"look-back by ticket":   {byTicket + lookBack, true},
		"look-back by lanes":    {byID + "flags[g] = 1; while (flags[g - 1 - lane] == 0);", true},

		"global barrier":       {"atomic_inc(count); while (atomic_add(count, 0) < n);", false},
		"barrier by swapping":  {"atomic_inc(count); while (atomic_cmpxchg(count, n, n) != n);", false},
		"barrier with timeout": {"atomic_inc(flags); for (int j = 0; j < n; j++) if (*flags == 64) break;", false},
		"barrier by fences":    {"atomic_inc(count); while (*count < n) mem_fence(CLK_GLOBAL_MEM_FENCE);", false},
		"barrier by a flag":    {"bool done = false; while (!done) { if (*flags == n) { done = true; *out = 1; } }", false},
		"relayed barrier": {`do { barrier(CLK_LOCAL_MEM_FENCE); if (lane == 0) shared = *flags;
			barrier(CLK_LOCAL_MEM_FENCE); } while (shared < n);`, false},
		"barrier by slots":       {byID + "flags[g] = 1; for (int p = 0; p < n; p++) while (flags[p] == 0);", false},
		"next neighbour":         {byID + "flags[g] = 1; while (flags[g + 1] == 0);", false},
		"look-ahead":             {byID + "flags[g] = 1; for (int p = g - 1; p < n; p++) while (flags[p] == 0);", false},
		"slot of a later group":  {byID + "flags[g - 2] = 1; while (flags[g - 1] == 0);", false},
		"groups in reverse":      {"int g = n - get_group_id(0);" + lookBack, false},
		"ticket that is no rank": {"if (lane == 0) shared = n - atomic_inc(count); barrier(CLK_LOCAL_MEM_FENCE); int g = shared;" + lookBack, false},
	} {
		k, _ := mustLower(t, head+c.body+"}", layout.Variant{})
		assert.Equal(t, c.divisible, k.Divisible, name)
	}
}
