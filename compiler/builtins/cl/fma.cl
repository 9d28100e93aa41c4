// Fused multiply-add for devices whose instruction rounds twice.
#include "format.h"

// An integer twice as wide as U.
typedef struct { U high, low; } Wide;

static Wide add(Wide x, Wide y) {
  U low = x.low + y.low;
  return (Wide){x.high + y.high + (low < x.low), low};
}

static Wide negate_if(bool condition, Wide x) {
  return (Wide){condition ? ~x.high + (x.low == 0) : x.high, condition ? -x.low : x.low};
}

// Shifts right by any n >= 0, and sets the lowest bit if bits were lost.
static Wide shift_right(Wide x, int n) {
  n = min(n, 2 * U_BITS - 1);
  bool far = n >= U_BITS;
  U high = far ? 0 : x.high, low = far ? x.high : x.low;
  U lost = (far ? x.low : 0) | low << 1 << ~n;
  return (Wide){high >> n, low >> n | high << 1 << ~n | (lost != 0)};
}

// Rounds x * 2^(e - 2 * U_BITS + 1), where x is not zero.
static T round_wide(bool negative, int e, Wide x) {
  bool far = x.high == 0;
  U high = far ? x.low : x.high, low = far ? 0 : x.low;
  int zeros = clz(high);
  U m = high << zeros | low >> 1 >> ~zeros | (low << zeros != 0);
  return AS_T(pack(negative, e - zeros - (far ? U_BITS : 0), m, TRUNCATES ? TOWARD_ZERO : NEAREST_EVEN));
}

// This asks nothing of the device's rounding or denormals, and is long.
static T fma_by_integers(T a, T b, T c) {
  if (is_special(a) | is_special(b)) {
    // The product is exact. Its operands are made normal so that the device flushes neither.
    T product = (is_special(a) ? a : copysign((T)1, a)) * (is_special(b) ? b : copysign((T)1, b));
    return (magnitude(product) == 0) & (magnitude(c) != 0) ? c : product + c;
  }
  if (!isfinite(c)) return c;

  // Both terms start below 2^(2 * U_BITS - 2), which leaves room for a carry and a sign.
  int ea, eb, ec;
  U ma = unpack(a, &ea) << (U_BITS - MANTISSA - 2), mb = unpack(b, &eb) << (U_BITS - MANTISSA - 2);
  U mc = unpack(c, &ec) << (U_BITS - MANTISSA - 4);
  int ep = ea + eb;
  bool no_addend = magnitude(c) == 0;
  ec = no_addend ? ep : ec;
  int e = max(ep, ec);
  Wide product = shift_right((Wide){mul_hi(ma, mb), ma * mb}, e - ep);
  Wide addend = shift_right((Wide){no_addend ? 0 : mc, 0}, e - ec);

  bool negative = is_negative(a) != is_negative(b);
  Wide sum = add(product, negate_if(negative != is_negative(c), addend));
  bool flipped = (I)sum.high < 0;
  return (sum.high | sum.low) == 0 ? 0 : round_wide(negative != flipped, e + 3, negate_if(flipped, sum));
}

// The last place of the upper half of a significand.
#define UPPER_UNIT ((U)1 << (MANTISSA + 2) / 2)

static T upper(T x) { return AS_T(AS_U(x) & -UPPER_UNIT); }

// A double has an odd number of bits. Rounding one factor's upper half leaves a rest that fits in a half too.
static T rounded_upper(T x) { return upper(WIDTH == 64 ? AS_T(AS_U(x) + UPPER_UNIT / 2) : x); }

// a * b + c for a c that nearly cancels the product, by Dekker's method. It is exact for the rounded
// product, unless that underflows or b is about to overflow. Each partial product is exact, so mad may fuse or not.
T lib_cancelling_fma(T a, T b, T c) {
  T a1 = upper(a), a2 = a - a1, b1 = rounded_upper(b), b2 = b - b1;
  return mad(a2, b2, mad(a2, b1, mad(a1, b2, mad(a1, b1, c))));
}

// Adds to the plain result the errors of its two roundings.
T lib_near_fma(T a, T b, T c) {
  T product = a * b, sum = product + c;
  T error = sum_error(product, c, sum) + lib_cancelling_fma(a, b, -product);
  return is_special(error) ? sum : sum + error;
}

// The bits of a power of two that takes a normal x to between 1 and 8, and a denormal to 2^-MANTISSA
// or more. Its exponent field is even, so that the mean of two such powers is one too.
static U normaliser(T x) { return max(~AS_U(x) & (INF_BITS - HIDDEN_BIT), 2 * HIDDEN_BIT); }

static T flushed(T x) { return !DENORMALS && fabs(x) < AS_T(HIDDEN_BIT) ? signed_like(0, x) : x; }

// Boldo and Melquiond's method: the two rounding errors are found exactly, and their sum is rounded to odd,
// which keeps the last addition from rounding twice. The operands are first scaled so that nothing overflows
// or underflows. It has no branch but for denormal results, and needs arithmetic that rounds to the nearest.
T lib_fma(T a, T b, T c) {
  if (TRUNCATES) return flushed(fma_by_integers(flushed(a), flushed(b), flushed(c)));

  U a_scale = normaliser(a), b_scale = normaliser(b), mean = (a_scale + b_scale) >> 1;
  T up = AS_T(mean), down = AS_T(INF_BITS - HIDDEN_BIT - mean);
  T x = a * AS_T(a_scale), y = b * AS_T(b_scale);
  // An addend that is scaled to nothing still decides a tie, so a trace of it is kept.
  const T trace = CONSTANT(0x1p-100) * (WIDTH == 64 ? 0x1p-100f : 1);
  T z = mad(c * up, up, min(max(c, -trace), trace));

  T product = x * y, sum = product + z;
  T tail = add_to_odd(sum_error(product, z, sum), lib_cancelling_fma(x, y, -product));
  T rounded = sum + tail, result = rounded * down * down;

  bool is_tiny = fabs(result) <= AS_T(HIDDEN_BIT);
#if EMULATED_DENORMALS
  if (is_denormal(a) | is_denormal(b) | is_denormal(c) | (is_tiny & (rounded != 0))) return fma_by_integers(a, b, c);
#elif WIDTH == 64 || DENORMALS
  if (is_tiny) {
    // Scaling has rounded again. That errs if it met a tie which only the first rounding had made one.
    T lost = rounded - result * up * up, beyond = tail - (rounded - sum), neighbour = (rounded + lost) * down * down;
    bool tie = neighbour * up * up == rounded + lost;
    result = tie & (lost != 0) & (beyond != 0) & (is_negative(lost) == is_negative(beyond)) ? signed_like(neighbour, rounded) : result;
  }
#else
  result = flushed(result);
#endif
  // The product may also be exact, or too small to count beside c, which may be infinite or NaN.
  bool counts = fabs(z) < fabs(product) * power_of_two(MANTISSA + 5);
  return is_special(product) ? product + c : counts ? result : c;
}
