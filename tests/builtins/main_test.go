// Package builtins tests the OpenCL C library on a device, against references written in Go.
package builtins

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"scoria/tests/harness"
	"scoria/tools/cl"
)

func TestMain(m *testing.M) { harness.Main(m) }

// number is a scalar type. Its values travel to and from kernels as bits in a uint64.
type number struct {
	name   string
	bits   int
	signed bool
	// precision counts the significant bits of a floating-point type, and is 0 for an integer.
	precision int
	extension string
}

var (
	intType    = number{name: "int", bits: 32, signed: true}
	uintType   = number{name: "uint", bits: 32}
	halfType   = number{name: "half", bits: 16, precision: 11, extension: "cl_khr_fp16"}
	floatType  = number{name: "float", bits: 32, precision: 24}
	doubleType = number{name: "double", bits: 64, precision: 53, extension: "cl_khr_fp64"}

	integerTypes = []number{
		{name: "char", bits: 8, signed: true}, {name: "uchar", bits: 8},
		{name: "short", bits: 16, signed: true}, {name: "ushort", bits: 16},
		intType, uintType,
		{name: "long", bits: 64, signed: true}, {name: "ulong", bits: 64},
	}
	floatTypes = []number{halfType, floatType, doubleType}
)

const enableTypes = `
#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
`

func (n number) mask() uint64 { return ^uint64(0) >> (64 - n.bits) }

func (n number) unsigned() string {
	return map[int]string{8: "uchar", 16: "ushort", 32: "uint", 64: "ulong"}[n.bits]
}

func (n number) on(s *harness.Session) bool {
	return strings.Contains(harness.InfoString(s, s.Device, cl.DEVICE_EXTENSIONS), n.extension)
}

// reports says whether a floating-point type's configuration has a flag.
func (n number) reports(s *harness.Session, flag uint64) bool {
	query := map[int]uint32{16: cl.DEVICE_HALF_FP_CONFIG, 32: cl.DEVICE_SINGLE_FP_CONFIG, 64: cl.DEVICE_DOUBLE_FP_CONFIG}[n.bits]
	return harness.Info[uint64](s, s.Device, query)&flag != 0
}

// rounding is how the device says that its arithmetic rounds.
func (n number) rounding(s *harness.Session) big.RoundingMode {
	if n.reports(s, cl.FP_ROUND_TO_NEAREST) {
		return big.ToNearestEven
	}
	return big.ToZero
}

// forEach runs a subtest for each type, which it skips if the device lacks the type.
func forEach(t *testing.T, types []number, test func(t *testing.T, s *harness.Session, n number)) {
	t.Helper()
	for _, n := range types {
		t.Run(n.name, func(t *testing.T) {
			s := harness.Open(t)
			if n.extension != "" {
				s.Need(n.extension)
			}
			test(t, s, n)
		})
	}
}

// integer returns the value that an integer type gives to bits.
func (n number) integer(bits uint64) *big.Int {
	if n.signed {
		return big.NewInt(int64(bits) << (64 - n.bits) >> (64 - n.bits))
	}
	return new(big.Int).SetUint64(bits & n.mask())
}

func (n number) wrap(x *big.Int) uint64 {
	return new(big.Int).And(x, new(big.Int).SetUint64(n.mask())).Uint64()
}

func (n number) saturate(x *big.Int) uint64 {
	least, greatest := uint64(0), n.mask()
	if n.signed {
		least, greatest = greatest>>1+1, greatest>>1
	}
	switch {
	case x.Cmp(n.integer(least)) < 0:
		return least
	case x.Cmp(n.integer(greatest)) > 0:
		return greatest
	}
	return n.wrap(x)
}

func (n number) maxExponent() int { return 1<<(n.bits-n.precision-1) - 1 }

func (n number) leastNormal() float64 { return math.Ldexp(1, 1-n.maxExponent()) }

func (n number) infinity() uint64 { return uint64(2*n.maxExponent()+1) << (n.precision - 1) }

func (n number) signBit() uint64 { return 1 << (n.bits - 1) }

// real returns the value that a floating-point type gives to bits.
func (n number) real(bits uint64) float64 {
	size, hidden := bits&(n.signBit()-1), uint64(1)<<(n.precision-1)
	var x float64
	switch {
	case size > n.infinity():
		return math.NaN()
	case size == n.infinity():
		x = math.Inf(1)
	case size < hidden:
		x = math.Ldexp(float64(size), 2-n.maxExponent()-n.precision)
	default:
		x = math.Ldexp(float64(size%hidden+hidden), int(size/hidden)+1-n.maxExponent()-n.precision)
	}
	if bits&n.signBit() != 0 {
		return -x
	}
	return x
}

// round returns the bits of x in a floating-point type.
func (n number) round(x *big.Float, mode big.RoundingMode) uint64 {
	var sign uint64
	if x.Signbit() {
		sign = n.signBit()
	}
	if x.IsInf() {
		return sign | n.infinity()
	}
	if x.Sign() == 0 {
		return sign
	}
	exponent := max(x.MantExp(nil)-1, 1-n.maxExponent())
	units := roundToInteger(new(big.Float).SetMantExp(x, n.precision-1-exponent), mode)
	size := uint64(min(exponent, n.maxExponent()+1)+n.maxExponent()-1)<<(n.precision-1) + units.Abs(units).Uint64()
	if mode == big.ToZero || mode == big.ToPositiveInf && sign != 0 || mode == big.ToNegativeInf && sign == 0 {
		return sign | min(size, n.infinity()-1)
	}
	return sign | min(size, n.infinity())
}

func (n number) nearest(x float64) uint64 {
	if math.IsNaN(x) {
		return n.mask() >> 1
	}
	return n.round(big.NewFloat(x), big.ToNearestEven)
}

func roundToInteger(x *big.Float, mode big.RoundingMode) *big.Int {
	whole, _ := x.Int(nil)
	rest := new(big.Float).Sub(x, new(big.Float).SetInt(whole))
	sign := rest.Sign()
	half := rest.Abs(rest).Cmp(big.NewFloat(0.5))
	if mode == big.ToPositiveInf && sign > 0 || mode == big.ToNegativeInf && sign < 0 ||
		mode == big.ToNearestEven && (half > 0 || half == 0 && whole.Bit(0) == 1) {
		whole.Add(whole, big.NewInt(int64(sign)))
	}
	return whole
}

func (n number) edges() []uint64 {
	if n.precision == 0 {
		top := n.signBit()
		return []uint64{0, 1, 2, uint64(n.bits), top - 1, top, top + 1, n.mask() - 1, n.mask()}
	}
	edges := []uint64{n.nearest(math.NaN())}
	for _, bits := range []uint64{
		0, 1, n.nearest(n.leastNormal()), n.nearest(0.5), n.nearest(1), n.nearest(2), n.nearest(2.5), n.nearest(3), n.infinity() - 1, n.infinity(),
	} {
		edges = append(edges, bits, bits|n.signBit())
	}
	return edges
}

// random favours short significands and moderate exponents, where ties and cancellation are.
func (n number) random(r *rand.Rand) uint64 {
	bits := r.Uint64() & n.mask()
	switch r.IntN(4) {
	case 0:
		return bits
	case 1:
		bits &= ^uint64(0) << r.IntN(n.bits)
	}
	if n.precision == 0 {
		return bits >> r.IntN(n.bits)
	}
	reach := min(n.maxExponent(), []int{3, 8, 66}[r.IntN(3)])
	return bits&^n.infinity() | uint64(n.maxExponent()+r.IntN(2*reach)-reach)<<(n.precision-1)
}

// triple holds the arguments x, y and z of an expression.
type triple [3]uint64

// inputs returns every pair of edge cases, and then random values.
func (n number) inputs(random int) []triple {
	r := rand.New(rand.NewPCG(1, uint64(n.bits)))
	var all []triple
	edges := n.edges()
	for _, x := range edges {
		for _, y := range edges {
			all = append(all, triple{x, y, edges[r.IntN(len(edges))]})
		}
	}
	for range random {
		all = append(all, triple{n.random(r), n.random(r), n.random(r)})
	}
	return all
}

// expression is OpenCL C in x, y and z, which have the type T. It may use the
// variables t and i, a T and an int, for second results.
type expression struct {
	text   string
	result number
}

// evaluate returns, for each expression, its value for each input.
func evaluate(s *harness.Session, n number, options string, expressions []expression, inputs []triple) [][]uint64 {
	s.T.Helper()
	var source strings.Builder
	fmt.Fprintf(&source, `%s typedef %s T;
		#define ARG(k) as_%[2]s((%s)in[3 * id + k])
		kernel void evaluate(global ulong *out, global const ulong *in) {
			size_t id = get_global_id(0), count = get_global_size(0);
			T x = ARG(0), y = ARG(1), z = ARG(2), t;
			int i;`, enableTypes, n.name, n.unsigned())
	for k, e := range expressions {
		fmt.Fprintf(&source, "\nout[%d * count + id] = as_%s((%s)(%s));", k, e.result.unsigned(), e.result.name, e.text)
	}
	out := harness.Zeros[uint64](s, len(expressions)*len(inputs))
	s.Launch(s.Kernel(source.String()+"}", options), cl.Global(len(inputs)), out, harness.Buffer(s, inputs))
	flat, results := harness.Read[uint64](s, out), make([][]uint64, len(expressions))
	for k := range results {
		results[k] = flat[k*len(inputs):][:len(inputs)]
	}
	return results
}

// exact is an expression with one right answer. want reports false where it has none.
type exact struct {
	expression
	want func(in triple) (bits uint64, defined bool)
}

// checkExact reports the first wrong answer of each case. Any NaN stands for any other.
func checkExact(s *harness.Session, n number, options string, cases []exact, inputs []triple) {
	s.T.Helper()
	expressions := make([]expression, len(cases))
	for k, c := range cases {
		expressions[k] = c.expression
	}
	for k, results := range evaluate(s, n, options, expressions, inputs) {
		c := cases[k]
		isNaN := func(bits uint64) bool { return c.result.precision > 0 && math.IsNaN(c.result.real(bits)) }
		for i, got := range results {
			want, defined := c.want(inputs[i])
			if defined && got != want&c.result.mask() && (!isNaN(got) || !isNaN(want)) {
				s.T.Errorf("%s with %s x, y, z = %#x: got %#x, want %#x", c.text, n.name, inputs[i], got, want)
				break
			}
		}
	}
}

// isFlushable marks the values that a device may take for zero. OpenCL requires denormals of doubles.
func (n number) isFlushable(x float64) bool { return n != doubleType && n.isDenormal(x) }

func (n number) isDenormal(x float64) bool { return x != 0 && math.Abs(x) < n.leastNormal() }
