package host

import (
	"runtime"
	"sync"
)

// Together calls first and, at the same time, as many of the others as there are threads for, up to two
// for each processor: they are short, and a second round costs more than sharing. The rest are not called. It returns when all that began have ended.
func Together(first func(), others []func()) {
	var group sync.WaitGroup
	defer group.Wait()
	// A host's thread may hold the dynamic linker's lock, for which the others could wait.
	if !OnHostThread() && hasArenaRoom() {
		for _, work := range others[:min(len(others), 2*runtime.GOMAXPROCS(0)-1)] {
			if !reserveThread() {
				break
			}
			group.Go(func() {
				defer releaseThread()
				unasked(work)
			})
		}
	}
	first()
}
