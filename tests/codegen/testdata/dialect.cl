// The corners of C99, and the extensions of GCC and clang.

TEST(arguments_of_hints) {
  int n = 0, a = one, b = 2, c = 0;
  global int *p = memory;
  __builtin_prefetch(&memory[n++]);
  __builtin_prefetch(++p, 0, 3);
  CHECK(n == 1 && p == memory + 1);
  CHECK(__builtin_expect(one + 4, n++) == 5 && n == 2);
  CHECK(__builtin_expect_with_probability(7, n++, 0.5f) == 7 && n == 3);
  CHECK(__builtin_assume_aligned(memory, 4, 4 * n++) == memory && n == 4);
  __builtin_assume(n++ > 0);
  CHECK(!__builtin_constant_p(n++) && n == 4);
  __asm__ volatile("" : "+m"(memory[n++]) : "r"(n++) : "memory");
  CHECK(n == 6);
  __asm__("" : "=r"(a), [second] "=r"(b), "=r"(c) : "0"(b), "[second]"(a), "2"(1.0f));
  CHECK(a == 2 && b == 1 && c == 0x3f800000);
  int row[5] = {[1 ... 3] = n++}, grid[3][2] = {[0 ... 1][0 ... 1] = n++, 9};
  CHECK(n == 8 && row[0] == 0 && row[1] == 6 && row[3] == 6 && grid[0][1] == 7 && grid[1][0] == 7 && grid[2][0] == 9);
  int on[2][2] = {[0 ... 1][0] = one, 5};
  CHECK(on[0][0] == 1 && on[0][1] == 0 && on[1][0] == 1 && on[1][1] == 5);
  CHECK(as_uint(__builtin_nanf("0x12")) == 0x7fc00012 && as_uint(__builtin_nanf("")) == 0x7fc00000);
}

typedef unsigned tiny __attribute__((mode(QI)));
typedef int __attribute__((__mode__(__DI__))) vast;
enum __attribute__((aligned(16))) spaced { SPACED };

TEST(attributes) {
  _Alignas(0) tiny t = 255 + one;
  CHECK(t == 0 && (tiny)-1 == 255 && sizeof(vast) == 8 && (vast)-1 < 0 && _Alignof(enum spaced) == 16 && __LP64__);
}

TEST(narrow_sync) {
  global char *c = (global char *)memory;
  global ushort *s = (global ushort *)(memory + one);
  memory[0] = 0x04030201, memory[1] = 0xffff0001, memory[2] = 0x0ff0;
  CHECK(__sync_val_compare_and_swap(c + one, 2, -9) == 2 && __sync_val_compare_and_swap(c, 2, 9) == 1);
  CHECK(__sync_sub_and_fetch(c + 2, 4) == -1 && __sync_lock_test_and_set(c + 3, 0x7f) == 4 && memory[0] == 0x7ffff701);
  CHECK(__sync_add_and_fetch(s + 1, 3) == 2 && __sync_bool_compare_and_swap(s, 1, 0xfffe) && memory[1] == 0x0002fffe);
  CHECK(__sync_fetch_and_nand(memory + 2, 0xff) == 0x0ff0 && __sync_nand_and_fetch(s, 0xff) == 0xff01 && memory[2] == ~0xf0);
  local uchar bytes[3];
  bytes[0] = 1, bytes[1] = 2, bytes[2] = 3;
  __sync_lock_release(bytes + 2 * one);
  CHECK(__sync_fetch_and_or(bytes + one, 0x80) == 2 && bytes[0] == 1 && bytes[1] == 0x82 && bytes[2] == 0);
}

TEST(more_builtins) {
  __builtin_store_halff(3.0f * one, (global half *)memory);
  CHECK(*memory == 0x4200 && __builtin_load_halff((global half *)memory) == 3);
  CHECK(__builtin_clrsb(one) == 30 && __builtin_clrsb(-one) == 31 && __builtin_clrsb(INT_MIN) == 0 && __builtin_clrsbl(one - 1) == 63);
  char text[6] = "abcde";
  __builtin_memmove(text + one, text, 3);
  __builtin_memmove(text + 2, text + 3, 2 * one);
  CHECK(text[1] == 'a' && text[2] == 'c' && text[3] == 'e' && text[4] == 'e');
  CHECK(__builtin_isinf_sign(-INFINITY * one) == -1 && __builtin_isinf_sign(-2.0f * one) == 0);
  CHECK(__builtin_fpclassify(1, 2, 3, 4, 5, 0.5f * one) == 3 && __builtin_fpclassify(1, 2, 3, 4, 5, one - 1.0f) == 5);
}

#define \u00e9t\u00e9 4

TEST(characters_beyond_ascii) {
  int \u03b1 = 3 * one, x\U00000301 = été;
  int a$ = 5;
  CHECK(α == 3 && x\u0301 == 4 && a\u0024 == 5);
  int wide[] = "a\xff" L"é\x12345";
  CHECK(sizeof wide == 20 && wide[one] == 255 && wide[2] == 0xe9 && wide[3] == 0x12345 && wide[4] == 0);
  CHECK(L"\u03b1β"[one] == 0x3b2 && sizeof L"" == 4 && L'\xff' == 255 && L'\x1234' == 0x1234);
}

enum { LEVEL = 1 };
typedef char hidden;
struct shadowed { char c; };
int prototype_only(struct shadowed { long l[4]; } *p);
int sees_its_list(enum { LEVEL = 5, hidden } e, struct shadowed { int i[3]; } *p) { return LEVEL * hidden + sizeof(struct shadowed); }

int old_style(int, global int *, int);
int old_style(narrow, p, implicit) global int *p; char narrow; { return *p = narrow + implicit; }

TEST(scopes) {
  CHECK(sizeof(struct shadowed) == 1 && sees_its_list(0, 0) == 42);
  int seen = 0;
  if (sizeof(enum { LEVEL = 2, hidden }) && one) seen = LEVEL + hidden;
  switch (sizeof(enum { LEVEL = 3 })) default: seen += LEVEL;
  if (!one) (void)(enum { LEVEL = 4 })0; else seen += LEVEL;
  do seen += LEVEL + (enum { LEVEL = 7 })0; while (seen < sizeof(enum { LEVEL = 8 }) + LEVEL + 2);
  CHECK(seen == 14 && LEVEL == 1 && sizeof(hidden) == 1);
  CHECK(old_style(0x102 * one, memory, 5) == 7);
}

constant struct table { int n, v[]; } table = {3, {10, 20, 30}}, sparse = {.v[2] = 7, 8}, after = {1, 2};
constant struct { char c, text[]; } greeting = {'a', "bcd"};
constant struct { int n; struct { int a, b; } pairs[]; } halves = {1, {{1, 2}, {3}}};

TEST(flexible_array_members) {
  CHECK(sizeof table == 4 && table.v[table.n - one] == 30 && sparse.v[one] == 0 && sparse.v[3 * one] == 8 && after.v[one - 1] == 2);
  CHECK(greeting.text[2 * one] == 'd' && greeting.text[3 * one] == 0 && halves.pairs[one].a == 3 && halves.pairs[one].b == 0);
}

typedef uchar gnu_bytes __attribute__((vector_size(4)));
typedef int gnu_ints __attribute__((vector_size(8)));
typedef float gnu_floats __attribute__((vector_size(8)));
union either { int i; float f; };

TEST(gnu_vectors_and_casts) {
  gnu_bytes b = {8 * one, 4, 2};
  gnu_ints i = {0x40400000, 7 * one};
  CHECK((b / 2)[0] == 4 && (200 + b)[2] == 202 && b[3] == 0 && (1 << b)[1] == 16);
  CHECK(((gnu_floats)i)[0] == 3 && ((gnu_floats)i * 0.5)[0] == 1.5f && (long)i >> 32 == 7 && (int)(b == 4) == 0xff00);
  long both = 0x200000000 + one;
  CHECK(((gnu_ints)both)[0] == 1 && ((gnu_ints)both)[1] == 2);
  CHECK(((union either)(1.0f * one)).i == 0x3f800000);
}

constant _Complex float folded = (1 + 2.0fi) * (3 - 1.0fi) / 2;
_Complex float squared(_Complex float z) { return z * z; }

TEST(complex_numbers) {
  struct { char c; float _Complex z; } s = {0, 3 * one};
  CHECK(sizeof s == 12 && s.z == 3 && __imag__ s.z == 0 && folded == 2.5f + 2.5fi);
  __imag__ s.z = 4;
  CHECK(squared(s.z) == -7 + 24i && ~s.z == 3 - 4i && -s.z != s.z && (int)s.z == 3 && (1 - s.z) == -2 - 4i);
  _Complex float huge = s.z * 0x1p100f, q = huge / (huge * 1.0fi), r = 50 / (s.z * 1.0fi);
  CHECK(distance((float4)(__real__ q, __imag__ q, __real__ r, __imag__ r), (float4)(0, -1, -8, -6)) < 1e-5f);
  _Complex float z = __builtin_complex(0.0f, 1.0f * one);
  CHECK(z && !(z - z) && (z ? 1 : z) == 1 && (bool)z && !(float)z);
  CHECK(__builtin_cimagf(__builtin_conjf(s.z)) == -4 && __builtin_crealf(s.z) == 3);
  z += 2, z *= z, z++, *&__real__ z += 10;
  CHECK(z == 14 + 4i && (7 + 9i) * one / (2 + 1i) == 4 + 2i);
}
