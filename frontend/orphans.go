package frontend

import (
	"sync"
	"time"

	"scoria/internal/host"
)

// orphans has, as keys, the queues that the application has released while their kernels may yet print.
var orphans sync.Map

// releaseGrace is how long the release of a queue gives its commands. OpenCL
// promises only a flush, but programs go on to use the results, or free their host memory.
const releaseGrace = 250 * time.Millisecond

// abandon lets the commands go on by themselves when the application lets go of the queue.
func (q *Queue) abandon() {
	_ = q.Flush() // A failure is reported to the context.
	q.watch(q.stream.Ticket())
	for start := time.Now(); q.busy() && time.Since(start) < releaseGrace; {
		host.Nap(releaseGrace / 1000)
	}
	if q.prints.Load() {
		orphans.Store(q, nil)
	}
}

// busy reports whether any command that is not held has yet to end.
func (q *Queue) busy() bool {
	q.recording.Lock()
	defer q.recording.Unlock()
	q.tracking.Lock()
	defer q.tracking.Unlock()
	return q.backlog.working || q.flight.first != nil
}

// HasOrphans reports whether FinishOrphans has anything to do.
func HasOrphans() bool {
	for range orphans.Range {
		return true
	}
	return false
}

// FinishOrphans waits for the output of released queues, which a program that exits expects.
func FinishOrphans() {
	for key := range orphans.Range {
		if q, _ := key.(*Queue); q.tryHold() {
			q.drain()
			q.drop()
		}
	}
}
