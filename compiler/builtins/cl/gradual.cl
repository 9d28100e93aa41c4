// Arithmetic with gradual underflow, for a device that flushes denormals. Where the driver's result
// may be wrong, an operation works on enlarged operands, and rounds what it shrinks. None has a branch.
#include "format.h"

// This is for every width, and also serves a device that truncates.
T lib_ldexp(T x, int n) {
  int e;
  U m = unpack(x, &e) << (U_BITS - 1 - MANTISSA);
  return is_special(x) ? x : AS_T(pack(is_negative(x), e + clamp(n, -4 * BIAS, 4 * BIAS), m, NEAREST_EVEN));
}

#if WIDTH == 64
// A denormal is too small to change the rounding of a sum of this size.
#define SAFE_SUM 0x1p-958

#define ENLARGEMENT 0x1p600
#define ENLARGED_MIN (DBL_MIN * ENLARGEMENT)
// Half the distance between two enlarged denormals.
#define HALF_STEP (ENLARGED_MIN * 0x1p-53)

static bool is_tiny(T x) { return (AS_U(x) & INF_BITS) == 0; }

// With the exponent of ENLARGED_MIN, a denormal's bits are that number plus the enlarged denormal.
static T enlarged(T x) {
  T from_bits = AS_T(magnitude(x) | AS_U(ENLARGED_MIN)) - ENLARGED_MIN;
  return is_tiny(x) ? signed_like(from_bits, x) : x * ENLARGEMENT;
}

// Undoes the enlargement of x + error. The error is below the last place of x, and only decides a tie.
static T shrunk(T x, T error) {
  T size = fabs(x), rounded = size + ENLARGED_MIN, lost = size - (rounded - ENLARGED_MIN);
  bool beyond_tie = (fabs(lost) == HALF_STEP) & (error != 0) & (is_negative(flipped(error, AS_U(x))) == is_negative(lost));
  U bits = AS_U(rounded) - AS_U(ENLARGED_MIN) + (beyond_tie ? (is_negative(lost) ? -1 : 1) : 0);
  return size < ENLARGED_MIN ? signed_like(AS_T(bits), x) : x * (1 / ENLARGEMENT);
}

// A sum that is a denormal is exact, so this rounds once.
T lib_add(T x, T y) {
  T sum = x + y, mended = shrunk(enlarged(x) + enlarged(y), 0);
  return fabs(x) + fabs(y) < SAFE_SUM ? mended : sum;
}

// A flushed operand makes a product or a quotient zero or NaN, unless it is the divisor.
static bool is_sound(T result) { return fabs(result) >= DBL_MIN; }

T lib_multiply(T x, T y) {
  bool in_order = magnitude(x) < magnitude(y);
  T less = enlarged(in_order ? x : y), greater = in_order ? y : x, large = greater * less;
  T product = x * y, mended = shrunk(large, __scoria_cancelling_fma(greater, less, -large));
  return is_sound(product) ? product : mended;
}

// This is for a device whose division is correctly rounded.
T lib_divide(T x, T y) {
  T dividend = enlarged(x), divisor = enlarged(y), large = dividend / (is_tiny(y) ? divisor : y);
  T quotient = x / y, mended = shrunk(large, flipped(__scoria_near_fma(-y, large, dividend), AS_U(y)));
  return is_tiny(y) ? large : is_sound(quotient) | (fabs(x) > 4) ? quotient : mended;
}

// A normal number in place of a denormal, where only its sign can count.
static T nudged(T x) { return is_denormal(x) ? AS_T(AS_U(x) | HIDDEN_BIT) : x; }

// This is for a device with a fused instruction, which __scoria_near_fma then is.
T lib_fma(T x, T y, T z) {
  bool in_order = magnitude(x) < magnitude(y);
  T less = in_order ? x : y, a = enlarged(less), b = nudged(in_order ? y : x), c = enlarged(z);
  T result = __scoria_near_fma(a, b, c);
  // The error of an fma, by Boldo and Muller's method.
  T product = a * b, product_error = __scoria_near_fma(a, b, -product), addend = c + product_error, sum = product + addend;
  T error = ((sum - result) + sum_error(product, addend, sum)) + sum_error(c, product_error, addend);
  T mended = shrunk(result, error), large = __scoria_near_fma(nudged(less), b, nudged(z));
  return isfinite(result) ? mended : large;
}

T lib_sqrt(T x) {
  T large = enlarged(x);
  return __scoria_sqrt(is_tiny(x) ? large : x) * (is_tiny(x) ? 0x1p-300 : 1);
}

// An integer that orders numbers as their values do.
static I rank(T x) { return is_negative(x) ? -(I)magnitude(x) : (I)magnitude(x); }

// Nothing is left of the integer comparison if an operand is a normal constant.
#define COMPARISON(name, op) \
  bool lib_##name(T x, T y) { return is_tiny(x) & is_tiny(y) ? rank(x) op rank(y) : x op y; }

COMPARISON(equal, ==)
COMPARISON(unequal, !=)
COMPARISON(less, <)
COMPARISON(less_or_equal, <=)

T lib_fmin(T x, T y) { return isnan(x) | (!isnan(y) & (rank(y) < rank(x))) ? y : x; }

T lib_fmax(T x, T y) { return isnan(x) | (!isnan(y) & (rank(y) > rank(x))) ? y : x; }
#endif
