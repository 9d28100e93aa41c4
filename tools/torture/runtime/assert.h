#define assert(condition) ((condition) ? (void)0 : torture_abort())
