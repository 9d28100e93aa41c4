// Just enough of OpenCL C for a generated kernel, with a thread for each work-item.
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#define kernel
#define private
#define local
#define global
#define generic
#define constant const

typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;
typedef __int128 wide;

#define VECTOR(T, lanes, room) typedef struct { T s[room]; } __attribute__((aligned(room * sizeof(T)))) T##lanes;
#define VECTORS(T) VECTOR(T, 2, 2) VECTOR(T, 3, 4) VECTOR(T, 4, 4) VECTOR(T, 8, 8) VECTOR(T, 16, 16)
VECTORS(char) VECTORS(short) VECTORS(int) VECTORS(long) VECTORS(float)
VECTORS(uchar) VECTORS(ushort) VECTORS(uint) VECTORS(ulong) VECTORS(double)

static wide least(wide x, wide y) { return x < y ? x : y; }
static wide greatest(wide x, wide y) { return x > y ? x : y; }
static wide absolute(wide x) { return greatest(x, -x); }
static ulong mixed(ulong x, ulong y, ulong mask) { return (x & ~mask) | (y & mask); }
static int leading_zeros(ulong x, int bits) { return x ? __builtin_clzl(x) - (64 - bits) : bits; }

static ulong rotated(ulong x, ulong count, int bits) {
  count %= bits;
  return count ? x << count | x >> (bits - count) : x;
}

static wide saturated(wide x, int bits, int is_signed) {
  wide limit = (wide)1 << (bits - is_signed);
  return least(greatest(x, is_signed ? -limit : 0), limit - 1);
}
#define SATURATE(T, x) saturated(x, 8 * sizeof(T), (T)-1 < 0)

static pthread_barrier_t group;
static __thread long work_item;
#define barrier(flags) pthread_barrier_wait(&group)
#define get_local_id(dimension) (ulong)work_item
#define get_global_id get_local_id

static ulong results[GROUP_SIZE];
static uchar input[INPUT_SIZE] __attribute__((aligned(128)));
void test(ulong *out, uchar *memory);

static void *run(void *id) {
  work_item = (long)id;
  test(results, input);
  return NULL;
}

int main(void) {
  ulong state = 1;
  for (int i = 0; i < INPUT_SIZE; i++) {
    state = state * 6364136223846793005 + 1442695040888963407;
    input[i] = state >> 56;
  }
  pthread_t threads[GROUP_SIZE];
  pthread_barrier_init(&group, NULL, GROUP_SIZE);
  for (long i = 0; i < GROUP_SIZE; i++)
    if (pthread_create(&threads[i], NULL, run, (void *)i)) return 1;
  for (int i = 0; i < GROUP_SIZE; i++) {
    pthread_join(threads[i], NULL);
    printf("%lu\n", results[i]);
  }
}
