// What comes before a C program: the little of the C library that the tests use.

#include <torture-macros.h>

#ifndef __FLT_EVAL_METHOD__
#define __FLT_EVAL_METHOD__ 0
#endif

#define TORTURE_PASSED 1
#define TORTURE_FAILED 2

// The status, and then the checksum.
static global uint *torture_result;

#ifdef TORTURE_HOST
void torture_stop(uint status, uint checksum);
#else
#define torture_stop(status, checksum) __builtin_trap()
#endif

static void torture_exit(int code) {
  torture_result[0] = code == 0 ? TORTURE_PASSED : TORTURE_FAILED;
  torture_stop(torture_result[0], torture_result[1]);
}

static void torture_abort(void) { torture_exit(1); }

static void *torture_memmove(void *to, const void *from, size_t n) {
  char *t = to;
  const char *f = from;
  if (t < f) {
    for (size_t i = 0; i < n; i++) t[i] = f[i];
  } else {
    while (n-- > 0) t[n] = f[n];
  }
  return to;
}

static void *torture_memcpy(void *to, const void *from, size_t n) { return __builtin_memcpy(to, from, n); }
static void *torture_memset(void *to, int byte, size_t n) { return __builtin_memset(to, byte, n); }

static int torture_memcmp(const void *a, const void *b, size_t n) {
  const uchar *x = a, *y = b;
  for (size_t i = 0; i < n; i++) {
    if (x[i] != y[i]) return x[i] - y[i];
  }
  return 0;
}

static size_t torture_strlen(const char *s) {
  size_t n = 0;
  while (s[n]) n++;
  return n;
}

static int torture_strcmp(const char *a, const char *b) {
  while (*a && *a == *b) a++, b++;
  return (uchar)*a - (uchar)*b;
}

#define main torture_main
#define exit torture_exit
#define abort torture_abort
#define memcpy torture_memcpy
#define memmove torture_memmove
#define memset torture_memset
#define memcmp torture_memcmp
#define strlen torture_strlen
#define strcmp torture_strcmp
#define __builtin_exit torture_exit
#define __builtin_abort torture_abort
#define __builtin_memcmp torture_memcmp
#define __builtin_strlen torture_strlen
#define __builtin_strcmp torture_strcmp
#define __builtin_printf printf
#define register

#define offsetof __builtin_offsetof

typedef char int8_t;
typedef short int16_t;
typedef int int32_t;
typedef long int64_t;
typedef uchar uint8_t;
typedef ushort uint16_t;
typedef uint uint32_t;
typedef ulong uint64_t;

#define INT8_MIN CHAR_MIN
#define INT8_MAX CHAR_MAX
#define INT16_MIN SHRT_MIN
#define INT16_MAX SHRT_MAX
#define INT32_MIN INT_MIN
#define INT32_MAX INT_MAX
#define INT64_MIN LONG_MIN
#define INT64_MAX LONG_MAX
#define UINT8_MAX UCHAR_MAX
#define UINT16_MAX USHRT_MAX
#define UINT32_MAX UINT_MAX
#define UINT64_MAX ULONG_MAX
