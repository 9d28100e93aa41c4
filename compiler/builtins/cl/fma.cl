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
  return AS_T(pack(negative, e - zeros - (far ? U_BITS : 0), m, NEAREST_EVEN));
}

T lib_fma(T a, T b, T c) {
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

// The upper half of x's significand, rounded so that the rest fits in a half too.
static T upper(T x) {
  const U unit = (U)1 << (MANTISSA + 2) / 2;
  return AS_T((AS_U(x) + unit / 2) & -unit);
}

// Adds to the plain result the errors of its two roundings, which are found
// exactly unless they underflow.
T lib_near_fma(T a, T b, T c) {
  T a1 = upper(a), a2 = a - a1, b1 = upper(b), b2 = b - b1;
  T product = a * b, sum = product + c;
  T product_error = mad(a2, b2, mad(a2, b1, mad(a1, b2, mad(a1, b1, -product))));
  T from_c = sum - product;
  T error = (product - (sum - from_c)) + (c - from_c) + product_error;
  return is_special(error) ? sum : sum + error;
}
