package pipeline

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"scoria/compiler/ir"
	"scoria/compiler/layout"
)

func TestChainedAddressesFollowTheirRows(t *testing.T) {
	for _, index := range []string{
		"(i * 8 + r) * n + j", "900 - (i * 8 + r) * n", "r * n + r + i * i", "r * n * j + i", "(r / 2) * n + r % 2 + i",
		"(r * 3 % 8) * n + i", "r * i + j", "(uint)(r * n + i)", "(long)r * n + out[1023] % 8", "r * r * n + i",
	} {
		for _, use := range []string{"s = s * 5 + out[X];", "out[X] += s++;", "s = s * 5 + out[X] + out[r * j + 1];", "if (r != n) s = s * 5 + out[X];"} {
			body := fmt.Sprintf("#define X (%s)\nint n = b, j = c; ulong s = 0;\n"+
				"for (int i = 0; i < (int)a; i++) _Pragma(\"unroll\") for (int r = 0; r < 8; r++) %s out[0] = s;", index, use)
			for _, target := range []layout.Target{desktop, phone, binding(desktop)} {
				s := newSubject(t, body, target)
				for trips := range int64(7) {
					s.check(t, trips, 1+trips%4, 5-trips%3)
				}
			}
		}
	}
}

func TestRowsCostNoMultiplicationEach(t *testing.T) {
	const body = `int n = b; ulong s = 0;
		_Pragma("nounroll") for (int i = 0; i < (int)a; i += 32) _Pragma("unroll") for (int r = 0; r < 32; r++) s ^= out[(i + r) * n];
		out[0] = s;`
	for _, target := range []layout.Target{desktop, binding(desktop)} {
		s := newSubject(t, body, target)
		assert.Less(t, count(s.lowered, hasOp(ir.OpMul)), 4, s.lowered)
		assert.Less(t, count(s.lowered, hasOp(ir.OpPhi)), 5, s.lowered)
		s.check(t, 64, 3, 0)
	}
}

func TestMergedLoadsReadWhatTheirArmWould(t *testing.T) {
	for _, c := range []struct {
		statement string
		loads     int
	}{
		{"s = a ? out[i] : out[j];", 1},
		{"s = a ? out[i * j + 1] : out[i + j + 1];", 1},
		{"s = a ? out[(uint)i] : out[j];", 1},
		{"s = a ? out[3] : out[0];", 1},
		{"if (a) s = out[i] * 3; else s = out[j + 1] ^ j;", 1},
		{"s = a ? ((global uint *)out)[i] : ((global uint *)((global char *)out + 4))[j];", 1},
		// The other arm's address is far outside the buffer.
		{"s = a ? out[i + (1 - a) * 0x1000000] : out[j + a * 0x1000000];", 1},
		{"s = a ? out[i] : ((global uint *)out)[j];", 2},
		{"s = a ? ((volatile global ulong *)out)[i] : out[j];", 2},
		{"if (a) { out[j] = 7; s = out[i]; } else s = out[j];", 2},
		{"s = a ? out[i] + out[j] : out[j + 1];", 3},
	} {
		for _, target := range []layout.Target{desktop, binding(desktop)} {
			s := newSubject(t, "int i = b, j = c; ulong s;"+c.statement+"out[0] = s;", target)
			assert.Equal(t, c.loads, count(s.lowered, hasOp(ir.OpLoad)), c.statement)
			for a := range int64(2) {
				s.check(t, a, 5, 9)
				s.check(t, a, 2, 2)
			}
		}
	}
}
