kernel void reduce(global uint *partial, global const uint4 *in, int n) {
    local uint sums[GROUP];
    int id = get_local_id(0);
    uint4 sum = 0;
    for (size_t i = get_global_id(0); i < n; i += get_global_size(0)) sum += in[i];
    sums[id] = sum.x + sum.y + sum.z + sum.w;
    for (int half_size = GROUP / 2; half_size > 0; half_size /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id < half_size) sums[id] += sums[id + half_size];
    }
    if (id == 0) partial[get_group_id(0)] = sums[0];
}
