// Each kernel runs as 8 by 8 work-items, on images of that size.
#define KERNEL(name) kernel void name(read_only image2d_t from, write_only image2d_t to)
#define AT (int2)(get_global_id(0), get_global_id(1))

constant sampler_t unaddressed = CLK_ADDRESS_NONE | CLK_FILTER_NEAREST | CLK_NORMALIZED_COORDS_FALSE;
constant sampler_t clamped = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST | CLK_NORMALIZED_COORDS_FALSE;

KERNEL(write_outside) {
  write_imagef(to, AT + (int2)(0, 1), 1.0f); // out-of-bounds to
}

KERNEL(read_without_sampler) {
  write_imagef(to, AT, read_imagef(from, AT - 1)); // out-of-bounds from
}

KERNEL(read_without_addressing) {
  write_imagef(to, AT, read_imagef(from, unaddressed, convert_float2(AT) + 1.5f)); // out-of-bounds from
}

KERNEL(clamped_read_is_right) {
  write_imagef(to, AT, read_imagef(from, clamped, AT + 5) + read_imagef(from, unaddressed, AT));
}
