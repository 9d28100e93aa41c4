package frontend

import (
	"sync"
	"sync/atomic"
	"time"
)

// A dispatcher runs the application's callbacks in order on a goroutine of its
// own, so that they never meet a lock that the application holds around a call.
type dispatcher struct {
	busy atomic.Bool

	mu      sync.Mutex
	pending []func()
	// idle is closed when the goroutine ends.
	idle chan struct{}
}

func (d *dispatcher) post(callback func()) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.pending = append(d.pending, callback)
	if !d.busy.Swap(true) {
		d.idle = make(chan struct{})
		spawn(d.run)
	}
}

func (d *dispatcher) run() {
	for batch := d.take(); batch != nil; batch = d.take() {
		for _, callback := range batch {
			func() {
				var err error
				defer contain(&err)
				callback()
			}()
		}
	}
}

func (d *dispatcher) take() []func() {
	d.mu.Lock()
	defer d.mu.Unlock()
	batch := d.pending
	d.pending = nil
	if batch == nil {
		d.busy.Store(false)
		close(d.idle)
	}
	return batch
}

// settleTime bounds a wait for callbacks, which may themselves wait for the caller.
const settleTime = 10 * time.Millisecond

// settle gives the posted callbacks a moment to finish. OpenCL does not promise
// that they have run when a wait returns, but programs count on it.
func (d *dispatcher) settle() {
	if !d.busy.Load() {
		return
	}
	d.mu.Lock()
	idle := d.idle
	d.mu.Unlock()
	select {
	case <-idle:
	case <-time.After(settleTime):
	}
}
