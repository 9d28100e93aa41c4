// Conversions to the format, in any rounding mode, with integer arithmetic alone.
// They take and return bits.
#include "format.h"

// The top bits of x as a U, with the lowest set if any were lost.
static U top_of_ulong(ulong x) { return U_BITS == 64 ? (U)x : (U)(x >> 32) | ((uint)x != 0); }

static U top_of_uint(uint x) { return (U)x << (U_BITS - 32); }

U lib_from_uint(uint size, int negative, int mode) {
  int zeros = clz(size);
  return size == 0 ? 0 : pack(negative, 31 - zeros, top_of_uint(size << zeros), mode);
}

U lib_from_ulong(ulong size, int negative, int mode) {
  int zeros = clz(size);
  return size == 0 ? 0 : pack(negative, 63 - zeros, top_of_ulong(size << zeros), mode);
}

// A denormal of a wider format is far below this one's smallest number, so it
// rounds as if it had a hidden bit.
static U narrow(bool negative, int e, U m, bool zero, bool finite, int mode) {
  const U top = (U)1 << (U_BITS - 1);
  U special = zero ? 0 : m << 1 == 0 ? INF_BITS : NAN_BITS;
  U rounded = pack(negative, e, m | top, mode);
  return zero | !finite ? special | (negative ? SIGN_BIT : 0) : rounded;
}

U lib_from_float(uint bits, int mode) {
  int e = (int)(bits >> 23 & 0xff) - 127;
  return narrow((int)bits < 0, e, top_of_uint(bits << 8), bits << 1 == 0, e < 128, mode);
}

U lib_from_double(ulong bits, int mode) {
  int e = (int)(bits >> 52 & 0x7ff) - 1023;
  return narrow((long)bits < 0, e, top_of_ulong(bits << 11), bits << 1 == 0, e < 1024, mode);
}

#if WIDTH > 16
// Rounds to a whole number. A carry out of the significand adds to the exponent.
T lib_to_whole(T x, int mode) {
  U size = magnitude(x);
  int e = (int)(size >> MANTISSA) - BIAS, whole_bits = clamp(e, 0, MANTISSA);
  U fraction = (HIDDEN_BIT - 1) >> whole_bits, odd = size >> (MANTISSA - whole_bits) & 1;
  bool away = mode == (is_negative(x) ? DOWNWARD : UPWARD);
  U increment = mode == NEAREST_EVEN ? ((fraction >> 1) + odd) & fraction : away ? fraction : 0;
  bool reaches_one = mode == NEAREST_EVEN ? size > AS_U((T)0.5f) : away & (size != 0);
  U whole = e >= 0 ? (size + increment) & ~fraction : reaches_one ? AS_U((T)1) : 0;
  return signed_like(AS_T(whole), x);
}

// Converts to long or ulong by way of two words.
ulong lib_to_long(T x) {
  T size = fabs(x), high = trunc(size * 0x1p-32f);
  ulong n = upsample((uint)high, (uint)(size - high * 0x1p32f));
  return is_negative(x) ? -n : n;
}
#endif
