#define TILE 32
#define ROWS (GROUP / TILE)

kernel void transpose(global float *out, global const float *in, int n) {
    local float tile[TILE][TILE + 1];
    int x = get_local_id(0), y = get_local_id(1);
    int left = get_group_id(0) * TILE, top = get_group_id(1) * TILE;
    for (int k = 0; k < TILE; k += ROWS) tile[y + k][x] = in[(top + y + k) * n + left + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < TILE; k += ROWS) out[(left + y + k) * n + top + x] = tile[x][y + k];
}
