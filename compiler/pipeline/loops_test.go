package pipeline

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/compiler/analysis"
	"scoria/compiler/interpret"
	"scoria/compiler/ir"
	"scoria/compiler/layout"
)

// subject is a kernel of (global ulong *out, long a, long b, long c), as it was written and as it was lowered.
type subject struct {
	module          *ir.Module
	source, lowered *ir.Body
	kernel          *layout.Kernel
	target          layout.Target
}

func newSubject(t *testing.T, body string, target layout.Target) subject {
	t.Helper()
	return newSubjectWith(t, "", body, target)
}

// newSubjectWith puts some functions before the kernel.
func newSubjectWith(t *testing.T, functions, body string, target layout.Target) subject {
	t.Helper()
	source := functions + "kernel void k(global ulong *out, long a, long b, long c) {\n" + body + "\n}"
	k, lowered, err := lowerSource(t, source, target, layout.Variant{})
	require.NoError(t, err)
	module, _ := compileSource(t, source, target)
	return subject{module, module.Kernels()[0].Generate(), lowered, k, target}
}

// check runs both forms on a buffer of distinct words.
func (s subject) check(t *testing.T, a, b, c int64) {
	t.Helper()
	want := make([]byte, 1<<13)
	for i := range want {
		want[i] = byte(i*i>>3 + i)
	}
	got := slices.Clone(want)
	launchOn := func(out []byte) interpret.Launch {
		args := []interpret.Arg{{Buffer: &interpret.Buffer{Bytes: out}}}
		for _, arg := range []int64{a, b, c} {
			args = append(args, interpret.Arg{Bytes: binary.LittleEndian.AppendUint64(nil, uint64(arg))})
		}
		return oneWorkItem(args...)
	}
	_, err := interpret.Source(t.Context(), s.module, s.source.Func, launchOn(want))
	require.NoError(t, err, "for %d, %d, %d", a, b, c)
	_, err = interpret.Lowered(t.Context(), s.lowered, s.kernel, &s.target, launchOn(got))
	require.NoError(t, err, "for %d, %d, %d:\n%s", a, b, c, s.lowered)
	if !slices.Equal(want, got) {
		require.Fail(t, "the results differ", "for %d, %d, %d:\nwant %x\ngot  %x\n%s", a, b, c, want[:32], got[:32], s.lowered)
	}
}

func hasOp(op ir.Op) func(*ir.Value) bool { return func(v *ir.Value) bool { return v.Op == op } }

// Each loop runs from near a limit of its types, or towards one, for every small count.
func TestPartlyUnrolledLoopsKeepTheirCounts(t *testing.T) {
	const visit = "{ s = s * 31 + i; out[1 + (s & 1)] = s; }"
	for _, c := range []struct {
		loop string
		// direction is the sign of limit less start.
		direction int64
		exact     bool // it must arrive at its limit
	}{
		{"for (T i = a; i < (L)b; i += (T)c) V", 1, false},
		{"for (T i = a; i <= (L)b; i += (T)c) V", 1, false},
		{"for (T i = a; (L)b > i; i++) V", 1, false},
		{"for (T i = a; i > (L)b; i += (T)-c) V", -1, false},
		{"for (T i = a; i >= (L)b; i -= 2) V", -1, false},
		{"T i = a; do V while ((i += (T)c) < (L)b);", 1, false},
		{"for (T i = a; ; i++) { if (i >= (L)b) break; V }", 1, false},
		{"_Pragma(\"unroll 3\") for (T i = a; i < (L)b; i += (T)c) V", 1, false},
		{"for (T i = a; i != (L)b; i++) V", 1, true},
		{"for (T i = a; i-- != (L)b;) V", -1, true},
	} {
		for _, types := range []struct {
			counter, limit string
			low, high      int64
		}{
			{"int", "int", math.MinInt32, math.MaxInt32}, {"uint", "uint", 0, math.MaxUint32},
			{"long", "long", math.MinInt64, math.MaxInt64}, {"ulong", "ulong", 0, -1},
			{"int", "long", math.MinInt32, math.MaxInt32}, {"uint", "ulong", 0, math.MaxUint32}, {"int", "ulong", 0, math.MaxInt32},
		} {
			t.Run(fmt.Sprint(c.loop, types.counter, types.limit), func(t *testing.T) {
				s := newSubject(t, fmt.Sprintf("typedef %s T; typedef %s L;\n#define V %s\nulong s = 0; %s out[0] = s;", types.counter, types.limit, visit, c.loop), desktop)
				if types.counter == types.limit || !c.exact && c.direction > 0 {
					assert.Greater(t, count(s.lowered, hasOp(ir.OpStore)), 4, "it is not unrolled")
				}
				const margin, longest = 3, 27
				for _, middle := range []int64{types.low + margin + longest, types.high - margin - longest, types.low + (types.high-types.low)>>1&math.MaxInt64} {
					for distance := int64(-2); distance <= longest; distance++ {
						for step := int64(1); step <= margin && (distance >= 0 || !c.exact); step++ {
							s.check(t, middle, middle+c.direction*distance, step)
						}
					}
				}
			})
		}
	}
}

func TestPartlyUnrolledLoopsTakeLongSteps(t *testing.T) {
	for _, c := range []struct {
		counter            string
		start, limit, step int64
	}{
		{"int", math.MinInt32, math.MaxInt32 - 1<<28, 1 << 28},
		{"int", 0, 10, 1 << 30},
		{"int", math.MinInt32, math.MaxInt32 - 1<<25, 1 << 25},
		{"ulong", 1, 1 << 33, 1<<25 - 1},
		{"int", 5, 5, 0},
		{"int", 5, -9, -1},
		{"uint", 0, math.MaxUint32, math.MaxUint32 / 5},
		{"uint", 7, 9, -1},
		{"long", 0, 1 << 35, 1 << 29},
		{"long", -1 << 62, 1 << 62, 1 << 59},
	} {
		s := newSubject(t, fmt.Sprintf("for (%s i = a; i < (%[1]s)b; i += (%[1]s)c) out[0] = out[0] * 3 + i + 1;", c.counter), desktop)
		s.check(t, c.start, c.limit, c.step)
	}
}

func TestReducedAddressesFollowTheirIndices(t *testing.T) {
	for _, index := range []string{
		"i", "i * n + j", "(i + 1) * (n + j) + 2", "500 - i * n", "(j * n + i) * 3 + 1", "i * j * n + i", "(long)i * n - j + 9",
		"i * i", "(uint)(i * n + j)", "(char)(i * 40) + 128", "i + k", "k * n - 1 + j", "(i * n) % 7", "(i + 0x7ffffff0u + 0x80000010u)",
	} {
		for _, use := range []string{"s = s * 5 + out[X] + out[X + 1];", "if (i > 2 && i != n) out[X] += i;"} {
			body := fmt.Sprintf("#define X (%s)\nint n = b, j = c; ulong s = 0; for (int i = 1, k = 3; i < (int)a; i++, k += j) %s out[0] = s;", index, use)
			for _, target := range []layout.Target{desktop, phone, software, binding(desktop)} {
				s := newSubject(t, body, target)
				for trips := range int64(12) {
					s.check(t, trips, 1+trips%4, 5-trips%3)
				}
			}
		}
	}
}

// An index that would overflow in an iteration that does not use it must not spoil the others.
func TestReducedAddressesSurviveUnusedOverflow(t *testing.T) {
	for _, target := range []layout.Target{desktop, binding(desktop)} {
		newSubject(t, "for (int i = a; i < 1; i++) if (i == 0) out[i * (int)b + 2] = 7;", target).check(t, -9, 1<<30, 0)
	}
}

func TestRotatedLoopsEndWithTheirTests(t *testing.T) {
	s := newSubject(t, `for (int i = 0; i < a; i++) for (int j = i; j < b; j++) out[j] = out[j] * 3 + i;`, software)
	loops := analysis.FindLoops(s.lowered)
	require.NotEmpty(t, loops.All)
	for _, l := range loops.All {
		exit := slices.IndexFunc(l.Blocks, func(b *ir.Block) bool { return len(b.Values) > 0 && b.Exit == ir.If && loops.Dominates(b, l.Latch) })
		if l.IsInnermost {
			assert.True(t, slices.ContainsFunc(l.Blocks[exit].Values, hasOp(ir.OpStore)), "the first test follows the body")
		}
	}
	for a := range int64(4) {
		s.check(t, a, 7, 0)
		s.check(t, 7, a, 0)
	}
}

func TestInvariantsLeaveLoops(t *testing.T) {
	s := newSubject(t, `ulong s = 0;
		_Pragma("nounroll") for (int i = 0; i < a; i++) {
			_Pragma("nounroll") for (int j = 0; j < b; j++) s = (s + b * c) + (j + i * c) + a * a ^ c ^ s >> 3 ^ b;
		}
		out[0] = s;`, desktop)
	loops := analysis.FindLoops(s.lowered)
	var levels []int
	for v := range s.lowered.Values {
		if v.Op == ir.OpMul {
			levels = append(levels, loops.Of(v.Block).Level())
		}
	}
	assert.Equal(t, []int{0, 0, 1}, levels)
	s.check(t, 3, 4, 5)
	s.check(t, 2, 0, 5)
}

func TestUnrollingMakesFewCopiesOfLoops(t *testing.T) {
	for trips, want := range map[int]int{4: 4, 32: 2} {
		source := fmt.Sprintf(`ulong sums[%d] = {0};
			for (int i = 0; i < %[1]d; i++) for (ulong n = a + i; n > 1; n = n / 2) sums[i] += n;
			out[0] = sums[0] + sums[3];`, trips)
		s := newSubject(t, source, software)
		assert.Len(t, analysis.FindLoops(s.lowered).All, want, trips)
		s.check(t, 100, 0, 0)
	}
}

func TestSoftwareDriversGetStridingLoopsAsWritten(t *testing.T) {
	const source = `kernel void k(global uint *out, global uint *in, int n) {
		uint sum = 0;
		for (size_t i = get_global_id(0); i < n; i += get_global_size(0)) sum += in[i];
		*out = sum;
	}`
	_, body, err := lowerSource(t, source, software, layout.Variant{})
	require.NoError(t, err)
	assert.Equal(t, 1, count(body, hasOp(ir.OpLoad)), "it is unrolled")
	assert.Equal(t, 1, count(body, hasOp(ir.OpULt)), "it is rotated")
}

func eager(t layout.Target) layout.Target {
	t.EagerUnrolling = true
	return t
}

func TestEagerUnrollingIsBounded(t *testing.T) {
	loop := func(trips int) string {
		return fmt.Sprintf("for (int i = 0; i < %d; i++) out[out[i + 1] & 31] += a * out[b & 63] ^ i;\n", trips)
	}
	hasLoops := func(source string, target layout.Target) bool {
		s := newSubject(t, source, target)
		s.check(t, 3, 40, 0)
		return len(analysis.FindLoops(s.lowered).All) > 0
	}
	assert.True(t, hasLoops(loop(32), desktop))
	assert.False(t, hasLoops(loop(32), eager(desktop)))
	assert.True(t, hasLoops(loop(33), eager(desktop)), "too many trips")
	assert.True(t, hasLoops("#pragma nounroll\n"+loop(32), eager(desktop)))
	assert.True(t, hasLoops(strings.Repeat(loop(32), 20), eager(desktop)), "too much code")
	const vectors = "ulong4 sum = 0; for (int i = 0; i < %d; i++) sum = sum * a ^ ((global ulong4 *)out)[i] * sum + b; *(global ulong4 *)out = sum;"
	assert.False(t, hasLoops(fmt.Sprintf(vectors, 8), eager(desktop)))
	assert.True(t, hasLoops(fmt.Sprintf(vectors, 9), eager(desktop)), "too many vectors")
}

func TestOnlyLoopsThatScaleTheLocalSizeAreToBeUnrolled(t *testing.T) {
	for head, want := range map[string]bool{
		"int s = get_local_size(0) / 2; s > 0; s /= 2":    true,
		"uint s = 1; s < get_local_size(0); s *= 2":       true,
		"size_t s = get_local_size(0); s > 32; s >>= 1":   true,
		"int s = 0; s < get_local_size(0); s++":           false,
		"int s = get_local_id(0); s > 0; s >>= 1":         false,
		"int s = 1; s < get_local_size(0) * a; s = s * 2": false,
	} {
		s := newSubject(t, "for ("+head+") { out[s] += s; barrier(CLK_GLOBAL_MEM_FENCE); }", eager(desktop))
		asks := slices.ContainsFunc(s.lowered.Blocks, func(b *ir.Block) bool { return b.Unroll == ir.UnrollFully })
		assert.Equal(t, want, asks, head)
	}
}

func TestLoopsOfFewStepsAreNotPartlyUnrolled(t *testing.T) {
	for loop, stores := range map[string]int{
		"for (uint i = 0; i <= (a & 3); i++)":          1,
		"for (int i = a & 255; i < 256; i += 128)":     1,
		"for (int i = a & 255; i < 256; i += 16)":      5,
		"for (int i = (int)a - 900; i < 256; i += 99)": 5,
	} {
		s := newSubject(t, loop+" out[i & 7] = i;", desktop)
		assert.Equal(t, stores, count(s.lowered, hasOp(ir.OpStore)), loop)
		s.check(t, 3, 0, 0)
	}
}
