package compiler

import (
	"fmt"
	"io/fs"
	"os"
	"reflect"
	"strings"
	"sync"
	"syscall"
)

// buildIdentity identifies the file that this code was loaded from, or is nil.
// A version number would not tell the builds between two releases apart.
var buildIdentity = sync.OnceValue(func() []byte {
	mappings, err := os.ReadFile("/proc/self/maps")
	if err != nil {
		return nil
	}
	// The mapping of a file that has been replaced ends in " (deleted)", so Stat fails.
	info, err := os.Stat(mappedFile(string(mappings), reflect.ValueOf(mappedFile).Pointer()))
	if err != nil {
		return nil
	}
	return fileIdentity(info)
})

// mappedFile returns the path of the file that is mapped at an address, or "".
func mappedFile(mappings string, address uintptr) string {
	for line := range strings.Lines(mappings) {
		var start, end uintptr
		if _, err := fmt.Sscanf(line, "%x-%x", &start, &end); err == nil && start <= address && address < end {
			if i := strings.IndexByte(line, '/'); i >= 0 {
				return strings.TrimSuffix(line[i:], "\n")
			}
		}
	}
	return ""
}

// fileIdentity changes whenever a file does, even if its time is set back as package managers do.
func fileIdentity(info fs.FileInfo) []byte {
	identity := fmt.Append(nil, info.Size(), info.ModTime().UnixNano())
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		identity = fmt.Append(identity, " ", stat.Ino, stat.Ctim)
	}
	return identity
}
