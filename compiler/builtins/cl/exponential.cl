// Float exponentials and logarithms.
#include "elementary.h"

float lib_exp(float x) {
#if HARDWARE_EXP2
  return exp_by_hardware(x, LOG2E_HIGH, LOG2E_LOW, 0);
#else
  float rounded, r = exp_reduce(clamp(x, -110.0f, 90.0f), &rounded);
  return unless_nan(x, scale(exp_reduced(r), rounded));
#endif
}

float lib_exp10(float x) {
#if HARDWARE_EXP2
  return exp_by_hardware(x, LOG2_10_HIGH, LOG2_10_LOW, 0);
#else
  float bounded = clamp(x, -48.0f, 40.0f);
  float rounded = rounded_product(bounded, LOG2_10_HIGH), n = rounded - ROUNDER;
  return unless_nan(x, scale(exp_reduced(LN10 * mad(n, -LOG10_2_LOW, mad(n, -LOG10_2_HIGH, bounded))), rounded));
#endif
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
