// A vector times a symmetric matrix, of which one triangle is stored.
kernel void symmetric(global float *product, global const float *vector, global const float *matrix, int n) {
    int x = get_global_id(0);
    float sum = 0;
    for (int y = 0; y < n; y++) sum += vector[y] * (y <= x ? matrix[y * n + x] : matrix[x * n + y]);
    product[x] = sum;
}
