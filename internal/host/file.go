package host

import (
	"io"
	"os"
	"syscall"
)

// OpenFile is os.OpenFile without Go's poller. That keeps descriptors of its own, and ends the process if the host
// closes them, as it may until it makes a context. A new file is private to the user.
func OpenFile(path string, flags int) (*os.File, error) {
	fd, err := syscall.Open(path, flags|syscall.O_CLOEXEC, 0o600)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(fd), path), nil
}

// ReadFile is os.ReadFile by way of OpenFile.
func ReadFile(path string) ([]byte, error) {
	f, err := OpenFile(path, syscall.O_RDONLY)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	return io.ReadAll(f)
}
