package foreign

/*
#cgo LDFLAGS: -ldl
#include <dlfcn.h>
#include <stdbool.h>
#include <stdint.h>

// These are AHardwareBuffer_Desc and native_handle_t.
typedef struct {
	uint32_t width, height, layers, format;
	uint64_t usage;
	uint32_t stride, reserved0;
	uint64_t reserved1;
} description;

typedef struct {
	int version, descriptor_count, int_count, data[];
} native_handle;

static void (*describe_function)(uintptr_t, description *);
static void (*acquire_function)(uintptr_t), (*release_function)(uintptr_t);
static const native_handle *(*handle_function)(uintptr_t);

// The library is opened late, as it brings many others with it.
static bool open_native_window(void) {
	void *library = dlopen("libnativewindow.so", RTLD_NOW | RTLD_LOCAL);
	if (!library)
		return false;
	describe_function = dlsym(library, "AHardwareBuffer_describe");
	acquire_function = dlsym(library, "AHardwareBuffer_acquire");
	release_function = dlsym(library, "AHardwareBuffer_release");
	handle_function = dlsym(library, "AHardwareBuffer_getNativeHandle");
	return describe_function && acquire_function && release_function;
}

static description describe(uintptr_t buffer) {
	description out = {0};
	describe_function(buffer, &out);
	return out;
}

static void acquire(uintptr_t buffer) { acquire_function(buffer); }
static void release(uintptr_t buffer) { release_function(buffer); }

// descriptor returns -1 past the last.
static int descriptor(uintptr_t buffer, int index) {
	const native_handle *handle = handle_function ? handle_function(buffer) : 0;
	return handle && index < handle->descriptor_count ? handle->data[index] : -1;
}
*/
import "C"

import "sync"

// HasHardwareBuffers reports whether the system has hardware buffers. Their methods need that to have been asked.
var HasHardwareBuffers = sync.OnceValue(func() bool { return bool(C.open_native_window()) })

// HardwareBuffer is the address of an AHardwareBuffer.
type HardwareBuffer uintptr

// Format is an AHardwareBuffer_Format.
type Format uint32

// The formats of which something is known.
const (
	RGBA8      Format = 1
	RGBX8      Format = 2
	RGB8       Format = 3
	RGB565     Format = 4
	RGBA16F    Format = 0x16
	Blob       Format = 0x21
	YUV420     Format = 0x23
	RGB10A2    Format = 0x2b
	YUV420P010 Format = 0x36
	R8         Format = 0x38
	R16UInt    Format = 0x39
	RG16UInt   Format = 0x3a
)

// bitsPerPixel counts all planes.
var bitsPerPixel = map[Format]uint64{
	RGBA8: 32, RGBX8: 32, RGB8: 24, RGB565: 16, RGBA16F: 64, Blob: 8, YUV420: 12, RGB10A2: 32, YUV420P010: 24,
	R8: 8, R16UInt: 16, RG16UInt: 32,
}

// Usage is a set of AHardwareBuffer_UsageFlags.
type Usage uint64

// The uses that matter to Vulkan.
const (
	Sampled     Usage = 1 << 8
	Framebuffer Usage = 1 << 9
	Protected   Usage = 1 << 14
	DataBuffer  Usage = 1 << 24
	CubeMap     Usage = 1 << 25
	Mipmapped   Usage = 1 << 26
)

// Description is what a hardware buffer was allocated as. A Blob has Width bytes.
type Description struct {
	Width, Height, Layers uint64
	// Stride is the pixels from one row to the next, for the CPU.
	Stride uint64
	Format Format
	Usage  Usage
}

// Describe asks Android about the buffer.
func (b HardwareBuffer) Describe() Description {
	d := C.describe(C.uintptr_t(b))
	return Description{uint64(d.width), uint64(d.height), uint64(d.layers), uint64(d.stride), Format(d.format), Usage(d.usage)}
}

// Acquire adds a reference.
func (b HardwareBuffer) Acquire() { C.acquire(C.uintptr_t(b)) }

// Release removes a reference.
func (b HardwareBuffer) Release() { C.release(C.uintptr_t(b)) }

// DMABuf returns the one dma-buf that holds all of the buffer, if there is one. It stays the buffer's.
//
// Allocators keep descriptors of their own beside it, in no agreed order. Those that come
// first have no size, so it is the first that has room for the pixels.
func (b HardwareBuffer) DMABuf() (pixels DMABuf, found bool) {
	d := b.Describe()
	// Every vendor's format has a byte for each pixel.
	least := d.Width * d.Height * d.Layers * max(bitsPerPixel[d.Format], 8) / 8
	for index := C.int(0); ; index++ {
		fd := DMABuf(C.descriptor(C.uintptr_t(b), index))
		if fd < 0 {
			return 0, false
		}
		if size, err := fd.Size(); err == nil && size >= least {
			return fd, true
		}
	}
}
