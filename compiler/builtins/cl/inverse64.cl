// The double inverse trigonometric functions.
#include "double.h"

// What M_PI_2 lacks. Its three lowest bits are zero, so small multiples of it are exact.
#define PI_2_LOW 0x1.1a62633145c07p-54

// asin(|x|) below 1/2, and from there half of acos(|x|), which is asin(sqrt((1 - |x|) / 2)).
static double asin_reduced(double x) {
  double s = fabs(x), z = x * x;
  if (!is_below(x, 0.5)) {
    z = mad(-0.5, s, 0.5);
    s = is_negative(z) ? NAN : root(z);
  }
  double p = mad(mad(mad(0x1.05cd81246c149p-5, z, -0x1.0af25738eac15p-6), z, 0x1.40b048898c316p-6), z, 0x1.aab60306d0756p-8);
  p = mad(mad(mad(p, z, 0x1.8ee461863b613p-7), z, 0x1.c6f8882692a0fp-7), z, 0x1.1c6c2739d7b34p-6);
  p = mad(mad(mad(p, z, 0x1.6e89ef826122ap-6), z, 0x1.f1c72c6cf817ap-6), z, 0x1.6db6db41d4d24p-5);
  p = mad(mad(p, z, 0x1.333333336f874p-4), z, 0x1.5555555555387p-3);
  return mad(p * z, s, s);
}

double lib_asin(double x) {
  double r = asin_reduced(x);
  return signed_like(is_below(x, 0.5) ? r : mad(-2.0, r, M_PI_2) + PI_2_LOW, x);
}

double lib_acos(double x) {
  double r = signed_like(asin_reduced(x), x);
  double right_angles = is_below(x, 0.5) ? 1.0 : is_negative(x) ? 2.0 : 0.0;
  return mad(right_angles, M_PI_2, mad(is_below(x, 0.5) ? -1.0 : 2.0, r, right_angles * PI_2_LOW));
}

// The angle of a point with the coordinates less <= greater, mirrored in the diagonal if steep and then in
// the vertical axis if backward. From a slope of 1/2 on, it is measured from the diagonal.
static double angle(double less, double greater, bool steep, bool backward) {
  bool diagonal = high_word(shifted(less, 1)) > high_word(greater);
  double turn = diagonal ? 1.0 : 0.0;
  double t = mad(-turn, greater, less) * reciprocal(mad(turn, less, greater)), z = t * t;
  double p = mad(mad(mad(0x1.4c26624ca38ddp-7, z, -0x1.c1f94304acf06p-6), z, 0x1.571d7ded1be5cp-5), z, -0x1.a3a74ee678457p-5);
  p = mad(mad(mad(p, z, 0x1.dfed03314dc4dp-5), z, -0x1.10f36634483d7p-4), z, 0x1.3b11452a2d5f8p-4);
  p = mad(mad(mad(p, z, -0x1.745cf54cd01fbp-4), z, 0x1.c71c70967b311p-4), z, -0x1.249249216fba6p-3);
  p = mad(mad(p, z, 0x1.99999999914d4p-3), z, -0x1.5555555555518p-2);
  int forward = steep ? 2 - diagonal : diagonal;
  double octants = backward ? 4 - forward : forward;
  t = with_high_word(t, high_word(t) ^ (steep != backward ? 1u << 31 : 0));
  return mad(octants, M_PI_4, mad(p * z, t, octants * (PI_2_LOW / 2)) + t);
}

double lib_atan(double x) {
  double size = size_up_to(x, 0x1p100);
  bool steep = !is_below(x, 1);
  return signed_like(angle(steep ? 1 : size, steep ? size : 1, steep, false), x);
}

double lib_atan2(double y, double x) {
  bool steep = magnitude(y) > magnitude(x);
  double less = as_double(magnitude(steep ? x : y)), greater = as_double(magnitude(steep ? y : x));
  if (!has_estimate(greater)) {
    double scale = shifted(1, -clamp(exponent_from(greater, 1), 1 - BIAS, BIAS - 1));
    less = isnan(greater) ? greater : isinf(less) ? 1 : isinf(greater) ? 0 : __scoria_multiply(less, scale);
    greater = __scoria_multiply(greater, scale);
    greater = is_special(greater) ? 1 : greater;
  }
  double size = angle(less, greater, steep, is_negative(x));
  if (EMULATED_DENORMALS && size < 0x1p-900) size = less / greater;
  return signed_like(size, y);
}
