// clang refuses these, but other OpenCL compilers do not, and programs rely on them.
half without_pragma(half x) { return x + 1; }
int plain_typeof(int x) { typeof(x) y = x; return y; }
void hints(int n) {
#pragma unroll n // WARNING not an integer constant
  for (int i = 0; i < n; i++) {}
#pragma unroll 0
  for (int i = 0; i < n; i++) {}
#pragma unroll
  n++; // WARNING must be followed by a loop
  if (n) { last: }
}
int jumps_within(int x) { return ({ again: if (x--) goto again; if (x) goto out; x; }); out: return 0; }
void labelled(int x) { switch (x) { case 1: int y = x; } static constant int z = 1; }
