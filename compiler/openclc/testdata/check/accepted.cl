// What real programs borrow from C99, C11 and GNU C.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
typedef unsigned long size_t;
typedef float pair __attribute__((ext_vector_type(2)));
typedef struct node { global struct node *next; union { int i; float f; }; struct { char a, b; }; } node;
typedef int row[4], *pointer;
typedef enum { RED, GREEN = 5, BLUE, } colour;
struct empty {};
struct forward;
extern constant int table[];
constant int table[] = {[1] = 1, 2, [5 ... 7] = 3};
constant char *constant names[] = {"a", "b" "c"};
constant float4 axes[2] = {(float4)(1, 0, 0, 0), {0, 1, 0, 0}};
constant float4 splats[2] = {1, 2};
constant float second = 1.0f / 3 + M_PI_F;
constant sampler_t sampler = CLK_NORMALIZED_COORDS_FALSE | CLK_FILTER_LINEAR;
;
size_t __attribute__((overloadable)) get_global_id(uint);
static inline __attribute__((always_inline)) int twice(int x) { return 2 * x; }
inline int thrice(int x) { return 3 * x; }
int __attribute__((overloadable)) pick(int x) { return x; }
float __attribute__((overloadable)) pick(float x) { return x; }
float4 __attribute__((overloadable)) pick(float4 x) { return x; }
float step(float x) { return x + 1; }
int (parenthesised)(int (x), const int a[static 2], int m[][4], row r) { return x + a[0] + m[1][2] + r[3]; }
int (*rows(int (*m)[4]))[4] { return m + 1; }
node make(int i) { return (node){.i = i, .b = 2}; }
void nothing() { return (void)0; }

int shadows(int uint) {
  int dot = 1, length = 2, colour = 3;
  { typedef float uint; uint x = 1; dot += x; }
  row: if (uint--) goto row;
  return dot * length * colour;
}

kernel_exec(8, float4) void other(global int *p) { local int x; x = 1; *p = x; }

kernel void everything(global int *restrict out, global half *h, global ulong *wide, read_only image2d_t image) {
  extern int thrice(int);
  local float4 tile[8];
  __typeof__(out[0] + 1) a = ({ int t = twice(1); t + thrice(2); });
  __auto_type b = a ?: 3;
  node n = make(1), m = a ? n : make(2);
  m = n = (a, m);
  bool flag = out, none = !out;
  flag ^= 2; flag++;
  char text[] = {"abc"}, exact[3] = "abc";
  int element = (int[]){1, 2, 3}[a];
  float4 v = (float4)((float2)(1, 2), 3, a), w = {v.lo, v.odd}, zero = {};
  float3 three = as_float3(v);
  v = as_float4(three); v.xy = w.zw; v.s3 += 1; v.hi.x = three.hi.x; v[a] = v.wzyx[b]; v.xy[a] = 1;
  v = v > w ? v : 0; v = (int4)(a) ? 1.0f : 2;
  int4 i = !v || (v && w); i <<= 1; i = i >> (uchar4)1; i++; i = -i % 3;
  tile[0].yz = (float4)(1, 2, 3, 4).xw;
  switch (a) { case 1 ... 9: a++; __attribute__((fallthrough)); case RED: default: break; }
#pragma unroll
  for (int k = 0, l = 1; k < 4; k++, l++) out[k] = 1[out];
  _Pragma("unroll 2") while (a) a--;
  __attribute__((opencl_unroll_hint(4))) do continue; while (0);
  event_t e = async_work_group_copy(tile, (global float4 *)out, 8, 0);
  wait_group_events(1, &e);
  *h = *h * 2.0h + vload_half(0, h);
  atom_add(wide, 1);
  out += pick(a) + pick('c') + (int)pick(1.0f) + (int)step(1) + _Generic(v, float4: 1, default: 2);
  *out = (global char *)(out + 1) - (global char *)out + (out != NULL) + (0 == out) + (out < out + 1);
  *out = __builtin_expect(a, 0) + __builtin_popcount(a) + __builtin_clzl(a) + __builtin_bswap32(a) + __builtin_fabsf(a);
  __builtin_memcpy(&m, &n, sizeof n); __builtin_memset(text, 0, 2);
  v.lo = __builtin_shufflevector(v, w, 0, 5); i = __builtin_convertvector(v, int4);
  *out = read_imagef(image, sampler, (float2)0).x + table[a] + names[1][0] + make(3).a + vec_step(three) + __func__[0];
  printf("%d %f %s %v4hlf\n", flag, second, "text", v);
  if (0) { int never_defined(void); never_defined(); }
  __asm__ volatile("" : "+r"(a) :: "memory");
  __attribute__((opencl_global)) int *spelled = out + (int)__builtin_scalbnf(a, 2);
  a ? nothing() : (void)b;
  other(out);
}
