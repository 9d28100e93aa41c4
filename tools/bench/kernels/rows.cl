// A vector times a matrix, in tiles of rows that are unrolled. Few work-items run, so their loads must wait together.
kernel void rows(global float *product, global const float *vector, global const float *matrix, int n) {
    local float tile[GROUP];
    int x = get_global_id(0);
    float sum = 0;
    for (int first = 0; first < n; first += GROUP) {
        tile[get_local_id(0)] = vector[first + get_local_id(0)];
        barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
        for (int y = 0; y < GROUP; y++) sum += tile[y] * matrix[(first + y) * n + x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    product[x] = sum;
}
