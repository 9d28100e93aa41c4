package vk

import (
	"slices"

	"scoria/backend/vk/vulkan"
)

// readbacks bring what a batch has written to where the application looks for it.
type readbacks struct {
	// stale is mapped memory to invalidate, and list the copies out of staging memory.
	stale []place
	list  []hostCopy
	// hull covers all their destinations.
	hull access
}

func hostAccess(host []byte) access {
	return access{start: addressOf(host), end: addressOf(host) + uint64(len(host)), write: true}
}

func (r *readbacks) cover(host []byte) {
	a := hostAccess(host)
	if r.hull.write {
		a.start, a.end = min(a.start, r.hull.start), max(a.end, r.hull.end)
	}
	r.hull = a
}

func (r *readbacks) add(c hostCopy) {
	r.cover(c.destination())
	r.list = append(r.list, c)
}

func (r *readbacks) addStale(p place) {
	r.cover(p.bytes())
	r.stale = append(r.stale, p)
}

func (r *readbacks) overlap(host []byte) bool {
	a := hostAccess(host)
	if !a.conflicts(r.hull) {
		return false
	}
	return slices.ContainsFunc(r.list, func(c hostCopy) bool { return a.conflicts(hostAccess(c.destination())) }) ||
		slices.ContainsFunc(r.stale, func(p place) bool { return a.conflicts(hostAccess(p.bytes())) })
}

// finish invalidates first, since a copy may go into a mapping.
func (r *readbacks) finish(vk *vulkan.Device) error {
	for _, p := range r.stale {
		if err := p.sync(vk.Invalidate); err != nil {
			return err
		}
	}
	for _, c := range r.list {
		c.run()
	}
	return nil
}

func (r *readbacks) reset() { *r = readbacks{stale: emptied(r.stale), list: emptied(r.list)} }
