// The Vulkan driver exits or stalls while it compiles a kernel in the background. The host does not wait for it.
__attribute__((destructor)) static void take_leave(void) { printf("the host has ended"); }

int main(int argc, char **argv) {
	open_device();
	check_that_it_works();
	unruly("compile", argv[1]);
	cl_kernel kernel = build("kernel void k(global int *p) { *p = 5; }");
	while (strcmp(argv[1], "exit") == 0)
		pause();
	OK(clReleaseKernel(kernel));
	return 5;
}
