// The host's memory is out of reach until its handler, which needs a large stack, mends the fault.
static _Atomic int faults;

static void mend(int sig, siginfo_t *info, void *unused) {
	volatile char large[256 << 10];
	for (size_t i = 0; i < sizeof large; i += 64)
		large[i] = sig;
	size_t page = sysconf(_SC_PAGESIZE);
	CHECK(mprotect((char *)info->si_addr - (size_t)info->si_addr % page, page, PROT_READ | PROT_WRITE) == 0);
	faults++;
}

// Returns a copy that faults, or that many zeros.
static void *guarded(const void *data, size_t size) {
	void *copy = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	if (data)
		memcpy(copy, data, size);
	CHECK(mprotect(copy, size, PROT_NONE) == 0);
	return copy;
}

static void check_copies(size_t size) {
	char *data = malloc(size);
	for (size_t i = 0; i < size; i++)
		data[i] = i % 251;
	cl_mem made = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, size, guarded(data, size), guarded(NULL, sizeof(cl_int)));
	char *read = guarded(NULL, size);
	OK(clEnqueueReadBuffer(queue, made, CL_TRUE, 0, size, read, 0, NULL, NULL));
	CHECK(memcmp(read, data, size) == 0);

	// These wait on the host, so that another thread finishes them.
	cl_event gate = clCreateUserEvent(context, NULL), *done = guarded(NULL, sizeof *done);
	cl_mem written = clCreateBuffer(context, 0, size, NULL, NULL);
	read = guarded(NULL, size);
	OK(clEnqueueWriteBuffer(queue, written, CL_FALSE, 0, size, guarded(data, size), 1, guarded(&gate, sizeof gate), NULL));
	OK(clEnqueueReadBuffer(queue, written, CL_FALSE, 0, size, read, 0, NULL, done));
	OK(clSetUserEventStatus(gate, CL_COMPLETE));
	OK(clWaitForEvents(1, done));
	CHECK(memcmp(read, data, size) == 0);
}

int main(int argc, char **argv) {
	struct sigaction action = {.sa_sigaction = mend, .sa_flags = SA_SIGINFO};
	if (IS("early"))
		sigaction(SIGSEGV, &action, NULL);
	open_device();
	if (IS("late"))
		sigaction(SIGSEGV, &action, NULL);
	check_copies(100);
	check_copies(2 << 20);
	const char source[] = "kernel void k(global int *p) { *p = 5; }";
	CHECK(compute(guarded(source, sizeof source)) == 5);
	char *vendor = guarded(NULL, 100);
	OK(clGetDeviceInfo(device, CL_DEVICE_VENDOR, 100, vendor, NULL));
	CHECK(strcmp(vendor, "Scoria") == 0 && faults > 20);
}
