// Multiplies two matrices on the first OpenCL device, and checks every element on the host.
//
//   cc matmul.c -o matmul -lOpenCL && ./matmul

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 256, TILE = 8 };

static const char *source =
    "kernel void multiply(global const float *a, global const float *b, global float *c, int n) {\n"
    "    local float ta[TILE][TILE], tb[TILE][TILE];\n"
    "    int x = get_local_id(0), y = get_local_id(1);\n"
    "    int column = get_global_id(0), row = get_global_id(1);\n"
    "    float sum = 0;\n"
    "    for (int base = 0; base < n; base += TILE) {\n"
    "        ta[y][x] = a[row * n + base + x];\n"
    "        tb[y][x] = b[(base + y) * n + column];\n"
    "        barrier(CLK_LOCAL_MEM_FENCE);\n"
    "        for (int k = 0; k < TILE; k++) sum += ta[y][k] * tb[k][x];\n"
    "        barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    }\n"
    "    c[row * n + column] = sum;\n"
    "}\n";

static float a[N][N], b[N][N], c[N][N];

static void check(cl_int code, const char *what) {
    if (code == CL_SUCCESS) return;
    fprintf(stderr, "cannot %s: OpenCL error %d\n", what, code);
    exit(1);
}

static cl_device_id first_device(void) {
    cl_platform_id platform;
    cl_device_id device;
    char name[256];
    check(clGetPlatformIDs(1, &platform, NULL), "find a platform");
    check(clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name, name, NULL), "name the platform");
    printf("Platform: %s\n", name);
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL), "find a device");
    check(clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL), "name the device");
    printf("Device:   %s\n", name);
    return device;
}

static cl_kernel build(cl_context context, cl_device_id device) {
    cl_int code;
    char options[32];
    snprintf(options, sizeof options, "-DTILE=%d", TILE);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &code);
    check(code, "create the program");
    code = clBuildProgram(program, 1, &device, options, NULL, NULL);
    if (code != CL_SUCCESS) {
        static char log[1 << 16];
        clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
        fputs(log, stderr);
    }
    check(code, "build the program");
    cl_kernel kernel = clCreateKernel(program, "multiply", &code);
    check(code, "create the kernel");
    clReleaseProgram(program);
    return kernel;
}

static void multiply(cl_device_id device) {
    cl_int code, n = N;
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &code);
    check(code, "create a context");
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, &code);
    check(code, "create a queue");
    cl_kernel kernel = build(context, device);

    void *matrices[3] = {a, b, c};
    cl_mem buffers[3];
    for (int i = 0; i < 3; i++) {
        buffers[i] = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof a, matrices[i], &code);
        check(code, "create a buffer");
        check(clSetKernelArg(kernel, i, sizeof(cl_mem), &buffers[i]), "pass a buffer");
    }
    check(clSetKernelArg(kernel, 3, sizeof n, &n), "pass the size");

    size_t global[2] = {N, N}, local[2] = {TILE, TILE};
    check(clEnqueueNDRangeKernel(queue, kernel, 2, NULL, global, local, 0, NULL, NULL), "launch the kernel");
    check(clEnqueueReadBuffer(queue, buffers[2], CL_TRUE, 0, sizeof c, c, 0, NULL, NULL), "read the result");

    for (int i = 0; i < 3; i++) clReleaseMemObject(buffers[i]);
    clReleaseKernel(kernel);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
}

int main(void) {
    // Sums of small whole numbers are exact in float, in any order.
    for (int i = 0; i < N; i++) {
        for (int j = 0; j < N; j++) {
            a[i][j] = rand() % 17 - 8;
            b[i][j] = rand() % 17 - 8;
        }
    }
    multiply(first_device());
    for (int i = 0; i < N; i++) {
        for (int j = 0; j < N; j++) {
            float want = 0;
            for (int k = 0; k < N; k++) want += a[i][k] * b[k][j];
            if (c[i][j] != want) {
                fprintf(stderr, "element %d, %d is %g, not %g\n", i, j, c[i][j], want);
                return 1;
            }
        }
    }
    printf("Result:   %d x %d matrix product, all %d elements are correct\n", N, N, N * N);
    return 0;
}
