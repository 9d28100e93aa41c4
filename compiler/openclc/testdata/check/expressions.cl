// Operators, conversions and calls.
struct pair { int first; const int second; };
int two(int a, int b);
void a(int count) { cuont = 1; } // ERROR undeclared identifier 'cuont'
void a2(int counter) { countr = 1; } // ERROR did you mean 'counter'?
void b(void) { undeclared(1); } // ERROR undeclared identifier
void c(void) { two(1); } // ERROR too few arguments
void d(void) { two(1, 2, 3); } // ERROR too many arguments
void e(int x) { x(1); } // ERROR not a function
void f(void) { long x = (long)two; } // ERROR address of function
void g(const int x) { x = 1; } // ERROR cannot assign to variable 'x'
void h(constant int *p) { *p = 1; } // ERROR read-only
void i(struct pair x, struct pair y) { x = y; } // ERROR read-only
void j(int x) { x + 1 = 2; } // ERROR not assignable
void k(int x) { (int)x = 2; } // ERROR not assignable
void l(void) { int x[2], y[2]; x = y; } // ERROR not assignable
void m(float x) { x = x % 2; } // ERROR invalid operands
void n(float x) { x = ~x; } // ERROR invalid argument type
void o(struct pair x) { if (x) {} } // ERROR scalar type
void p(struct pair x) { x.third = 1; } // ERROR no member named 'third'
void q(struct pair *x) { x.first = 1; } // ERROR did you mean to use '->'
void r(struct pair x) { x->first = 1; } // ERROR did you mean to use '.'
void s(int x) { *x = 1; } // ERROR indirection requires pointer
void t(int x) { x[0] = 1; } // ERROR subscripted value
void u(int *p) { p[1.0f] = 1; } // ERROR not an integer
void v(int x) { int *p = &(x + 1); } // ERROR address of an rvalue
void w(global int *p) { local int *q = p; } // ERROR changes address space
void x(global int *p) { local int *q = (local int *)p; } // ERROR changes address space
void y(global int *p) { constant int *q = p; } // ERROR changes address space
void z(global int *p, local int *q) { int same = p == q; } // ERROR non-overlapping
void aa(global int **p) { local int **q = p; } // ERROR nested pointer
void ab(int *p) { int x = p; } // ERROR pointer to integer
void ac(int x) { int *p = x; } // ERROR integer to pointer
void ad(int *p) { float x = (float)p; } // ERROR cannot cast
void ae(int *p, float *q) { long d = p - q; } // ERROR compatible types
void af(int *p, int *q) { p = p + q; } // ERROR invalid operands
void ag(float x) { x = x ? 1 : 2; } // ERROR floating point type is not allowed
void ah(struct pair x) { int y = 1 ? x : 2; } // ERROR incompatible operand types
void ai(void) { int x = sizeof(struct unknown); } // ERROR incomplete type
void aj(void) { int x = 09; } // ERROR invalid digit
void ak(void) { int x = 1q; } // ERROR invalid suffix
void al(void) { long x = 999999999999999999999999999999999999999999; } // ERROR too large
void am(void) { float x = 1e; } // ERROR exponent has no digits
void an(void) { float x = 1f; } // ERROR invalid suffix
void ao(void) { float x = sqrt(2); } // ERROR ambiguous
void ap(int x, uint y) { x = max(x, y); } // ERROR ambiguous
void aq(float4 x, float2 y) { dot(x, y); } // ERROR no matching function
void ar(long x) { as_float(x); } // ERROR invalid reinterpretation
void as(global char *format) { printf(format); } // ERROR changes address space
void at(void) { char *s = "text"; } // ERROR changes address space
void au(void) { __builtin_unheard_of(); } // ERROR unknown builtin
void av(void) { int x = a(1); } // ERROR incompatible types
void aw(float x) { int y = _Generic(x, int: 1); } // ERROR generic association
