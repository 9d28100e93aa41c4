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
  CHECK(as_uint(__builtin_nanf("0x12")) == 0x7fc00012 && as_uint(__builtin_nanf("")) == 0x7fc00000);
}

typedef unsigned tiny __attribute__((mode(QI)));
typedef int __attribute__((__mode__(__DI__))) vast;
enum __attribute__((aligned(16))) spaced { SPACED };

TEST(attributes) {
  _Alignas(0) tiny t = 255 + one;
  CHECK(t == 0 && (tiny)-1 == 255 && sizeof(vast) == 8 && (vast)-1 < 0 && _Alignof(enum spaced) == 16);
}
