// The common functions.
#include "format.h"

T lib_degrees(T radians) { return radians * CONSTANT(57.295779513082320877); }

T lib_radians(T degrees) { return degrees * CONSTANT(0.017453292519943295769); }

T lib_sign(T x) { return isnan(x) ? 0 : magnitude(x) == 0 ? x : copysign((T)1, x); }

T lib_mix(T x, T y, T a) { return mad(y - x, a, x); }

T lib_step(T edge, T x) { return x < edge ? 0 : 1; }

T lib_smoothstep(T edge0, T edge1, T x) {
  T t = clamp((x - edge0) / (edge1 - edge0), (T)0, (T)1);
  return t * t * mad((T)-2, t, (T)3);
}
