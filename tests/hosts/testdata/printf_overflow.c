// Launches that overflow the printf buffer print whole records, and none that an earlier launch left there.
#include <CL/cl_ext.h>

static size_t lines, incomplete;
static char expected;

static void collect(const char *text, size_t length, size_t complete, void *data) {
	incomplete += !complete;
	for (size_t i = 0; i < length; i++) {
		CHECK(text[i] == expected || text[i] == '\n');
		lines += text[i] == '\n';
	}
}

int main(void) {
	open_device();
	CHECK(context = clCreateContext((cl_context_properties[]){CL_PRINTF_CALLBACK_ARM, (cl_context_properties)collect, 0}, 1, &device, NULL, NULL, NULL));
	CHECK(queue = clCreateCommandQueue(context, device, 0, NULL));
	// Short records fill the buffer to its last word. Long ones then leave room for several of those.
	cl_kernel kernel = build("kernel void k(int n) { if (n == 0) printf(\"a\\n\"); if (n == 1) printf(\"%d%d%d%d%d%d%d%d%d\\n\", n, n, n, n, n, n, n, n, n); }");
	const size_t words = (1 << 18) - 1, want[] = {words, words / 10, 0};
	for (cl_int n = 0; n < 3; n++) {
		expected = "a1"[n], lines = incomplete = 0;
		OK(clSetKernelArg(kernel, 0, sizeof n, &n));
		OK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){1 << 18}, NULL, 0, NULL, NULL) | clFinish(queue));
		CHECK(lines == want[n] && incomplete == (n < 2));
	}
}
