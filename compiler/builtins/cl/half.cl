// Halves, for devices that lack them or get them wrong.
#include "format.h"

// The difference of the two formats' exponent fields, in a float's bits.
#define REBIAS 0x38000000

float lib_half_to_float(uint bits) {
  uint size = bits & 0x7fff;
  uint normal = (size << 13) + (size >= 0x7c00 ? 2 * REBIAS : REBIAS);
  uint denormal = as_uint((float)size * 0x1p-24f);
  return as_float((size < 0x400 ? denormal : normal) | (bits & 0x8000) << 16);
}

// Rounds to the nearest, in half the instructions that round.cl takes. A carry adds to the exponent.
uint lib_float_to_half(float x) {
  uint size = magnitude(x);
  uint normal = min((size + (0xfff - REBIAS) + (size >> 13 & 1)) >> 13, 0x7c00u);
  uint denormal = as_uint(rounded_product(fabs(x), 0x1p24f)) - as_uint(ROUNDER);
  return (size < as_uint(0x1p-14f) ? denormal : size > INF_BITS ? 0x7e00 : normal) | (as_uint(x) >> 16 & 0x8000);
}

// The fma of three halves, rounded to odd so that rounding it again to half
// gives what one rounding would.
float lib_half_fma(float a, float b, float c) {
  float sum = mad(a, b, c);
  return isfinite(sum) ? add_to_odd(a * b, c) : sum;
}
