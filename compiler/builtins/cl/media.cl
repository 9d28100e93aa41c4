// cl_amd_media_ops and cl_amd_media_ops2.

static uint byte(uint x, int i) { return x >> 8 * i & 0xff; }

static uint total(uchar4 x) { return x.s0 + x.s1 + x.s2 + x.s3; }

uint lib_amd_pack(float4 x) { return as_uint(convert_uchar4_sat(x)); }

float lib_amd_unpack0(uint x) { return byte(x, 0); }
float lib_amd_unpack1(uint x) { return byte(x, 1); }
float lib_amd_unpack2(uint x) { return byte(x, 2); }
float lib_amd_unpack3(uint x) { return byte(x, 3); }

uint lib_amd_bitalign(uint high, uint low, uint n) { return low >> n | high << 1 << ~n; }

uint lib_amd_bytealign(uint high, uint low, uint n) { return lib_amd_bitalign(high, low, 8 * n); }

// The mean of each pair of bytes, rounded up where round's byte is odd.
uint lib_amd_lerp(uint x, uint y, uint round) {
  return (x & y) + ((x ^ y) >> 1 & 0x7f7f7f7f) + ((x ^ y) & round & 0x01010101);
}

uint lib_amd_bfm(uint count, uint offset) { return ((1u << count) - 1) << offset; }

uint lib_amd_sad(uint x, uint y, uint sum) { return sum + total(abs_diff(as_uchar4(x), as_uchar4(y))); }

uint lib_amd_sadhi(uint x, uint y, uint sum) { return sum + (lib_amd_sad(x, y, 0) << 16); }

uint lib_amd_sad4(uint4 x, uint4 y, uint sum) {
  return lib_amd_sad(x.s0, y.s0, lib_amd_sad(x.s1, y.s1, lib_amd_sad(x.s2, y.s2, lib_amd_sad(x.s3, y.s3, sum))));
}

// Leaves out the bytes where y has zero.
uint lib_amd_msad(uint x, uint y, uint sum) {
  return lib_amd_sad(x & as_uint(as_uchar4(y) != (uchar4)0), y, sum);
}

uint lib_amd_sadw(uint x, uint y, uint sum) { return sum + abs_diff(x & 0xffff, y & 0xffff) + abs_diff(x >> 16, y >> 16); }

uint lib_amd_sadd(uint x, uint y, uint sum) { return sum + abs_diff(x, y); }

// The four words that start at x's first four bytes.
static uint4 windows(ulong x) { return (uint4)((uint)x, (uint)(x >> 8), (uint)(x >> 16), (uint)(x >> 24)); }

ulong lib_amd_qsad(ulong x, uint y, ulong sums) {
  return as_ulong(convert_ushort4(amd_sad(windows(x), (uint4)y, convert_uint4(as_ushort4(sums)))));
}

ulong lib_amd_mqsad(ulong x, uint y, ulong sums) {
  return as_ulong(convert_ushort4(amd_msad(windows(x), (uint4)y, convert_uint4(as_ushort4(sums)))));
}
