// Package host lets Go code wait, work and copy inside a C program without that program noticing.
//
// A thread of the host runs Go code with its signals blocked. So whatever may take long goes
// through this package, which has the thread sleep in C with the host's mask: [Await] for a
// channel, [Offload] for a computation, and [Mutex] for a lock that is held across any wait.
// In a program that is itself written in Go, these do the plain thing.
package host

// #cgo CFLAGS: -Wall -Werror
// #cgo LDFLAGS: -ldl
// #include "host.h"
import "C"

import (
	"sync/atomic"
	"time"
	"unsafe"
)

// OnHostThread reports whether this goroutine is running a call of the host. Any
// other goroutine costs the process a thread for as long as it stays in C.
func OnHostThread() bool { return bool(C.scoria_in_call()) }

// A futex is a word that threads can sleep on.
type futex struct{ atomic.Uint32 }

func (f *futex) word() *C.uint32_t { return (*C.uint32_t)(unsafe.Pointer(f)) }

// sleep may return at any time, and does if the value is no longer the given one.
func (f *futex) sleep(value uint32) { C.scoria_sleep(f.word(), C.uint32_t(value)) }

// set changes the word, and wakes the thread that waits for that.
func (f *futex) set(value uint32) {
	f.Store(value)
	C.scoria_wake(f.word())
}

// Await returns when a channel is closed. The host may cancel the thread
// meanwhile, so the caller holds no lock.
func Await(done <-chan struct{}) {
	if !OnHostThread() {
		<-done
		return
	}
	closed := new(futex)
	go func() {
		<-done
		closed.set(1)
	}()
	for closed.Load() == 0 {
		C.scoria_sleep_for_event(closed.word(), 0)
	}
}

// AwaitWithin is [Await] with a limit.
func AwaitWithin(done <-chan struct{}, limit time.Duration) {
	select {
	case <-done:
		return
	default:
	}
	over := make(chan struct{})
	go func() {
		select {
		case <-done:
		case <-time.After(limit):
		}
		close(over)
	}()
	Await(over)
}

// Nap is time.Sleep, in the manner of [Await].
func Nap(d time.Duration) {
	over := make(chan struct{})
	time.AfterFunc(d, func() { close(over) })
	Await(over)
}
