// Arithmetic with gradual underflow, for a device that flushes denormals.
#include "format.h"

// A denormal is too small to change the rounding of a sum of this size.
#define SAFE_BITS ((U)(2 * MANTISSA + 4) << MANTISSA)

T lib_ldexp(T x, int n) {
  int e;
  U m = unpack(x, &e) << (U_BITS - 1 - MANTISSA);
  return is_special(x) ? x : AS_T(pack(is_negative(x), e + clamp(n, -4 * BIAS, 4 * BIAS), m, NEAREST_EVEN));
}

T lib_add(T x, T y) {
  if (max(magnitude(x), magnitude(y)) >= SAFE_BITS) return x + y;
  // A sum that is a denormal is exact, so this rounds once.
  return lib_ldexp(lib_ldexp(x, BIAS) + lib_ldexp(y, BIAS), -BIAS);
}

T lib_multiply(T x, T y) {
  // The operands of an exact product are made normal so that the device flushes neither.
  bool exact = is_special(x) | is_special(y);
  T product = (exact & !is_special(x) ? copysign((T)1, x) : x) * (exact & !is_special(y) ? copysign((T)1, y) : y);
  if (exact | (magnitude(product) > HIDDEN_BIT)) return product;

  int ex, ey;
  U mx = unpack(x, &ex) << (U_BITS - 1 - MANTISSA), my = unpack(y, &ey) << (U_BITS - 1 - MANTISSA);
  U high = mul_hi(mx, my);
  int zeros = clz(high);
  return AS_T(pack(is_negative(x) != is_negative(y), ex + ey + 1 - zeros, high << zeros | (mx * my != 0), NEAREST_EVEN));
}

// An integer that orders numbers as their values do.
static I rank(T x) { return is_negative(x) ? ~(I)magnitude(x) : (I)magnitude(x); }

T lib_fmin(T x, T y) { return isnan(x) | (!isnan(y) & (rank(y) < rank(x))) ? y : x; }

T lib_fmax(T x, T y) { return isnan(x) | (!isnan(y) & (rank(y) > rank(x))) ? y : x; }
