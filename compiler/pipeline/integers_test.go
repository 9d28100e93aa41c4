package pipeline

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"scoria/compiler/ir"
	"scoria/compiler/layout"
)

// edges returns numbers near the powers of two and the extreme multiples of d, and some others.
func edges(rng *rand.Rand, d int64) []int64 {
	var near []int64
	for _, top := range []uint64{0, math.MaxInt32, math.MaxUint32, math.MaxInt64, math.MaxUint64, rng.Uint64(), uint64(rng.Uint32())} {
		multiple := int64(top - top%uint64(max(d, -d)))
		near = append(near, int64(top), int64(top+1), multiple-1, multiple, multiple+1, -multiple-1, -multiple, 1-multiple)
	}
	return near
}

func TestDivisionByConstants(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	divisors := []int64{
		-1, 2, 3, -3, 5, 6, 7, -7, 10, 14, 64, -64, 641, 10007, 998244353, 1<<31 - 1, 1 << 31, 1<<31 + 1, 1<<32 - 1,
		1<<32 + 1, 1e18, math.MaxInt64, math.MinInt64, math.MinInt64 + 1,
	}
	for range 60 {
		divisors = append(divisors, int64(rng.Uint64()>>rng.IntN(62)|2))
	}
	for _, d := range divisors {
		for _, target := range []layout.Target{desktop, phone, faulty} {
			body := ""
			for i, operands := range []string{"(long)a, (long)D", "(ulong)a, (ulong)D", "(int)a, (int)D", "(uint)a, (uint)D", "(ulong)a >> 9, (ulong)D"} {
				body += fmt.Sprintf("BOTH(%d, %s)", 2*i, operands)
			}
			s := newSubject(t, fmt.Sprintf("#define D %dul\n#define BOTH(i, x, y) if (y) out[i] = (x) / (y), out[i + 1] = (x) %% (y);\n%s", uint64(d), body), target)
			assert.Zero(t, count(s.lowered, (*ir.Value).IsDivision), d)
			for _, x := range edges(rng, d) {
				s.check(t, x, 0, 0)
			}
		}
	}
}

func TestLongDivisionOfShortOperands(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	s := newSubject(t, "out[0] = a / b; out[1] = a % b; out[2] = (ulong)a / b; out[3] = (ulong)a % b;", desktop)
	assert.Equal(t, 4, count(s.lowered, (*ir.Value).IsDivision), "two quotients, each in two widths")
	for _, y := range edges(rng, 7) {
		for _, x := range edges(rng, 3) {
			if y != 0 {
				s.check(t, x, y, 0)
			}
		}
	}
}

func TestRemaindersByPowersOfTwoNeedNoDivision(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 8))
	for body, divides := range map[string]bool{
		"for (int s = 1; s < b; s *= 2) out[0] += (int)a % (2 * s) + (ulong)a % s + a % s;": false,
		"for (uint s = 1; s != 0; s <<= 1) out[0] += (uint)a % s ^ (int)a % (int)s;":        false,
		"for (int s = 1 << 20; s > b; s /= 2) out[0] += (int)a % s;":                        false,
		"for (int s = 1 << 20; s > b; s >>= 1) out[0] += a % s;":                            false,
		"out[0] = a % (a & 1 ? 4 : 1L << b);":                                               false,
		"for (uint s = 1; s != 0; s <<= 1) out[0] += (ulong)a % (int)s;":                    true,
		"for (int s = INT_MIN; s < -b; s >>= 1) out[0] += (uint)a % s;":                     true,
		"for (int s = 3; s < b; s *= 2) out[0] += (int)a % s;":                              true,
		"for (int s = 1; s < b; s = s & 4 ? s + 1 : 2 * s) out[0] += (int)a % s;":           true,
	} {
		s := newSubject(t, body, desktop)
		assert.Equal(t, divides, s.lowered.Contains((*ir.Value).IsDivision), body)
		for _, x := range edges(rng, 16) {
			s.check(t, x, 50, 0)
		}
	}
}

func TestIdiomsKeepTheirValues(t *testing.T) {
	expressions := []string{
		"(a & b) | (c & (a ^ b))", "((b ^ a) & c) | (a & b)", "(a & a) | (c & (a ^ b))", "(a & b) | (c & (a ^ c))",
		"x >> 24 | x >> 8 & 0xff00 | x << 8 & 0xff0000 | x << 24", "as_uint(as_uchar4(x).wzyx)",
		"(x << 24 | x >> 8) ^ ((x << 24 | x >> 8) ^ (x << 8 | x >> 24)) & 0x00ff00ff",
		// These are not quite reversals.
		"x >> 24 | x >> 8 & 0xfe00 | x << 8 & 0xff0000 | x << 24", "x >> 24 | y >> 8 & 0xff00 | x << 8 & 0xff0000 | x << 24",
		"x >> 24 | x >> 8 | x << 8 & 0xff0000 | x << 24", "(int)x >> 24 | x >> 8 & 0xff00 | x << 8 & 0xff0000 | x << 24",
		"(ulong)a >> 3 | a << 60", "(ulong)a >> 3 | b << 61",
	}
	for _, n := range []int{1, 8, 31, 32, 33, 63} {
		expressions = append(expressions, fmt.Sprintf("(ulong)a >> %d | a << %d", n, 64-n), fmt.Sprintf("(a << %d) + ((ulong)a >> %d)", n, 64-n))
	}
	rng := rand.New(rand.NewPCG(5, 6))
	for _, e := range expressions {
		s := newSubject(t, "uint x = a, y = b; out[0] = "+e+";", desktop)
		for range 8 {
			s.check(t, int64(rng.Uint64()), int64(rng.Uint64()), int64(rng.Uint64()))
		}
	}
}

func TestOnlyRedundantStoresAreDropped(t *testing.T) {
	for between, stores := range map[string]int{
		"out[1] = a;":                              1,
		"if (a) return; out[1] = b;":               1,
		"out[a] = b;":                              2,
		"((global char *)out)[7] = b;":             2,
		"if (a) out[0] = b;":                       2,
		"barrier(CLK_LOCAL_MEM_FENCE);":            1,
		"atomic_add((global int *)out, (int)b);":   1,
		"*(volatile global ulong *)(out + a) = b;": 2,
	} {
		_, body := mustLower(t, "kernel void k(global ulong *out, long a, long b) { ulong x = out[0]; "+between+" out[0] = x; }", layout.Variant{})
		assert.Equal(t, stores, count(body, hasOp(ir.OpStore)), between)
	}
}

func TestNarrowingSharedOperandsStaysSmall(t *testing.T) {
	const steps = 100
	s := newSubject(t, "ulong h = (uint)a;"+strings.Repeat("h = (h << 5) + h + (uint)b;", steps)+"out[0] = (uint)h;", desktop)
	assert.Less(t, s.lowered.Size(), 10*steps)
	s.check(t, 5381, 77, 0)
}

func TestLongChainsKeepTheirValuesAndLoseTheirConstants(t *testing.T) {
	const steps = 40
	hasConstantTerm := func(v *ir.Value) bool { return v.Op == ir.OpAdd && v.Args[1].IsConst() }
	rng := rand.New(rand.NewPCG(9, 10))
	for _, step := range []string{"x * 1664525 + 1013904223", "(x + y + 7) * 31", "5 - x * 3", "(x << 3) + x + 9 - y", "y - (x + 1) * 7"} {
		for _, integer := range []string{"ulong", "uint", "ushort"} {
			s := newSubject(t, integer+" x = a, y = b;"+strings.Repeat("x = "+step+";", steps)+"out[0] = x;", desktop)
			if integer != "ushort" {
				assert.Less(t, count(s.lowered, hasConstantTerm), steps/4, step)
			}
			s.check(t, int64(rng.Uint64()), int64(rng.Uint64()), 0)
		}
	}
}

func TestNarrowExtremesAreCleanedOnce(t *testing.T) {
	const network = `T x[] = {a, a >> 8, b, b >> 8, c + 77, c * 3};
		_Pragma("unroll") for (int round = 0; round < 6; round++) _Pragma("unroll") for (int i = round % 2; i < 5; i += 2) {
			T low = min(x[i], x[i + 1]);
			x[i + 1] = max(x[i], x[i + 1]), x[i] = low;
		}
		out[0] = x[0], out[1] = x[3], out[2] = (uchar)x[5] / 3, out[3] = (char)x[1] / 3, out[4] = min((char)x[2], (char)x[4]);`
	rng := rand.New(rand.NewPCG(3, 4))
	for _, narrow := range []string{"char", "uchar", "short", "ushort"} {
		for _, target := range []layout.Target{desktop, phone} {
			s := newSubject(t, "typedef "+narrow+" T;"+network, target)
			if target.Int64 {
				assert.Less(t, count(s.lowered, hasOp(ir.OpAnd))+count(s.lowered, hasOp(ir.OpAShr)), 14, s.lowered)
			}
			for range 50 {
				s.check(t, rng.Int64(), rng.Int64(), rng.Int64N(1<<40))
			}
		}
	}
}
