// Unrolling lets a private array live in registers, and its stores join.
kernel void k(global int *out, int x) {
    int powers[4] = {x};
    for (int i = 1; i < 4; i++) powers[i] = powers[i - 1] * x;
    for (int i = 0; i < 4; i++) out[i] = powers[i];
}
