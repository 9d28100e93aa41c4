// An inclusive prefix sum in two launches. Each group has `share` vectors of the input.

// Returns the sum of the values up to this work-item's, and sets *all to the whole group's.
uint group_scan(uint value, local uint *sums, uint *all) {
    int id = get_local_id(0);
    for (int distance = 1; distance < GROUP; distance *= 2) {
        sums[id] = value;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id >= distance) value += sums[id - distance];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    sums[id] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    *all = sums[GROUP - 1];
    barrier(CLK_LOCAL_MEM_FENCE);
    return value;
}

kernel void total(global uint *totals, global const uint4 *in, int share) {
    local uint sums[GROUP];
    in += get_group_id(0) * share;
    uint4 sum = 0;
    for (int i = get_local_id(0); i < share; i += GROUP) sum += in[i];
    uint all;
    group_scan(sum.x + sum.y + sum.z + sum.w, sums, &all);
    if (get_local_id(0) == 0) totals[get_group_id(0)] = all;
}

kernel void scan(global uint4 *out, global const uint *totals, global const uint4 *in, int share) {
    local uint sums[GROUP];
    int id = get_local_id(0), group = get_group_id(0);
    uint before = 0, carry;
    for (int i = id; i < group; i += GROUP) before += totals[i];
    group_scan(before, sums, &carry);
    for (int base = 0; base < share; base += GROUP) {
        int i = group * share + base + id;
        uint4 v = in[i];
        v.y += v.x;
        v.z += v.y;
        v.w += v.z;
        uint all;
        out[i] = v + (group_scan(v.w, sums, &all) - v.w + carry);
        carry += all;
    }
}
