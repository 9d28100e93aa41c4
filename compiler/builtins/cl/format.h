// The floating-point format that a file is compiled for, by WIDTH: its type T,
// and the integers U and I that hold its bits. Half has no T, because the device
// may have no such type.
//
// Adding ROUNDER to a small number rounds it to an integer, which then is in the low bits.
//
// A driver may fuse each mad or not, so what needs one rounding calls fma. Where TRUNCATES is
// set, arithmetic may round toward zero or to the nearest, and code must be right for both.
//
// Where EMULATED_DENORMALS is set, the operators but / may flush, and __scoria_multiply does not. See gradual.go.
//
// The sources join conditions with & and |, which unlike && and || make no branches.

#if WIDTH == 64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double T;
typedef ulong U;
typedef long I;
#define AS_T as_double
#define AS_U as_ulong
#define CONSTANT(x) x
#define MANTISSA 52
#define BIAS 1023
#define U_BITS 64
#define ROUNDER 0x1.8p52
#else
typedef uint U;
typedef int I;
#define U_BITS 32
#if WIDTH == 32
typedef float T;
#define AS_T as_float
#define AS_U as_uint
#define CONSTANT(x) x##f
#define MANTISSA 23
#define BIAS 127
#define ROUNDER 0x1.8p23f
#else
#define MANTISSA 10
#define BIAS 15
#endif
#endif

#define SIGN_BIT ((U)1 << (WIDTH - 1))
#define HIDDEN_BIT ((U)1 << MANTISSA)
#define INF_BITS ((U)(2 * BIAS + 1) << MANTISSA)
#define NAN_BITS (INF_BITS | HIDDEN_BIT >> 1)

enum { NEAREST_EVEN, TOWARD_ZERO, UPWARD, DOWNWARD };

// Rounds m * 2^(e - U_BITS + 1) and returns its bits. The top bit of m is set,
// and so is its lowest if any bit below that was lost.
static U pack(bool negative, int e, U m, int mode) {
  int shift = U_BITS - 1 - MANTISSA + max(1 - BIAS - e, 0);
  m = shift < U_BITS ? m : shift == U_BITS ? m >> 1 | (m & 1) : 1;
  shift = min(shift, U_BITS - 1);
  U kept = m >> shift, lost = m << (U_BITS - shift);
  bool away = mode == (negative ? DOWNWARD : UPWARD);
  bool up = mode == NEAREST_EVEN ? (lost | (kept & 1)) > (U)1 << (U_BITS - 1) : away & (lost != 0);
  // The hidden bit, and a carry from rounding, add to the exponent.
  U bits = ((U)max(e + BIAS - 1, 0) << MANTISSA) + kept + up;
  U overflow = (mode == NEAREST_EVEN) | away ? INF_BITS : INF_BITS - 1;
  return (e > BIAS ? overflow : bits) | (negative ? SIGN_BIT : 0);
}

#if WIDTH > 16
static U magnitude(T x) { return AS_U(x) & ~SIGN_BIT; }

static bool is_negative(T x) { return (I)AS_U(x) < 0; }

// Negates x if the top bit of sign is set.
static T flipped(T x, U sign) { return AS_T(AS_U(x) ^ (sign & SIGN_BIT)); }

// copysign, in one instruction, for a value that is negative only if x is.
static T signed_like(T value, T x) { return AS_T(AS_U(value) | (AS_U(x) & SIGN_BIT)); }

// Whether x is zero, infinite or NaN.
static bool is_special(T x) { return magnitude(x) - 1 >= INF_BITS - 1; }

static bool is_denormal(T x) { return magnitude(x) - 1 < HIDDEN_BIT - 1; }

static T power_of_two(int n) { return AS_T((U)(n + BIAS) << MANTISSA); }

// ROUNDER plus the integer nearest to x.
static T rounded_whole(T x) { return (TRUNCATES ? rint(x) : x) + ROUNDER; }

static T rounded_product(T x, T y) { return TRUNCATES ? rounded_whole(x * y) : mad(x, y, ROUNDER); }

// x * y as a function's result. That overflows to infinity, where truncation stops at the greatest number.
static T overflowing_product(T x, T y) {
  return TRUNCATES && fabs(0.5f * x * y) >= power_of_two(BIAS) ? x * y * INFINITY : x * y;
}

// limit - gap as the result of a function that tends to limit, which truncation would never let it reach.
static T approaching(T limit, T gap) { return TRUNCATES && gap < limit * power_of_two(-MANTISSA - 2) ? limit : limit - gap; }

// x + y - sum, where sum is the rounded x + y (Knuth's TwoSum).
static T sum_error(T x, T y, T sum) {
  T from_y = sum - x;
  return (x - (sum - from_y)) + (y - from_y);
}

// x + y, or if that is inexact, whichever of its two neighbours is odd. Of the two terms of the
// error, the greater operand's is exact, and the other has the same sign or is zero.
static T add_to_odd(T x, T y) {
  T sum = x + y, error = (y - (sum - x)) + (x - (sum - y));
  I bits = AS_U(sum), toward_zero = (bits ^ (I)AS_U(error)) >> (U_BITS - 1);
  return error != 0 ? AS_T((bits + toward_zero) | 1) : sum;
}

// Returns the m, with HIDDEN_BIT as its top bit, for which |x| = m * 2^(*e - MANTISSA).
static U unpack(T x, int *e) {
  U bits = magnitude(x);
  int shift = max((int)clz(bits) - (U_BITS - 1 - MANTISSA), 0);
  *e = max((int)(bits >> MANTISSA), 1) - shift - BIAS;
  return (bits << shift & (HIDDEN_BIT - 1)) | HIDDEN_BIT;
}

// The number in [1, 2) that has the significand m.
static T significand(U m) { return AS_T(m + ((U)(BIAS - 1) << MANTISSA)); }
#endif
