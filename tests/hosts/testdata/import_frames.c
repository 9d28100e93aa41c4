// Uses frames of other devices, under the import layer. The first argument chooses the case.

#include <CL/cl_ext.h>
#include <dirent.h>
#include <fcntl.h>

#include "frames.h"

// These are newer than some distributions' headers.
enum { DMA_BUF = 0x2067, HARDWARE_BUFFER = 0x2070, IMPORT_TYPES = 0x204F, LINEAR_TYPES = 0x2052 };
enum { WIDTH = 50, HEIGHT = 7 };

typedef cl_int (*handover)(cl_command_queue, cl_uint, const cl_mem *, cl_uint, const cl_event *, cl_event *);
static handover acquire_function, release_function;
static __typeof__(clImportMemoryARM) *import_function;
static cl_int code;

static void *extension(const char *name) {
	void *function = clGetExtensionFunctionAddressForPlatform(platform, name);
	CHECK(function);
	return function;
}

static void acquire(cl_mem m) { OK(acquire_function(queue, 1, &m, 0, NULL, NULL)); }

static void release(cl_mem m) {
	OK(release_function(queue, 1, &m, 0, NULL, NULL));
	OK(clFinish(queue));
}

static bool lists(const char *name) {
	static char names[16384] = " ", wanted[100];
	OK(clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, sizeof names - 2, names + 1, NULL));
	snprintf(wanted, sizeof wanted, " %s ", name);
	return strstr(strcat(names, " "), wanted);
}

static bool answers_with(cl_device_info query, cl_uint type) {
	cl_uint types[8] = {0};
	OK(clGetDeviceInfo(device, query, sizeof types, types, NULL));
	return memmem(types, sizeof types, &type, sizeof type);
}

static int open_dma_bufs(void) {
	int count = 0;
	DIR *all = opendir("/proc/self/fd");
	for (struct dirent *entry; (entry = readdir(all));)
		count += is_dma_buf(atoi(entry->d_name));
	closedir(all);
	return count;
}

static AHardwareBuffer *allocate(uint32_t width, uint32_t height, uint32_t layers, uint32_t format, uint64_t usage) {
	AHardwareBuffer *buffer;
	CHECK(AHardwareBuffer_allocate(&(AHardwareBuffer_Desc){width, height, layers, format, usage | USAGE_CPU}, &buffer) == 0);
	return buffer;
}

#define HANDLE(type, handle) ((cl_mem_properties[]){type, (cl_mem_properties)(handle), 0})

static cl_mem import_arm(cl_uint type, void *memory, size_t size) {
	return import_function(context, CL_MEM_READ_WRITE, (cl_import_properties_arm[]){CL_IMPORT_TYPE_ARM, type, 0}, memory, size, &code);
}

static size_t size_of(cl_mem m) {
	size_t size;
	OK(clGetMemObjectInfo(m, CL_MEM_SIZE, sizeof size, &size, NULL));
	return size;
}

static size_t image_size(cl_mem m, cl_image_info query) {
	size_t size;
	OK(clGetImageInfo(m, query, sizeof size, &size, NULL));
	return size;
}

static uint8_t pattern(int frame, size_t at) { return (frame * 31 + at * 7 + at / 251) % 101; }

static void film(uint8_t *bytes, size_t size, int frame) {
	for (size_t at = 0; at < size; at++)
		bytes[at] = pattern(frame, at);
}

static void run(cl_kernel kernel, cl_mem first, cl_mem second, size_t width, size_t height) {
	OK(clSetKernelArg(kernel, 0, sizeof first, &first));
	if (second)
		OK(clSetKernelArg(kernel, 1, sizeof second, &second));
	OK(clEnqueueNDRangeKernel(queue, kernel, 2, NULL, (size_t[]){width, height}, NULL, 0, NULL, NULL));
}

static const char increment_source[] = "kernel void k(global uchar *p) { p[get_global_id(0)] += 1; }";

// Has a kernel add one to each byte of two frames in turn.
static void check_buffer(cl_mem buffer, uint8_t *bytes, size_t size, bool announced) {
	CHECK(buffer && size_of(buffer) == size);
	cl_kernel increment = build(increment_source);
	for (int frame = 0; frame < 2; frame++) {
		film(bytes, size, frame);
		if (announced)
			acquire(buffer);
		run(increment, buffer, NULL, size, 1);
		run(increment, buffer, NULL, size, 1);
		announced ? release(buffer) : OK(clFinish(queue));
		for (size_t at = 0; at < size; at++)
			CHECK(bytes[at] == pattern(frame, at) + 2);
	}
	CHECK(imported_copies == 0);

	uint8_t *mapped = clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, size, 0, NULL, NULL, NULL);
	CHECK(mapped && memcmp(mapped, bytes, size) == 0);
	mapped[size - 1] = 200;
	OK(clEnqueueUnmapMemObject(queue, buffer, mapped, 0, NULL, NULL));
	OK(clFinish(queue));
	CHECK(bytes[size - 1] == 200);
	imported_copies = 0;
	OK(clReleaseKernel(increment));
	OK(clReleaseMemObject(buffer));
}

// Requires that a kernel reads the bytes of a frame, whose pixels have four.
static void check_reading(cl_mem image, const uint8_t *bytes, size_t pitch) {
	cl_kernel read = build("kernel void k(read_only image2d_t i, global uchar4 *out) {"
			       "int2 at = (int2)(get_global_id(0), get_global_id(1));"
			       "out[at.y * get_image_width(i) + at.x] = convert_uchar4_rte(255 * read_imagef(i, at)); }");
	uint8_t got[HEIGHT][4 * WIDTH];
	cl_mem out = clCreateBuffer(context, 0, sizeof got, NULL, NULL);
	run(read, image, out, WIDTH, HEIGHT);
	OK(clEnqueueReadBuffer(queue, out, CL_TRUE, 0, sizeof got, got, 0, NULL, NULL));
	for (int y = 0; y < HEIGHT; y++)
		CHECK(memcmp(got[y], bytes + y * pitch, sizeof got[y]) == 0);
	OK(clReleaseMemObject(out));
	OK(clReleaseKernel(read));
}

// Has kernels read two frames in turn, and draw on all but their last column. The first frame is there already.
// What is done in place is "reads", "writes", "both", "neither", or "reads-at-least".
static void check_image(cl_mem image, uint8_t *bytes, size_t pitch, const char *in_place) {
	CHECK(image);
	cl_kernel draw = build("kernel void k(write_only image2d_t i) { int2 at = (int2)(get_global_id(0), get_global_id(1));"
			       "write_imagef(i, at, (float4)(at.x, at.y, 200, 201) / 255); }");
	bool both = strcmp(in_place, "both") == 0;
	for (int frame = 0; frame < 2; frame++) {
		if (frame > 0)
			film(bytes, pitch * HEIGHT, frame);
		acquire(image);
		imported_copies = 0;
		check_reading(image, bytes, pitch);
		CHECK((imported_copies == 0) == (both || strstr(in_place, "reads")));
		imported_copies = 0;
		run(draw, image, NULL, WIDTH - 1, HEIGHT);
		release(image);
		CHECK(strstr(in_place, "at-least") || (imported_copies == 0) == (both || strstr(in_place, "writes")));
		for (size_t at = 0; at < pitch * HEIGHT; at++) {
			uint8_t x = at % pitch / 4, drawn[] = {x, at / pitch, 200, 201};
			CHECK(bytes[at] == (at % pitch < 4 * (WIDTH - 1) ? drawn[at % pitch % 4] : pattern(frame, at)));
		}
	}

	// A view in another format sees the same pixels, and so does a command that was given no acquisition.
	cl_image_desc of_image = {CL_MEM_OBJECT_IMAGE2D, WIDTH, HEIGHT, .mem_object = image};
	cl_mem view = clCreateImage(context, CL_MEM_READ_ONLY, &(cl_image_format){CL_sRGBA, CL_UNORM_INT8}, &of_image, NULL, NULL);
	cl_kernel darken = build("kernel void k(read_only image2d_t i, global float4 *out) { *out = read_imagef(i, (int2)0); }");
	cl_float4 colour;
	cl_mem out = clCreateBuffer(context, 0, sizeof colour, NULL, NULL);
	CHECK(view);
	run(darken, view, out, 1, 1);
	OK(clEnqueueReadBuffer(queue, out, CL_TRUE, 0, sizeof colour, &colour, 0, NULL, NULL));
	CHECK(colour.s[2] > 0.57 && colour.s[2] < 0.585);
	OK(clReleaseMemObject(out));
	OK(clReleaseMemObject(view));
	OK(clReleaseKernel(darken));
	OK(clReleaseKernel(draw));
	OK(clReleaseMemObject(image));
}

static cl_mem dma_buf_image(int fd, cl_image_desc desc) {
	return clCreateImageWithProperties(context, HANDLE(DMA_BUF, fd), 0, &(cl_image_format){CL_RGBA, CL_UNORM_INT8}, &desc, NULL, &code);
}

static void use_dma_buf_image(size_t pitch, const char *in_place) {
	uint8_t *bytes;
	int fd = new_dma_buf(pitch * HEIGHT, &bytes);
	film(bytes, pitch * HEIGHT, 0);
	cl_mem image = dma_buf_image(fd, (cl_image_desc){CL_MEM_OBJECT_IMAGE2D, WIDTH, HEIGHT, .image_row_pitch = pitch});
	CHECK(image && image_size(image, CL_IMAGE_ROW_PITCH) == pitch);
	check_image(image, bytes, pitch, in_place);
}

static void use_dma_buf_volume(void) {
	enum { ROW = 24, SLICE = 5 * ROW };
	uint8_t *bytes, got[3][4][16];
	int fd = new_dma_buf(3 * SLICE, &bytes);
	film(bytes, 3 * SLICE, 0);
	cl_mem image = dma_buf_image(fd, (cl_image_desc){CL_MEM_OBJECT_IMAGE3D, 4, 4, 3, 0, ROW, SLICE});
	CHECK(image);
	cl_kernel read = build("kernel void k(read_only image3d_t i, global uchar4 *out) { int n = get_global_id(0);"
			       "out[n] = convert_uchar4_rte(255 * read_imagef(i, (int4)(n % 4, n / 4 % 4, n / 16, 0))); }");
	cl_mem out = clCreateBuffer(context, 0, sizeof got, NULL, NULL);
	acquire(image);
	run(read, image, out, 48, 1);
	release(image);
	OK(clEnqueueReadBuffer(queue, out, CL_TRUE, 0, sizeof got, got, 0, NULL, NULL));
	for (int row = 0; row < 12; row++)
		CHECK(memcmp(got[row / 4][row % 4], bytes + row / 4 * SLICE + row % 4 * ROW, 16) == 0);
	OK(clReleaseMemObject(image));
}

static void use_dma_buf_buffers(void) {
	uint8_t *bytes;
	int fd = new_dma_buf(4096, &bytes);
	check_buffer(import_arm(CL_IMPORT_TYPE_DMA_BUF_ARM, &fd, 1001), bytes, 1001, false);
	check_buffer(import_arm(CL_IMPORT_TYPE_DMA_BUF_ARM, &fd, SIZE_MAX), bytes, getpagesize(), false);
	check_buffer(clCreateBufferWithProperties(context, HANDLE(DMA_BUF, fd), 0, 4096, NULL, NULL), bytes, 4096, true);
}

// The second plane of a frame is a sub-buffer, with an image over it. Each view is acquired by itself.
static void use_planes(void) {
	enum { PITCH = 256, PLANE = PITCH * 8 };
	uint8_t *bytes;
	int fd = new_dma_buf(2 * PLANE, &bytes);
	film(bytes, 2 * PLANE, 0);
	cl_mem whole = clCreateBufferWithProperties(context, HANDLE(DMA_BUF, fd), 0, 2 * PLANE, NULL, NULL);
	cl_mem plane = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){PLANE, PLANE}, NULL);
	cl_image_desc desc = {CL_MEM_OBJECT_IMAGE2D, WIDTH, HEIGHT, .image_row_pitch = PITCH, .buffer = plane};
	cl_mem image = clCreateImage(context, 0, &(cl_image_format){CL_RGBA, CL_UNORM_INT8}, &desc, NULL, NULL);
	CHECK(image);
	acquire(image);
	acquire(plane);
	check_reading(image, bytes + PLANE, PITCH);
	release(plane);
	check_reading(image, bytes + PLANE, PITCH);
	release(image);
	OK(clReleaseMemObject(image));
	OK(clReleaseMemObject(plane));
	OK(clReleaseMemObject(whole));
}

static void use_command_buffer(void) {
	void *(*create)(cl_uint, const cl_command_queue *, void *, cl_int *) = extension("clCreateCommandBufferKHR");
	cl_int (*record)(void *, void *, void *, cl_kernel, cl_uint, void *, size_t *, void *, cl_uint, void *, void *, void *) =
		extension("clCommandNDRangeKernelKHR");
	cl_int (*finalize)(void *) = extension("clFinalizeCommandBufferKHR"), (*end)(void *) = extension("clReleaseCommandBufferKHR");
	cl_int (*enqueue)(cl_uint, void *, void *, cl_uint, void *, void *) = extension("clEnqueueCommandBufferKHR");
	uint8_t *bytes;
	int fd = new_dma_buf(1, &bytes);
	cl_mem buffer = import_arm(CL_IMPORT_TYPE_DMA_BUF_ARM, &fd, 1);
	cl_kernel increment = build(increment_source);
	void *commands = create(1, &queue, NULL, NULL);
	OK(clSetKernelArg(increment, 0, sizeof buffer, &buffer));
	OK(record(commands, NULL, NULL, increment, 1, NULL, &(size_t){1}, NULL, 0, NULL, NULL, NULL));
	OK(finalize(commands));
	for (int frame = 10; frame <= 20; frame += 10) {
		*bytes = frame;
		OK(enqueue(0, NULL, commands, 0, NULL, NULL));
		OK(clFinish(queue));
		CHECK(*bytes == frame + 1);
	}
	OK(end(commands));
	OK(clReleaseMemObject(buffer));
	close(fd);
}

// The CPU has a cache of one byte.
static uint8_t *uncached, cached;

static void maintain_cache(bool begins) { begins ? (cached = *uncached) : (*uncached = cached); }

static void use_consistent_dma_buf(void) {
	int fd = new_dma_buf(1, &uncached);
	on_cpu_access = maintain_cache;
	cl_kernel increment = build(increment_source);
	for (cl_bool consistent = CL_FALSE; consistent <= CL_TRUE; consistent++) {
		cl_import_properties_arm properties[] = {
			CL_IMPORT_TYPE_ARM, CL_IMPORT_TYPE_DMA_BUF_ARM, CL_IMPORT_DMA_BUF_DATA_CONSISTENCY_WITH_HOST_ARM, consistent, 0};
		cl_mem buffer = import_function(context, 0, properties, &fd, 1, NULL);
		cached = 41;
		run(increment, buffer, NULL, 1, 1);
		OK(clFinish(queue));
		CHECK(cached == 41 + consistent);
		OK(clReleaseMemObject(buffer));
	}
	close(fd);
}

static void refuse_dma_bufs(void) {
	int fd = new_dma_buf(1, NULL), other = open("/proc/self/exe", O_RDONLY);
	size_t page = getpagesize();
	CHECK(!import_arm(CL_IMPORT_TYPE_DMA_BUF_ARM, &fd, page + 1) && code == CL_INVALID_BUFFER_SIZE);
	CHECK(!import_arm(CL_IMPORT_TYPE_DMA_BUF_ARM, &(int){-1}, 1) && code == CL_INVALID_OPERATION);
	CHECK(!clCreateBufferWithProperties(context, HANDLE(DMA_BUF, fd), 0, page + 1, NULL, &code) && code == CL_INVALID_BUFFER_SIZE);
	CHECK(!clCreateBufferWithProperties(context, HANDLE(DMA_BUF, other), 0, 1, NULL, &code) && code == CL_INVALID_PROPERTY);
	CHECK(!dma_buf_image(fd, (cl_image_desc){CL_MEM_OBJECT_IMAGE2D, 64, page / 256 + 1}) && code == CL_INVALID_IMAGE_SIZE);
	CHECK(!dma_buf_image(other, (cl_image_desc){CL_MEM_OBJECT_IMAGE2D, 64, 1}) && code == CL_INVALID_PROPERTY);
	CHECK(close(fd) == 0 && close(other) == 0);
}

static cl_mem hardware_image(AHardwareBuffer *buffer) {
	return clCreateImageWithProperties(context, HANDLE(HARDWARE_BUFFER, buffer), 0, NULL, NULL, NULL, &code);
}

static cl_mem hardware_blob(AHardwareBuffer *buffer, size_t size) {
	return clCreateBufferWithProperties(context, HANDLE(HARDWARE_BUFFER, buffer), 0, size, NULL, &code);
}

// The application lets go of a hardware buffer as soon as it has imported it.
static cl_mem outliving(AHardwareBuffer *buffer, cl_mem imported) {
	CHECK(imported && buffer->references == 2);
	AHardwareBuffer_release(buffer);
	return imported;
}

static void use_blobs(uint64_t usage) {
	const cl_uint type = CL_IMPORT_TYPE_ANDROID_HARDWARE_BUFFER_ARM;
	AHardwareBuffer *b = allocate(1001, 1, 1, FORMAT_BLOB, usage);
	check_buffer(import_arm(type, b, 500), b->bytes, 500, false);
	check_buffer(import_arm(type, b, SIZE_MAX), b->bytes, 1001, false);
	CHECK(!import_arm(type, b, 1002) && code == CL_INVALID_BUFFER_SIZE);
	check_buffer(outliving(b, hardware_blob(b, 0)), b->bytes, 1001, true);
}

static void use_frames_as_buffers(void) {
	const uint32_t formats[] = {FORMAT_RGBA8, FORMAT_YUV420};
	for (int i = 0; i < 2; i++) {
		AHardwareBuffer *b = allocate(WIDTH, 80, 1, formats[i], USAGE_SAMPLED);
		check_buffer(outliving(b, import_arm(CL_IMPORT_TYPE_ANDROID_HARDWARE_BUFFER_ARM, b, SIZE_MAX)), b->bytes, b->size, false);
	}
}

static void use_hardware_image(uint64_t usage, const char *in_place) {
	AHardwareBuffer *b = allocate(WIDTH, HEIGHT, 1, FORMAT_RGBA8, usage);
	film(b->bytes, b->size, 0);
	check_image(outliving(b, hardware_image(b)), b->bytes, 4 * b->desc.stride, in_place);
}

static void use_hardware_formats(void) {
	const struct {
		uint32_t format;
		cl_image_format is;
	} all[] = {
		{FORMAT_RGBA8, {CL_RGBA, CL_UNORM_INT8}},  {FORMAT_RGBA16F, {CL_RGBA, CL_HALF_FLOAT}},  {FORMAT_R8, {CL_R, CL_UNORM_INT8}},
		{FORMAT_R16UI, {CL_R, CL_UNSIGNED_INT16}}, {FORMAT_RG16UI, {CL_RG, CL_UNSIGNED_INT16}},
	};
	for (int i = 0; i < sizeof all / sizeof *all; i++) {
		size_t layers = 1 + i % 2, pixel = hardware_pixel_size(all[i].format);
		AHardwareBuffer *b = allocate(WIDTH, HEIGHT, layers, all[i].format, USAGE_SAMPLED);
		film(b->bytes, b->size, i);
		cl_mem image = outliving(b, hardware_image(b));
		cl_image_format format;
		OK(clGetImageInfo(image, CL_IMAGE_FORMAT, sizeof format, &format, NULL));
		CHECK(memcmp(&format, &all[i].is, sizeof format) == 0);
		CHECK(image_size(image, CL_IMAGE_WIDTH) == WIDTH && image_size(image, CL_IMAGE_HEIGHT) == HEIGHT);
		CHECK(image_size(image, CL_IMAGE_ARRAY_SIZE) == (layers > 1 ? layers : 0));
		uint8_t got[layers * HEIGHT][WIDTH * pixel];
		acquire(image);
		OK(clEnqueueReadImage(queue, image, CL_TRUE, (size_t[3]){0}, (size_t[]){WIDTH, HEIGHT, layers}, 0, 0, got, 0, NULL, NULL));
		release(image);
		for (int y = 0; y < layers * HEIGHT; y++)
			CHECK(memcmp(got[y], b->bytes + y * b->desc.stride * pixel, sizeof got[y]) == 0);
		OK(clReleaseMemObject(image));
	}
}

static void refuse_hardware_buffers(void) {
	AHardwareBuffer *blob = allocate(64, 1, 1, FORMAT_BLOB, USAGE_DATA_BUFFER), *frame = allocate(8, 8, 1, FORMAT_RGBA8, USAGE_SAMPLED);
	cl_mem_properties *of_frame = HANDLE(HARDWARE_BUFFER, frame);
	CHECK(!hardware_blob(NULL, 0) && code == CL_INVALID_PROPERTY);
	CHECK(!hardware_blob(blob, 64) && code == CL_INVALID_BUFFER_SIZE);
	CHECK(!hardware_blob(frame, 0) && code == CL_INVALID_OPERATION);
	CHECK(!hardware_image(NULL) && code == CL_INVALID_PROPERTY);
	CHECK(!clCreateImageWithProperties(context, of_frame, 0, &(cl_image_format){CL_RGBA, CL_UNORM_INT8}, NULL, NULL, &code));
	CHECK(code == CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
	CHECK(!clCreateImageWithProperties(context, of_frame, 0, NULL, &(cl_image_desc){CL_MEM_OBJECT_IMAGE2D, 8, 8}, NULL, &code));
	CHECK(code == CL_INVALID_IMAGE_DESCRIPTOR);
	CHECK(!clCreateImageWithProperties(context, of_frame, 0, NULL, NULL, frame->bytes, &code) && code == CL_INVALID_HOST_PTR);
	AHardwareBuffer_release(frame);
	AHardwareBuffer *no_images[] = {
		blob, allocate(8, 8, 1, FORMAT_YUV420, USAGE_SAMPLED), allocate(8, 8, 1, FORMAT_RGB565, USAGE_SAMPLED),
		allocate(8, 8, 1, FORMAT_RGBA8, 0), allocate(8, 1, 1, FORMAT_RGBA8, USAGE_SAMPLED | USAGE_PROTECTED), NULL};
	CHECK(!import_arm(CL_IMPORT_TYPE_ANDROID_HARDWARE_BUFFER_ARM, no_images[4], SIZE_MAX) && code == CL_INVALID_OPERATION);
	for (AHardwareBuffer **b = no_images; *b; b++) {
		CHECK(!hardware_image(*b) && code == CL_IMAGE_FORMAT_NOT_SUPPORTED);
		AHardwareBuffer_release(*b);
	}
}

static void refuse_what_needs_a_dma_buf(void) {
	AHardwareBuffer *blob = allocate(64, 1, 1, FORMAT_BLOB, 0), *frame = allocate(8, 8, 1, FORMAT_RGBA8, USAGE_SAMPLED);
	CHECK(!hardware_blob(blob, 0) && code == CL_INVALID_OPERATION);
	CHECK(!import_arm(CL_IMPORT_TYPE_ANDROID_HARDWARE_BUFFER_ARM, frame, SIZE_MAX) && code == CL_INVALID_OPERATION);
	AHardwareBuffer_release(blob);
	AHardwareBuffer_release(frame);
}

static void check_lists(bool dma_bufs, bool hardware_buffers) {
	CHECK(lists("cl_arm_import_memory") && lists("cl_khr_external_memory"));
	CHECK(lists("cl_arm_import_memory_dma_buf") == dma_bufs && lists("cl_khr_external_memory_dma_buf") == dma_bufs);
	CHECK(answers_with(IMPORT_TYPES, DMA_BUF) == dma_bufs && answers_with(LINEAR_TYPES, DMA_BUF) == dma_bufs);
	CHECK(lists("cl_arm_import_memory_android_hardware_buffer") == hardware_buffers);
	CHECK(lists("cl_khr_external_memory_android_hardware_buffer") == hardware_buffers);
	CHECK(answers_with(IMPORT_TYPES, HARDWARE_BUFFER) == hardware_buffers && !answers_with(LINEAR_TYPES, HARDWARE_BUFFER));
}

int main(int argc, char **argv) {
	open_device();
	acquire_function = extension("clEnqueueAcquireExternalMemObjectsKHR");
	release_function = extension("clEnqueueReleaseExternalMemObjectsKHR");
	import_function = extension("clImportMemoryARM");
	if (IS("dma-buf-images")) {
		// The arguments are pairs of a pitch and what is done in place.
		for (int i = 2; i < argc; i += 2)
			use_dma_buf_image(atoi(argv[i]), argv[i + 1]);
	} else if (IS("dma-bufs")) {
		check_lists(true, false);
		use_dma_buf_buffers();
		use_command_buffer();
		use_consistent_dma_buf();
		use_planes();
		use_dma_buf_volume();
		refuse_dma_bufs();
	} else if (IS("hardware-buffers")) {
		check_lists(false, true);
		use_blobs(USAGE_DATA_BUFFER);
		use_hardware_image(USAGE_SAMPLED | USAGE_DATA_BUFFER, "both");
		use_hardware_image(USAGE_SAMPLED | USAGE_FRAMEBUFFER, "reads");
		use_hardware_image(USAGE_DATA_BUFFER, "writes");
		use_hardware_image(USAGE_FRAMEBUFFER, "neither");
		use_hardware_formats();
		refuse_hardware_buffers();
		refuse_what_needs_a_dma_buf();
	} else {
		CHECK(IS("hardware-buffers-by-dma-buf"));
		check_lists(true, true);
		use_blobs(0);
		use_frames_as_buffers();
		use_hardware_image(0, "reads-at-least");
	}
	// Every descriptor and every reference has been given back.
	OK(clFinish(queue));
	CHECK(open_dma_bufs() == 0);
}
