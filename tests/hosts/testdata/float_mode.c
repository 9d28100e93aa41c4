// The host's rounding and flushing change no constant, and are left as they were.
#include <fenv.h>

int main(void) {
	fesetround(FE_DOWNWARD);
#ifdef __x86_64__
	const unsigned flush_to_zero = 0x8040;
	__builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | flush_to_zero);
#endif
	open_device();
	CHECK(compute("kernel void k(global uint *p) { *p = as_uint(0.1f); }") == 0x3dcccccd);
	CHECK(compute("kernel void k(global uint *p) { *p = as_uint(1e-45f); }") == 1);
	CHECK(compute("kernel void k(global uint *p) { *p = as_uint((float)16777219); }") == 0x4b800002);
	volatile float one = 1, three = 3;
	CHECK(one / three == 0x1.555554p-2f);
#ifdef __x86_64__
	CHECK((__builtin_ia32_stmxcsr() & flush_to_zero) == flush_to_zero);
#endif
}
