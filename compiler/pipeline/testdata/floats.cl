// Only exact rewrites apply to floating point.
kernel void k(global float4 *out, float x) {
    float third = 1.0f / 3.0f;
    *out = (float4)(x / 4.0f, x + 0.0f, (float)(double)-(-x), third * 3.0f);
}
