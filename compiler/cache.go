package compiler

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"io/fs"
	"os"
	"reflect"
	"strings"
	"sync"
	"syscall"

	"scoria/internal/cache"
)

// entry is a place in the disk cache. The zero value holds nothing.
type entry struct {
	cache *cache.Cache
	key   cache.Key
}

// caching reports whether the disk cache is in use. Dumping needs every stage to run.
func (c *Compiler) caching() bool {
	return c.config.Cache != nil && c.config.DumpDir == "" && buildIdentity() != nil
}

// entry returns the place for a result that depends on parts, the target and this build of the compiler.
func (c *Compiler) entry(what string, parts ...[]byte) entry {
	if !c.caching() {
		return entry{}
	}
	identity := c.identity()
	return entry{c.config.Cache, cache.KeyOf(append([][]byte{identity[:], []byte(what)}, parts...)...)}
}

func (c *Compiler) findIdentity() cache.Key {
	return cache.KeyOf(buildIdentity(), fmt.Appendf(nil, "%q %t %#v %#v", c.config.SourceName, c.config.Check, c.config.Extensions, c.target))
}

// load decodes the entry into what the pointer points at, and reports whether it could.
func (e entry) load(pointer any) bool {
	data, ok := e.cache.Get(e.key)
	return ok && gob.NewDecoder(bytes.NewReader(data)).Decode(pointer) == nil
}

func (e entry) save(value any) {
	var data bytes.Buffer
	if e.cache != nil && gob.NewEncoder(&data).Encode(value) == nil {
		e.cache.Put(e.key, data.Bytes())
	}
}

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
