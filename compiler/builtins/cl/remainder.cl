// Exact remainders: by one fma where the quotient is short, else by long division of the significands.
#if WIDTH == 64
#include "double.h"
#else
#include "format.h"
#define reciprocal native_recip
#endif

// Divides x by y, rounding the quotient toward zero or to nearest even. Returns
// the remainder, and stores the quotient's seven low bits with its sign.
static T divide_long(T x, T y, bool to_nearest, int *low_bits) {
  *low_bits = 0;
  if (!isfinite(x) | isnan(y) | (magnitude(y) == 0)) return NAN;
  int ex, ey;
  U rest = unpack(x, &ex), d = unpack(y, &ey) << 1;
  if ((magnitude(x) == 0) | isinf(y) | (ex < ey - 1)) return x;

  // The divisor is doubled so that a dividend of half its size needs no special case.
  uint q = 0;
  for (int places = ex - ey + 1; places > 0;) {
    int step = min(places, U_BITS - MANTISSA - 2);
    U digit = (rest << step) / d;
    rest = (rest << step) - digit * d;
    q = q << step | (uint)digit;
    places -= step;
  }
  bool up = to_nearest & (2 * rest + (q & 1) > d);
  rest = up ? d - rest : rest;
  q = (q + up) & 0x7f;
  *low_bits = is_negative(x) != is_negative(y) ? -q : q;

  int zeros = clz(rest);
  U bits = pack(is_negative(x) != up, ey + U_BITS - MANTISSA - 2 - zeros, rest << zeros, NEAREST_EVEN);
  return AS_T(rest == 0 ? AS_U(x) & SIGN_BIT : bits);
}

// Does what divide_long does. The estimate of the quotient errs by less than 1/4, so rounding it with
// a bias leaves a rest between -d/2 and d, which is exact.
static T divide(T x, T y, bool to_nearest, int *low_bits) {
  T n = fabs(x), d = fabs(y), estimate = mad(n, reciprocal(d), (T)-0.25f);
  bool is_short = (estimate < (WIDTH == 64 ? 0x1p48f : TRUNCATES ? 0x1p18f : 0x1p19f)) & (d > 0x1p-100f) & (d < 0x1p100f);
  if (!FUSED_FMA | !is_short) return divide_long(x, y, to_nearest, low_bits);

  T rounded = rounded_whole(estimate), rest = rounded == ROUNDER ? n : fma(ROUNDER - rounded, d, n);
  uint q = AS_U(rounded);
  bool down = !to_nearest & (rest < 0), up = to_nearest & (q & 1 ? 2 * rest >= d : 2 * rest > d);
  q = (q + up - down) & 0x7f;
  *low_bits = is_negative(x) != is_negative(y) ? -q : q;
  return flipped(up ? rest - d : down ? rest + d : rest, AS_U(x));
}

T lib_remquo(T x, T y, int *low_bits) { return divide(x, y, true, low_bits); }

T lib_remainder(T x, T y) {
  int low_bits;
  return divide(x, y, true, &low_bits);
}

T lib_fmod(T x, T y) {
  int low_bits;
  return divide(x, y, false, &low_bits);
}
