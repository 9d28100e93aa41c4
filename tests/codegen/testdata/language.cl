// What OpenCL C 1.2 programs mean, where front ends tend to go wrong.

int bump(int *n) { return ++*n; }

TEST(integers) {
  uchar small = 200 * one;
  char negative = -128 * one;
  CHECK(small + small == 400 && (uchar)(small + small) == 144 && ~small == -201 && -negative == 128);
  small += 100; negative--;
  CHECK(small == 44 && negative == 127);
  CHECK((one << 33 * one) == 2 && ((long)one << 65 * one) == 2 && (-8 * one >> 33) == -4 && (small << 8 * one) == 44 * 256);
  CHECK(-7 * one / 2 == -3 && -7 * one % 2 == -1 && -one > 1u && -one < 1l && (ulong)-one == ULONG_MAX);
  CHECK(1.5f * one > -9223372036854775808 && -one > -9223372036854775808L && -9223372036854775808 / (2 * one) == -(1l << 62));
  int n = 7 * one;
  n *= 0.5f;
  short s = -32768 * one;
  s >>= 17; s /= 1u;
  CHECK(n == 3 && s == -1);
  bool b = 256 * one, c = 0.25f * one;
  b += 1; c--; c--;
  CHECK(b == 1 && c == 1 && (float)b == 1.0f && -b == -1);
  CHECK(__builtin_bswap32(0x01020304 * one) == 0x04030201 && __builtin_rotateright8(one, 1) == 0x80 && __builtin_clzl(one) == 63);
}

TEST(gnu_integers) {
  CHECK(__builtin_bswap64(0x0102030405060708 * one) == 0x0807060504030201 && __builtin_bswap16(0x0102 * one) == 0x0201);
  CHECK(__builtin_bitreverse8(0x31 * one) == 0x8c && __builtin_bitreverse64(3 * one) == 3ul << 62);
  CHECK(__builtin_ffs(one - 1) == 0 && __builtin_ffsl(40l * one) == 4 && __builtin_parity(7 * one) == 1);
  int i; uint u; long l; ulong m; uchar c;
  CHECK(__builtin_add_overflow(INT_MAX, one, &i) && i == INT_MIN && !__builtin_add_overflow(INT_MAX, one, &u));
  CHECK(__builtin_sub_overflow(0u, one, &u) && !__builtin_sub_overflow(0u, one, &l) && l == -1 && __builtin_uadd_overflow(-1, one, &u));
  CHECK(__builtin_mul_overflow(LONG_MIN, -one, &l) && !__builtin_mul_overflow(LONG_MIN, -one, &m) && m == 1ul << 63);
  CHECK(__builtin_mul_overflow(ULONG_MAX * one, ULONG_MAX, &l) && !__builtin_mul_overflow(-15 * one, -17, &c) && c == 255);
}

TEST(generic_builtins) {
  int4 v = (int4)(-3, 5, INT_MAX, 2) * one;
  float2 f = (float2)(-1.5f, 2.5f) * one;
  CHECK(__builtin_elementwise_abs(v).x == 3 && __builtin_elementwise_abs(-one) - 2 < 0 && __builtin_elementwise_abs(f).x == 1.5f);
  CHECK(__builtin_elementwise_add_sat(v, v).z == INT_MAX && __builtin_elementwise_max(f, -f).x == 1.5f && __builtin_elementwise_roundeven(f).y == 2);
  CHECK(__builtin_reduce_min(v) == -3 && __builtin_reduce_max(f) == 2.5f && __builtin_reduce_mul(v.xyw) == -30);
  CHECK(__builtin_reduce_add((uchar2)(200 * one)) == 144);
  __builtin_nontemporal_store(v.y, memory);
  CHECK(__builtin_nontemporal_load(memory) == 5);
}

TEST(sync_functions) {
  global int *p = memory;
  CHECK(__sync_fetch_and_add(p++, 6) == 0 && p == memory + 1 && __sync_sub_and_fetch(memory, one) == 5);
  CHECK(!__sync_bool_compare_and_swap(memory, 4, 1) && __sync_val_compare_and_swap(memory, 5, 7) == 5);
  __sync_synchronize();
  CHECK(__sync_lock_test_and_set(memory, 3) == 7 && __sync_xor_and_fetch(memory, 1) == 2);
  __sync_lock_release(memory);
  CHECK(*memory == 0);
}

TEST(order) {
  int n = one - 1;
  CHECK((n && bump(&n)) == 0 && (one || bump(&n)) == 1 && n == 0);
  CHECK((one ? bump(&n) : bump(&n) + 5) == 1 && (bump(&n) ?: 9) == 2 && n == 2);
  CHECK(sizeof bump(&n) == 4 && (bump(&n), n) == 3);
  int a[3] = {0};
  n = 0;
  a[bump(&n)] += 5; a[bump(&n)]++;
  CHECK(n == 2 && a[1] == 5 && a[2] == 1);
  n += bump(&n);
  CHECK(n == 6);
  CHECK(({ int t = n++; t * 2; }) == 12 && n == 7);
  float nan = (one - 1) ? 0 : NAN;
  CHECK(nan != nan && !(nan >= 0) && !(nan < 0) && (!nan) == 0 && (bool)nan);
}

TEST(vectors) {
  int4 v = (int4)(1, 2, 3, 4) * one, w = (int4)(v.zw, v.lo);
  CHECK(all(w == (int4)(3, 4, 1, 2)) && all((v < w) == (int4)(-1, -1, 0, 0)) && all(!(v - 1) == (int4)(-1, 0, 0, 0)));
  v.xy = v.yx; v.hi.odd += 10; v.s2++;
  CHECK(all(v == (int4)(2, 1, 4, 14)) && v[one + 2] == 14 && v.wzyx[one] == 4);
  v[one] = 7; v[one + 1] = 8;
  CHECK(all(v == (int4)(2, 7, 8, 14)));
  CHECK(all(((int4)(1, -1, 0, INT_MIN) * one ? v : -v) == (int4)(-2, 7, -8, 14)));
  CHECK(all(((v - 2) && w) == (int4)(0, -1, -1, -1)) && all((int4)((bool)one) == -1));
  uchar4 bytes = (uchar4)(0x81 * one);
  CHECK(all(bytes << 9 == (uchar4)2) && all(bytes + bytes == (uchar4)2) && as_uint(bytes) == 0x81818181);
  int3 three = as_int3(v);
  three.hi = (int2)(5, 6);
  CHECK(all(as_int4(three).xyz == (int3)(2, 7, 5)) && as_long2(three).x == 0x700000002);
  global int3 *stored = (global int3 *)memory;
  memory[3] = 99; stored[1] = three; stored->zx = (int2)(1, 2); (*stored)[one] = 3;
  CHECK(memory[0] == 2 && memory[1] == 3 && memory[2] == 1 && memory[3] == 99 && memory[6] == 5);
}

typedef struct { char tag; int values[3]; union { float f; uint bits; }; } record;
typedef struct __attribute__((packed)) { char tag; int values[2]; short2 pair; } packed;

record changed(record r, int by) { r.values[1] += by; return r; }

TEST(structs) {
  record a = {1, {2, 3 * one}, .f = 1.0f}, b = changed(a, 10), c;
  CHECK(a.values[1] == 3 && a.values[2] == 0 && b.values[1] == 13 && b.bits == 0x3f800000);
  c = a = changed(changed(a, 1), 1);
  CHECK(c.values[1] == 5 && (one ? b : c).values[one] == 13 && changed(c, 2).values[one] == 7);
  a = (record){a.values[0], {a.tag}};
  CHECK(a.tag == 2 && a.values[0] == 1 && a.bits == 0);
  global packed *p = (global packed *)memory + one;
  p->values[one] = 0x04030201; p->pair.y = -1;
  global uchar *raw = (global uchar *)memory;
  CHECK(raw[13 + 5] == 1 && raw[13 + 8] == 4 && raw[13 + 10] == 0 && raw[13 + 11] == 255 && p->values[1] == 0x04030201);
  __builtin_memcpy(&c, &b, sizeof b); __builtin_memset(b.values, 1, 4 * one);
  CHECK(c.values[1] == 13 && b.values[0] == 0x01010101 && b.values[1] == 13);
}

constant record records[] = {1, 2, 3, 4, 5.0f, [2] = {.values[1] = 6, 7}};
constant int *constant inside = &records[2].values[1];
constant char *constant words[] = {"zero", "o" "ne"};
constant float4 axis = (float4)((float2)(2, 1), 3, 4) * 2;

TEST(initializers) {
  CHECK(sizeof records == 60 && records[one - 1].f == 5 && records[one].tag == 0 && inside[one] == 7);
  CHECK(words[one][2] == 'e' && words[one][3] == 0 && axis[one] == 2);
  int grid[][2] = {1, 2, {3}, [3] = {[1] = one}, 8};
  CHECK(sizeof grid == 40 && grid[one][0] == 3 && grid[one][1] == 0 && grid[3][one] == 1 && grid[4][one - 1] == 8);
  const int table[40] = {[0 ... 29] = 3, [10] = 4};
  char text[8] = "a\tb";
  CHECK(table[9 + one] == 4 && table[28 + one] == 3 && table[29 + one] == 0 && text[one] == 9 && text[6 + one] == 0);
  int sum = 0;
  for (int i = 0; i < 3 * one; i++) { int fresh[4] = {1}; sum += fresh[i]; fresh[i + 1] = 100; }
  CHECK(sum == 1);
}

TEST(pointers) {
  int grid[3][4] = {{0}}, (*row)[4] = grid + one, *p = &grid[2][3];
  row[one][2] = 5;
  CHECK(*--p == 5 && p - grid[0] == 10 && grid[0] - p == -10 && p[-10 * one] == 0 && p > *row);
  global int *end = memory + 4u * one, *none = one ? NULL : memory;
  end -= (uint)one;
  CHECK(end - memory == 3 && !none && none == 0 && (global int *)((uintptr_t)end + 4) == end + 1);
  local int shared[4];
  local char *bytes = (local char *)shared;
  shared[one] = 0x0201;
  CHECK(bytes[5] == 2);
}

TEST(control) {
  int n = 0, count = 6 * one;
  switch (count % 4) {
    do {
    case 0: n++;
    case 3: n++;
    case 2: n++;
    case 1: n++;
    } while ((count -= 4) > 0);
  }
  CHECK(n == 6);
  n = 0;
  for (int i = -3 * one; i < 9; i++) {
    switch ((char)i) { default: n += 100; case -2 ... 1: n++; break; case 2 ... 6: continue; }
    n += 10;
  }
  CHECK(n == 377);
  if (one) goto inside;
  while (n < 400) { int late; n += 1000; inside: late = 30; n += late; }
  CHECK(n == 407);
}

int __attribute__((overloadable)) which(int x) { return 1; }
int __attribute__((overloadable)) which(long x) { return 2; }
int __attribute__((overloadable)) which(float2 x) { return 3; }
int __attribute__((overloadable)) which(global int *x) { return 4; }
int __attribute__((overloadable)) which(global const int *x) { return 5; }

kernel void called(global int *p, record r) { *p = ++r.tag; }

TEST(calls) {
  CHECK(which((short)one) == 1 && which(1l) == 2 && which((float2)0) == 3 && which(memory) == 4);
  record r = {one};
  called(memory, r);
  CHECK(which((global const int *)memory) == 5 && *memory == 2 && r.tag == 1);
}
