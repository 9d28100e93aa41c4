// The float cube root and hypotenuse.
#include "elementary.h"

// One Newton step from the device's rough estimate.
float lib_cbrt(float x) {
  bool denormal = DENORMALS & (fabs(x) < FLT_MIN);
  float size = fabs(x) * (denormal ? 0x1p24f : 1);
  float r = native_exp2(native_log2(size) * (1.0f / 3));
  r = mad(native_divide(size, r * r) - r, 1.0f / 3, r) * (denormal ? 0x1p-8f : 1);
  return signed_like(has_logarithm(fabs(x)) ? r : as_float(flushed_magnitude(x)), x);
}

// Scales the greater side to near 1, so that its square neither overflows nor vanishes.
float lib_hypot(float x, float y) {
  int e = clamp((int)(max(magnitude(x), magnitude(y)) >> MANTISSA) - BIAS, 1 - BIAS, BIAS - 1);
  float a = x * power_of_two(-e), b = y * power_of_two(-e);
  return isinf(x) | isinf(y) ? INFINITY : sqrt(mad(a, a, b * b)) * power_of_two(e);
}
