package main

// #include "shell.h"
import "C"

import (
	"math"
	"runtime/debug"
	"sync"
	"time"

	enum "scoria/packedenums"
)

// idleHeap bounds the garbage of a program that queries devices for ever.
const idleHeap = 256 << 20

func init() { debug.SetMemoryLimit(idleHeap) }

var work struct {
	sync.Mutex
	begun bool
	// ballast is never touched, so it takes no memory. It counts as live, which lets the heap gather that much more
	// garbage. The compiler keeps little alive, and would else spend a fifth of its time on collections.
	ballast []byte
}

const ballastSize = 16 << 20

// beginWork comes before a context is made. Until then the host may close every descriptor, so the collector
// is off: its first timer makes Go open two, without which, then or later, Go ends the process.
func beginWork() error {
	const pollerDescriptors, defaultGCPercent = 2, 100
	work.Lock()
	defer work.Unlock()
	if work.begun {
		return nil
	}
	if !C.scoria_has_descriptors(pollerDescriptors) {
		return enum.OutOfHostMemory.Errorf("the process is short of file descriptors (ulimit -n)")
	}
	time.AfterFunc(time.Hour, func() {}).Stop()
	debug.SetGCPercent(defaultGCPercent)
	debug.SetMemoryLimit(math.MaxInt64)
	work.begun, work.ballast = true, make([]byte, ballastSize)
	return nil
}

// handlerRoom is what the stack of a host's thread has to spare in Go. A fault on the host's memory
// cannot be blocked, so the handler that mends it runs there.
const handlerRoom = 500 << 10

// goAttach is a thread's first call. A goroutine's stack doubles when it grows, and never shrinks.
//
//export goAttach
func goAttach() { growStack(-1) }

// growStack has a large frame, but touches none of its pages if the index is negative.
//
//go:noinline
func growStack(index int) byte {
	if index < 0 {
		return 0
	}
	// The compiler would put a variable of over 128 KiB on the heap.
	var a, b, c, d [handlerRoom / 4]byte
	a[index], b[index], c[index], d[index] = 1, 1, 1, 1
	return a[index/2] + b[index/2] + c[index/2] + d[index/2]
}

// needRoom comes before Go allocates a program of that size, or compiles one, since a failure would be fatal.
func needRoom(bytes uint64) error {
	// A growing slice or string needs its old and its new place at once, and then the collector lags.
	const overhead, compilerRoom = 3, 32 << 20
	if !C.scoria_has_room(C.size_t(overhead*bytes + compilerRoom)) {
		return enum.OutOfHostMemory.Errorf("the process is too near its limit of memory (ulimit -v or -d) for %d bytes", bytes)
	}
	return nil
}
