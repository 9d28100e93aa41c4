// The loop's bound is loaded once, since the kernel does not write it.
kernel void k(global uint *out, global uint *end) {
    for (uint i = 0; i < *end; i++) out[i] = i;
}
