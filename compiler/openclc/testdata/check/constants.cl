// Constant expressions, sizes and offsets, on all of which clang agrees.
// The built-in function makes clang fold what is no integer constant expression.
#define CHECK(x) _Static_assert(__builtin_constant_p(x) ? (x) : 0, #x)
#define TYPE(x, T) CHECK(__builtin_types_compatible_p(__typeof__(x), T))
#define LAYOUT(T, size, align) CHECK(sizeof(T) == (size) && __alignof__(T) == (align))
#define OFFSET(T, member, n) CHECK(__builtin_offsetof(T, member) == (n) && (size_t)&((T *)0)->member == (n))

TYPE(2147483647, int);
TYPE(2147483648, long);
TYPE(0x80000000, uint);
TYPE(0x8000000000000000, ulong);
TYPE(1u + 1l, long);
TYPE((char)1 + (ushort)1, int);
TYPE('a', int);
TYPE(1.0f + 1l, float);
TYPE(1.0 + 1.0f, double);
TYPE((uchar)1 << 1l, int);
TYPE((double2)1 < 2, long2);
TYPE(!(uchar3)1, char3);
TYPE(((float3)1).hi, float2);
TYPE(true, bool);
TYPE(sizeof 1, ulong);

CHECK(-7 / 2 == -3 && -7 % 2 == -1 && -1 > 1u && -1l < 1u);
CHECK(1 << 33 == 2 && -8 >> 1 == -4 && 1ul << 63 > 0);
CHECK((char)200 == -56 && (uchar)-1 == 255 && (bool)0.5f == 1 && (int)-2.9 == -2);
CHECK('\377' == -1 && '\x41' == 'A' && 'ab' == 0x6162 && 010 == 8 && 0b11 == 3);
CHECK(0.1f + 0.2f == 0.3f && 0.1 + 0.2 != 0.3 && 0x1.8p1f == 3);
CHECK((float)0x20000020000001l == 0x1.000002p53f && (float)ULONG_MAX == 0x1p64f);
CHECK(INFINITY > FLT_MAX && -0.0f == 0 && 1 + FLT_EPSILON > 1 && M_PI_F == (float)M_PI);
CHECK(M_PI == 0x1.921fb54442d18p+1 && M_E == 0x1.5bf0a8b145769p+1 && M_2_SQRTPI == 0x1.20dd750429b6dp+0);
CHECK(M_LOG10E == 0x1.bcb7b1526e50ep-2 && M_1_PI == 0x1.45f306dc9c883p-2 && M_SQRT1_2 == 0x1.6a09e667f3bcdp-1);
CHECK(CLK_RGBA == 0x10B5 && CLK_DEPTH == 0x10BD && CLK_FLOAT == 0x10DE && CLK_UNORM_INT24 == 0x10DF);
CHECK(__builtin_clz(1) == 31 && __builtin_ctzl(8) == 3 && __builtin_popcount(-1) == 32 && __builtin_ffs(6) == 2);
CHECK(vec_step(int3) == 4 && vec_step(char) == 1 && sizeof "abc" == 4);

LAYOUT(bool, 1, 1);
LAYOUT(char3, 4, 4);
LAYOUT(double16, 128, 128);
LAYOUT(private int *, 8, 8);
typedef struct { char a; float3 b; short c; } padded;
LAYOUT(padded, 48, 16);
OFFSET(padded, c, 32);
typedef struct __attribute__((packed)) { char a; long b; short c __attribute__((aligned(4))); } packed;
LAYOUT(packed, 16, 4);
OFFSET(packed, c, 12);
typedef struct { char a; int b __attribute__((packed)); char c; } __attribute__((aligned(32))) one_packed;
LAYOUT(one_packed, 32, 32);
OFFSET(one_packed, c, 5);
typedef struct { char a; } __attribute__((aligned)) widest;
LAYOUT(widest, 16, 16);
typedef float4 loose __attribute__((aligned(4)));
typedef struct { char a; loose b[2]; } holds_loose;
LAYOUT(holds_loose, 36, 4);
OFFSET(holds_loose, b[1], 20);
typedef struct { char a; } raised __attribute__((aligned(8)));
LAYOUT(raised, 1, 8);
typedef struct { char a; union { char b[5]; struct { short c; int d; }; }; _Alignas(16) char e; long f[]; } nested;
LAYOUT(nested, 32, 16);
OFFSET(nested, d, 8);
OFFSET(nested, f, 24);
#pragma pack(push, 2)
typedef struct { char a; long b; char c __attribute__((aligned(8))); } pragma_packed;
#pragma pack(pop)
LAYOUT(pragma_packed, 12, 2);
typedef struct {} empty;
LAYOUT(empty, 0, 1);
typedef enum { BIG = 0x100000000 } wide;
typedef enum __attribute__((packed)) { SMALL = -200 } narrow;
typedef enum { POSITIVE } plain;
LAYOUT(wide, 8, 8);
LAYOUT(narrow, 2, 2);
CHECK((plain)-1 > 0 && POSITIVE - 1 < 0);
constant int elided[][2] = {1, 2, 3, [3][1] = 4, 5};
CHECK(sizeof elided == 5 * 2 * 4);
CHECK(-9223372036854775808 < 0 && -(9223372036854775808L) < 0 && -0x8000000000000000LL < 0 && -9223372036854775808 == LONG_MIN);
CHECK(9223372036854775808 > 0 && -9223372036854775808u > 0 && -0x8000000000000000 > 0 && -0x8000000000000000L > 0);
#if -9223372036854775808 > 0 || -(0x8000000000000000LL) > 0 || 9223372036854775808 < 0 || -0x8000000000000000u < 0
#error
#endif
