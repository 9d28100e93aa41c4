package printf

/*
#include <stdio.h>

static void write_text(const char *text, size_t size) {
  fwrite(text, 1, size, stdout);
  fflush(stdout);
}
*/
import "C"

import "unsafe"

// Write sends text to the C library's stdout, so that it keeps its place among
// what the host program prints.
func Write(text []byte) {
	C.write_text((*C.char)(unsafe.Pointer(unsafe.SliceData(text))), C.size_t(len(text)))
}
