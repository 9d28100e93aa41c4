// Neither listing the platforms nor working with Scoria changes what the host has set up.
#include <glob.h>
#include <stdint.h>

struct setup {
	struct {
		void *handler;
		int flags;
		uint64_t mask;
	} actions[NSIG];
	uint64_t mask;
	stack_t stack;
	struct rlimit files;
};

static void take_note(struct setup *setup) {
	memset(setup, 0, sizeof *setup);
	for (int sig = 1; sig < NSIG; sig++) {
		struct sigaction action = {0};
		sigaction(sig, NULL, &action);
		setup->actions[sig].handler = action.sa_handler;
		setup->actions[sig].flags = action.sa_flags;
		memcpy(&setup->actions[sig].mask, &action.sa_mask, sizeof(uint64_t));
	}
	sigset_t mask;
	pthread_sigmask(SIG_BLOCK, NULL, &mask);
	memcpy(&setup->mask, &mask, sizeof setup->mask);
	sigaltstack(NULL, &setup->stack);
	getrlimit(RLIMIT_NOFILE, &setup->files);
}

static void check_same(const struct setup *before) {
	struct setup now;
	take_note(&now);
	for (int sig = 1; sig < NSIG; sig++) {
		CHECK(now.actions[sig].handler == before->actions[sig].handler);
		CHECK(now.actions[sig].flags == before->actions[sig].flags);
		CHECK(now.actions[sig].mask == before->actions[sig].mask);
	}
	CHECK(now.mask == before->mask);
	CHECK(now.stack.ss_sp == before->stack.ss_sp && now.stack.ss_flags == before->stack.ss_flags);
	CHECK(now.files.rlim_cur == before->files.rlim_cur);
}

// Returns a number from a thread's or the process's status file, or all ones if the thread has ended.
static uint64_t status_of(const char *path, const char *format) {
	FILE *file = fopen(path, "r");
	char line[200];
	uint64_t value = -1;
	while (file && fgets(line, sizeof line, file))
		sscanf(line, format, &value);
	if (file)
		fclose(file);
	return value;
}

static void check_new_threads_are_deaf(const glob_t *old) {
	static const int signals[] = {SIGHUP, SIGINT, SIGTERM, SIGCHLD, SIGPROF, SIGALRM, SIGURG, SIGUSR1, SIGSTKFLT, 34, 35, 64};
	glob_t all;
	CHECK(glob("/proc/self/task/*/status", 0, NULL, &all) == 0 && all.gl_pathc > old->gl_pathc);
	for (size_t i = 0; i < all.gl_pathc; i++) {
		int is_old = 0;
		for (size_t j = 0; j < old->gl_pathc; j++)
			is_old |= strcmp(all.gl_pathv[i], old->gl_pathv[j]) == 0;
		uint64_t blocked = status_of(all.gl_pathv[i], "SigBlk: %lx");
		for (size_t j = 0; !is_old && j < sizeof signals / sizeof *signals; j++)
			CHECK(blocked >> (signals[j] - 1) & 1);
	}
}

static void ignore(int sig) {}

static struct setup before;

static void check_in_callback(cl_program program, void *unused) { check_same(&before); }

int main(int argc, char **argv) {
	if (IS("handlers")) {
		for (int sig = 1; sig < NSIG; sig++)
			sigaction(sig, &(struct sigaction){.sa_handler = ignore, .sa_flags = sig % 2 ? SA_RESTART : SA_NODEFER}, NULL);
		static char stack[1 << 16];
		sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
		sigset_t some;
		sigemptyset(&some);
		sigaddset(&some, SIGCHLD);
		sigaddset(&some, SIGPROF);
		sigaddset(&some, SIGBUS);
		pthread_sigmask(SIG_BLOCK, &some, NULL);
	}
	getrlimit(RLIMIT_NOFILE, &before.files);
	CHECK(setrlimit(RLIMIT_NOFILE, &(struct rlimit){500, before.files.rlim_max}) == 0);
	take_note(&before);

	cl_uint platforms;
	OK(clGetPlatformIDs(0, NULL, &platforms));
	find_platform();
	char text[4096];
	for (cl_platform_info name = CL_PLATFORM_PROFILE; name <= CL_PLATFORM_EXTENSIONS_WITH_VERSION; name++)
		OK(clGetPlatformInfo(platform, name, sizeof text, text, NULL));
	CHECK(clGetExtensionFunctionAddressForPlatform(platform, "clCreateCommandBufferKHR"));
	OK(clUnloadPlatformCompiler(platform));
	CHECK(!dlopen("libvulkan.so.1", RTLD_NOW | RTLD_NOLOAD));
	// Another driver has threads and handlers of its own.
	if (platforms == 1) {
		check_same(&before);
		CHECK(status_of("/proc/self/status", "Threads: %lu") == 1);
		CHECK(status_of("/proc/self/status", "VmSize: %lu") < 64 << 10);
	}

	take_note(&before);
	glob_t threads;
	glob("/proc/self/task/*/status", 0, NULL, &threads);
	open_device();
	check_that_it_works();
	const char *source = "kernel void k(void) {}";
	OK(clBuildProgram(clCreateProgramWithSource(context, 1, &source, NULL, NULL), 0, NULL, NULL, check_in_callback, NULL));
	check_same(&before);
	check_new_threads_are_deaf(&threads);
	// This needs every thread to answer a signal of the C library.
	CHECK(setgid(getgid()) == 0);
}
