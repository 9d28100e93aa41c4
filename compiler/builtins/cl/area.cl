// The inverse hyperbolic functions, by way of log1p.
#if WIDTH == 64
#include "double.h"
#else
#include "format.h"
#define root sqrt
#define quotient native_divide
#endif

// From here on, 1 is lost beside x, and the functions are log(2x).
#define LARGE CONSTANT(0x1p60)

static T log1p_or_large(T x, T t) { return log1p(x < LARGE ? t : x) + (x < LARGE ? 0 : CONSTANT(0.69314718055994530942)); }

T lib_asinh(T x) {
  T size = fabs(x), z = x * x;
  return signed_like(log1p_or_large(size, size + quotient(z, 1 + root(z + 1))), x);
}

T lib_acosh(T x) {
  T d = x - 1;
  return is_negative(d) ? NAN : log1p_or_large(x, d + root(mad(d, d, 2 * d)));
}

T lib_atanh(T x) {
  T size = fabs(x), result = log1p(mad(2 * size, quotient(size, 1 - size), 2 * size)) * 0.5f;
  return signed_like(size < 1 ? result : size == 1 ? INFINITY : NAN, x);
}
