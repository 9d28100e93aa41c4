package frontend

import (
	"cmp"
	"slices"

	"scoria/backend"
)

// Memory that the application has released lasts until its commands end. A program that makes a temporary
// for each step, and never waits, would pile it up. So allocations wait while there is too much of it.

const (
	// reviewPeriod is how much is allocated between two looks at the released memory.
	reviewPeriod = 8 << 20
	// leastReleased may be in flight however small the allocations are, which keeps the device busy.
	leastReleased = 32 << 20
)

// limitReleased precedes an allocation.
func (c *Context) limitReleased(size uint64) {
	if c.allocated.Add(size) < reviewPeriod {
		return
	}
	c.allocated.Store(0)
	bound := max(leastReleased, min(2*size, c.Devices[0].Limits.MemorySize/8))
	for c.shrinkReleased(bound) {
	}
}

// shrinkReleased waits for some commands if over bound bytes are released, and reports whether to look again.
func (c *Context) shrinkReleased(bound uint64) (again bool) {
	var total uint64
	uses := map[*Queue][]lastUse{}
	c.eachQueue(func(q *Queue) {
		uses[q] = q.lastUsesOfReleased()
		for _, u := range uses[q] {
			total += u.size
		}
	})
	c.eachQueue(func(q *Queue) {
		if total <= bound || len(uses[q]) == 0 {
			return
		}
		var enough lastUse
		for _, enough = range uses[q] {
			if total -= enough.size; total <= bound {
				break
			}
		}
		if enough.mark > 0 {
			q.awaitIssue(enough.mark)
			again = true
		} else {
			_ = q.waitFor(enough.ticket) // A failure is reported to the context.
		}
	})
	return again
}

// A lastUse is the last command of a queue that uses some released memory.
type lastUse struct {
	size uint64
	// The command has a ticket if it is in flight, and else a mark for awaitIssue.
	ticket backend.Ticket
	mark   uint64
}

// lastUsesOfReleased lists them in order. It leaves out held commands, which may wait for the caller.
func (q *Queue) lastUsesOfReleased() (list []lastUse) {
	q.recording.Lock()
	defer q.recording.Unlock()
	q.tracking.Lock()
	defer q.tracking.Unlock()
	byMemory := map[*Memory]lastUse{}
	note := func(c *command, at lastUse) {
		for _, u := range c.uses {
			if root := u.memory.releasedRoot(); root != nil {
				at.size = root.Size
				byMemory[root] = at
			}
		}
	}
	for c := q.flight.first; c != nil; c = c.next {
		note(c, lastUse{ticket: c.ticket})
	}
	// The goroutine has taken one command off a backlog that it is working on.
	mark := q.backlog.issued + 1
	for c := q.backlog.first; c != nil; c = c.next {
		mark = min(mark+1, q.backlog.added)
		note(c, lastUse{mark: mark})
	}
	for _, u := range byMemory {
		list = append(list, u)
	}
	slices.SortFunc(list, func(a, b lastUse) int { return cmp.Or(cmp.Compare(a.mark, b.mark), cmp.Compare(a.ticket, b.ticket)) })
	return list
}

// releasedRoot returns the object that m is a view of, or m itself, if the application has released all up to that. Else it returns nil.
func (m *Memory) releasedRoot() *Memory {
	switch {
	case !m.released.Load():
		return nil
	case m.Parent != nil:
		return m.Parent.releasedRoot()
	}
	return m
}
