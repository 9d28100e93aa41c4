package shrink

import (
	"context"
	"sync"
)

// first returns the least index below count for which test holds, or -1. It
// runs several tests at once, and cancels those that can no longer matter.
func first(ctx context.Context, count, jobs int, test func(context.Context, int) bool) int {
	var mu sync.Mutex
	var cancels []context.CancelFunc
	found := count
	take := func() (context.Context, int, bool) {
		mu.Lock()
		defer mu.Unlock()
		index := len(cancels)
		if index >= found || ctx.Err() != nil {
			return nil, 0, false
		}
		own, cancel := context.WithCancel(ctx)
		cancels = append(cancels, cancel)
		return own, index, true
	}
	finish := func(index int, holds bool) {
		mu.Lock()
		defer mu.Unlock()
		cancels[index]()
		if holds && index < found {
			found = index
			for _, cancel := range cancels[index:] {
				cancel()
			}
		}
	}
	var workers sync.WaitGroup
	for range max(jobs, 1) {
		workers.Go(func() {
			for own, index, ok := take(); ok; own, index, ok = take() {
				finish(index, test(own, index))
			}
		})
	}
	workers.Wait()
	if found == count {
		return -1
	}
	return found
}
