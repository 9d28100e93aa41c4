// Whole kernels of one operation each.
#define KERNEL(name, expression)                                                                                \
  kernel void name(global float *out, global const float *as, global const float *bs, global const float *cs) { \
    size_t i = get_global_id(0);                                                                                \
    float a = as[i], b = bs[i], c = cs[i];                                                                      \
    out[i] = expression;                                                                                        \
  }

KERNEL(sum, a + b)
KERNEL(fused, fma(a, b, c))
KERNEL(contracted, a * b + c)
KERNEL(quotient, a / b)
KERNEL(root, sqrt(a))
KERNEL(exponential, exp(a))
KERNEL(logarithm, log(a))
KERNEL(sine, sin(a))
KERNEL(power, pow(a, b))
