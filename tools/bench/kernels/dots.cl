// Dot products of bytes, written out as in a quantised network.
kernel void dots(global uint *out, int steps) {
    char4 x = as_char4((uint)get_global_id(0) * 0x9e3779b9), y = (char4)(1, -2, 3, -4);
    for (int i = 0; i < steps; i++) {
        y = as_char4(as_uint(y) + (x.x * y.x + x.y * y.y + x.z * y.z + x.w * y.w));
        x = as_char4(as_uint(x) + (x.x * y.x + x.y * y.y + x.z * y.z + x.w * y.w));
    }
    out[get_global_id(0)] = as_uint(x);
}
