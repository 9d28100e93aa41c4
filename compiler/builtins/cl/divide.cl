// Correctly rounded division and square root. Each estimates its result with two
// extra bits, and corrects it by the remainder. That is small, so integers that
// wrap around compute it exactly.
#include "format.h"

// Returns the integer nearest to x, which is small.
static I nearest(T x) { return (int)rint(x); }

// Returns x * 2^(MANTISSA + 2) as an integer, for x in [1/2, 4).
static U with_guard_bits(T x) {
  U bits = AS_U(x);
  return ((bits & (HIDDEN_BIT - 1)) | HIDDEN_BIT) << ((int)(bits >> MANTISSA) - BIAS + 2);
}

// A remainder to float precision, which is enough to correct an estimate.
static T approximate(I r) { return WIDTH == 64 ? (T)(int)(r >> (U_BITS - 32)) * 0x1p32f : (T)(int)r; }

// Vulkan promises doubles only the precision of floats; two Newton steps make up for it.
static T reciprocal(T x) {
  T r = __scoria_divide((T)1, x);
#if WIDTH == 64
  r = mad(mad(-x, r, 1.0), r, r);
  r = mad(mad(-x, r, 1.0), r, r);
#endif
  return r;
}

static T root(T x) {
  T s = __scoria_sqrt(x);
#if WIDTH == 64
  T half_inverse = __scoria_divide(0.5, s);
  s = mad(mad(-s, s, x), half_inverse, s);
  s = mad(mad(-s, s, x), half_inverse, s);
#endif
  return s;
}

// Rounds m * 2^(e - MANTISSA - 2), for m in [1, 2) * 2^(MANTISSA + 2).
static T finish(bool negative, int e, U m, bool inexact) {
  return AS_T(pack(negative, e, m << (U_BITS - MANTISSA - 3) | inexact, NEAREST_EVEN));
}

static T divide_special(T x, T y) {
  U n = magnitude(x), d = magnitude(y);
  U size = (n > INF_BITS) | (d > INF_BITS) | (n == d) ? NAN_BITS : n > d ? INF_BITS : 0;
  return AS_T(size | ((AS_U(x) ^ AS_U(y)) & SIGN_BIT));
}

T lib_divide(T x, T y) {
  int ex, ey;
  U n = unpack(x, &ex), d = unpack(y, &ey);
  int smaller = n < d;
  T inverse = reciprocal(significand(d));
  U q = with_guard_bits(significand(n) * inverse * (smaller ? 2 : 1));
  I r = (n << (MANTISSA + 2 + smaller)) - q * d;
  I correction = nearest(approximate(r) * inverse * power_of_two(-MANTISSA));
  r -= correction * d;
  q += correction - (r < 0);
  T quotient = finish(is_negative(x) != is_negative(y), ex - ey - smaller, q, r != 0);
  return is_special(x) | is_special(y) ? divide_special(x, y) : quotient;
}

#if WIDTH == 32
// Vulkan's division, for a normal y. Neither its dividend nor its result is a denormal, which only a product is sure to keep.
T lib_divide_gradually(T x, T y) {
  bool small = fabs(x) < min(mad(fabs(y), 0x1p-100f, 0x1p-100f), 0x1p30f);
  return __scoria_divide(small ? x * 0x1p32f : x, y) * (small ? 0x1p-32f : 1);
}
#endif

T lib_sqrt(T x) {
  int e;
  U m = unpack(x, &e);
  int odd = e & 1;
  T estimate = root(significand(m) * (odd ? 2 : 1));
  U square = m << (MANTISSA + 4 + odd), s = with_guard_bits(estimate);
  s += nearest(__scoria_divide(approximate((I)(square - s * s) >> 1), estimate) * power_of_two(-MANTISSA - 2));
  I r = square - s * s;
  T result = finish(false, e >> 1, s - (r < 0), r != 0);
  return is_negative(x) & (magnitude(x) != 0) ? AS_T(NAN_BITS) : is_special(x) ? x : result;
}
