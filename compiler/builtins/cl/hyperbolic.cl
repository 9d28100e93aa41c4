// The float hyperbolic functions, and expm1 and log1p.
#include "elementary.h"

// Computes half of 2^n (e^r - 1) + 2^n - 1, because 2^n itself may overflow.
float lib_expm1(float x) {
  float rounded, p = expm1_reduced(exp_reduce(clamp(x, -20.0f, 89.0f), &rounded));
  float half_power = power_of_two(as_int(rounded) - as_int(ROUNDER) - 1);
  return unless_nan(x, copysign(rounded == ROUNDER ? p : 2 * mad(half_power, p, half_power - 0.5f), x));
}

// The logarithm of the rounded sum, corrected for that rounding.
float lib_log1p(float x) {
  float sum = 1 + x, e, f = log_reduce(sum, &e);
  float correction = native_divide(x < 1 ? x - (sum - 1) : 1 - (sum - x), fmin(sum, 0x1p100f));
  f = e == 0 ? x : f;
  float small = mad(e, LN2_LOW, e == 0 ? 0 : correction) + log_tail(f);
  return log_result(sum, copysign(mad(e, LN2_HIGH, small + f), x));
}

// Returns e^|x| / 2, which overflows later than e^|x| does, and stores e^-|x| / 2.
static float half_exp(float x, float *opposite) {
  float rounded, r = exp_reduce(fmin(fabs(x), 90.0f), &rounded);
  float result = scale(exp_reduced(r), rounded - 1);
  *opposite = native_divide(0.25f, fmin(result, 0x1p100f));
  return result;
}

float lib_sinh(float x) {
  float z = x * x, opposite, h = half_exp(x, &opposite);
  float near_zero = mad(mad(mad(0x1.ab412ep-13f, z, 0x1.10f764p-7f), z, 0x1.555598p-3f) * z, x, x);
  return z >= 1 ? copysign(h - opposite, x) : near_zero;
}

float lib_cosh(float x) {
  float opposite, h = half_exp(x, &opposite);
  return unless_nan(x, h + opposite);
}

float lib_tanh(float x) {
  float z = x * x, size = fabs(x);
  float p = mad(mad(mad(mad(-0x1.750ce2p-8f, z, 0x1.51f8cep-6f), z, -0x1.b835a4p-5f), z, 0x1.1106f6p-3f), z, -0x1.555532p-2f);
  float far = mad(-2.0f, native_recip(exp(2 * fmin(size, 10.0f)) + 1), 1.0f);
  return copysign(size >= 0.625f ? far : mad(p * z, x, x), x);
}
