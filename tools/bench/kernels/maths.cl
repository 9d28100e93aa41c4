kernel void maths(global float *out, global const float *in, int steps) {
    size_t i = get_global_id(0);
    float x = in[i] * 0x1p-10f, sum = 0;
    for (int k = 0; k < steps; k++) {
        x += 0.0625f;
        sum += exp(-x) + log(x) + sin(x) + pow(x, 1.25f) + sqrt(x);
    }
    out[i] = sum;
}
