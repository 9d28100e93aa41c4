// The float roots and hypotenuse.
#include "elementary.h"

static bool is_kept_denormal(float x) { return DENORMALS & (fabs(x) < FLT_MIN); }

static float magnified(float x) { return is_kept_denormal(x) ? x * 0x1p24f : x; }

// A root where x has no logarithm. The two square roots are for a driver whose own mistreat those, or denormals.
static float special_root(float x, float of_zero, float of_infinity) {
  return counts_as_zero(x) ? signed_like(of_zero, x) : as_uint(x) == INF_BITS ? of_infinity : NAN;
}

float lib_sqrt(float x) {
  float root = native_sqrt(magnified(x)) * (is_kept_denormal(x) ? 0x1p-12f : 1);
  return SPECIAL_VALUES || has_logarithm(x) ? root : special_root(x, 0, INFINITY);
}

float lib_rsqrt(float x) {
  float root = native_rsqrt(magnified(x)) * (is_kept_denormal(x) ? 0x1p12f : 1);
  return SPECIAL_VALUES || has_logarithm(x) ? root : special_root(x, INFINITY, 0);
}

// One Newton step from the device's rough estimate.
float lib_cbrt(float x) {
  float size = fabs(magnified(x));
  float r = native_exp2(native_log2(size) * (1.0f / 3));
  r = mad(native_divide(size, r * r) - r, 1.0f / 3, r) * (is_kept_denormal(x) ? 0x1p-8f : 1);
  return signed_like(has_logarithm(fabs(x)) ? r : as_float(flushed_magnitude(x)), x);
}

// Scales the greater side to near 1, so that its square neither overflows nor vanishes.
float lib_hypot(float x, float y) {
  int e = clamp((int)(max(magnitude(x), magnitude(y)) >> MANTISSA) - BIAS, 1 - BIAS, BIAS - 1);
  float a = x * power_of_two(-e), b = y * power_of_two(-e);
  return isinf(x) | isinf(y) ? INFINITY : overflowing_product(sqrt(mad(a, a, b * b)), power_of_two(e));
}
