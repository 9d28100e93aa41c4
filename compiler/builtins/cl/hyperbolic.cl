// The float hyperbolic functions, and expm1 and log1p.
#include "elementary.h"

// Computes half of 2^n (e^r - 1) + 2^n - 1, because 2^n itself may overflow.
float lib_expm1(float x) {
  float rounded, p = expm1_reduced(exp_reduce(clamp(x, -20.0f, 89.0f), &rounded));
  float half_power = power_of_two(as_int(rounded) - as_int(ROUNDER) - 1);
  if (TRUNCATES && x < -17.0f) return -1;
  return unless_nan(x, signed_like(rounded == ROUNDER ? p : overflowing_product(mad(half_power, p, half_power - 0.5f), 2), x));
}

// Takes the exponent from the rounded sum, and then reduces x itself to [-1/4, 1/2], which is exact.
float lib_log1p(float x) {
  float sum = 1 + x;
  int exponent = (int)((as_uint(sum) - as_uint(0.75f)) & 0xff800000);
  float f = as_float(as_uint(x) - exponent) + mad(as_float(as_uint(4.0f) - exponent), 0.25f, -1.0f);
  float p = mad(mad(mad(mad(-0x1.721feep-5f, f, 0x1.ad46cap-4f), f, -0x1.0db782p-3f), f, 0x1.288582p-3f), f, -0x1.54eb3cp-3f);
  p = mad(mad(mad(mad(p, f, 0x1.9968eap-3f), f, -0x1.00004ep-2f), f, 0x1.5555a6p-2f), f, -0x1.000000p-1f);
  return log_result(sum, signed_like(mad((float)exponent, LN2 * 0x1p-23f, mad(p * f, f, f)), x));
}

// Returns e^|x| / 2, which overflows later than e^|x| does, and stores e^-|x| / 2.
static float half_exp(float x, float *opposite) {
#if HARDWARE_EXP2
  float result = exp_by_hardware(fabs(x), LOG2E_HIGH, LOG2E_LOW, 1);
#else
  float rounded, r = exp_reduce(fmin(fabs(x), 90.0f), &rounded);
  float result = scale(exp_reduced(r), rounded - 1);
#endif
  *opposite = native_divide(0.25f, fmin(result, 0x1p100f));
  return result;
}

float lib_sinh(float x) {
  float z = x * x, opposite, h = half_exp(x, &opposite);
  float near_zero = mad(mad(mad(0x1.ab412ep-13f, z, 0x1.10f764p-7f), z, 0x1.555598p-3f) * z, x, x);
  return z >= 1 ? signed_like(h - opposite, x) : near_zero;
}

float lib_cosh(float x) {
  float opposite, h = half_exp(x, &opposite);
  return HARDWARE_EXP2 ? h + opposite : unless_nan(x, h + opposite);
}

float lib_tanh(float x) {
  float z = x * x, size = fabs(x);
  float p = mad(mad(mad(mad(-0x1.750ce2p-8f, z, 0x1.51f8cep-6f), z, -0x1.b835a4p-5f), z, 0x1.1106f6p-3f), z, -0x1.555532p-2f);
  float power = HARDWARE_EXP2 ? native_exp2(size * (2 * LOG2E_HIGH)) : exp(2 * fmin(size, 10.0f));
  float inverse = native_recip(power + 1), far = TRUNCATES ? approaching(1, 2 * inverse) : mad(-2.0f, inverse, 1.0f);
  return signed_like(size >= 0.625f ? far : mad(p * z, x, x), x);
}
