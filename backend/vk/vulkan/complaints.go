package vulkan

// #include "glue.h"
import "C"

import (
	"slices"
	"strings"
)

// Complaints returns what the loader and the drivers say while they are loaded and list their devices: why a driver is
// missing, if one is. It makes an instance of its own, so that no other pays for listening. Android's loader tells only logcat.
func Complaints() (complaints []string) {
	if load() != nil {
		return nil
	}
	heard := new(C.complaints)
	C.svk_hear_complaints(heard)
	for line := range strings.SplitSeq(C.GoString(&heard.text[0]), "\n") {
		if line = strings.TrimSpace(line); line != "" && !slices.Contains(complaints, line) {
			complaints = append(complaints, line)
		}
	}
	return complaints
}
