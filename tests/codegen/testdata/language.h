// one is 1, which the compiler cannot know. memory is 64 zeros.
#define TEST(name) kernel void name(global int *marks, global int *memory, int one)
#define CHECK(...) marks[__LINE__] = (__VA_ARGS__) ? 1 : -1
