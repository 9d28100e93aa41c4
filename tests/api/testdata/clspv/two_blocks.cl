// Without 8-bit push constants, clspv gives these kernels different blocks.
kernel void wide(global int *out, int x) { out[0] = x; }
kernel void narrow(global int *out, char x) { out[1] = x; }
