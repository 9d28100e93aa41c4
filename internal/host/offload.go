package host

// #include "host.h"
import "C"

import (
	"fmt"
	"runtime/debug"
	"sync/atomic"
	"time"
)

// Offload does long work on one of Go's threads, while the caller's takes signals. The host's
// memory is best copied beforehand. A panic of the work, which a fault is too, becomes the caller's.
func Offload[T any](work func() (T, error)) (result T, err error) {
	offload(func() { result, err = work() })
	return result, err
}

// Run is Offload for work that has no result.
func Run(work func() error) (err error) {
	offload(func() { err = work() })
	return err
}

type job struct {
	state   futex
	work    func()
	failure string
}

// The states of a job.
const (
	offered = iota
	begun
	ended
	withdrawn
)

// The caller may be a library's constructor, and then holds the dynamic linker's lock, which Vulkan
// drivers take too. So a job begins by taking that lock, and the caller does the work if that takes too long.
const linkerPatience = 250 * time.Millisecond

// stalled counts the withdrawn jobs that still wait for that lock.
var stalled atomic.Int32

// glibc reserves 64 MiB for each thread that calls malloc. Under a tight limit, the work needs those addresses more.
func hasArenaRoom() bool { return bool(C.scoria_has_addresses(1 << 30)) }

func offload(work func()) {
	if !OnHostThread() || stalled.Load() > 0 || !hasArenaRoom() || !reserveThread() {
		work()
		return
	}
	j := &job{work: work}
	go j.run()
	for start := time.Now(); j.state.Load() == offered; C.scoria_nap(j.state.word(), offered) {
		if time.Since(start) > linkerPatience && j.state.CompareAndSwap(offered, withdrawn) {
			stalled.Add(1)
			work()
			return
		}
	}
	for j.state.Load() == begun {
		j.state.sleep(begun)
	}
	if j.failure != "" {
		panic(j.failure)
	}
}

func (j *job) run() {
	defer releaseThread()
	C.scoria_await_dynamic_linker()
	if !j.state.CompareAndSwap(offered, begun) {
		stalled.Add(-1)
		return
	}
	C.scoria_catch_faults()
	defer func() {
		if cause := recover(); cause != nil {
			j.failure = fmt.Sprintf("%v\n%s", cause, debug.Stack())
		}
		C.scoria_stop_catching_faults()
		j.state.set(ended)
	}()
	j.work()
}
