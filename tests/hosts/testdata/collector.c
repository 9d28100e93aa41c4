// Boehm's collector stops, with signals, threads that share a queue, and scans their stacks from its handler.
static void *library;
#define GC(name, ...) ((void *(*)())dlsym(library, "GC_" #name))(__VA_ARGS__)

static _Atomic int reads, done;

static void *work(void *unused) {
	enum { SIZE = 2 << 20 };
	cl_mem counter, large = clCreateBuffer(context, 0, SIZE, NULL, NULL);
	cl_kernel kernel = make_counter(&counter);
	for (; !done; reads++) {
		OK(clEnqueueTask(queue, kernel, 0, NULL, NULL));
		// This waits for the device with the queue locked.
		OK(clEnqueueReadBuffer(queue, large, CL_TRUE, 0, SIZE, GC(malloc_atomic, (size_t)SIZE), 0, NULL, NULL));
	}
	return unused;
}

int main(void) {
	library = dlopen("libgc.so.1", RTLD_NOW);
	if (!library)
		return 77;
	// PoCL's LLVM replaces signal handlers when the loader sorts the platforms, so the collector's go in after that.
	cl_uint platforms;
	OK(clGetPlatformIDs(0, NULL, &platforms));
	GC(init);
	GC(enable_incremental);
	open_device();
	pthread_t threads[2];
	for (int i = 0; i < 2; i++)
		CHECK(GC(pthread_create, &threads[i], NULL, work, NULL) == 0);
	for (int i = 0; i < 20 || reads < 20; i++) {
		GC(gcollect);
		usleep(2000);
	}
	done = 1;
	for (int i = 0; i < 2; i++)
		GC(pthread_join, threads[i], NULL);
}
