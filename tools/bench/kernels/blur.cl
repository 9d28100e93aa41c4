constant sampler_t edge = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void blur(write_only image2d_t out, read_only image2d_t in) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    float4 sum = 0;
    for (int y = -2; y <= 2; y++) {
        for (int x = -2; x <= 2; x++) sum += read_imagef(in, edge, at + (int2)(x, y));
    }
    write_imagef(out, at, sum * 0.04f);
}
