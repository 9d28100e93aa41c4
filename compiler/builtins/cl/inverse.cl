// The float inverse trigonometric functions.
#include "elementary.h"

// asin(|x|) up to 1/2, and from there half of acos(|x|), which is asin(sqrt((1 - |x|) / 2)).
static float asin_reduced(float x) {
  float size = fabs(x), z = size > 0.5f ? mad(-0.5f, size, 0.5f) : x * x;
  float s = size > 0.5f ? sqrt(z) : size;
  float p = mad(mad(mad(mad(0x1.595c60p-5f, z, 0x1.8c3e50p-6f), z, 0x1.747bb8p-5f), z, 0x1.330204p-4f), z, 0x1.5555c8p-3f);
  // The hardware's root of a negative number is NaN already.
  return !ACCURATE_NATIVE & (size > 1) ? NAN : mad(p * z, s, s);
}

float lib_asin(float x) {
  float r = asin_reduced(x);
  return signed_like(fabs(x) > 0.5f ? mad(-2.0f, r, M_PI_2_F) : r, x);
}

float lib_acos(float x) {
  float r = asin_reduced(x);
  return fabs(x) > 0.5f ? (x < 0 ? mad(-2.0f, r, M_PI_F) : 2 * r) : M_PI_2_F - signed_like(r, x);
}

// atan(t) for 0 <= t <= 1, or atan(1 / t) if steep.
static float atan_reduced(float t, bool steep) {
  float z = t * t;
  float p = mad(mad(mad(mad(0x1.7ec704p-9f, z, -0x1.0c262ap-6f), z, 0x1.61f8bcp-5f), z, -0x1.355464p-4f), z, 0x1.b4dffep-4f);
  p = mad(mad(mad(p, z, -0x1.230ab2p-3f), z, 0x1.9978eep-3f), z, -0x1.5554dcp-2f);
  float r = mad(p * z, t, t);
  return steep ? approaching(M_PI_2_F, r) : r;
}

float lib_atan(float x) {
  float size = fabs(x);
  return signed_like(atan_reduced(size > 1 ? native_recip(fmin(size, 0x1p100f)) : size, size > 1), x);
}

float lib_atan2(float y, float x) {
  uint rise = flushed_magnitude(y), run = flushed_magnitude(x);
  float ratio = half_divide(as_float(min(rise, run)), as_float(max(rise, run)));
  float angle = atan_reduced(rise != run ? ratio : rise == 0 ? 0 : 1, rise > run);
  return isunordered(x, y) ? NAN : signed_like(is_negative(x) ? approaching(M_PI_F, angle) : angle, y);
}
