// Powers.
#if WIDTH == 32
#include "elementary.h"

// log2(x) as the sum of two floats, within 2^-29, from log(1 + f) = 2 atanh(f / (2 + f)).
static float2 precise_log2(float x) {
  float e, f = log_reduce(x, &e);
  float inverse = native_recip(2 + f), s = f * inverse, z = s * s;
  float s_error = inverse * __scoria_cancelling_fma(-s, f, mad(-2.0f, s, f));
  float p = mad(mad(mad(0x1.f13aeep-4f, z, 0x1.23d3e0p-3f), z, 0x1.999c26p-3f), z, 0x1.555554p-2f);
  float tail = mad(z, mad(s, p, s_error), s_error);
  float high = mad(s, 2 * LOG2E_HIGH, e);
  float low = mad(tail, 2 * LOG2E_HIGH, mad(s, 2 * LOG2E_LOW, __scoria_cancelling_fma(s, 2 * LOG2E_HIGH, e - high)));
  float sum = high + low;
  return (float2)(sum, (high - sum) + low);
}

// y times a logarithm, as the sum of two floats.
static float2 times(float y, float2 logarithm) {
  float high = y * logarithm.x;
  return (float2)(high, mad(y, logarithm.y, __scoria_cancelling_fma(y, logarithm.x, -high)));
}

// x^y for x that has a logarithm and finite y.
static float power(float x, float y) {
  float2 exponent = times(y, precise_log2(x));
  return exp2_of_sum(exponent.x, exponent.y);
}
#else
#include "elementary64.h"

static bool has_logarithm(double x) { return as_ulong(x) - 1 < INF_BITS - 1; }

static bool counts_as_zero(double x) { return magnitude(x) == 0; }

// The rounding error of product, which is x * y.
static double product_error(double x, double y, double product) { return __scoria_cancelling_fma(x, y, -product); }

// log(x) as the sum of two doubles, within 2^-63. With s = f / (2 + f), log(1 + f) is 2s + s^3 (2/3 + s^2 Q(s^2)),
// and each step but Q is followed by its error.
static double2 precise_log(double x) {
  double e, f = log_reduce(x, &e);
  double inverse = reciprocal(2 + f), s = f * inverse, z = s * s, cube = z * s;
  double s_error = inverse * __scoria_cancelling_fma(-s, f, mad(-2.0, s, f));
  double cube_error = mad(product_error(s, s, z), s, product_error(z, s, cube));
  double q = mad(mad(mad(0x1.017775fbb7080p-3, z, 0x1.dad26eaa089bap-4), z, 0x1.113a06b6e36bep-3), z, 0x1.3b1299071667ep-3);
  q = mad(mad(mad(q, z, 0x1.745d1bc308918p-3), z, 0x1.c71c71bc77a02p-3), z, 0x1.2492492498d40p-2);
  q = mad(q, z, 0x1.9999999999968p-2);
  double p = mad(q, z, 2.0 / 3), p_error = mad(q, z, 2.0 / 3 - p) + 0x1p-53 / 3;
  double tail = cube * p, tail_error = mad(cube, p_error, mad(cube_error, p, product_error(cube, p, tail)));
  double head = mad(e, LN2_HIGH, 2 * s), head_error = mad(e, LN2_HIGH, -head) + 2 * s;
  double sum = head + tail, sum_error = (head - sum) + tail;
  double errors = mad(s_error, mad(mad(z, 2.0, 2.0), z, 2.0), tail_error + head_error + sum_error);
  return (double2)(sum, mad(e, LN2_LOW, errors));
}

static double power(double x, double y) {
  double2 logarithm = precise_log(x);
  double high = y * logarithm.x, low = mad(y, logarithm.y, product_error(y, logarithm.x, high));
  int n;
  double r = exp_reduce(high, &n) + low;
  return exponential(r, n, high, EXP_ORDINARY);
}
#endif

// |x|^y where x is zero or either is infinite.
static T power_limit(T x, T y) { return (fabs(x) > 1) != is_negative(y) ? INFINITY : 0; }

T lib_pow(T x, T y) {
  T result = power(fabs(x), y);
  if (has_logarithm(x) & isfinite(y)) return result;

  bool whole = magnitude(trunc(y)) == magnitude(y), odd = whole & (trunc(0.5f * y) != 0.5f * y);
  bool ordinary = has_logarithm(fabs(x));
  result = ordinary & isfinite(y) ? result : fabs(x) == 1 ? 1 : power_limit(x, y);
  result = odd ? copysign(result, x) : result;
  bool undefined = isunordered(x, y) | (ordinary & is_negative(x) & !whole);
  return (x == 1) | counts_as_zero(y) ? 1 : undefined ? NAN : result;
}

T lib_powr(T x, T y) {
  T result = power(x, y);
  if (has_logarithm(x) & isfinite(y)) return result;
  bool negative = is_negative(x) & !counts_as_zero(x);
  return isunordered(x, y) | negative | (x == 1) | counts_as_zero(y) ? NAN : power_limit(x, y);
}

#if WIDTH == 32
// x^(y + y_low), negated if x is negative and n odd.
static float signed_power(float x, float y, float y_low, int n) {
  float2 logarithm = precise_log2(fabs(x)), exponent = times(y, logarithm);
  float size = exp2_of_sum(exponent.x, mad(y_low, logarithm.x, exponent.y));
  return isnan(x) ? x : flipped(has_logarithm(fabs(x)) ? size : power_limit(x, y), AS_U(x) & (uint)n << 31);
}

// libclc's forms of these two lose the least normal results on a device that flushes denormals.
float lib_pown(float x, int n) {
  int low = abs(n) >> 24 ? n & 0x7f : 0;
  return n == 0 ? 1 : signed_power(x, n - low, low, n);
}

float lib_rootn(float x, int n) {
  float y = native_recip((float)n), result = signed_power(x, y, y * __scoria_cancelling_fma(-y, (float)n, 1.0f), n);
  return (n == 0) | (is_negative(x) & !counts_as_zero(x) & !(n & 1)) ? NAN : result;
}
#endif

// Stores x^n and returns true, unless that takes more roundings than OpenCL's limit allows, or
// the reciprocal of a power near the limits of the format. For a constant n little of it remains.
bool lib_small_power(T x, int n, T *result) {
  uint count = abs(n);
  T square = x * x, fourth = square * square, power = count & 1 ? x : 1;
  power = count & 2 ? power * square : power;
  power = count & 4 ? power * fourth : power;
  power = count & 8 ? power * (fourth * fourth) : power;
  bool invertible = (fabs(power) > power_of_two(2 - BIAS)) & (fabs(power) < power_of_two(BIAS - 2));
  *result = power;
  if (n < 0) *result = WIDTH == 64 ? 1 / power : __scoria_divide((T)1, power);
  // Truncation errs twice as much, and hides an overflow.
  if (TRUNCATES) return (count <= 6) & (n >= 0 ? fabs(power) < power_of_two(BIAS) : invertible);
  bool flushed = EMULATED_DENORMALS & (fabs(power) < power_of_two(1 - BIAS));
  return (count <= 12) & (n >= 0 ? !flushed : invertible);
}
