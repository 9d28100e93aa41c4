// The maths functions whose results are exact.
#include "format.h"

T lib_round(T x) {
#if TRUNCATES
  T whole = trunc(x);
  return fabs(x - whole) >= 0.5f ? whole + signed_like(1, x) : whole;
#else
  // Adds the greatest number below 1/2. The sum then rounds up to an integer only from a half on.
  return trunc(x + signed_like(AS_T(AS_U((T)0.5f) - 1), x));
#endif
}

T lib_fdim(T x, T y) { return isunordered(x, y) ? AS_T(NAN_BITS) : x > y ? x - y : 0; }

// Orders numbers by magnitude, and then the negative before the positive.
static U rank(T x) { return rotate(AS_U(x) ^ SIGN_BIT, (U)1); }

T lib_maxmag(T x, T y) { return isnan(y) | (!isnan(x) & (rank(x) > rank(y))) ? x : y; }

T lib_minmag(T x, T y) { return rank(x) < rank(y) ? x : y; }

static int normal_exponent(T x) { return (int)(magnitude(x) >> MANTISSA) - BIAS; }

// Whether x is normal, and the device gains from a branch for that.
static bool has_short_path(T x) { return !COSTLY_DIVERGENCE && (uint)(normal_exponent(x) + BIAS - 1) < 2 * BIAS; }

int lib_ilogb(T x) {
  if (has_short_path(x)) return normal_exponent(x);
  int e;
  unpack(x, &e);
  return !is_special(x) ? e : magnitude(x) == 0 ? FP_ILOGB0 : isnan(x) ? FP_ILOGBNAN : INT_MAX;
}

T lib_logb(T x) {
  int e;
  unpack(x, &e);
  return !is_special(x) ? (T)e : AS_T(magnitude(x) == 0 ? SIGN_BIT | INF_BITS : magnitude(x));
}

T lib_frexp(T x, int *exponent) {
  if (has_short_path(x)) {
    *exponent = normal_exponent(x) + 1;
    return AS_T((AS_U(x) & ~INF_BITS) | AS_U((T)0.5f));
  }
  int e;
  T fraction = AS_T((unpack(x, &e) + ((U)(BIAS - 2) << MANTISSA)) | (AS_U(x) & SIGN_BIT));
  *exponent = is_special(x) ? 0 : e + 1;
  return is_special(x) ? x : fraction;
}

// Scales in three steps. Only the last can round: had an earlier one left the
// normal range, the last would take it on to zero or infinity.
T lib_ldexp(T x, int n) {
  n = clamp(n, 3 * (1 - BIAS), 3 * BIAS);
  int last = clamp(n, 1 - BIAS, BIAS), first = (n - last) >> 1;
  return x * power_of_two(first) * power_of_two(n - last - first) * power_of_two(last);
}

T lib_modf(T x, T *whole) {
  *whole = trunc(x);
  return copysign(isinf(x) ? 0 : x - *whole, x);
}

// below_one is the greatest result that the caller's type can hold.
T lib_fract(T x, T *whole, T below_one) {
  *whole = floor(x);
  T rest = x - *whole;
  // Where comparisons honour NaN, this one passes it on.
  if (COMPARES_NAN) return isinf(x) | (x == 0) ? signed_like(0, x) : rest > below_one ? below_one : rest;
  return !is_special(x) ? fmin(rest, below_one) : isnan(x) ? x : signed_like(0, x);
}
