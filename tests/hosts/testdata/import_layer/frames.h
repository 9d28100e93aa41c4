// What the import layer gives a host besides Vulkan: the part of Android's libnativewindow.so that
// deals in hardware buffers, and dma-bufs. Both are files in memory.

#ifndef FRAMES_H
#define FRAMES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
	FORMAT_RGBA8 = 1,
	FORMAT_RGB565 = 4,
	FORMAT_RGBA16F = 0x16,
	FORMAT_BLOB = 0x21,
	FORMAT_YUV420 = 0x23,
	FORMAT_R8 = 0x38,
	FORMAT_R16UI = 0x39,
	FORMAT_RG16UI = 0x3a,
};

enum {
	USAGE_CPU = 0x33,
	USAGE_SAMPLED = 1 << 8,
	USAGE_FRAMEBUFFER = 1 << 9,
	USAGE_PROTECTED = 1 << 14,
	USAGE_DATA_BUFFER = 1 << 24,
};

typedef struct {
	uint32_t width, height, layers, format;
	uint64_t usage;
	uint32_t stride, reserved0;
	uint64_t reserved1;
} AHardwareBuffer_Desc;

// The descriptors are one that has no size, the pixels, and a page of the allocator's own.
typedef struct {
	int version, descriptor_count, int_count, descriptors[3];
} native_handle;

typedef struct AHardwareBuffer {
	AHardwareBuffer_Desc desc;
	native_handle handle;
	_Atomic int references;
	uint8_t *bytes;
	size_t size;
} AHardwareBuffer;

int AHardwareBuffer_allocate(const AHardwareBuffer_Desc *desc, AHardwareBuffer **out);
void AHardwareBuffer_acquire(AHardwareBuffer *buffer);
void AHardwareBuffer_release(AHardwareBuffer *buffer);
void AHardwareBuffer_describe(const AHardwareBuffer *buffer, AHardwareBuffer_Desc *out);
const native_handle *AHardwareBuffer_getNativeHandle(const AHardwareBuffer *buffer);

// Returns the bytes of a pixel, or of one in the first plane.
uint32_t hardware_pixel_size(uint32_t format);

// Returns a dma-buf of whole pages, and maps it for the CPU.
int new_dma_buf(size_t size, uint8_t **bytes);
bool is_dma_buf(int fd);

// If set, this is told of each DMA_BUF_IOCTL_SYNC.
extern void (*on_cpu_access)(bool begins);

// The number of commands with which the application has copied imported memory.
extern _Atomic int imported_copies;

#endif
