package frontend

import (
	"scoria/backend"
	"scoria/internal/trace"
	enum "scoria/packedenums"
)

// pollInterval is the number of commands after which a queue looks for finished
// ones, so that a program that never waits does not pile them up.
const pollInterval = 64

// flight has the commands that the stream has been given and that have not been seen to finish.
type flight struct {
	commandList
	issued uint64
	// hostParts counts the commands that the host has a part in.
	hostParts int
	// A goroutine is watching while commands up to the wanted ticket are in flight.
	watching bool
	wanted   backend.Ticket
}

// follow starts to track a command that has been recorded.
func (q *Queue) follow(c *command) (ticket backend.Ticket, crowded bool) {
	c.ticket = q.stream.Ticket()
	q.tracking.Lock()
	defer q.tracking.Unlock()
	f := &q.flight
	f.push(c)
	f.issued++
	if c.hasHostPart() {
		f.hostParts++
	}
	if c.event != nil {
		c.event.submit(c.ticket, f.hostParts == 0)
	}
	return c.ticket, f.issued%pollInterval == 0
}

// waitFor returns when the commands up to a ticket are complete.
func (q *Queue) waitFor(ticket backend.Ticket) error {
	err := q.stream.Wait(ticket)
	if err != nil {
		done, _ := q.stream.Poll()
		q.retire(done, err)
		return coded(err)
	}
	q.retire(ticket, nil)
	return nil
}

// drain returns when the commands that are not held are complete.
func (q *Queue) drain() {
	q.awaitBacklog(0)
	_ = q.waitFor(q.stream.Ticket()) // A failure is reported to the context.
}

// poll completes the commands that the device has finished.
func (q *Queue) poll() { q.retire(q.stream.Poll()) }

// retire completes the commands up to a ticket. If the stream is lost, it fails the rest.
func (q *Queue) retire(done backend.Ticket, lost error) {
	if print := q.Context.hooks.Print; print != nil {
		q.output.deliver(print)
	}
	finished, failed := q.takeFinished(done, lost)
	if failed {
		q.Context.report(coded(lost))
	}
	finished.dispose()
}

// takeFinished sets statuses under the lock, so that a wait never returns ahead
// of another goroutine that is retiring the same commands.
func (q *Queue) takeFinished(done backend.Ticket, lost error) (finished commandList, failed bool) {
	q.tracking.Lock()
	defer q.tracking.Unlock()
	f := &q.flight
	for f.first != nil && (f.first.ticket <= done || lost != nil) {
		c := f.pop()
		finished.push(c)
		if c.hasHostPart() {
			f.hostParts--
		}
		switch {
		case c.ticket > done:
			c.fail(enum.CodeOf(coded(lost)))
			failed = true
		case c.event != nil:
			c.event.complete(enum.Success)
			c.trace()
		}
	}
	return finished, failed
}

func (c *command) trace() {
	if c.queue.track == 0 {
		return
	}
	name := c.kind.String()
	if l := c.launch.function; l != nil {
		name = l.signature.Name
	}
	trace.Add(trace.Span{Track: c.queue.track, Category: "device", Name: name, Start: c.event.started, End: c.event.ended})
}

// watchHostParts is watch for every command, if any is not done without the host.
func (q *Queue) watchHostParts() {
	if q.hasHostParts() {
		q.watch(q.stream.Ticket())
	}
}

func (q *Queue) hasHostParts() bool {
	q.tracking.Lock()
	defer q.tracking.Unlock()
	return q.flight.hostParts > 0
}

// watch has the commands up to a ticket flushed and completed in the background.
func (q *Queue) watch(ticket backend.Ticket) {
	q.tracking.Lock()
	defer q.tracking.Unlock()
	f := &q.flight
	f.wanted = max(f.wanted, ticket)
	if f.watching || f.first == nil {
		return
	}
	f.watching = true
	q.hold()
	spawn(func() {
		defer q.drop()
		for next, ok := q.nextWatched(); ok; next, ok = q.nextWatched() {
			_ = q.waitFor(next) // A failure is reported to the context.
		}
	})
}

func (q *Queue) nextWatched() (backend.Ticket, bool) {
	q.tracking.Lock()
	defer q.tracking.Unlock()
	f := &q.flight
	f.watching = f.first != nil && f.first.ticket <= f.wanted
	if !f.watching {
		return 0, false
	}
	return f.first.ticket, true
}
