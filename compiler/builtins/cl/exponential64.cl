// Double exponentials and logarithms.
#include "elementary64.h"

// The relative errors of M_LOG2E and M_LOG10E.
#define LOG2E_ERROR 0x1.0444d0e734faap-56
#define LOG10E_ERROR 0x1.d2837125211fbp-56

#define LOG2_10 0x1.a934f0979a371p+1

double lib_exp(double x) {
  int n;
  double r = exp_reduce(x, &n);
  return exponential(r, n, x, EXP_ORDINARY);
}

double lib_exp2(double x) {
  int n;
  double whole = nearest_product(x, 1, &n);
  return exponential((x - whole) * M_LN2, n, x, 1021);
}

double lib_exp10(double x) {
  int n;
  double whole = nearest_product(x, LOG2_10, &n);
  return exponential(mad(whole, -LOG10_2_LOW, mad(whole, -LOG10_2_HIGH, x)) * M_LN10, n, x, 307);
}

double lib_log(double x) {
  double e, f = log_reduce(x, &e);
  return log_of_parts(f, e);
}

double lib_log2(double x) {
  double e, f = log_reduce(x, &e);
  return mad(f, M_LOG2E, log_tail(f, f * LOG2E_ERROR) * M_LOG2E) + e;
}

double lib_log10(double x) {
  double e, f = log_reduce(x, &e);
  double small = mad(log_tail(f, f * LOG10E_ERROR), M_LOG10E, e * LOG10_2_LOW);
  return mad(e, LOG10_2_HIGH, mad(f, M_LOG10E, small));
}
