// A generic pointer that stays in one space needs no tag.
int sum(const int *p, const int *end) {
    int total = 0;
    while (p != end) total += *p++;
    return total;
}
kernel void k(global int *out, local int *in, int n) { *out = sum(in, in + n); }
