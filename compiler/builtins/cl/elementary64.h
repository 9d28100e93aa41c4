// What the double exponentials and logarithms share with the functions built on them.
#include "double.h"

// These high parts have 40 bits, so their products with an exponent are exact.
#define LN2_HIGH 0x1.62e42fefa2p-1
#define LN2_LOW 0x1.9ef35793c7673p-41
#define LOG10_2_HIGH 0x1.34413509f6p-2
#define LOG10_2_LOW 0x1.9fef311f12b36p-42

// Below this, e^x and e^-x are normal.
#define EXP_ORDINARY 708.0

// Returns the integer nearest to x * y, and stores it.
static double nearest_product(double x, double y, int *n) {
  double rounded = mad(x, y, ROUNDER);
  *n = (int)AS_U(rounded);
  return rounded - ROUNDER;
}

// Returns the r for which x = r + *n ln 2, with |r| <= ln(2) / 2.
static double exp_reduce(double x, int *n) {
  double whole = nearest_product(x, M_LOG2E, n);
  return mad(whole, -LN2_LOW, mad(whole, -LN2_HIGH, x));
}

// e^r for |r| <= ln(2) / 2, within 2^-57.
static double exp_reduced(double r) {
  double p = mad(mad(mad(0x1.ada1fb6e95fd4p-26, r, 0x1.28ae0ea5895a3p-22), r, 0x1.71df0f9edcc32p-19), r, 0x1.a019994d81f9cp-16);
  p = mad(mad(mad(p, r, 0x1.a01a013407cb4p-13), r, 0x1.6c16c1847c783p-10), r, 0x1.1111111125f39p-7);
  p = mad(mad(mad(p, r, 0x1.55555555506abp-5), r, 0x1.5555555555501p-3), r, 0x1.000000000000ap-1);
  return mad(mad(p, r, 1.0), r, 1.0);
}

// y * 2^n, which is an exponential of x, where x may be NaN or the result not normal.
// From far on, n need not be right.
static double scale_far(double y, int n, double x, double far) {
  double result = __scoria_multiply(y * power_of_two(n >> 1), power_of_two(n - (n >> 1)));
  return is_below(x, far) ? result : isnan(x) ? x : is_negative(x) ? 0 : INFINITY;
}

// e^r * 2^n, which is an exponential of x and is normal if |x| < ordinary.
static double exponential(double r, int n, double x, double ordinary) {
  double y = exp_reduced(r);
  if (is_below(x, ordinary)) return shifted(y, n);
  return scale_far(y, n, x, 1.5 * ordinary);
}

// Returns the f for which x = (1 + f) * 2^*e, with -1/4 <= f < 1/2. Where the
// logarithm is not finite, that is what it stores.
static double log_reduce(double x, double *e) {
  double offset = 0;
  if (!is_positive_normal(x)) {
    offset = magnitude(x) == 0 ? -INFINITY : is_negative(x) ? NAN : isfinite(x) ? -54 : x;
    x = magnified(x);
  }
  int n = exponent_from(x, 0.75);
  *e = n + offset;
  return shifted(x, -n) - 1;
}

// log(1 + f) - f + addend, within 2^-62 of the logarithm. With s = f / (2 + f), that
// logarithm is 2 atanh(s), and 2s is f - sf. So the error of s counts for little.
static double log_tail(double f, double addend) {
  double s = f * reciprocal(2 + f), z = s * s;
  double p = mad(mad(mad(0x1.1b719ecdf84c8p-3, z, 0x1.0dcdd9e8eecdap-3), z, 0x1.3b35a014fa761p-3), z, 0x1.745c4bc91104ap-3);
  p = mad(mad(mad(p, z, 0x1.c71c748c3a82ap-3), z, 0x1.24924921e78b5p-2), z, 0x1.999999999c156p-2);
  p = mad(p, z, 0x1.555555555554fp-1);
  return mad(s, mad(p, z, -f), addend);
}

static double log_of_parts(double f, double e) { return mad(e, LN2_HIGH, log_tail(f, e * LN2_LOW) + f); }
