// Halves, for devices that lack them or get them wrong.

float lib_half_to_float(uint bits) {
  uint size = bits & 0x7fff;
  uint normal = (size << 13) + (size >= 0x7c00 ? 0x70000000 : 0x38000000);
  uint denormal = as_uint((float)size * 0x1p-24f);
  return as_float((size < 0x400 ? denormal : normal) | (bits & 0x8000) << 16);
}

// The fma of three halves, rounded to odd so that rounding it again to half
// gives what one rounding would.
float lib_half_fma(float a, float b, float c) {
  float product = a * b, sum = product + c;
  float from_c = sum - product;
  float error = (product - (sum - from_c)) + (c - from_c);
  int bits = as_int(sum);
  int odd = (bits + ((bits ^ as_int(error)) >> 31)) | 1;
  return isfinite(sum) & (error != 0) ? as_float(odd) : sum;
}
