// A library that works in its constructor, which holds the dynamic linker's lock, and in its destructor.
// The first runs no kernel: lavapipe would need that lock on a thread of its own.
static cl_kernel kernel;
static cl_mem counter;

__attribute__((constructor)) static void begin(void) {
	open_device();
	kernel = make_counter(&counter);
	CHECK(read_word(counter) == 0);
}

__attribute__((destructor)) static void end(void) {
	OK(clEnqueueTask(queue, kernel, 0, NULL, NULL));
	CHECK(read_word(counter) == 1);
}
