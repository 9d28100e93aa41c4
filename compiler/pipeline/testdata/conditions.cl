// Cheap conditions join into one branch, and an early return does not nest.
kernel void k(global int *out, int a, int b) {
    if (a < 0 || b < 0 || a + b > 9) return;
    *out = a > b ? a - b : b;
}
