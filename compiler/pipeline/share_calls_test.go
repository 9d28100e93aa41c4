package pipeline

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"scoria/compiler/ir"
	"scoria/compiler/layout"
)

// randomCalls returns statements that call the first few functions, among loops and branches.
func randomCalls(random *rand.Rand, functions, depth int) string {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	var code strings.Builder
	for range 1 + random.IntN(3) {
		switch kind := random.IntN(7); {
		case kind < 2 && depth > 0:
			fmt.Fprintf(&code, "if (v.x >> 3 & 1) { %s } else { %s }\n", randomCalls(random, functions, depth-1), randomCalls(random, functions, depth-1))
		case kind == 2 && depth > 0:
			fmt.Fprintf(&code, "for (uint i = 0; i < (n & 3); i++) { %s n += i; if (v.y %% 5 == 0) %s; }\n",
				randomCalls(random, functions, depth-1), pick("break", "continue"))
		case kind == 3 || functions == 0:
			code.WriteString(pick("*p += v.y; v.x ^= *p * 7;", "own[n & 1] += v.x;", "v = v.yx * 3 + n;", "out[n & 15] += v.x;") + "\n")
		default:
			fmt.Fprintf(&code, "v += %s + f%d(out, %s, %s, %s);\n", pick("v.yx", "n", "vload2(1, out)"), random.IntN(functions),
				pick("p", "own", "own + 1", "out + 20"), pick("v", "v.yx", "(ulong2)5"), pick("n", "2", "v.x"))
		}
	}
	return code.String()
}

func TestSharedCallsKeepTheMeaningOfRandomPrograms(t *testing.T) {
	const count = 3
	for seed := *firstSeed; seed < *firstSeed+*seedCount/5; seed++ {
		random := rand.New(rand.NewPCG(seed, 0))
		var functions strings.Builder
		for f := range count {
			fmt.Fprintf(&functions, "ulong2 f%d(global ulong *out, ulong *p, ulong2 v, uint n) {\nulong own[2] = {n, 1};\n%sreturn v + own[0] + own[1]; }\n",
				f, randomCalls(random, f, 1))
		}
		body := "ulong own[2] = {a, b}, x = c, *p = &x; ulong2 v = (ulong2)(a, b); uint n = c;\n" +
			randomCalls(random, count, 2) + randomCalls(random, count, 1) + "vstore2(v, 0, out); out[2] = x + own[0] * own[1];"
		target := []layout.Target{desktop, phone, binding(desktop), withoutAddresses(phone)}[seed%4]
		target.ShareAlways = true
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			s := newSubjectWith(t, functions.String(), body, target)
			for range 4 {
				s.check(t, random.Int64(), random.Int64(), random.Int64())
			}
		})
	}
}

func TestOnlyHugeKernelsShareCalls(t *testing.T) {
	const steps = 600
	functions := "typedef struct { ulong x, y; } State;\nvoid mix(State *s, ulong n) {\n" +
		strings.Repeat("s->x = s->x * s->y + n; s->y ^= s->x >> 7;\n", steps) + "}\n"
	target := desktop
	target.ShareCalls = true
	copies := func(calls int, end string) int {
		body := "State s = {a, b};" + strings.Repeat("mix(&s, c + s.y);", calls) + "out[0] = s.x;" + end
		s := newSubjectWith(t, functions, body, target)
		s.check(t, 3, 5, 7)
		assert.False(t, s.lowered.Contains(hasOp(ir.OpLoad)), "the state stays in registers")
		products := 0
		for v := range s.lowered.Values {
			if v.Op == ir.OpMul {
				products++
			}
		}
		return products / steps
	}
	assert.Equal(t, 3, copies(3, ""))
	assert.Equal(t, 1, copies(14, ""))
	assert.Equal(t, 14, copies(14, "out[1] = (float)s.y;"))
	assert.Equal(t, 1, copies(14, "barrier(CLK_GLOBAL_MEM_FENCE);"))
	assert.Equal(t, 15, copies(14, "barrier(CLK_GLOBAL_MEM_FENCE); mix(&s, a); out[1] = s.y;"))
	assert.Equal(t, 15, copies(14, "for (long i = 0; i < a; i++) { mix(&s, a); barrier(CLK_GLOBAL_MEM_FENCE); } out[1] = s.y;"))
}
