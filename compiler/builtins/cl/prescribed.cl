// Corrections to libclc where the specification prescribes a result. Each takes
// the argument and what libclc made of it.
#include "format.h"

static bool is_whole(T x) { return isfinite(x) & (trunc(x) == x); }

static T zero_like(T x) { return AS_T(AS_U(x) & SIGN_BIT); }

T lib_tanpi(T x, T result) { return !is_whole(x) ? result : zero_like(is_whole(x / 2) ? x : -x); }

T lib_acospi(T x, T result) { return isnan(x) ? x : result; }

T lib_atanpi(T x, T result) { return copysign(result, x); }

T lib_lgamma_r(T x, int *sign, T result) {
  *sign = is_whole(x) & (x <= 0) ? 0 : *sign;
  return result;
}
