// cl_arm_printf sends a kernel's output to the context's callback.
#include <CL/cl_ext.h>

static char printed[100];
static size_t total;

static void collect(const char *text, size_t length, size_t complete, void *data) {
	CHECK(complete && data == printed);
	if ((total += length) < sizeof printed) strncat(printed, text, length);
}

static void notify(const char *message, const void *info, size_t size, void *data) { CHECK(!message); }

int main(void) {
	open_device();
	cl_context_properties properties[] = {
		CL_PRINTF_CALLBACK_ARM, (cl_context_properties)collect, CL_PRINTF_BUFFERSIZE_ARM, 3 << 20, 0,
	};
	CHECK(context = clCreateContext(properties, 1, &device, notify, printed, NULL));
	CHECK(queue = clCreateCommandQueue(context, device, 0, NULL));
	compute("kernel void k(global int *p) { printf(\"%d apples\\n\", 3); }");
	CHECK(strcmp(printed, "3 apples\n") == 0);

	// These records take 2.6 MB, more than the usual buffer holds.
	total = 0;
	compute("kernel void k(global int *p) { for (int i = 0; i < 20000; i++) printf(\"%v16ld\", (long16)(i & 1)); }");
	CHECK(total == 20000 * 31);
}
