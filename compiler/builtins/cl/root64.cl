// Double roots, and the hypotenuse.
#include "double.h"

// Correctly rounded, given a fused fma and a driver whose own root is. The last step errs by
// less than 2^-100, and the tests try every argument whose root is that near a tie.
double lib_sqrt(double x) {
  if (!has_estimate(x)) return __scoria_sqrt(x);
  double r = inverse_root(x), s = x * r;
  return fma(fma(-s, s, x), shifted(r, -1), s);
}

double lib_rsqrt(double x) {
  if (has_estimate(x)) return inverse_root(x);
  bool denormal = is_below(x, DBL_MIN);
  double size = denormal ? magnified(x) : x;
  int n = exponent_from(size, 1) >> 1;
  double result = shifted(inverse_root(shifted(size, -2 * n)), (denormal ? 27 : 0) - n);
  return magnitude(x) == 0 ? signed_like(INFINITY, x) : is_negative(x) | isnan(x) ? NAN : isinf(x) ? 0 : result;
}

// From an estimate r of m^(-1/3), the root of m is m r^2 (1 - e)^(-2/3), where e = 1 - m r^3.
double lib_cbrt(double x) {
  double size = as_double(magnitude(x)), factor = 1;
  if (!is_positive_normal(size)) {
    factor = is_special(x) ? size : 0x1p-18;
    size = magnified(x);
  }
  int n = (high_word(size) >> 20) / 3 - BIAS / 3;
  double m = shifted(size, -3 * n), r = native_exp2(native_log2((float)m) * (-1.0f / 3));
  double y = m * (r * r), e = mad(-y, r, 1.0);
  y = mad(y * e, mad(mad(e, 40.0 / 81, 5.0 / 9), e, 2.0 / 3), y);
  return signed_like(shifted(y, n) * factor, x);
}

// In the rare case, scales the greater side to near 1.
double lib_hypot(double x, double y) {
  double squares = mad(x, x, y * y), factor = 1;
  if (!has_estimate(squares)) {
    int e = clamp(max(exponent_from(fabs(x), 1), exponent_from(fabs(y), 1)), 1 - BIAS, BIAS - 1);
    double a = __scoria_multiply(x, shifted(1, -e)), b = __scoria_multiply(y, shifted(1, -e));
    bool infinite = isinf(x) | isinf(y);
    squares = infinite ? 1 : mad(a, a, b * b);
    factor = infinite ? INFINITY : shifted(1, e);
  }
  return __scoria_multiply(root(squares), factor);
}
