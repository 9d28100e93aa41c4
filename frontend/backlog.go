package frontend

import (
	"scoria/backend"
	"scoria/internal/host"
)

// maxBacklog bounds the memory of a program that enqueues for ever and never waits.
const maxBacklog = 1 << 15

// A backlog has the commands that are ready, but could not be recorded without a wait for the
// device, and all that came after those. A goroutine records them in order, with no lock held.
type backlog struct {
	commandList
	// working says that the goroutine is running, and alone may record.
	working bool
	// added counts all commands so far, and issued those that the goroutine has finished with.
	added, issued uint64
	// progress, unless nil, is closed once issued has reached wanted.
	progress chan struct{}
	wanted   uint64
}

func (b *backlog) length() uint64 { return b.added - b.issued }

// postpone adds a command to the backlog. The caller holds q.recording.
func (q *Queue) postpone(c *command) {
	b := &q.backlog
	c.keepWaits()
	b.push(c)
	b.added++
	if !b.working {
		b.working = true
		q.hold()
		spawn(q.workOffBacklog)
	}
}

func (q *Queue) workOffBacklog() {
	defer q.drop()
	for c := q.nextInBacklog(0); c != nil; c = q.nextInBacklog(1) {
		if !q.issueLate(c, func() error { return q.record(c, backend.Patient) }) {
			c.dispose()
		}
		// No call is to come that would flush the command or notice its end.
		q.watch(q.stream.Ticket())
	}
}

// nextInBacklog counts the commands that were just issued. If there is no next one, it ends the work.
func (q *Queue) nextInBacklog(issued uint64) *command {
	q.recording.Lock()
	defer q.recording.Unlock()
	b := &q.backlog
	b.issued += issued
	if b.progress != nil && b.issued >= b.wanted {
		close(b.progress)
		b.progress = nil
	}
	c := b.pop()
	b.working = c != nil
	return c
}

// awaitBacklog returns when no more than some of the commands that are in the backlog now are left.
func (q *Queue) awaitBacklog(left uint64) {
	q.recording.Lock()
	mark := q.backlog.added - min(left, q.backlog.added)
	q.recording.Unlock()
	q.awaitIssue(mark)
}

// awaitIssue returns when some number of commands have left the backlog, in all.
func (q *Queue) awaitIssue(mark uint64) {
	for progress := q.progressTowards(mark); progress != nil; progress = q.progressTowards(mark) {
		host.Await(progress)
	}
}

// progressTowards returns nil if the mark has been reached.
func (q *Queue) progressTowards(mark uint64) <-chan struct{} {
	q.recording.Lock()
	defer q.recording.Unlock()
	b := &q.backlog
	if b.issued >= mark {
		return nil
	}
	if b.progress == nil {
		b.progress, b.wanted = make(chan struct{}), mark
	}
	b.wanted = min(b.wanted, mark)
	return b.progress
}
