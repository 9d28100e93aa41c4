// Float sine, cosine and tangent, with no tables. The polynomials are minimax
// fits of the relative error for |r| <= 0.8.
#include "format.h"

// An angle as r + quadrant * pi/2. Only the quadrant's two low bits count.
typedef struct { float r; uint quadrant; } Angle;

static uint funnel(uint high, uint low, uint n) { return high << n | low >> 1 >> ~n; }

// Word i of the bits of 2/pi, counting the zeros before its point as word 0.
static uint two_over_pi(uint i) {
  uint even = i & 4 ? (i & 2 ? 0x3c439041 : 0xf534ddc0) : (i & 2 ? 0x4e441529 : 0);
  uint odd = i & 4 ? (i & 2 ? 0xfe5163ab : 0xdb629599) : (i & 2 ? 0xfc2757d1 : 0xa2f9836e);
  return i & 1 ? odd : even;
}

// Multiplies x by the 96 bits of 2/pi that decide the product's quadrant and
// fraction (Payne and Hanek's method).
static Angle reduce_large(float x) {
  uint m = (as_uint(x) & (HIDDEN_BIT - 1)) | HIDDEN_BIT;
  uint first = (as_uint(x) >> MANTISSA) - (BIAS + MANTISSA - 30), i = first / 32;
  uint w0 = two_over_pi(i), w1 = two_over_pi(i + 1), w2 = two_over_pi(i + 2), w3 = two_over_pi(i + 3);
  uint a = funnel(w0, w1, first), b = funnel(w1, w2, first), c = funnel(w2, w3, first);
  uint low = m * b + mul_hi(m, c);
  uint high = m * a + mul_hi(m, b) + (low < m * b);

  // A fraction of a half or more counts backward from the next quadrant.
  uint backward = (int)(high << 2) >> 31;
  uint upper = funnel(high, low, 2) ^ backward, lower = funnel(low, m * c, 2) ^ backward;
  uint zeros = clz(upper | 1);
  float r = (float)mul_hi(funnel(upper, lower, zeros), 0xc90fdaa2u) * power_of_two(-31 - (int)zeros);
  return (Angle){isfinite(x) ? (backward ? -r : r) : NAN, (high >> 30) - backward};
}

// Takes multiples of pi/2, in several parts, from x >= 0 (Cody and Waite's method).
static Angle reduce(float x) {
  if (as_uint(x) > as_uint(FUSED_FMA ? 0x1p15f : 0x1p8f)) return reduce_large(x);
  float rounded = mad(x, M_2_PI_F, 0x1.8p23f), n = rounded - 0x1.8p23f;
#if FUSED_FMA
  float r = fma(n, 0x1.ee59dap-50f, fma(n, 0x1.777a5cp-25f, fma(n, -0x1.921fb6p+0f, x)));
#else
  // All parts but the last are short enough for exact products.
  float r = mad(n, -0x1.1a6264p-54f, mad(n, 0x1.e974p-35f, mad(n, 0x1.2aeep-18f, mad(n, -0x1.922p+0f, x))));
#endif
  return (Angle){r, as_uint(rounded)};
}

static float sine(float r, uint quadrant) {
  float z = r * r;
  float s = mad(mad(mad(-0x1.990f92p-13f, z, 0x1.1106aep-7f), z, -0x1.555544p-3f), z * r, r);
  float c = mad(mad(mad(mad(0x1.999116p-16f, z, -0x1.6c0af4p-10f), z, 0x1.555548p-5f), z, -0.5f), z, 1.0f);
  return as_float(as_uint(quadrant & 1 ? c : s) ^ (quadrant << 30 & SIGN_BIT));
}

// Gives the value of an odd function at x from its value at |x|.
static float odd_at(float x, float value) { return as_float(as_uint(value) ^ (as_uint(x) & SIGN_BIT)); }

float lib_sincos(float x, float *cosine) {
  Angle a = reduce(fabs(x));
  *cosine = sine(a.r, a.quadrant + 1);
  return odd_at(x, sine(a.r, a.quadrant));
}

float lib_sin(float x) {
  Angle a = reduce(fabs(x));
  return odd_at(x, sine(a.r, a.quadrant));
}

float lib_cos(float x) {
  Angle a = reduce(fabs(x));
  return sine(a.r, a.quadrant + 1);
}

float lib_tan(float x) {
  Angle a = reduce(fabs(x));
  float z = a.r * a.r;
  float p = mad(mad(mad(0x1.40334ep-7f, z, 0x1.436412p-9f), z, 0x1.96eb8ep-6f), z, 0x1.b49d98p-5f);
  float t = mad(mad(mad(p, z, 0x1.1134dep-3f), z, 0x1.5554bcp-2f), z * a.r, a.r);
  return odd_at(x, a.quadrant & 1 ? -native_recip(t) : t);
}
