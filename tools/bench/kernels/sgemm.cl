#define TILE 32
#define ROWS (GROUP / TILE)
#define WORK (TILE / ROWS)

// C = AB. Each work-item computes WORK elements of one column of a tile.
kernel void sgemm(global float *c, global const float *a, global const float *b, int n) {
    local float ta[TILE][TILE], tb[TILE][TILE];
    int x = get_local_id(0), y = get_local_id(1);
    int column = get_group_id(0) * TILE + x, top = get_group_id(1) * TILE;
    float sums[WORK];
    for (int w = 0; w < WORK; w++) sums[w] = 0;
    for (int base = 0; base < n; base += TILE) {
        for (int w = 0; w < WORK; w++) {
            int row = y + w * ROWS;
            ta[row][x] = a[(top + row) * n + base + x];
            tb[row][x] = b[(base + row) * n + column];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < TILE; k++) {
            for (int w = 0; w < WORK; w++) sums[w] += ta[y + w * ROWS][k] * tb[k][x];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int w = 0; w < WORK; w++) c[(top + y + w * ROWS) * n + column] = sums[w];
}
