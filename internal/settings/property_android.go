package settings

/*
#include <stdlib.h>

// From <sys/system_properties.h>, which only the NDK has.
enum { property_value_max = 92 };
int __system_property_get(const char *name, char *value);
*/
import "C"

import "unsafe"

func property(name string) string {
	cname := C.CString(name)
	defer C.free(unsafe.Pointer(cname))
	var value [C.property_value_max]C.char
	return C.GoStringN(&value[0], max(C.__system_property_get(cname, &value[0]), 0))
}
