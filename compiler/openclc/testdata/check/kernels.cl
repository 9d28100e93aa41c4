// The rules for kernels.
kernel int a(void) { return 0; } // ERROR void return type
static kernel void b(void) {} // ERROR cannot be declared static
kernel void c(int *p) {} // ERROR must reside in
kernel void d(private int *p) {} // ERROR must reside in
kernel void e(global int *global *p) {} // ERROR pointer to a pointer
kernel void f(bool x) {} // ERROR 'bool' cannot be used
kernel void g(size_t x) {} // ERROR 'size_t' cannot be used
typedef size_t length;
kernel void h(length x) {} // ERROR 'length' cannot be used
kernel void i(event_t x) {} // ERROR cannot be used
struct pointing { global int *p; };
kernel void j(struct pointing x) {} // ERROR struct kernel parameters may not contain
kernel void j2(global int *p, struct pointing x) {}
kernel void k(global struct pointing *x, global bool *y, global size_t *z) {}
__attribute__((reqd_work_group_size(1, 2))) kernel void l(void) {} // ERROR exactly 3 arguments
__attribute__((reqd_work_group_size(1, 0, 1))) kernel void m(void) {} // ERROR positive
__attribute__((reqd_work_group_size(1, 1, 1))) void n(void) {} // ERROR only be applied to an OpenCL kernel
__attribute__((vec_type_hint(bool))) kernel void o(void) {} // ERROR vec_type_hint
kernel void p(write_only image2d_t image, sampler_t s) { read_imagef(image, s, (int2)0); } // ERROR no matching function
kernel void q(read_only image2d_t image) { write_imagef(image, (int2)0, (float4)0); } // ERROR no matching function
kernel void r(image2d_t x, image2d_t y) { x = y; } // ERROR not assignable
kernel void s(image2d_t x, image2d_t y, int c) { get_image_width(c ? x : y); } // ERROR incompatible operand types
