// A square filter, written once for any size.
kernel void filter(global float *out, global const float *in, constant float *weights, int width, int taps) {
    int x = get_global_id(0), y = get_global_id(1), pitch = width + taps - 1;
    float sum = 0;
    for (int dy = 0; dy < taps; dy++)
        for (int dx = 0; dx < taps; dx++) sum += weights[dy * taps + dx] * in[(y + dy) * pitch + x + dx];
    out[y * width + x] = sum;
}
