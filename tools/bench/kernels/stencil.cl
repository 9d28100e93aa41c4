// The input has a border of one cell.
kernel void stencil(global float *out, global const float *in, int side) {
    int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
    int row = side + 2, plane = row * row;
    int c = (z + 1) * plane + (y + 1) * row + x + 1;
    out[(z * side + y) * side + x] =
        0.25f * in[c] + 0.125f * (in[c - 1] + in[c + 1] + in[c - row] + in[c + row] + in[c - plane] + in[c + plane]);
}
