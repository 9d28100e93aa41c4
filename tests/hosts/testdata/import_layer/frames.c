#define _GNU_SOURCE
#include "frames.h"

#include <errno.h>
#include <linux/dma-buf.h>
#include <linux/ioctl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

static size_t round_up(size_t n, size_t step) { return (n + step - 1) / step * step; }

int new_dma_buf(size_t size, uint8_t **bytes) {
	size = round_up(size, getpagesize());
	int fd = memfd_create("dma-buf", MFD_CLOEXEC);
	if (fd < 0 || ftruncate(fd, size) != 0)
		abort();
	if (bytes)
		*bytes = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	return fd;
}

bool is_dma_buf(int fd) {
	char link[64], target[64] = "";
	snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
	return readlink(link, target, sizeof target - 1) > 0 && strstr(target, "memfd:dma-buf");
}

void (*on_cpu_access)(bool begins);

// This takes the C library's place in a host that is linked with the layer.
int ioctl(int fd, unsigned long request, ...) {
	va_list rest;
	va_start(rest, request);
	void *argument = va_arg(rest, void *);
	va_end(rest);
	if (request != DMA_BUF_IOCTL_SYNC || !is_dma_buf(fd))
		return syscall(SYS_ioctl, fd, request, argument);
	uint64_t flags = ((struct dma_buf_sync *)argument)->flags;
	if (flags & ~DMA_BUF_SYNC_VALID_FLAGS_MASK || !(flags & DMA_BUF_SYNC_RW)) {
		errno = EINVAL;
		return -1;
	}
	if (on_cpu_access)
		on_cpu_access(!(flags & DMA_BUF_SYNC_END));
	return 0;
}

uint32_t hardware_pixel_size(uint32_t format) {
	switch (format) {
	case FORMAT_RGBA16F:
		return 8;
	case FORMAT_RGBA8:
	case FORMAT_RG16UI:
		return 4;
	case FORMAT_RGB565:
	case FORMAT_R16UI:
		return 2;
	default:
		return 1;
	}
}

int AHardwareBuffer_allocate(const AHardwareBuffer_Desc *desc, AHardwareBuffer **out) {
	AHardwareBuffer *buffer = *out = calloc(1, sizeof *buffer);
	buffer->desc = *desc;
	// Allocators pad rows in ways of their own.
	buffer->desc.stride = desc->format == FORMAT_BLOB ? desc->width : round_up(desc->width, 48);
	size_t rows = desc->format == FORMAT_YUV420 ? desc->height * 3 / 2 : desc->height * desc->layers;
	buffer->size = round_up(rows * buffer->desc.stride * hardware_pixel_size(desc->format), getpagesize());
	buffer->references = 1;
	int sizeless = syscall(SYS_eventfd2, 0, 0);
	int pixels = new_dma_buf(buffer->size, &buffer->bytes);
	buffer->handle = (native_handle){3 * sizeof(int), 3, 0, {sizeless, pixels, new_dma_buf(1, NULL)}};
	return 0;
}

void AHardwareBuffer_acquire(AHardwareBuffer *buffer) { buffer->references++; }

void AHardwareBuffer_release(AHardwareBuffer *buffer) {
	if (--buffer->references > 0)
		return;
	for (int i = 0; i < buffer->handle.descriptor_count; i++)
		close(buffer->handle.descriptors[i]);
	munmap(buffer->bytes, buffer->size);
	free(buffer);
}

void AHardwareBuffer_describe(const AHardwareBuffer *buffer, AHardwareBuffer_Desc *out) { *out = buffer->desc; }

const native_handle *AHardwareBuffer_getNativeHandle(const AHardwareBuffer *buffer) { return &buffer->handle; }
