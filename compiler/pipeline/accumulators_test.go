package pipeline

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"scoria/compiler/analysis"
	"scoria/compiler/ir"
	"scoria/compiler/layout"
)

func storesInLoops(f *ir.Body) bool {
	return slices.ContainsFunc(analysis.FindLoops(f).All, func(l *analysis.Loop) bool { return l.Has(hasOp(ir.OpStore)) })
}

// The index c is also tried far outside the buffer, where only a loop that does not run is right.
func TestAccumulatorsKeepTheirValues(t *testing.T) {
	for body, promoted := range map[string]bool{
		"for (int i = 0; i < a; i++) out[c] += i * b;":                                         true,
		"for (int i = 0; i < a; i++) { out[c] += out[c + 1]; out[c + 1] ^= i + out[c + 2]; }":  true,
		"for (int i = 0; i < a; i++) { out[c] *= 3; if (i == b) break; if (i & 1) out[c]++; }": true,
		"for (int i = 0; i < a; i++) ((global ulong2 *)out)[c] += (ulong2)(i, b);":             true,
		"if (a > 0) { int i = 0; do out[c] += i; while (++i < a); }":                           true,
		"for (int i = 0; i < a; i++) for (int j = 0; j < b; j++) out[c + i] += j;":             false,
		"for (int i = 0; i < a; i++) out[c] += out[b];":                                        false,
		"for (int i = 0; i < a; i++) { out[c] += 2; out[i] += 5; }":                            false,
		"for (int i = 0; i < a; i++) { out[c] += 2; ((global uchar *)(out + c))[1] ^= i; }":    false,
		"for (int i = 0; i < a; i++) { if (out[c + 1] == b) break; out[c] += i; }":             false,
		"for (int i = 0; i < a; i++) if (i > b) out[c] += i;":                                  false,
		"for (int i = 0; i < a; i++) { ((volatile global ulong *)out)[c] += i; }":              false,
		"if (a > 0) { out[c] = b; out[b] = 7; out[0] += out[c]; out[1] = out[0] + out[b]; }":   true,
	} {
		for _, target := range []layout.Target{desktop, phone} {
			s := newSubject(t, body, target)
			s.check(t, 0, 2, 1<<40)
			for a := range int64(7) {
				for b := range int64(4) {
					s.check(t, a, b, 2)
				}
			}
			assert.Equal(t, !promoted, storesInLoops(s.lowered), body)
		}
	}
}

func TestPackedBytesKeepTheirValues(t *testing.T) {
	s := newSubject(t, `uchar4 x = as_uchar4((uint)b), y = (uchar4)(c, 1, c >> 8, 3);
		for (int i = 0; i < a; i++) { uchar4 next = as_uchar4(as_uint(x) * 77 + as_uint(y.wzyx)); y = as_uchar4(as_uint(x) + i); x = next; }
		out[0] = as_uint(x); out[1] = y.z;`, desktop)
	for a := range int64(9) {
		s.check(t, a, 0x89abcdef, 0xfe80)
	}
}
