package printf

/*
#include <stdio.h>
#include "../../../internal/host/host.h"

static void write_text(const char *text, size_t size) {
  scoria_lend_thread();
  fwrite(text, 1, size, stdout);
  fflush(stdout);
  scoria_reclaim_thread();
}
*/
import "C"

import (
	"unsafe"

	_ "scoria/internal/host" // For its C functions.
)

// Write sends text to the C library's stdout, so that it keeps its place among
// what the host program prints.
func Write(text []byte) {
	C.write_text((*C.char)(unsafe.Pointer(unsafe.SliceData(text))), C.size_t(len(text)))
}
