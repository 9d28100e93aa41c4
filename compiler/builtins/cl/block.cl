// The bytes of an image's texels, for the block reads and writes of
// cl_intel_subgroups. Vulkan always converts texels, so these convert them back.
// A texel has at most four bytes.

// Where red, green, blue and alpha lie in a texel.
typedef struct {
  int type;
  uint4 offset, width;
  int bytes;
} Format;

static Format format_of(int order, int type) {
  switch (type) {
  case CLK_UNORM_SHORT_565: return (Format){type, (uint4)(11, 5, 0, 0), (uint4)(5, 6, 5, 0), 2};
  case CLK_UNORM_SHORT_555: return (Format){type, (uint4)(10, 5, 0, 0), (uint4)(5, 5, 5, 0), 2};
  case CLK_UNORM_INT_101010: return (Format){type, (uint4)(20, 10, 0, 0), (uint4)(10, 10, 10, 0), 4};
  }
  uint width = 16;
  switch (type) {
  case CLK_UNORM_INT8: case CLK_SNORM_INT8: case CLK_SIGNED_INT8: case CLK_UNSIGNED_INT8: width = 8; break;
  case CLK_FLOAT: case CLK_SIGNED_INT32: case CLK_UNSIGNED_INT32: width = 32; break;
  }
  // Each channel's place in memory, counting from one.
  uint4 place = (uint4)(1, 0, 0, 0);
  switch (order) {
  case CLK_A: place = (uint4)(0, 0, 0, 1); break;
  case CLK_RG: place = (uint4)(1, 2, 0, 0); break;
  case CLK_RA: place = (uint4)(1, 0, 0, 2); break;
  case CLK_RGBA: case CLK_sRGBA: place = (uint4)(1, 2, 3, 4); break;
  case CLK_BGRA: case CLK_sBGRA: place = (uint4)(3, 2, 1, 4); break;
  case CLK_ARGB: place = (uint4)(2, 3, 4, 1); break;
  case CLK_ABGR: place = (uint4)(4, 3, 2, 1); break;
  }
  uint channels = max(max(place.x, place.y), max(place.z, place.w));
  return (Format){type, (place - 1) * width, min(place, 1u) * width, channels * width / 8};
}

static uint4 masks(Format f) { return f.width == 0 ? 0 : (uint4)UINT_MAX >> -f.width; }

static bool is_signed(Format f) { return f.type >= CLK_SIGNED_INT8 && f.type <= CLK_SIGNED_INT32; }
static bool is_unsigned(Format f) { return f.type >= CLK_UNSIGNED_INT8 && f.type <= CLK_UNSIGNED_INT32; }
static bool is_snorm(Format f) { return f.type == CLK_SNORM_INT8 || f.type == CLK_SNORM_INT16; }

// The integer that stands for 1.0 in a normalised format.
static float4 unit(Format f) { return convert_float4(masks(f) >> (is_snorm(f) ? 1 : 0)); }

static float3 to_srgb(float3 c) {
  return c <= 0.0031308f ? 12.92f * c : 1.055f * native_powr(c, (float3)(1 / 2.4f)) - 0.055f;
}

static uint4 read_channels(read_only image2d_t image, int2 at, Format f) {
  if (is_signed(f)) return as_uint4(read_imagei(image, at));
  if (is_unsigned(f)) return read_imageui(image, at);
  float4 c = read_imagef(image, at);
  if (f.type == CLK_FLOAT) return as_uint4(c);
  if (f.type == CLK_HALF_FLOAT) {
    ushort4 halves;
    vstore_half4(c, 0, (half *)&halves);
    return convert_uint4(halves);
  }
  int order = get_image_channel_order(image);
  if (order == CLK_sRGBA || order == CLK_sBGRA) c.xyz = to_srgb(c.xyz);
  return as_uint4(convert_int4_rte(c * unit(f)));
}

// Returns count bytes of a row, from the byte at.x.
ulong lib_read_bytes(read_only image2d_t image, int2 at, int count) {
  Format f = format_of(get_image_channel_order(image), get_image_channel_data_type(image));
  ulong bytes = 0;
#pragma nounroll
  for (int x = at.x + count - 1; x >= at.x; x--) {
    uint4 c = (read_channels(image, (int2)(x >> f.bytes / 2, at.y), f) & masks(f)) << f.offset;
    bytes = bytes << 8 | ((c.x | c.y | c.z | c.w) >> 8 * (x & (f.bytes - 1)) & 0xff);
  }
  return bytes;
}

static void write_channels(write_only image2d_t image, int2 at, Format f, uint4 c) {
  int4 extended = as_int4(c << -f.width) >> as_int4(-f.width);
  ushort4 halves = convert_ushort4(c);
  if (is_signed(f)) write_imagei(image, at, extended);
  else if (is_unsigned(f)) write_imageui(image, at, c);
  else if (f.type == CLK_FLOAT) write_imagef(image, at, as_float4(c));
  else if (f.type == CLK_HALF_FLOAT) write_imagef(image, at, vload_half4(0, (half *)&halves));
  else write_imagef(image, at, convert_float4(is_snorm(f) ? extended : as_int4(c)) / fmax(unit(f), 1.0f));
}

// Writes four bytes of a row, from the byte at.x, which is a multiple of four.
void lib_write_word(write_only image2d_t image, int2 at, uint word) {
  Format f = format_of(get_image_channel_order(image), get_image_channel_data_type(image));
#pragma nounroll
  for (int i = 0; i < 4; i += f.bytes)
    write_channels(image, (int2)((at.x + i) >> f.bytes / 2, at.y), f, (uint4)(word >> 8 * i) >> f.offset & masks(f));
}
