// A library that the Vulkan driver loads in a call which never ends. Its exit handler must not run.
__attribute__((constructor)) static void start(void) { atexit(abort); }
