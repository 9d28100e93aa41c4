// The double hyperbolic functions, and expm1 and log1p.
#include "elementary64.h"

// e^r - 1 for |r| <= ln(2) / 2, within 2^-61.
static double expm1_reduced(double r) {
  double p = mad(mad(mad(0x1.1f237b4e9fdefp-29, r, 0x1.af5f28472c457p-26), r, 0x1.27e50d6524888p-22), r, 0x1.71ddf810f7381p-19);
  p = mad(mad(mad(p, r, 0x1.a01a0190ac43ep-16), r, 0x1.a01a01b0032dbp-13), r, 0x1.6c16c16c1a330p-10);
  p = mad(mad(mad(p, r, 0x1.111111110f655p-7), r, 0x1.555555555554ep-5), r, 0x1.5555555555559p-3);
  p = mad(p, r, 0x1p-1);
  return mad(r * r, p, r);
}

// (1 + p) * 2^n - 1.
static double expm1_of_parts(double p, int n) { return mad(shifted(1, n), p, shifted(1, n) - 1); }

double lib_expm1(double x) {
  int n;
  double p = expm1_reduced(exp_reduce(x, &n));
  if (is_below(x, EXP_ORDINARY)) return signed_like(expm1_of_parts(p, n), x);
  return scale_far(p + 1, n, x, 1000) - 1;
}

// Takes the exponent from the rounded sum, and then reduces x itself, which is exact.
double lib_log1p(double x) {
  double sum = 1 + x;
  if (!is_positive_normal(sum)) return magnitude(sum) == 0 ? -INFINITY : is_negative(sum) ? NAN : sum;
  int n = exponent_from(sum, 0.75);
  return signed_like(log_of_parts(shifted(x, -n) + mad(shifted(4, -n), 0.25, -1.0), n), x);
}

// (e^x + sign e^-x) / 2 for x >= 0. With x = r + n ln 2, the sum formulas need no division.
static double half_sum(double x, double sign) {
  int n;
  double r = exp_reduce(x, &n), z = r * r;
  double p = mad(mad(mad(0x1.1f8bd15708856p-29, z, 0x1.27e4cc172f631p-22), z, 0x1.a01a01ad7cd3ap-16), z, 0x1.6c16c16c15000p-10);
  p = mad(mad(p, z, 0x1.5555555555558p-5), z, 0x1p-1);
  double q = mad(mad(mad(0x1.af5f4b909b79cp-26, z, 0x1.71ddf7ff2c658p-19), z, 0x1.a01a01b008db4p-13), z, 0x1.111111110f64cp-7);
  q = mad(q, z, 0x1.5555555555559p-3);
  double cosh_less_one = p * z, sinh = mad(q * z, r, r);
  if (!is_below(x, EXP_ORDINARY)) return scale_far(cosh_less_one + sinh + 1, n - 1, x, 1000);
  double up = shifted(0.5, n), down = shifted(0.5 * sign, -n);
  return mad(up - down, sinh, (up + down) * cosh_less_one) + (up + down);
}

double lib_sinh(double x) { return signed_like(half_sum(fabs(x), -1), x); }

double lib_cosh(double x) { return half_sum(fabs(x), 1); }

double lib_tanh(double x) {
  int n;
  double p = expm1_reduced(exp_reduce(2 * size_up_to(x, 20), &n)), m = expm1_of_parts(p, n);
  return signed_like(quotient(m, m + 2), x);
}
