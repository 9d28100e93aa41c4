// Float exponentials, logarithms and powers.
#include "elementary.h"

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
  float rounded, r = exp_reduce(clamp(x, -110.0f, 90.0f), &rounded);
  return unless_nan(x, scale(exp_reduced(r), rounded));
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
