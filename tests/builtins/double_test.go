package builtins

import (
	"cmp"
	"flag"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"scoria/tests/harness"
)

var doubles = flag.Int("doubles", 1000, "the number of random arguments for each double function")

// doubleFunction has the specification's limit, which for these is that of float.
type doubleFunction struct {
	text string
	want func(x, y wide) wide
	// seams are where the library changes its method, or the result its kind.
	seams []float64
}

func ofWide(f func(wide) wide) func(x, y wide) wide { return func(x, _ wide) wide { return f(x) } }

func sinh(x wide) wide { return x.expm1().minus(x.negated().expm1()).scaled(-1) }
func cosh(x wide) wide { return x.exp().plus(x.negated().exp()).scaled(-1) }

func otherSide(x wide) wide { return one.minus(x.times(x)).sqrt() }

var (
	expSeams = []float64{math.Ln2 / 2, 3 * math.Ln2 / 2, 20, 37, 708, 1022 * math.Ln2, 1024 * math.Ln2, 1025 * math.Ln2, 1075 * math.Ln2, 1000, 1062}
	logSeams = []float64{0.25, 0.5, 0.75, 1, 1.5, 2, 0x1p-1022, 0x1p-53, 0x1p53, 0x1p60, 0x1.8p1023}
	// The last is the double that is nearest to a multiple of pi/2.
	angleSeams = []float64{math.Pi / 4, math.Pi / 2, math.Pi, 29 * math.Pi / 2, 1e8 * math.Pi, 0x1p30, 0x1p54, 0x1p118, 6381956970095103 * 0x1p797}
	turnSeams  = []float64{0.25, 0.5, 1, 1.5, 0x1p51, 0x1p52, 0x1p53}
	rangeSeams = []float64{0.5, 1, 2, 8, 0x1p-1022, 0x1p-125, 0x1p-62 / math.Sqrt2, 0x1p62 * math.Sqrt2, 0x1p100, 0x1p125, 0x1p1023}
	powerSeams = []float64{0.75, 1, 1.5, 2, 0x1p-1022, 0x1p1023}
	erfSeams   = []float64{1, 5.9, 6, 26.54, 27.2, 27.5}
)

var inverseRoot = doubleFunction{"rsqrt(x)", ofWide(func(x wide) wide { return one.over(x.sqrt()) }), rangeSeams}

var doubleFunctions = []doubleFunction{
	{"exp(x)", ofWide(wide.exp), expSeams},
	{"exp2(x)", ofWide(func(x wide) wide { return x.times(ln2).exp() }), []float64{0.5, 1021, 1022, 1024, 1075, 1531.5}},
	{"exp10(x)", ofWide(func(x wide) wide { return x.times(ln10).exp() }), []float64{307, 307.65, 308.2547155599167, 323.6, 460.5}},
	{"expm1(x)", ofWide(wide.expm1), expSeams},
	{"sinh(x)", ofWide(sinh), expSeams},
	{"cosh(x)", ofWide(cosh), expSeams},
	{"tanh(x)", ofWide(func(x wide) wide { return sinh(x).over(cosh(x)) }), expSeams},
	{"log(x)", ofWide(wide.log), logSeams},
	{"log2(x)", ofWide(func(x wide) wide { return x.log().over(ln2) }), logSeams},
	{"log10(x)", ofWide(func(x wide) wide { return x.log().over(ln10) }), logSeams},
	{"log1p(x)", ofWide(wide.log1p), logSeams},
	{"asinh(x)", ofWide(odd(func(x wide) wide { return x.plus(x.times(x).over(one.plus(x.hypot(one)))).log1p() })), logSeams},
	{"acosh(x)", ofWide(func(x wide) wide { return x.plus(x.times(x).minus(one).sqrt()).log() }), logSeams},
	{"atanh(x)", ofWide(func(x wide) wide { return x.log1p().minus(x.negated().log1p()).scaled(-1) }), logSeams},
	{"sin(x)", ofWide(wide.sin), angleSeams},
	{"cos(x)", ofWide(wide.cos), angleSeams},
	{"sincos(x, &t), t", ofWide(wide.cos), angleSeams},
	{"sincos(x, &t)", ofWide(wide.sin), angleSeams},
	{"tan(x)", ofWide(func(x wide) wide { return x.sin().over(x.cos()) }), angleSeams},
	{"sinpi(x)", ofWide(odd(wide.sinPi)), turnSeams},
	{"cospi(x)", ofWide(wide.cosPi), turnSeams},
	{"asin(x)", ofWide(func(x wide) wide { return angle(x, otherSide(x)) }), []float64{0.5, 1}},
	{"acos(x)", ofWide(func(x wide) wide { return angle(otherSide(x), x) }), []float64{0.5, 1}},
	{"atan(x)", ofWide(wide.atan), rangeSeams},
	{"atan2(x, y)", angle, rangeSeams},
	{"asinpi(x)", ofWide(func(x wide) wide { return angle(x, otherSide(x)).over(pi) }), []float64{0.5, 1, 0x1p-1020}},
	{"atanpi(x)", ofWide(func(x wide) wide { return x.atan().over(pi) }), rangeSeams},
	{"atan2pi(x, y)", func(y, x wide) wide { return angle(y, x).over(pi) }, rangeSeams},
	{"hypot(x, y)", wide.hypot, rangeSeams},
	inverseRoot,
	{"cbrt(x)", ofWide(odd(func(x wide) wide { return x.log().over(widen(3)).exp() })), rangeSeams},
	{"erf(x)", ofWide(wide.erf), erfSeams},
	{"erfc(x)", ofWide(wide.erfc), erfSeams},
	{"pow(x, y)", power, powerSeams},
	{"powr(x, y)", power, powerSeams},
	{"pown(x, 12)", ofWide(func(x wide) wide { return wholePower(x, 12) }), []float64{1, math.Pow(2, 1024.0/12), math.Pow(2, -1022.0/12)}},
	{"pown(x, 13)", ofWide(func(x wide) wide { return wholePower(x, 13) }), []float64{1, 0x1p-79, 0x1p-81}},
	{"rootn(x, 3)", ofWide(odd(func(x wide) wide { return x.log().over(widen(3)).exp() })), rangeSeams},
	{"rootn(x, -1)", ofWide(one.over), rangeSeams},
	{"pown(x, -7)", ofWide(func(x wide) wide { return one.over(wholePower(x, 7)) }), []float64{1, 0x1p146, 0x1p-146}},
}

func power(x, y wide) wide {
	size := y.times(wide{new(big.Float).Abs(x.Float)}.log()).exp()
	if x.Sign() < 0 && math.Mod(y.rounded(), 2) != 0 {
		return size.negated()
	}
	return size
}

func wholePower(x wide, n int) wide {
	power := one
	for range n {
		power = power.times(x)
	}
	return power
}

// inputs are the edge cases, the neighbours of the seams, denormals, and random numbers of every size.
func (f doubleFunction) inputs() []triple {
	r := rand.New(rand.NewPCG(1, 2))
	all := doubleType.inputs(*doubles / 2)
	add := func(x float64) {
		y := x * math.Exp2(r.Float64()*6-3)
		if strings.HasPrefix(f.text, "pow") {
			// The result may be anywhere in the range of double, or just beyond it.
			y = r.Float64() * 750 / math.Log(x)
			y = []float64{y, math.Round(y)}[r.IntN(2)]
		}
		all = append(all, triple{math.Float64bits(x) ^ r.Uint64()<<63, math.Float64bits(y) ^ r.Uint64()<<63})
	}
	for _, seam := range f.seams {
		for _, step := range []int64{0, 1, -1, 2, -2, 1 << 32, -1 << 32} {
			bits := math.Float64bits(seam) + uint64(step)
			all = append(all, triple{bits, math.Float64bits(seam)}, triple{bits | 1<<63, math.Float64bits(-seam / 2)})
		}
	}
	for shift := range 52 {
		add(math.Float64frombits(r.Uint64() >> (12 + shift)))
	}
	for range *doubles / 4 {
		add(r.Float64() * 6)
		add(f.seams[r.IntN(len(f.seams))] * (1 + math.Ldexp(r.Float64()-0.5, 1-r.IntN(8))))
	}
	// A NaN may have all of its payload in the low word.
	return append(all, triple{doubleType.infinity() + 1, math.Float64bits(1)}, triple{math.Float64bits(1), doubleType.infinity() + 1})
}

// ulps is the error of got. Go's functions, which are rough, supply the special cases.
func (f doubleFunction) ulps(rough realFunction, x, y, got float64) float64 {
	special := func(v float64) bool { return v == 0 || math.IsNaN(v-v) }
	if want := rough(x, y, 0); math.IsNaN(want) || special(x) || special(y) {
		return doubleType.ulps(got, want)
	}
	want := f.want(widen(x), widen(y))
	nearest := want.rounded()
	switch {
	case math.IsNaN(got) || math.Signbit(got) != want.Signbit():
		return math.Inf(1)
	case want.IsInf() || want.Sign() == 0 || math.IsInf(nearest, 0) && got == nearest:
		return doubleType.ulps(got, nearest)
	}
	actual := widen(got)
	if actual.IsInf() {
		actual = widen(math.Copysign(1, got)).scaled(1024)
	}
	return math.Abs(actual.minus(want).scaled(53 - min(max(want.MantExp(nil), -1021), 1024)).rounded())
}

func TestDoubleFunctions(t *testing.T) { checkDoubleFunctions(t, doubleFunctions) }

func checkDoubleFunctions(t *testing.T, functions []doubleFunction) {
	t.Helper()
	s := harness.Open(t)
	s.Need("cl_khr_fp64")
	approximations := slices.Concat(swept, sampled)
	for _, f := range functions {
		a := approximations[slices.IndexFunc(approximations, func(a approximation) bool { return a.text == f.text })]
		inputs := f.inputs()
		results := evaluate(s, doubleType, "", []expression{{f.text, doubleType}}, inputs)[0]
		errors := make([]worst, len(inputs))
		inParallel(len(inputs), func(from, to int) {
			for i := from; i < to; i++ {
				x, y, got := doubleType.real(inputs[i][0]), doubleType.real(inputs[i][1]), doubleType.real(results[i])
				if !strings.HasSuffix(f.text, "y)") {
					y = 1
				}
				errors[i] = worst{f.ulps(a.want, x, y, got), x, y, got}
			}
		})
		w := slices.MaxFunc(errors, func(a, b worst) int { return cmp.Compare(a.ulps, b.ulps) })
		w.check(t, a, a.limit)
	}
}

// Programs count on these, though the specification does not promise them all.
func TestDoubleFunctionsHitExactValues(t *testing.T) {
	s := harness.Open(t)
	s.Need("cl_khr_fp64")
	for text, points := range map[string][][2]float64{
		"exp(x) * cos(x) * cosh(x) * erfc(x)": {{0, 1}},
		"exp2(x)":                             {{10, 1024}, {-1022, 0x1p-1022}},
		"log2(x)":                             {{1024, 10}, {0x1p-1022, -1022}},
		"log10(x)":                            {{10, 1}, {100, 2}, {1000, 3}, {1e15, 15}},
		"sin(x)":                              {{math.Pi / 2, 1}},
		"acos(x)":                             {{-1, math.Pi}, {0, math.Pi / 2}, {1, 0}},
		"asin(x)":                             {{1, math.Pi / 2}},
		"atan(x)":                             {{1, math.Pi / 4}},
		"tanh(x) * erf(x)":                    {{30, 1}},
		"cbrt(x)":                             {{27, 3}, {-1000, -10}},
		"rsqrt(x)":                            {{4, 0.5}},
		"hypot(x, 12.0)":                      {{5, 13}, {0, 12}},
	} {
		for _, p := range points {
			got := evaluate(s, doubleType, "", []expression{{text, doubleType}}, []triple{{math.Float64bits(p[0])}})[0][0]
			assert.Equal(t, math.Float64bits(p[1]), got, "%s at %v", text, p[0])
		}
	}
}

// nearTies returns the doubles in [1, 4) whose roots are nearest to a tie: those that
// differ by less than reach from the square of an odd number of 54 bits.
func nearTies(reach int64) (all []float64) {
	for j := 1 - reach&^7; j < reach; j += 8 {
		for _, low := range []uint{54, 55} {
			// Finds a square root of j modulo 2^low, a bit at a time.
			m := uint64(1)
			for bit := uint(3); bit < low; bit++ {
				m += (m*m - uint64(j)) >> bit & 1 << (bit - 1)
			}
			for _, m := range []uint64{m, -m, m + 1<<(low-1), -m + 1<<(low-1)} {
				root := new(big.Int).SetUint64(m & (1<<low - 1))
				square := new(big.Int).Mul(root, root)
				if x := square.Rsh(square.Sub(square, big.NewInt(j)), low); root.BitLen() == 54 && x.BitLen() == 53 {
					all = append(all, math.Ldexp(float64(x.Uint64()), int(low)-106))
				}
			}
		}
	}
	return all
}

func checkDoubleRoots(t *testing.T) {
	t.Helper()
	s := harness.Open(t)
	s.Need("cl_khr_fp64")
	inputs := doubleType.inputs(2000)
	for _, x := range nearTies(4096) {
		for _, e := range []int{0, -126, -124, 122, 124} {
			inputs = append(inputs, triple{math.Float64bits(math.Ldexp(x, e))})
		}
	}
	checkExact(s, doubleType, "", exactReals(doubleType, map[string]realFunction{"sqrt(x)": of1(math.Sqrt)}), inputs)
}

func TestDoubleRootsNearTies(t *testing.T) { checkDoubleRoots(t) }

// The features choose the library's other ways to a root, which else only a GPU would take.
func TestDoubleRootsByOtherMethods(t *testing.T) {
	for _, features := range []string{"+accurate-native", "-exact-division64"} {
		t.Run(features, func(t *testing.T) {
			harness.InChild(t, []string{"SCORIA_FEATURES=" + features}, func() {
				checkDoubleRoots(t)
				checkDoubleFunctions(t, []doubleFunction{inverseRoot})
			})
		})
	}
}
