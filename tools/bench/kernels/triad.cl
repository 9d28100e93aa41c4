kernel void triad(global float4 *a, global const float4 *b, global const float4 *c, float scale) {
    size_t i = get_global_id(0);
    a[i] = b[i] + scale * c[i];
}
