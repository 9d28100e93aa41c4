#pragma OPENCL EXTENSION cl_khr_fp64 : enable

kernel void doubles(global double *out, global const float *in, int steps) {
    size_t i = get_global_id(0);
    double x = in[i] * 0x1p-10, sum = 0;
    for (int k = 0; k < steps; k++) {
        x += 0.0625;
        sum += exp(-x) + log(x) + sin(x) + sqrt(x) + 1 / x;
    }
    out[i] = sum;
}
