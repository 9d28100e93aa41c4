// Options: -cl-std=CL3.0
int counter = 1;
global int *global where = &counter;
local int nowhere; // ERROR global or constant
void a(global int *p) { int *q = p; p = (global int *)q; static int calls; }
void b(int *p) { global int *q = p; } // ERROR changes address space
void c(constant int *p) { int *q = p; } // ERROR changes address space
void d(constant int *p) { to_global(p); } // ERROR generic pointer
void e(global atomic_int *p) { *p = 1; } // ERROR not assignable
void f(global atomic_int *p) { int x = *p + 1; } // ERROR invalid operands
void g(void) { static int x = counter; } // ERROR not a compile-time constant
void h(void) { int x; static int *p = &x; } // ERROR not a compile-time constant
kernel void i(int *p) {} // ERROR must reside in
kernel void j(global int *global *p, read_write image2d_t image) {}
