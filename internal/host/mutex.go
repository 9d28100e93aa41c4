package host

// #include "host.h"
import "C"

import (
	"sync/atomic"

	"scoria/internal/host/goroutine"
)

// Mutex is a lock that may be held across a wait. A thread that waits for it takes signals: a
// collector that has stopped the holder goes on only once it has stopped the waiter too.
//
// A signal handler that interrupts the holder's wait may take it again, since such
// a handler often calls exit, and exit handlers use OpenCL.
type Mutex struct {
	state   futex
	holder  atomic.Uintptr
	retaken int
}

const (
	unlocked = iota
	locked
	contended
)

// spins outlasts the recording of a command, which is quicker than a sleep.
const spins = 2000

// TryLock takes the lock if nobody has it.
func (m *Mutex) TryLock() bool {
	if m.state.Load() != unlocked || !m.state.CompareAndSwap(unlocked, locked) {
		return false
	}
	m.holder.Store(goroutine.Current())
	return true
}

// Lock takes the lock.
func (m *Mutex) Lock() {
	for range spins {
		if m.TryLock() {
			return
		}
	}
	if m.holder.Load() == goroutine.Current() {
		m.retaken++
		return
	}
	for m.state.Swap(contended) != unlocked {
		m.state.sleep(contended)
	}
	m.holder.Store(goroutine.Current())
}

// Unlock must be called by the goroutine that has the lock.
func (m *Mutex) Unlock() {
	if m.retaken > 0 {
		m.retaken--
		return
	}
	m.holder.Store(0)
	if m.state.Swap(unlocked) == contended {
		C.scoria_wake(m.state.word())
	}
}
