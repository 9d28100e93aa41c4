// The error functions for double.
#include "elementary64.h"

// From 1 on, erf(x) = 1 - 2^Q(x - 1).
double lib_erf(double x) {
  if (is_below(x, 1)) {
    double z = x * x;
    double p = mad(mad(mad(-0x1.ab1438926a5d2p-31, z, 0x1.d6e3594071fedp-27), z, -0x1.5bfe63270b0b9p-23), z, 0x1.b97e411684ad9p-20);
    p = mad(mad(mad(p, z, -0x1.f4ca1ffef2d48p-17), z, 0x1.f9a2b7505f02dp-14), z, -0x1.c02db0146db63p-11);
    p = mad(mad(mad(p, z, 0x1.565bccf7e16c9p-8), z, -0x1.b82ce311ee02fp-6), z, 0x1.ce2f21a0408d0p-4);
    p = mad(mad(p, z, -0x1.812746b0379b2p-2), z, 0x1.06eba8214db68p-3);
    return mad(x, p, x);
  }
  double t = size_up_to(x, 6) - 1;
  double q = mad(mad(mad(0x1.bea5fc8c0c2aep-36, t, -0x1.22af7ebd26fc9p-31), t, 0x1.408a48ace429bp-28), t, -0x1.5b50f84b0e3c2p-26);
  q = mad(mad(mad(q, t, 0x1.a2be5ab0436e7p-27), t, 0x1.ca49b48d3d5eep-22), t, -0x1.b46536e02fe40p-19);
  q = mad(mad(mad(q, t, 0x1.d9f10e1bc1d28p-17), t, -0x1.4a30fbe4e3a4ap-15), t, 0x1.3ec3f3645bf7dp-15);
  q = mad(mad(mad(q, t, 0x1.66fbb0efb1331p-12), t, -0x1.7603ab740abccp-9), t, 0x1.da57624782712p-7);
  q = mad(mad(mad(q, t, -0x1.eb31367bb25f5p-5), t, -0x1.37627e9b6127fp+0), t, -0x1.e75328fe78bbcp+1);
  q = mad(q, t, -0x1.558eada6637f3p+1);
  int n;
  double rest = exp_reduced((q - nearest_product(q, 1, &n)) * M_LN2);
  return signed_like(mad(-rest, shifted(1, n), 1.0), x);
}

// erfc(x) = exp(-x^2) P(x) / Q(x) for x >= 0, within 2^-53. The square is never rounded.
double lib_erfc(double x) {
  double size = size_up_to(x, 27.5);
  double p = mad(mad(mad(0x1.0612fa08d1a12p-14, size, 0x1.379ac1e51d431p-10), size, 0x1.6ac43e0f0fd10p-7), size, 0x1.0b7ca37e0174ap-4);
  p = mad(mad(mad(p, size, 0x1.114171b66eab2p-2), size, 0x1.8fb46004d7ee8p-1), size, 0x1.a2a21e58f346ep+0);
  p = mad(mad(mad(p, size, 0x1.2ff95f5948244p+1), size, 0x1.18730787ba3f0p+1), size, 0x1p+0);
  double q = mad(mad(mad(0x1.d083a8f64a2cfp-14, size, 0x1.1426fe39f77f4p-9), size, 0x1.42669817b3afap-6), size, 0x1.de6c4a7e51038p-4);
  q = mad(mad(mad(q, size, 0x1.ee52af34990c9p-2), size, 0x1.70c6705d24af2p+0), size, 0x1.900972a7aabd1p+1);
  q = mad(mad(mad(q, size, 0x1.3621ece7aea9ep+2), size, 0x1.47b3735f75292p+2), size, 0x1.a8e1c209cf191p+1);
  q = mad(q, size, 0x1p+0);
  int n;
  double whole = nearest_product(size * size, -M_LOG2E, &n);
  double r = mad(whole, -LN2_LOW, __scoria_near_fma(-size, size, whole * -LN2_HIGH));
  double result = __scoria_multiply(exp_reduced(r) * quotient(p, q) * shifted(1, n + 128), 0x1p-128);
  return is_negative(x) ? 2 - result : result;
}
