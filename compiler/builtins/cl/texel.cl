// Texels of images that kernels reach as plain memory. The accesses are volatile, so that a fence for images orders them.

static int channel_count(int order) { return order == CLK_RGBA || order == CLK_BGRA ? 4 : order == CLK_RG ? 2 : 1; }

static int channel_size(int type) {
  switch (type) {
  case CLK_SNORM_INT8: case CLK_UNORM_INT8: case CLK_SIGNED_INT8: case CLK_UNSIGNED_INT8: return 1;
  case CLK_SIGNED_INT32: case CLK_UNSIGNED_INT32: case CLK_FLOAT: return 4;
  default: return 2;
  }
}

// What 1.0 is stored as in a normalised type, else 0.
static float unity(int type) {
  switch (type) {
  case CLK_SNORM_INT8: return CHAR_MAX;
  case CLK_UNORM_INT8: return UCHAR_MAX;
  case CLK_SNORM_INT16: return SHRT_MAX;
  case CLK_UNORM_INT16: return USHRT_MAX;
  default: return 0;
  }
}

static bool is_signed(int type) {
  return type == CLK_SNORM_INT8 || type == CLK_SNORM_INT16 || type == CLK_SIGNED_INT8 || type == CLK_SIGNED_INT16;
}

// Takes the bits of floats, or integers that are within the type's range.
static uint4 encoded(uint4 texel, int type) {
  float4 x = as_float4(texel);
  if (type == CLK_HALF_FLOAT) {
    ushort4 bits;
    vstore_half4_rte(x, 0, (private half *)&bits);
    return convert_uint4(bits);
  }
  if (unity(type) == 0) return texel;
  x = select(clamp(x, is_signed(type) ? -1.0f : 0.0f, 1.0f), 0.0f, isnan(x));
  return as_uint4(convert_int4_rte(x * unity(type)));
}

// Returns n / (2^width - 1), rounded to the nearest however the device rounds. Its binary digits are those of n, repeated.
static float4 fraction(uint4 n, uint width) {
  uint4 digits = 0, zeros = clz(n) - (32 - width);
  uint4 turned = (n << zeros | n >> (width - zeros)) & ((1u << width) - 1);
  for (uint filled = 0; filled < 32; filled += width) digits |= turned << (32 - width) >> filled;
  float4 x = convert_float4_rte(digits | 1) * as_float4((95 - zeros) << 23);
  return select(x, 0.0f, n == 0);
}

static uint4 decoded(uint4 stored, int type) {
  if (type == CLK_HALF_FLOAT) {
    ushort4 bits = convert_ushort4(stored);
    return as_uint4(vload_half4(0, (private half *)&bits));
  }
  int unused = 32 - 8 * channel_size(type);
  int4 n = is_signed(type) ? as_int4(stored << unused) >> unused : as_int4(stored);
  if (unity(type) == 0) return as_uint4(n);
  uint width = 8 * channel_size(type) - is_signed(type);
  return as_uint4(fraction(min(abs(n), (1u << width) - 1), width)) | (as_uint4(n) & 0x80000000);
}

void lib_store_texel(global uchar *image, ulong index, int order, int type, uint4 texel) {
  uint4 stored = encoded(order == CLK_BGRA ? texel.zyxw : texel, type);
  int count = channel_count(order), size = channel_size(type);
  for (int i = 0; i < count; i++, stored = stored.yzwx) {
    volatile global uchar *channel = image + (index * count + i) * size;
    if (size == 1) *channel = stored.x;
    else if (size == 2) *(volatile global ushort *)channel = stored.x;
    else *(volatile global uint *)channel = stored.x;
  }
}

// one is the alpha of an order that has none.
uint4 lib_load_texel(global uchar *image, ulong index, int order, int type, uint one) {
  uint4 stored = 0;
  int count = channel_count(order), size = channel_size(type);
  for (int i = count - 1; i >= 0; i--) {
    volatile global uchar *channel = image + (index * count + i) * size;
    uint bits = size == 1 ? *channel : size == 2 ? *(volatile global ushort *)channel : *(volatile global uint *)channel;
    stored = (uint4)(bits, stored.xyz);
  }
  uint4 texel = decoded(stored, type);
  if (count < 4) texel.w = one;
  return order == CLK_BGRA ? texel.zyxw : texel;
}
