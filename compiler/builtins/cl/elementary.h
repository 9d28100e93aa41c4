// What the float transcendental functions share. They use no tables. Their
// polynomials are minimax fits of the relative error, with each coefficient
// rounded to float before the next was fitted.
#include "format.h"

#define LN2 0x1.62e430p-1f
#define LN10 0x1.26bb1cp+1f

// Each sum of two floats has twice the precision of one.
#define LOG2E_HIGH 0x1.715476p+0f
#define LOG2E_LOW 0x1.4ae0c0p-26f
#define LOG2_10_HIGH 0x1.a934f0p+1f
#define LOG2_10_LOW 0x1.2f346ep-24f
#define LOG10E_HIGH 0x1.bcb7b2p-2f
#define LOG10E_LOW -0x1.5b235ep-27f

// These high parts have 16 bits, so their products with an exponent are exact.
#define LN2_HIGH 0x1.62e4p-1f
#define LN2_LOW 0x1.7f7d1cp-20f
#define LOG10_2_HIGH 0x1.3442p-2f
#define LOG10_2_LOW -0x1.95ec10p-19f

#define HARDWARE_EXP2 (ACCURATE_NATIVE && FUSED_FMA && !TRUNCATES)

// e^r - 1 for |r| <= 0.35, within 2^-28.
static float expm1_reduced(float r) {
  float p = mad(mad(mad(mad(0x1.6a4e52p-10f, r, 0x1.123e5ep-7f), r, 0x1.5558b8p-5f), r, 0x1.55548cp-3f), r, 0x1.fffffcp-2f);
  return mad(r * r, p, r);
}

static float exp_reduced(float r) { return expm1_reduced(r) + 1; }

// Returns the r for which x = r + n ln 2, with |r| <= 0.35 and *rounded = n + ROUNDER.
static float exp_reduce(float x, float *rounded) {
  *rounded = rounded_product(x, LOG2E_HIGH);
  float n = *rounded - ROUNDER;
  return mad(n, -LN2_LOW, mad(n, -LN2_HIGH, x));
}

// x * 2^n for x near 1 and |n| <= 252, where rounded is n + ROUNDER.
static float scale(float x, float rounded) {
  int n = as_int(rounded) - as_int(ROUNDER);
  return overflowing_product(x * power_of_two(n >> 1), power_of_two(n - (n >> 1)));
}

// 2^(x * (high + low) - less). The exponent is kept in the normal range, by a clamp to [0, 1] that costs a GPU
// nothing. What that leaves over goes to the instruction, which so deals with overflow, infinities and NaN.
static float exp_by_hardware(float x, float high, float low, float less) {
  float unit = __scoria_saturate(fma(x, high * (1.0f / 253), (BIAS - 1 - less) * (1.0f / 253)));
  float rounded = fma(unit, 253.0f, ROUNDER + 1);
  float f = fma(x, low, fma(x, high, (ROUNDER + BIAS - less) - rounded));
  return native_exp2(f) * as_float(as_uint(rounded) << MANTISSA);
}

// 2^(high + low), where low is a rounding error of high.
static float exp2_of_sum(float high, float low) {
  float bounded = clamp(high, -160.0f, 160.0f), rounded = rounded_whole(bounded);
  float f = (bounded - (rounded - ROUNDER)) + (bounded == high ? low : 0);
  return scale(HARDWARE_EXP2 ? native_exp2(f) : exp_reduced(f * LN2), rounded);
}

static float unless_nan(float x, float result) { return !FINITE & isnan(x) ? x : result; }

// Returns the f for which x = (1 + f) * 2^*e, with 1 + f between the roots of 1/2 and 2.
static float log_reduce(float x, float *e) {
  bool denormal = DENORMALS & (x < FLT_MIN);
  uint bits = as_uint(denormal ? x * 0x1p23f : x);
  int exponent = (int)((bits - as_uint(M_SQRT1_2_F)) & 0xff800000);
  *e = mad((float)exponent, 0x1p-23f, denormal ? -23.0f : 0.0f);
  return as_float(bits - exponent) - 1;
}

// log(1 + f) - f, within 2^-27 of the logarithm.
static float log_tail(float f) {
  float p = mad(mad(mad(mad(-0x1.383ebcp-4f, f, 0x1.087e60p-3f), f, -0x1.0f4f0ep-3f), f, 0x1.226b2ap-3f), f, -0x1.542402p-3f);
  p = mad(mad(mad(mad(p, f, 0x1.99a428p-3f), f, -0x1.000438p-2f), f, 0x1.555550p-2f), f, -0x1.fffff8p-2f);
  return p * f * f;
}

// Whether x is positive and finite, and not a denormal that counts as zero.
static bool has_logarithm(float x) {
  const uint least = DENORMALS ? 1 : HIDDEN_BIT;
  return as_uint(x) - least < INF_BITS - least;
}

static bool counts_as_zero(float x) { return magnitude(x) < (DENORMALS ? 1 : HIDDEN_BIT); }

static uint flushed_magnitude(float x) { return counts_as_zero(x) ? 0 : magnitude(x); }

static float log_result(float x, float ordinary) {
  if (ACCURATE_NATIVE && !DENORMAL_MODE) return has_logarithm(x) ? ordinary : native_log2(x);
  uint special = counts_as_zero(x) ? SIGN_BIT | INF_BITS : as_uint(x) == INF_BITS ? INF_BITS : NAN_BITS;
  return has_logarithm(x) ? ordinary : as_float(special);
}
