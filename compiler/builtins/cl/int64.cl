// 64-bit division for devices that have only 32-bit integers.

// Returns the quotient and the remainder.
static ulong2 divide(ulong n, ulong d) {
  if (d == 0) return (ulong2)(ULONG_MAX, n);
  if ((n | d) >> 32 == 0) return (ulong2)((uint)n / (uint)d, (uint)n % (uint)d);
  ulong q = 0;
  for (int place = (int)clz(d) - (int)clz(n); place >= 0; place--) {
    bool fits = n >= d << place;
    n -= fits ? d << place : 0;
    q = q << 1 | fits;
  }
  return (ulong2)(q, n);
}

ulong lib_udiv(ulong n, ulong d) { return divide(n, d).x; }

ulong lib_urem(ulong n, ulong d) { return divide(n, d).y; }

ulong lib_sdiv(long n, long d) {
  ulong q = divide(abs(n), abs(d)).x;
  return (n ^ d) < 0 ? -q : q;
}

ulong lib_srem(long n, long d) {
  ulong r = divide(abs(n), abs(d)).y;
  return n < 0 ? -r : r;
}
