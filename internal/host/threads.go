package host

// #include "host.h"
import "C"

import (
	"sync/atomic"
	"time"
)

// A goroutine that stays in C keeps its thread, so Go needs another, and stops if it cannot have one.
// sleepers counts such goroutines, and addedThreads the spare ones that were made for them.
var sleepers, addedThreads atomic.Int32

// reserveThread reports whether one more goroutine may stay in C.
func reserveThread() bool {
	if sleepers.Add(1) <= C.SCORIA_FIRST_SLEEPERS+addedThreads.Load() || !bool(C.scoria_is_library()) {
		return true
	}
	if C.scoria_make_spare_threads(1) == 0 {
		addedThreads.Add(1)
		return true
	}
	releaseThread()
	return false
}

func releaseThread() { sleepers.Add(-1) }

// Sleep calls a function that sleeps in C for at most the time that it is given. If the process
// can have no thread for that, it sleeps a little in Go, and gives the function no time.
func Sleep(limit time.Duration, sleep func(time.Duration)) {
	switch {
	case limit == 0 || OnHostThread():
		sleep(limit)
	case reserveThread():
		defer releaseThread()
		sleep(limit)
	default:
		time.Sleep(min(limit, time.Millisecond))
		sleep(0)
	}
}
