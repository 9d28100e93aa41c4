package builtins

import (
	"math/big"
	"math/bits"
	"testing"

	"scoria/tests/harness"
)

func sum(x, y *big.Int) *big.Int        { return new(big.Int).Add(x, y) }
func difference(x, y *big.Int) *big.Int { return new(big.Int).Sub(x, y) }
func product(x, y *big.Int) *big.Int    { return new(big.Int).Mul(x, y) }
func shifted(x *big.Int, n int) *big.Int {
	return new(big.Int).Rsh(x, uint(n))
}

func lesser(x, y *big.Int) *big.Int  { return []*big.Int{x, x, y}[x.Cmp(y)+1] }
func greater(x, y *big.Int) *big.Int { return []*big.Int{y, y, x}[x.Cmp(y)+1] }

func TestIntegerArithmetic(t *testing.T) {
	type function func(x, y, z *big.Int) *big.Int
	forEach(t, integerTypes, func(_ *testing.T, s *harness.Session, n number) {
		var cases []exact
		add := func(finish func(*big.Int) uint64, functions map[string]function) {
			for text, f := range functions {
				cases = append(cases, exact{expression{text, n}, func(in triple) (uint64, bool) {
					return finish(f(n.integer(in[0]), n.integer(in[1]), n.integer(in[2]))), true
				}})
			}
		}
		divisor := func(y *big.Int) *big.Int { return n.integer(n.wrap(y)&^1 | 2) }
		add(n.wrap, map[string]function{
			"abs(x)":                         func(x, _, _ *big.Int) *big.Int { return x.Abs(x) },
			"abs_diff(x, y)":                 func(x, y, _ *big.Int) *big.Int { return x.Abs(difference(x, y)) },
			"hadd(x, y)":                     func(x, y, _ *big.Int) *big.Int { return shifted(sum(x, y), 1) },
			"rhadd(x, y)":                    func(x, y, _ *big.Int) *big.Int { return shifted(sum(sum(x, y), big.NewInt(1)), 1) },
			"mul_hi(x, y)":                   func(x, y, _ *big.Int) *big.Int { return shifted(product(x, y), n.bits) },
			"mad_hi(x, y, z)":                func(x, y, z *big.Int) *big.Int { return sum(shifted(product(x, y), n.bits), z) },
			"clamp(x, min(y, z), max(y, z))": func(x, y, z *big.Int) *big.Int { return lesser(greater(x, lesser(y, z)), greater(y, z)) },
			"x / (T)(y & ~1 | 2)":            func(x, y, _ *big.Int) *big.Int { return x.Quo(x, divisor(y)) },
			"x % (T)(y & ~1 | 2)":            func(x, y, _ *big.Int) *big.Int { return x.Rem(x, divisor(y)) },
		})
		add(n.saturate, map[string]function{
			"add_sat(x, y)":    func(x, y, _ *big.Int) *big.Int { return sum(x, y) },
			"sub_sat(x, y)":    func(x, y, _ *big.Int) *big.Int { return difference(x, y) },
			"mad_sat(x, y, z)": func(x, y, z *big.Int) *big.Int { return sum(product(x, y), z) },
		})
		checkExact(s, n, "", cases, n.inputs(1000))
	})
}

func bitCases(n number, functions map[string]func(x, y, z uint64) uint64) []exact {
	var cases []exact
	for text, f := range functions {
		cases = append(cases, exact{expression{text, n}, func(in triple) (uint64, bool) { return f(in[0], in[1], in[2]), true }})
	}
	return cases
}

func TestBits(t *testing.T) {
	forEach(t, integerTypes, func(_ *testing.T, s *harness.Session, n number) {
		width := uint64(n.bits)
		checkExact(s, n, "-cl-std=CL3.0", bitCases(n, map[string]func(x, y, z uint64) uint64{
			"clz(x)":             func(x, _, _ uint64) uint64 { return width - uint64(bits.Len64(x)) },
			"ctz(x)":             func(x, _, _ uint64) uint64 { return min(uint64(bits.TrailingZeros64(x)), width) },
			"popcount(x)":        func(x, _, _ uint64) uint64 { return uint64(bits.OnesCount64(x)) },
			"rotate(x, y)":       func(x, y, _ uint64) uint64 { return x<<(y%width) | x>>(width-y%width) },
			"rotate(x, (T)8)":    func(x, _, _ uint64) uint64 { return x<<8 | x>>(width-8) },
			"bitselect(x, y, z)": func(x, y, z uint64) uint64 { return x&^z | y&z },
			"select(x, y, z)":    func(x, y, z uint64) uint64 { return []uint64{x, y}[min(z, 1)] },
			"select((" + n.name + "3)x, (" + n.name + "3)y, (" + n.name + "3)z).z": func(x, y, z uint64) uint64 {
				return []uint64{x, y}[z>>(width-1)]
			},
			"shuffle2((" + n.name + "2)(x, y), (" + n.name + "2)(5, 7), (" + n.unsigned() + "8)z).s6": func(x, y, z uint64) uint64 {
				return []uint64{x, y, 5, 7}[z%4]
			},
		}), n.inputs(500))
	})
}

func TestBitFields(t *testing.T) {
	forEach(t, integerTypes, func(_ *testing.T, s *harness.Session, n number) {
		s.Need("cl_khr_extended_bit_ops")
		const field = "(uint)z & 0xf, (uint)(z >> 4 & 0xf) * sizeof(T)"
		place := func(z uint64) (offset, count uint64) { return z & 0xf, z >> 4 & 0xf * uint64(n.bits/8) }
		var inputs []triple
		for _, in := range n.inputs(2000) {
			if offset, count := place(in[2]); offset+count <= uint64(n.bits) {
				inputs = append(inputs, in)
			}
		}
		checkExact(s, n, "", bitCases(n, map[string]func(x, y, z uint64) uint64{
			"bit_reverse(x)": func(x, _, _ uint64) uint64 { return bits.Reverse64(x) >> (64 - n.bits) },
			"bitfield_insert(x, y, " + field + ")": func(x, y, z uint64) uint64 {
				offset, count := place(z)
				mask := (uint64(1)<<count - 1) << offset
				return x&^mask | y<<offset&mask
			},
			"bitfield_extract_unsigned(x, " + field + ")": func(x, _, z uint64) uint64 {
				offset, count := place(z)
				return x >> offset & (1<<count - 1)
			},
			"bitfield_extract_signed(x, " + field + ")": func(x, _, z uint64) uint64 {
				offset, count := place(z)
				return uint64(int64(x>>offset<<(64-count)) >> (64 - count))
			},
		}), inputs)
	})
}

// overBytes adds up a function of each pair of bytes of two words.
func overBytes(x, y uint64, f func(a, b uint8, shift int) int64) uint64 {
	var total int64
	for shift := 0; shift < 32; shift += 8 {
		total += f(uint8(x>>shift), uint8(y>>shift), shift)
	}
	return uint64(total)
}

func TestDotProducts(t *testing.T) {
	s := harness.Open(t)
	s.Need("cl_khr_integer_dot_product", "cl_arm_integer_dot_product_accumulate_int16")
	dot := func(xType, yType number) func(x, y, _ uint64) uint64 {
		return func(x, y, _ uint64) uint64 {
			return overBytes(x, y, func(a, b uint8, _ int) int64 {
				return product(xType.integer(uint64(a)), yType.integer(uint64(b))).Int64()
			})
		}
	}
	signed, unsigned := integerTypes[0], integerTypes[1]
	saturated := func(n number, dot func(x, y, z uint64) uint64) func(x, y, z uint64) uint64 {
		return func(x, y, z uint64) uint64 { return n.saturate(sum(n.integer(dot(x, y, z)), n.integer(z))) }
	}
	checkExact(s, uintType, "", bitCases(uintType, map[string]func(x, y, z uint64) uint64{
		"dot(as_uchar4(x), as_uchar4(y))":                      dot(unsigned, unsigned),
		"dot(as_char4(x), as_uchar4(y))":                       dot(signed, unsigned),
		"arm_dot(as_char4(x), as_char4(y))":                    dot(signed, signed),
		"dot_4x8packed_us_int(x, y)":                           dot(unsigned, signed),
		"dot_acc_sat_4x8packed_uu_uint(x, y, z)":               saturated(uintType, dot(unsigned, unsigned)),
		"arm_dot_acc_sat(as_char4(x), as_char4(y), as_int(z))": saturated(intType, dot(signed, signed)),
		"arm_dot_acc(as_short2(x), as_short2(y), as_int(z))": func(x, y, z uint64) uint64 {
			return uint64(int64(int16(x))*int64(int16(y))+int64(int16(x>>16))*int64(int16(y>>16))) + z
		},
	}), uintType.inputs(1000))
}

func TestMediaOps(t *testing.T) {
	s := harness.Open(t)
	s.Need("cl_amd_media_ops", "cl_amd_media_ops2")
	gap := func(x, y uint64) uint64 { return max(x, y) - min(x, y) }
	sad := func(x, y uint64, masked bool) uint64 {
		return overBytes(x, y, func(a, b uint8, _ int) int64 {
			if masked && b == 0 {
				return 0
			}
			return int64(gap(uint64(a), uint64(b)))
		})
	}
	checkExact(s, uintType, "", bitCases(uintType, map[string]func(x, y, z uint64) uint64{
		"amd_bitalign(x, y, z)":  func(x, y, z uint64) uint64 { return (x<<32 | y) >> (z % 32) },
		"amd_bytealign(x, y, z)": func(x, y, z uint64) uint64 { return (x<<32 | y) >> (z % 4 * 8) },
		"amd_lerp(x, y, z)": func(x, y, z uint64) uint64 {
			return overBytes(x, y, func(a, b uint8, shift int) int64 { return (int64(a) + int64(b) + int64(z>>shift&1)) >> 1 << shift })
		},
		"amd_sad(x, y, z)":   func(x, y, z uint64) uint64 { return z + sad(x, y, false) },
		"amd_sadhi(x, y, z)": func(x, y, z uint64) uint64 { return z + sad(x, y, false)<<16 },
		"amd_msad(x, y, z)":  func(x, y, z uint64) uint64 { return z + sad(x, y, true) },
		"amd_sadw(x, y, z)":  func(x, y, z uint64) uint64 { return z + gap(x&0xffff, y&0xffff) + gap(x>>16, y>>16) },
		"amd_sadd(x, y, z)":  func(x, y, z uint64) uint64 { return z + gap(x, y) },
		"amd_sad4((uint4)(x, y, 0, 0), (uint4)(y, z, 0, 1), z)": func(x, y, z uint64) uint64 {
			return z + sad(x, y, false) + sad(y, z, false) + 1
		},
		"amd_qsad(upsample(z, x), y, 7ul << 48) >> 48": func(x, y, z uint64) uint64 { return 7 + sad((z<<32|x)>>24, y, false) },
		"amd_mqsad(upsample(z, x), y, 0ul) >> 48":      func(x, y, z uint64) uint64 { return sad((z<<32|x)>>24, y, true) },
		"amd_bfm(x, y)":            func(x, y, _ uint64) uint64 { return (1<<(x%32) - 1) << (y % 32) },
		"amd_bfe(x, y, z)":         func(x, y, z uint64) uint64 { return x >> (y % 32) & (1<<(z%32) - 1) },
		"amd_bfe((int)x, 28u, 9u)": func(x, _, _ uint64) uint64 { return uint64(int32(x) >> 28) },
		"amd_median3(x, y, z)":     func(x, y, z uint64) uint64 { return x + y + z - min(x, y, z) - max(x, y, z) },
		"amd_min3(x, y, z)":        func(x, y, z uint64) uint64 { return min(x, y, z) },
		"amd_max3((int)x, -5, 9)":  func(x, _, _ uint64) uint64 { return uint64(max(int32(x), 9)) },
		"amd_pack((float4)(amd_unpack3(x), amd_unpack2(x), amd_unpack1(x), amd_unpack0(x)))": func(x, _, _ uint64) uint64 {
			return uint64(bits.ReverseBytes32(uint32(x)))
		},
	}), uintType.inputs(1000))
}
