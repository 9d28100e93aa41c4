// Exact remainders, by long division of the significands.
#include "format.h"

// Divides x by y, rounding the quotient toward zero or to nearest even. Returns
// the remainder, and stores the quotient's seven low bits with its sign.
static T divide(T x, T y, bool to_nearest, int *quotient) {
  *quotient = 0;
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
  *quotient = is_negative(x) != is_negative(y) ? -q : q;

  int zeros = clz(rest);
  U bits = pack(is_negative(x) != up, ey + U_BITS - MANTISSA - 2 - zeros, rest << zeros, NEAREST_EVEN);
  return AS_T(rest == 0 ? AS_U(x) & SIGN_BIT : bits);
}

T lib_remquo(T x, T y, int *quotient) { return divide(x, y, true, quotient); }

T lib_remainder(T x, T y) {
  int quotient;
  return divide(x, y, true, &quotient);
}

T lib_fmod(T x, T y) {
  int quotient;
  return divide(x, y, false, &quotient);
}
