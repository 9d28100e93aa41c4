package foreign

/*
#include <errno.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/ioctl.h>

// This is DMA_BUF_IOCTL_SYNC. Not every C library comes with the kernel's headers.
static int sync_dma_buf(int fd, bool begins) {
	const uint64_t read_write = 3, end = 4;
	uint64_t flags = begins ? read_write : read_write | end;
	int result;
	do
		result = ioctl(fd, _IOW('b', 0, uint64_t), &flags);
	while (result < 0 && (errno == EINTR || errno == EAGAIN));
	return result;
}
*/
import "C"

import (
	"fmt"
	"io"

	"golang.org/x/sys/unix"
)

// DMABuf is the file descriptor of a dma-buf.
type DMABuf int

// Size returns the bytes of the whole allocation.
func (b DMABuf) Size() (uint64, error) {
	// A dma-buf can seek only to its two ends, and older kernels give it no size in fstat.
	size, err := unix.Seek(int(b), 0, io.SeekEnd)
	if err == nil {
		_, err = unix.Seek(int(b), 0, io.SeekStart)
	}
	if err != nil {
		return 0, fmt.Errorf("the size of file descriptor %d: %w", b, err)
	}
	return uint64(size), nil
}

// BeginCPUAccess shows the CPU what devices have written.
func (b DMABuf) BeginCPUAccess() error { return b.sync(true) }

// EndCPUAccess shows devices what the CPU has written.
func (b DMABuf) EndCPUAccess() error { return b.sync(false) }

func (b DMABuf) sync(begins bool) error {
	if result, err := C.sync_dma_buf(C.int(b), C.bool(begins)); result < 0 {
		return fmt.Errorf("DMA_BUF_IOCTL_SYNC: %w", err)
	}
	return nil
}
