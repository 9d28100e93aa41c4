// The gamma function. libclc's is exp(lgamma(x)), which loses most of its digits for large x.
#include "format.h"

// Beyond these the result overflows or vanishes.
#define GREATEST (WIDTH == 64 ? 173 : 37)
#define LEAST (WIDTH == 64 ? -190 : -44)

// 1 / gamma(1 + f) for |f| <= 1/2, by its Taylor series.
static T reciprocal_gamma(T f) {
  T p = 0;
#define TERM(c) p = mad(p, f, CONSTANT(c));
#if WIDTH == 64
  TERM(5.100370287454476e-13) TERM(-3.696805618642206e-12) TERM(7.782263439905071e-12)
  TERM(1.0434267116911005e-10) TERM(-1.18127457048702e-09) TERM(5.002007644469223e-09)
  TERM(6.116095104481416e-09) TERM(-2.056338416977607e-07) TERM(1.133027231981696e-06)
  TERM(-1.2504934821426706e-06)
#endif
  TERM(-2.013485478078824e-05) TERM(0.0001280502823881162) TERM(-0.00021524167411495098)
  TERM(-0.0011651675918590652) TERM(0.0072189432466631) TERM(-0.009621971527876973)
  TERM(-0.04219773455554433) TERM(0.16653861138229148) TERM(-0.04200263503409524)
  TERM(-0.6558780715202539) TERM(0.5772156649015329) TERM(1.0)
  return p;
}

// start * (f + 1) * ... * (f + count). The factors are exact, and the errors of
// the products are carried along.
static T rising_product(T start, T f, int count) {
  T high = start, low = 0;
  for (int k = 1; k <= count; k++) {
    T factor = f + k, product = high * factor;
    low = mad(low, factor, __scoria_cancelling_fma(high, factor, -product));
    high = product;
  }
  return high + low;
}

// Walks from gamma(1 + f) to x by gamma(x + 1) = x gamma(x).
T lib_tgamma(T x) {
  T whole = rint(x), f = x - whole;
  if (magnitude(x) == 0) return copysign((T)INFINITY, x);
  if (EMULATED_DENORMALS && fabs(x) < power_of_two(-2 * MANTISSA)) return 1 / x;
  if (!isfinite(x)) return is_negative(x) ? NAN : x;
  if ((x < 0) & (f == 0)) return NAN;

  int n = clamp(whole, (T)LEAST, (T)GREATEST);
  // Long products are scaled so that they cannot overflow.
  int scale = abs(n) > 1 ? BIAS / 2 : 0;
  T product = rising_product(power_of_two(-scale), n > 0 ? f : -f, n > 0 ? n - 1 : -n);
  if (n > 0) return overflowing_product(product / reciprocal_gamma(f), power_of_two(scale));
  bool odd = trunc(whole / 2) != whole / 2;
  return __scoria_multiply((odd ? -1 : 1) / (product * reciprocal_gamma(f) * f), power_of_two(-scale));
}
