// Declarations and address spaces.
int plain; // ERROR program scope variable must reside in constant address space
global int shared; // ERROR must reside in constant
const int folded = 1; // ERROR must reside in constant
constant int empty; // ERROR must be initialized
constant int one = 1;
constant int one = 2; // ERROR redefinition of 'one'
extern constant int elsewhere;
extern constant float elsewhere; // ERROR with a different type
constant int late = elsewhere; // ERROR not a compile-time constant
constant int copied = one + 1;
sampler_t mutable = 0; // ERROR global sampler requires a const
const sampler_t nearest = CLK_FILTER_NEAREST | CLK_ADDRESS_NONE;
event_t pending; // ERROR event_t
typedef unsigned int uint;
typedef int uchar; // ERROR typedef redefinition with different types
typedef int twice; typedef int twice;
typedef float twice; // ERROR typedef redefinition
missing a(void); // ERROR unknown type name 'missing'
void b(void) { local int x; } // ERROR non-kernel function variable cannot be declared in local
void c(void) { global int x; } // ERROR function scope variable cannot be declared in global
void d(void) { constant int x = 1; } // ERROR non-kernel function variable
kernel void e(void) { { local int x; } } // ERROR outermost scope
kernel void f(void) { local int x = 1; } // ERROR cannot have an initializer
kernel void g(void) { local int x[4]; constant int y = 1; private int z; }
void h(void) { static int x; } // ERROR must reside in constant
void i(void) { register int x; } // ERROR 'register'
void j(int n) { int x[n]; } // ERROR variable length arrays
void k(void) { const int n = 3; int x[n], y[one]; }
void l(void) { int x[-1]; } // ERROR negative
void m(void) { int x[1.0f]; } // ERROR non-integer type
void n(void) { int x; float x; } // ERROR redefinition of 'x'
void o(int x) { int x; } // ERROR redefinition of 'x'
void p(void) { void x; } // ERROR incomplete type
void q(void) { int x[]; } // ERROR incomplete type
void r(void) { struct later x; } // ERROR incomplete type
void s(void) { image2d_t x; } // ERROR only be used as a function parameter
void t(global int x); // ERROR parameter may not be qualified
void u(int, ...); // ERROR variadic
void v(void (*callback)(int)); // ERROR pointers to functions
void w(global local int *x); // ERROR multiple address spaces
void x(generic int *p); // ERROR generic
void y(read_only int z); // ERROR access qualifier
void z(read_write image2d_t image); // ERROR read_write
global int returns(void); // ERROR return value cannot be qualified
int conflict(int); float conflict(int); // ERROR conflicting types
int defined_twice(void) { return 0; } int defined_twice(void) { return 1; } // ERROR redefinition
int exported(void); static int exported(void); // ERROR static
int main(void); // ERROR 'main'
void restricted(restrict int x); // ERROR restrict requires a pointer
void combined(void) { short float x; } // ERROR invalid combination
struct bits { int x : 3; }; // ERROR bit-fields
struct duplicate { int x; union { int x; }; }; // ERROR duplicate member 'x'
struct itself { struct itself inner; }; // ERROR incomplete type
struct spaced { global int x; }; // ERROR field may not be qualified
struct opaque { image2d_t x; }; // ERROR cannot be used to declare a structure
struct flexible { int n; int x[]; int after; }; // ERROR flexible array member
struct again { int x; }; struct again { int y; }; // ERROR redefinition of 'again'
union again *mismatched(void); // ERROR does not match previous declaration
enum { A, A }; // ERROR redefinition of 'A'
enum { B = 1.5f }; // ERROR not an integer constant
typedef int odd __attribute__((aligned(3))); // ERROR power of 2
_Static_assert(sizeof(int) == 8, "too narrow"); // ERROR too narrow
void unheard(void) __attribute__((unheard_of)); // WARNING unknown attribute
