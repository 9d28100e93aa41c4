// What the double functions share. Their polynomials are minimax fits, with each
// coefficient rounded to double before the next was fitted. They test arguments by the
// high word, and keep what is rare behind one branch.
#include "format.h"

static uint high_word(double x) { return as_uint2(x).y; }

static double with_high_word(double x, uint high) { return as_double((uint2)(as_uint2(x).x, high)); }

// Whether |x| < limit, for a limit whose low word is zero. It is false for NaN.
static bool is_below(double x, double limit) { return (high_word(x) & INT_MAX) < high_word(limit); }

// Whether least <= x < limit, for positive bounds whose low words are zero.
static bool is_within(double x, double least, double limit) {
  return high_word(x) - high_word(least) < high_word(limit) - high_word(least);
}

// |x|, or a number near the limit if that is less. It keeps NaN.
static double size_up_to(double x, double limit) {
  return with_high_word(x, fabs(x) > limit ? high_word(limit) : high_word(x) & INT_MAX);
}

static bool is_positive_normal(double x) { return is_within(x, DBL_MIN, INFINITY); }

// x * 2^n, where that and x are both normal.
static double shifted(double x, int n) { return with_high_word(x, high_word(x) + ((uint)n << 20)); }

// The n for which least <= x * 2^-n < 2 * least, for a positive x. Zero and denormals give
// less than any normal number does, and infinity and NaN more.
static int exponent_from(double x, double least) { return (int)(high_word(x) - high_word(least)) >> 20; }

// |x| * 2^54 for a denormal, whether or not the device flushes those.
static double magnified(double x) {
  int e;
  ulong m = unpack(x, &e);
  return shifted(significand(m), e + 54);
}

// Reciprocals and roots start from a float estimate, which is far quicker than a driver's double
// instruction. One step of the third order takes that to double precision. These are the x that they suit.
static bool has_estimate(double x) { return is_within(x, 0x1p-125, 0x1p125); }

static double reciprocal(double x) {
  double r = native_recip((float)x), e = mad(-x, r, 1.0);
  return mad(r, mad(e, e, e), r);
}

// n / d, a rounding closer than n * reciprocal(d) unless n is near underflow.
static double quotient(double n, double d) {
  double r = native_recip((float)d), q = n * r;
  return mad(mad(-d, q, n), mad(r, mad(-d, r, 1.0), r), q);
}

// y / sqrt(1 + e) for a small e.
static double refine_root(double y, double e) { return mad(y * e, mad(e, 0.375, -0.5), y); }

// Converts to float and back by moving bits, since the conversions would take as long as all the rest.
static double inverse_root(double x) {
  const uint rebias = high_word(1) - (as_uint(1.0f) >> 3);
  uint bits = as_uint(native_rsqrt(as_float((high_word(x) - rebias) << 3)));
  double r = as_double((uint2)(bits << 29, (bits >> 3) + rebias));
  return refine_root(r, mad(x, r * r, -1.0));
}

// The square root, within a unit in the last place. x may also be zero.
static double root(double x) {
  double r = native_rsqrt(fmax((float)x, FLT_MIN)), s = x * r;
  return refine_root(s, mad(s, r, -1.0));
}
