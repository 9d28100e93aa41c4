// A union and a struct copy become shifts on values, with no private memory.
typedef union { float f; uchar bytes[4]; } pun;
struct pair { global uint *to; pun value; };
void put(struct pair p) { *p.to = p.value.bytes[3]; }
kernel void k(global uint *out, float x) { put((struct pair){out, {x}}); }
