// Sine, cosine and tangent. The polynomials are minimax fits of the relative error for |r| <= pi/4 and a little more.
#if WIDTH == 64
#include "double.h"
#else
#include "format.h"
#endif

// An angle as r + quadrant * pi/2. Only the quadrant's two low bits count. Truncation
// would cost r too much, so there low has what it lost.
typedef struct { T r; uint quadrant; T low; } Angle;

static U funnel(U high, U low, uint n) { return high << n | low >> 1 >> ~n; }

// Word i of the bits of 2/pi, counting the zeros before its point as word 0.
#if WIDTH == 64
static constant ulong two_over_pi_words[] = {
  0x0000000000000000, 0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561,
  0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484, 0xe99c7026b45f7e41,
  0x3991d639835339f4, 0x9c845f8bbdf9283b, 0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7,
  0x4f463f669e5fea2d, 0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab,
};

static U two_over_pi(uint i) { return two_over_pi_words[i]; }
#else
static U two_over_pi(uint i) {
  uint even = i & 4 ? (i & 2 ? 0x3c439041 : 0xf534ddc0) : (i & 2 ? 0x4e441529 : 0);
  uint odd = i & 4 ? (i & 2 ? 0xfe5163ab : 0xdb629599) : (i & 2 ? 0xfc2757d1 : 0xa2f9836e);
  return i & 1 ? odd : even;
}
#endif

// Multiplies x by the three words of 2/pi that decide the product's quadrant and
// fraction (Payne and Hanek's method).
static Angle reduce_large(T x) {
  const U quarter_pi = 0xc90fdaa22168c235 >> (64 - U_BITS);
  U m = (AS_U(x) & (HIDDEN_BIT - 1)) | HIDDEN_BIT;
  uint first = (uint)(magnitude(x) >> MANTISSA) - (BIAS + MANTISSA + 2 - U_BITS), i = first / U_BITS;
  U w0 = two_over_pi(i), w1 = two_over_pi(i + 1), w2 = two_over_pi(i + 2), w3 = two_over_pi(i + 3);
  U a = funnel(w0, w1, first), b = funnel(w1, w2, first), c = funnel(w2, w3, first);
  U low = m * b + mul_hi(m, c);
  U high = m * a + mul_hi(m, b) + (low < m * b);

  // A fraction of a half or more counts backward from the next quadrant.
  U backward = (I)(high << 2) >> (U_BITS - 1);
  U upper = funnel(high, low, 2) ^ backward, lower = funnel(low, m * c, 2) ^ backward;
  uint zeros = clz(upper | 1);
  U size = mul_hi(funnel(upper, lower, zeros), quarter_pi), lost = TRUNCATES ? size & 0xff : 0;
  T unit = power_of_two(1 - U_BITS - (int)zeros), r = (T)(size - lost) * unit;
  return (Angle){isfinite(x) ? (backward ? -r : r) : NAN, (high >> (U_BITS - 2)) - backward, (T)lost * flipped(unit, backward)};
}

// Takes multiples of pi/2, in several parts, from |x| (Cody and Waite's method).
static Angle reduce(T x) {
  T size = fabs(x), rounded = rounded_product(size, CONSTANT(0.63661977236758134308)), n = rounded - ROUNDER;
#if WIDTH == 64
  if (!is_below(x, 0x1p30)) return reduce_large(x);
  T r = __scoria_near_fma(n, -0x1.1a62633145c07p-54, __scoria_cancelling_fma(n, -M_PI_2, size));
  r = mad(n, 0x1.f1976b7ed8fbcp-110, r);
#elif FUSED_FMA && !TRUNCATES
  if (size > 0x1p15f) return reduce_large(x);
  T r = fma(n, 0x1.ee59dap-50f, fma(n, 0x1.777a5cp-25f, fma(n, -0x1.921fb6p+0f, size)));
#else
  if (magnitude(x) > as_uint(0x1p8f)) return reduce_large(x);
  // All parts but the last are short enough for exact products.
  const T second = 0x1.2aeep-18f, third = 0x1.e974p-35f, last = -0x1.1a6264p-54f;
  T r1 = mad(n, -0x1.922p+0f, size), r2 = mad(n, second, r1), r3 = mad(n, third, r2), r = mad(n, last, r3);
  if (TRUNCATES) return (Angle){r3, AS_U(rounded), mad(n, last, mad(n, second, r1 - r2) + mad(n, third, r2 - r3))};
#endif
  return (Angle){r, AS_U(rounded)};
}

// The angle |x| * pi. Whole turns and quadrants come off exactly.
static Angle reduce_half_turns(T x) {
  T rest = mad((T)-2, rint(fabs(x) * 0.5f), fabs(x)), rounded = rounded_product(2, rest);
  rest = mad((T)-0.5f, rounded - ROUNDER, rest);
  T pi_low = WIDTH == 64 ? CONSTANT(0x1.1a62633145c07p-53) : -0x1.777a5cp-24f;
  const T pi = CONSTANT(3.14159265358979323846);
#if TRUNCATES
  // The parts of a tiny product's error would underflow.
  T r = rest * pi, error = fabs(rest) < 0x1p-60f ? 0 : __scoria_cancelling_fma(rest, pi, -r);
  return (Angle){r, AS_U(rounded), mad(rest, pi_low, error)};
#else
  return (Angle){mad(rest, pi, rest * pi_low), AS_U(rounded)};
#endif
}

#if WIDTH == 64
static T sin_reduced(Angle a) {
  T r = a.r, z = r * r;
  double p = mad(mad(mad(0x1.5d939312e7c63p-33, z, -0x1.ae5e68715a7bbp-26), z, 0x1.71de357af56c0p-19), z, -0x1.a01a019c16053p-13);
  p = mad(mad(p, z, 0x1.111111110f8a6p-7), z, -0x1.5555555555549p-3);
  return mad(p, z * r, r);
}

static T cos_reduced(Angle a) {
  T z = a.r * a.r;
  double p = mad(mad(mad(-0x1.8f984aa6d7853p-37, z, 0x1.1ee9bdb2b3c1ep-29), z, -0x1.27e4f7c054343p-22), z, 0x1.a01a019c41f3ap-16);
  p = mad(mad(mad(p, z, -0x1.6c16c16c14c7ep-10), z, 0x1.5555555555549p-5), z, -0x1p-1);
  return mad(p, z, 1.0);
}

// tan(a.r), or its reciprocal.
static T tan_reduced(Angle a, bool inverse) {
  T s = sin_reduced(a), c = cos_reduced(a);
  return quotient(inverse ? c : s, inverse ? s : c);
}
#else
static T sin_reduced(Angle a) {
  T r = a.r, z = r * r, p = mad(mad(-0x1.990f92p-13f, z, 0x1.1106aep-7f), z, -0x1.555544p-3f);
  return TRUNCATES ? r + mad(p, z * r, mad(-0.5f * z, a.low, a.low)) : mad(p, z * r, r);
}

static T cos_reduced(Angle a) {
  T z = a.r * a.r, p = mad(mad(mad(0x1.999116p-16f, z, -0x1.6c0af4p-10f), z, 0x1.555548p-5f), z, -0.5f);
  return TRUNCATES ? approaching(1, mad(-p, z, a.r * a.low)) : mad(p, z, 1.0f);
}

static T tan_reduced(Angle a, bool inverse) {
  T r = a.r, z = r * r;
  T p = mad(mad(mad(0x1.40334ep-7f, z, 0x1.436412p-9f), z, 0x1.96eb8ep-6f), z, 0x1.b49d98p-5f);
  p = mad(mad(p, z, 0x1.1134dep-3f), z, 0x1.5554bcp-2f);
#if TRUNCATES
  // A Newton step takes the reciprocal of the sum as it was before its truncation.
  T tail = mad(p, z * r, mad(z, a.low, a.low)), t = r + tail, estimate = native_recip(t);
  T error = mad((t - r) - tail, estimate, __scoria_cancelling_fma(-t, estimate, 1.0f));
  return inverse ? mad(estimate, error, estimate) : t;
#else
  T t = mad(p, z * r, r);
  return inverse ? native_recip(t) : t;
#endif
}
#endif

// The sine of an angle that is so many quadrants further on.
static T sine(Angle a, uint further) {
  T s = sin_reduced(a), c = cos_reduced(a);
  return flipped((a.quadrant & 1) != further ? c : s, (U)(a.quadrant + further) << (U_BITS - 2));
}

T lib_sincos(T x, T *cosine) {
  Angle a = reduce(x);
  *cosine = sine(a, 1);
  return flipped(sine(a, 0), AS_U(x));
}

T lib_sin(T x) { return flipped(sine(reduce(x), 0), AS_U(x)); }

T lib_cos(T x) { return sine(reduce(x), 1); }

T lib_tan(T x) {
  Angle a = reduce(x);
  return flipped(tan_reduced(a, a.quadrant & 1), AS_U(x) ^ (U)a.quadrant << (U_BITS - 1));
}

// The specification prescribes the signs of these functions' zeros.
static T without_minus_zero(T x) { return AS_U(x) == SIGN_BIT ? 0 : x; }

T lib_sinpi(T x) { return flipped(without_minus_zero(sine(reduce_half_turns(x), 0)), AS_U(x)); }

T lib_cospi(T x) { return without_minus_zero(sine(reduce_half_turns(x), 1)); }
