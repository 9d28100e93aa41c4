package host

// #include "host.h"
import "C"

import (
	"runtime"
	"sync"
)

// maxWorkers bounds the threads of background work, since a Vulkan driver's compiler needs much memory for each.
const maxWorkers = 4

var background struct {
	sync.Mutex
	pending []func()
	workers int
}

// Background has work done that nobody waits for, in order, on the processors but one.
// It reports false, and drops the work, if the process has no processor, thread or room to spare.
func Background(work func()) bool {
	b := &background
	b.Lock()
	defer b.Unlock()
	if b.workers < min(runtime.GOMAXPROCS(0)-1, maxWorkers) && stalled.Load() == 0 && hasArenaRoom() && reserveThread() {
		b.workers++
		go workInBackground()
	}
	if b.workers > 0 {
		b.pending = append(b.pending, work)
	}
	return b.workers > 0
}

func workInBackground() {
	defer releaseThread()
	for work := nextInBackground(); work != nil; work = nextInBackground() {
		// The work takes locks, for which a library's constructor could wait while it holds the one that drivers need.
		C.scoria_await_dynamic_linker()
		unasked(work)
	}
}

// nextInBackground returns nil when the worker is to end.
func nextInBackground() (work func()) {
	b := &background
	b.Lock()
	defer b.Unlock()
	if len(b.pending) == 0 {
		b.workers--
		return nil
	}
	work, b.pending[0], b.pending = b.pending[0], nil, b.pending[1:]
	return work
}

// unasked does work that nobody asked for, so nobody is told that it failed.
func unasked(work func()) {
	defer func() { _ = recover() }()
	work()
}
