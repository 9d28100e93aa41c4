// cl_arm_printf sends a kernel's output to the context's callback.
#include <CL/cl_ext.h>

static char printed[100];

static void collect(const char *text, size_t length, size_t complete, void *data) {
	CHECK(complete && data == printed);
	strncat(printed, text, length);
}

static void notify(const char *message, const void *info, size_t size, void *data) { CHECK(!message); }

int main(void) {
	open_device();
	cl_context_properties properties[] = {
		CL_PRINTF_CALLBACK_ARM, (cl_context_properties)collect, CL_PRINTF_BUFFERSIZE_ARM, 1 << 20, 0,
	};
	CHECK(context = clCreateContext(properties, 1, &device, notify, printed, NULL));
	CHECK(queue = clCreateCommandQueue(context, device, 0, NULL));
	compute("kernel void k(global int *p) { printf(\"%d apples\\n\", 3); }");
	CHECK(strcmp(printed, "3 apples\n") == 0);
}
