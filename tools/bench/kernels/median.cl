// The median of 15 neighbouring bytes, by a network of minima and maxima.
kernel void median(global uchar *out, global const uchar *in) {
    uchar v[15];
#pragma unroll
    for (int i = 0; i < 15; i++) v[i] = in[get_global_id(0) + i];
#pragma unroll
    for (int round = 0; round < 15; round++)
#pragma unroll
        for (int i = round % 2; i < 14; i += 2) {
            uchar low = min(v[i], v[i + 1]);
            v[i + 1] = max(v[i], v[i + 1]);
            v[i] = low;
        }
    out[get_global_id(0)] = v[7];
}
