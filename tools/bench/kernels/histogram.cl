kernel void histogram(global uint *counts, global const uchar4 *in, int n) {
    local uint bins[256];
    for (int i = get_local_id(0); i < 256; i += GROUP) bins[i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (size_t i = get_global_id(0); i < n; i += get_global_size(0)) {
        uchar4 v = in[i];
        atomic_inc(&bins[v.x]);
        atomic_inc(&bins[v.y]);
        atomic_inc(&bins[v.z]);
        atomic_inc(&bins[v.w]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = get_local_id(0); i < 256; i += GROUP) atomic_add(&counts[i], bins[i]);
}
