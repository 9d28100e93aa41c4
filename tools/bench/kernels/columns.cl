// Sums each column of a matrix, as plainly as possible. There are too few work-items to hide the wait for each load.
kernel void columns(global float *sums, global const float *matrix, int width, int height) {
    int x = get_global_id(0);
    float sum = 0;
    for (int y = 0; y < height; y++) sum += matrix[y * width + x];
    sums[x] = sum;
}
