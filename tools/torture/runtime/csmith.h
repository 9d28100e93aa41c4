// What Csmith's programs expect of its runtime. They hash their variables at the end.

#define STATIC static
#define FUNC_NAME(name) safe_##name
#define UNDEFINED(value) (value)
#define LOG_INDEX
#define LOG_EXEC
#define UNSAFE_FLOAT
#include TORTURE_SAFE_MATH

static void torture_hash(ulong value) { torture_result[1] = (torture_result[1] * 31 + (uint)value) * 31 + (uint)(value >> 32); }

#define transparent_crc(value, name, verbose) torture_hash(value)
#define crc32_gentab()
#define platform_main_begin()
#define platform_main_end(checksum, verbose)
#define printf(...) 0
