// Replaces a message of five words with its SHA-1 digest.
void sha1(uint *message) {
    const uint initial[5] = {0x67452301, 0xEFCDAB89, 0x98BADCFE, 0x10325476, 0xC3D2E1F0};
    uint w[16] = {message[0], message[1], message[2], message[3], message[4], 0x80000000};
    w[15] = 5 * 32;
    uint a = initial[0], b = initial[1], c = initial[2], d = initial[3], e = initial[4];
#pragma unroll
    for (int t = 0; t < 80; t++) {
        if (t >= 16) w[t & 15] = rotate(w[(t - 3) & 15] ^ w[(t - 8) & 15] ^ w[(t - 14) & 15] ^ w[t & 15], 1u);
        uint f = t < 20   ? bitselect(d, c, b) + 0x5A827999
                 : t < 40 ? (b ^ c ^ d) + 0x6ED9EBA1
                 : t < 60 ? ((b & c) | (d & (b | c))) + 0x8F1BBCDC
                          : (b ^ c ^ d) + 0xCA62C1D6;
        uint next = rotate(a, 5u) + f + e + w[t & 15];
        e = d;
        d = c;
        c = rotate(b, 30u);
        b = a;
        a = next;
    }
    uint state[5] = {a, b, c, d, e};
    for (int i = 0; i < 5; i++) message[i] = initial[i] + state[i];
}

kernel void hash(global uint *out, int repeats) {
    uint message[5] = {(uint)get_global_id(0)};
    for (int i = 0; i < repeats; i++) sha1(message);
    out[get_global_id(0)] = message[0];
}
