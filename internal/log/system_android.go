package log

/*
#cgo LDFLAGS: -llog
#include <android/log.h>
#include <stdlib.h>

static void write_log(int priority, const char *text) { __android_log_write(priority, "scoria", text); }
*/
import "C"

import "unsafe"

var priorities = [...]C.int{
	Notice: C.ANDROID_LOG_WARN,
	Error:  C.ANDROID_LOG_ERROR,
	Warn:   C.ANDROID_LOG_WARN,
	Info:   C.ANDROID_LOG_INFO,
	Debug:  C.ANDROID_LOG_DEBUG,
}

func writeToSystem(l Level, message string) {
	text := C.CString(message)
	defer C.free(unsafe.Pointer(text))
	C.write_log(priorities[l], text)
}
