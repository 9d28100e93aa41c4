// Vector literals, components and operators.
void a(void) { float4 v = (float4)(1, 2, 3); } // ERROR too few elements
void b(void) { float4 v = (float4)(1, 2, 3, 4, 5); } // ERROR excess elements
void c(int2 x) { float4 v = (float4)(x, x); } // ERROR incompatible types
void d(float2 x) { float4 v = (float4)(x); } // ERROR invalid conversion between vector types
void e(int4 x) { float4 v = (float4)x; } // ERROR invalid conversion between vector types
void f(int4 x) { uint4 v = x; } // ERROR incompatible types
void g(int4 x) { int v = x; } // ERROR incompatible types
void h(int2 x) { long v = (long)x; } // ERROR cannot cast
void i(int4 x, uint4 y) { x = x + y; } // ERROR implicit conversions between vector types
void j(float4 x, float2 y) { x = x + y; } // ERROR implicit conversions between vector types
void k(float4 x) { x = x * 2.0; } // ERROR greater rank
void l(int4 x) { x = x * 2.0f; } // ERROR greater rank
void m(char4 x) { x = x + 1; } // ERROR greater rank
void n(int4 x) { x = x + 1u; } // ERROR greater rank
void o(int4 x, int y) { y = y << x; } // ERROR invalid operands
void p(int4 x, int2 y) { x = x << y; } // ERROR invalid operands
void q(float4 x) { x++; } // ERROR cannot increment
void r(float2 x) { x.z = 1; } // ERROR exceeds type
void s(float4 x) { x.q = 1; } // ERROR illegal vector component
void t(float4 x) { x.xx = 1; } // ERROR duplicate components
void u(float4 x) { x.xyzwx; } // ERROR invalid length
void v(float4 x) { float *p = &x.x; } // ERROR address of vector element
void w(float4 x) { float *p = &x[1]; } // ERROR address of vector element
void x(int4 x) { if (x) {} } // ERROR scalar type
void y(int4 c, char4 x) { x = c ? x : x; } // ERROR same number and size
void z(float4 c) { c = c ? c : c; } // ERROR floating point type
void aa(void) { float4 v = {1, 2}; } // ERROR too few elements
void ab(void) { float4 v = {0}; } // ERROR too few elements
void ac(float x) { x.x = 1; } // ERROR not a structure or union
void ad(float4 x) { (x + x).x = 1; } // ERROR not assignable
