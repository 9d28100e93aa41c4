// Every work-item reads a whole row of local memory, as in a tiled matrix product or an n-body step.
kernel void neighbours(global float *out, global const float *in, int rounds) {
    local float row[64];
    float x = in[get_global_id(0)], sums[8] = {0};
    for (int round = 0; round < rounds; round++) {
        row[get_local_id(0)] = x + round;
        barrier(CLK_LOCAL_MEM_FENCE);
        #pragma unroll
        for (int j = 0; j < 64; j++) sums[j % 8] += x * row[j];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[get_global_id(0)] = sums[0] + sums[1] + sums[2] + sums[3] + sums[4] + sums[5] + sums[6] + sums[7];
}
