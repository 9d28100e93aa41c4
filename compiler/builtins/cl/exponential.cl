// Float exponentials, logarithms and powers, with no tables and, for ordinary
// arguments, no branches. The polynomials are minimax fits of the relative error,
// with each coefficient rounded to float before the next was fitted.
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

#define HARDWARE_EXP2 (ACCURATE_NATIVE && FUSED_FMA)

// Adding this to a small number rounds it to an integer, which then is in the low bits.
#define ROUNDER 0x1.8p23f

// e^r for |r| <= 0.35, within 2^-28.
static float exp_reduced(float r) {
  float p = mad(mad(mad(mad(0x1.6a4e52p-10f, r, 0x1.123e5ep-7f), r, 0x1.5558b8p-5f), r, 0x1.55548cp-3f), r, 0x1.fffffcp-2f);
  return mad(r * r, p, r) + 1;
}

// x * 2^n for x near 1 and |n| <= 252, where rounded is n + ROUNDER.
static float scale(float x, float rounded) {
  int n = as_int(rounded) - as_int(ROUNDER);
  return x * power_of_two(n >> 1) * power_of_two(n - (n >> 1));
}

static float unless_nan(float x, float result) { return !FINITE & isnan(x) ? x : result; }

// 2^(x * (high + low)). The exponent is kept in the normal range, and what that
// leaves over goes to the instruction, which so deals with overflow, infinities and NaN.
static float exp_by_hardware(float x, float high, float low) {
  float rounded = clamp(x * high, -126.0f, 127.0f) + (ROUNDER + BIAS);
  float f = fma(x, low, fma(x, high, (ROUNDER + BIAS) - rounded));
  return native_exp2(f) * as_float(as_uint(rounded) << MANTISSA);
}

float lib_exp(float x) {
#if HARDWARE_EXP2
  return exp_by_hardware(x, LOG2E_HIGH, LOG2E_LOW);
#else
  float bounded = clamp(x, -110.0f, 90.0f);
  float rounded = mad(bounded, LOG2E_HIGH, ROUNDER), n = rounded - ROUNDER;
  return unless_nan(x, scale(exp_reduced(mad(n, -LN2_LOW, mad(n, -LN2_HIGH, bounded))), rounded));
#endif
}

float lib_exp10(float x) {
#if HARDWARE_EXP2
  return exp_by_hardware(x, LOG2_10_HIGH, LOG2_10_LOW);
#else
  float bounded = clamp(x, -48.0f, 40.0f);
  float rounded = mad(bounded, LOG2_10_HIGH, ROUNDER), n = rounded - ROUNDER;
  return unless_nan(x, scale(exp_reduced(LN10 * mad(n, -LOG10_2_LOW, mad(n, -LOG10_2_HIGH, bounded))), rounded));
#endif
}

// 2^(high + low), where low is a rounding error of high.
static float exp2_of_sum(float high, float low) {
  float bounded = clamp(high, -160.0f, 160.0f), rounded = bounded + ROUNDER;
  float f = (bounded - (rounded - ROUNDER)) + (bounded == high ? low : 0);
  return scale(HARDWARE_EXP2 ? native_exp2(f) : exp_reduced(f * LN2), rounded);
}

float lib_exp2(float x) { return HARDWARE_EXP2 && !DENORMALS ? native_exp2(x) : unless_nan(x, exp2_of_sum(x, 0)); }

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

static float log_result(float x, float ordinary) {
  uint special = counts_as_zero(x) ? SIGN_BIT | INF_BITS : as_uint(x) == INF_BITS ? INF_BITS : NAN_BITS;
  return has_logarithm(x) ? ordinary : as_float(special);
}

float lib_log(float x) {
  float e, f = log_reduce(x, &e);
  return log_result(x, mad(e, LN2, log_tail(f) + f));
}

float lib_log2(float x) {
  float e, f = log_reduce(x, &e);
  return log_result(x, mad(f, LOG2E_HIGH, log_tail(f) * LOG2E_HIGH) + e);
}

float lib_log10(float x) {
  float e, f = log_reduce(x, &e);
  float small = mad(log_tail(f), LOG10E_HIGH, mad(f, LOG10E_LOW, e * LOG10_2_LOW));
  return log_result(x, mad(e, LOG10_2_HIGH, mad(f, LOG10E_HIGH, small)));
}

// log2(x) as the sum of two floats, within 2^-29, from log(1 + f) = 2 atanh(f / (2 + f)).
static float2 precise_log2(float x) {
  float e, f = log_reduce(x, &e);
  float inverse = native_recip(2 + f), s = f * inverse, z = s * s;
  float s_error = inverse * __scoria_near_fma(-s, f, mad(-2.0f, s, f));
  float p = mad(mad(mad(0x1.f13aeep-4f, z, 0x1.23d3e0p-3f), z, 0x1.999c26p-3f), z, 0x1.555554p-2f);
  float tail = mad(z, mad(s, p, s_error), s_error);
  float high = mad(s, 2 * LOG2E_HIGH, e);
  float low = mad(tail, 2 * LOG2E_HIGH, mad(s, 2 * LOG2E_LOW, __scoria_near_fma(s, 2 * LOG2E_HIGH, e - high)));
  float sum = high + low;
  return (float2)(sum, (high - sum) + low);
}

// x^y for x that has a logarithm and finite y.
static float power(float x, float y) {
  float2 logarithm = precise_log2(x);
  float high = y * logarithm.x;
  return exp2_of_sum(high, mad(y, logarithm.y, __scoria_near_fma(y, logarithm.x, -high)));
}

// |x|^y where x is zero or either is infinite.
static float power_limit(float x, float y) { return (fabs(x) > 1) == (y > 0) ? INFINITY : 0; }

float lib_pow(float x, float y) {
  float result = power(fabs(x), y);
  if (has_logarithm(x) & isfinite(y)) return result;

  bool whole = trunc(y) == y, odd = whole & (trunc(0.5f * y) != 0.5f * y);
  bool ordinary = has_logarithm(fabs(x));
  result = ordinary & isfinite(y) ? result : fabs(x) == 1 ? 1 : power_limit(x, y);
  result = odd ? copysign(result, x) : result;
  bool undefined = isunordered(x, y) | (ordinary & is_negative(x) & !whole);
  return (x == 1) | counts_as_zero(y) ? 1 : undefined ? NAN : result;
}

float lib_powr(float x, float y) {
  float result = power(x, y);
  if (has_logarithm(x) & isfinite(y)) return result;
  bool negative = is_negative(x) & !counts_as_zero(x);
  return isunordered(x, y) | negative | (x == 1) | counts_as_zero(y) ? NAN : power_limit(x, y);
}
