// The error functions for float.
#include "elementary.h"

// From 1 on, erf(x) = 1 - 2^Q(x - 1).
float lib_erf(float x) {
  float z = x * x, t = fmin(fabs(x), 4.0f) - 1;
  float p = mad(mad(mad(-0x1.d12008p-16f, z, -0x1.f633b6p-12f), z, 0x1.3bf91cp-8f), z, -0x1.b4ce1ap-6f);
  p = mad(mad(mad(p, z, 0x1.cdfc72p-4f), z, -0x1.81262cp-2f), z, 0x1.20dd74p+0f);
  float q = mad(mad(mad(-0x1.b5f7d4p-10f, t, 0x1.abda3ep-7f), t, -0x1.e52d88p-5f), t, -0x1.376cbep+0f);
  q = mad(mad(q, t, -0x1.e752d2p+1f), t, -0x1.558eaep+1f);
  return z >= 1 ? signed_like(approaching(1, exp2(q)), x) : x * p;
}

// erfc(x) = exp(-x^2) P(t) / (1 + 2x) for x >= 0, where t = (x - 2) / (x + 2)
// and P is a minimax fit within 2^-25.
float lib_erfc(float x) {
  float size = fmin(fabs(x), 10.2f), t = native_divide(size - 2, size + 2);
  float p = mad(mad(mad(mad(-0x1.a75830p-12f, t, -0x1.4420e2p-10f), t, 0x1.587db0p-10f), t, 0x1.1b15dap-7f), t, -0x1.080e54p-7f);
  p = mad(mad(mad(mad(mad(p, t, -0x1.bc10c4p-5f), t, 0x1.4ffbeap-3f), t, -0x1.54080cp-3f), t, -0x1.7bf606p-4f), t, 0x1.46e80ep+0f);
  float square = size * size, square_error = __scoria_cancelling_fma(size, size, -square);
  float result = exp(-square) * native_divide(mad(-square_error, p, p), mad(2.0f, size, 1.0f));
  return isnan(x) ? x : is_negative(x) ? approaching(2, result) : result;
}
