// The complementary error function for float. libclc's is some 50 ulp out for large x.
#include "format.h"

// erfc(x) = exp(-x^2) P(t) / (1 + 2x) for x >= 0, where t = (x - 2) / (x + 2)
// and P is a minimax fit within 2^-25.
float lib_erfc(float x) {
  float size = fmin(fabs(x), 10.2f), t = native_divide(size - 2, size + 2);
  float p = mad(mad(mad(mad(-0x1.a75830p-12f, t, -0x1.4420e2p-10f), t, 0x1.587db0p-10f), t, 0x1.1b15dap-7f), t, -0x1.080e54p-7f);
  p = mad(mad(mad(mad(mad(p, t, -0x1.bc10c4p-5f), t, 0x1.4ffbeap-3f), t, -0x1.54080cp-3f), t, -0x1.7bf606p-4f), t, 0x1.46e80ep+0f);
  float square = size * size, square_error = __scoria_near_fma(size, size, -square);
  float result = exp(-square) * native_divide(mad(-square_error, p, p), mad(2.0f, size, 1.0f));
  return isnan(x) ? x : is_negative(x) ? 2 - result : result;
}
