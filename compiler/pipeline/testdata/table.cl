// A constant private table is read in place, and a typed local array is indexed directly.
kernel void k(global float *out, int i, local float *shared) {
    const float table[64] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32, 33};
    shared[i + 1] = table[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    *out = shared[i] + table[2];
}
