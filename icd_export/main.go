// Icd_export is the library's C face: an installable client driver that also
// serves as libOpenCL.so. It owns the entry points, the dispatch table and the
// handles, and holds no rule of OpenCL.
//
// A call passes through a generated C stub, which guards the host's state
// (shell.h); a generated Go prologue, which turns handles into objects and packs
// enums; and a function in the file of its topic, which calls package validation
// and then package frontend.
package main

// #cgo CFLAGS: -Wall -Werror
// #include "shell.h"
import "C"

import (
	"fmt"
	"sync"
	"unsafe"

	"scoria/backend"
	"scoria/frontend"
	"scoria/internal/log"
	"scoria/internal/trace"
	enum "scoria/packedenums"
)

func main() {}

// observed reports whether calls are logged or traced. It is decided at the first call.
var observed = sync.OnceValue(func() bool {
	if trace.Enabled() {
		flushAtExit()
	}
	return trace.Enabled() || log.Enabled(log.Error)
})

// flushAtExit has goFlushAtExit called when the process exits.
var flushAtExit = sync.OnceFunc(func() { C.scoria_flush_at_exit() })

//export goFlushAtExit
func goFlushAtExit() {
	frontend.FinishOrphans()
	trace.Flush()
}

// A call is one invocation of an entry point.
type call struct {
	name string
	// observed asks the prologue to decode the arguments into args.
	observed bool
	args     string
	start    uint64
}

func begin(name string) call {
	if !observed() {
		return call{name: name}
	}
	return call{name: name, observed: true, start: backend.Now()}
}

// status returns the code for the outcome of the call, and logs the reason for an error.
func (c *call) status(err error) int32 {
	if err == nil {
		return int32(enum.Success)
	}
	code := enum.CodeOf(err)
	if c.observed {
		log.Errorf("%s: %v: %v (%s)", c.name, code, err, c.args)
	}
	return int32(code)
}

// end is deferred by every entry point, so that a panic never reaches the host.
func (c *call) end(code *int32) {
	if cause := recover(); cause != nil {
		*code = c.status(frontend.PanicError(cause))
	}
	if c.observed && trace.Enabled() {
		trace.Add(trace.Span{
			Track: trace.Thread(), Category: "api", Name: c.name, Start: c.start, End: backend.Now(),
			Args: map[string]string{"arguments": c.args, "result": enum.Code(*code).String()},
		})
	}
}

// decoded returns the name of a constant, or its raw value if it has none.
func decoded[T interface {
	~uint8
	fmt.Stringer
}](packed T, raw uint32) string {
	if packed == 0 {
		return fmt.Sprintf("%#x", raw)
	}
	return packed.String()
}

// goUnsupported serves the dispatch slots of the extensions for sharing with graphics APIs.
//
//export goUnsupported
func goUnsupported(name unsafe.Pointer) (code int32) {
	c := begin(cString{name}.String())
	defer c.end(&code)
	return c.status(enum.InvalidOperation.Errorf("no device has this function's extension"))
}
