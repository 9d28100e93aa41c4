// Each group turns a block round through 32 KiB of local memory, as an FFT does. So few groups fit a compute unit.
kernel void staging(global uint *out, global const uint *in, uint start) {
    local uint stage[8192];
    uint lane = get_local_id(0), first = get_group_id(0) * 4 * GROUP + lane;
    for (uint j = 0; j < 4 * GROUP; j += GROUP) stage[(start + lane + j) % 8192] = in[first + j];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint j = 0; j < 4 * GROUP; j += GROUP) out[first + j] = stage[(start + GROUP - 1 - lane + j) % 8192];
}
