// Stirs a 64-bit state with rotations, a product and remainders by constants.
kernel void integers(global uint *out, int steps) {
    ulong a = get_global_id(0), b = 1;
    int digest = 0;
    for (int i = 0; i < steps; i++) {
        a = rotate(a + b, 13ul) ^ i;
        b = rotate(b ^ a, 47ul) + a * a % 1000000007;
        digest = (digest * 31 + (short)b) % 10007;
    }
    out[get_global_id(0)] = a + digest;
}
