// The fields of struct go_addresses, in go_runtime.c.
#define ADDRESSES(start) \
	DATA addresses<>+0(SB)/8, $start(SB); \
	DATA addresses<>+8(SB)/8, $runtime·sigtable(SB); \
	DATA addresses<>+16(SB)/8, $_cgo_init(SB); \
	DATA addresses<>+24(SB)/8, $_cgo_sigaction(SB); \
	DATA addresses<>+32(SB)/8, $_cgo_mmap(SB); \
	DATA addresses<>+40(SB)/8, $_cgo_sys_thread_create(SB); \
	DATA addresses<>+48(SB)/8, $_cgo_thread_start(SB); \
	DATA addresses<>+56(SB)/8, $scoria∕internal∕version·Number(SB); \
	GLOBL addresses<>(SB), NOPTR, $64
