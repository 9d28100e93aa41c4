package vk

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"scoria/backend"
	"scoria/internal/host"
	"scoria/internal/round"
)

// hostCopy is a copy of a box of bytes by the host.
type hostCopy struct {
	dst, src     []byte
	dstAt, srcAt backend.Pitched
	size         backend.Extent
	// onlyChanges leaves alone what is equal already.
	onlyChanges bool
}

const (
	// One thread cannot keep up with a GPU's bus, so helpers take grains of a
	// copy, one helper for each helperShare bytes.
	copyGrain   = 64 << 10
	helperShare = 256 << 10
	// A helper stays awake this long for the next piece of a transfer, since
	// waking it takes about as long as a piece does.
	helperPatience = uint64(300 * time.Microsecond)
)

var maxHelpers = min(runtime.NumCPU()-runtime.NumCPU()/4, 12) - 1

// copiers holds a token for each long copy by a goroutine that has no thread of the host's.
var copiers = make(chan struct{}, 2)

// inTurn does work that copies some bytes, and does not wait for the device.
// A long copy keeps a thread, so only a few go on in the background at once.
// The stream that sets up objects takes no token, as those who have one may wait for its lock.
func (s *stream) inTurn(size uint64, work func() error) error {
	if size >= helperShare && s != s.dev.setup.stream && !host.OnHostThread() {
		copiers <- struct{}{}
		defer func() { <-copiers }()
	}
	return work()
}

func copyHost(dst, src []byte) {
	if len(src) > 0 {
		at := tight(extentOf(src), 1)
		hostCopy{dst: dst, src: src, dstAt: at, srcAt: at, size: extentOf(src)}.run()
	}
}

func (c hostCopy) destination() []byte { return c.dst[c.dstAt.Offset:c.dstAt.End(c.size)] }

func (c hostCopy) run() {
	c.size = merged(&c.dstAt, &c.srcAt, c.size)
	if wanted := min(int(volume(c.size)/helperShare)-1, maxHelpers); wanted > 0 {
		c.share(copyGrain, wanted)
		return
	}
	c.part(backend.Origin{}, c.size)
}

func (c *hostCopy) part(at backend.Origin, size backend.Extent) {
	to, from := shifted(c.dstAt, at, 1), shifted(c.srcAt, at, 1)
	for z := range size[2] {
		dst, src := host.Rows{Bytes: c.dst[to.At(0, z):], Pitch: to.Row}, host.Rows{Bytes: c.src[from.At(0, z):], Pitch: from.Row}
		if c.onlyChanges {
			host.UpdateRows(dst, src, size[0], size[1])
		} else {
			host.CopyRows(dst, src, size[0], size[1])
		}
	}
}

// sharedCopy is a copy in grains, which go to whoever asks first. A helper that
// wakes late therefore delays nobody.
type sharedCopy struct {
	hostCopy
	grain, grid   backend.Extent
	taken, copied atomic.Uint64
	finished      sync.WaitGroup
}

// helpers work on the latest copy.
var helpers struct {
	job   atomic.Pointer[sharedCopy]
	awake atomic.Int64
}

func (c hostCopy) share(grain uint64, wanted int) {
	// Any panic must be the caller's, who can recover from it, and not a helper's.
	c.dst, c.src = c.dst[:c.dstAt.End(c.size)], c.src[:c.srcAt.End(c.size)]
	job := &sharedCopy{hostCopy: c, grain: pieceSize(c.size, grain)}
	for d, step := range job.grain {
		job.grid[d] = round.Up(c.size[d], step) / step
	}
	job.finished.Add(1)
	helpers.job.Store(job)
	for helpers.awake.Load() < int64(wanted) {
		helpers.awake.Add(1)
		go help()
	}
	for job.copyGrain() {
	}
	// The last grains are nearly done, unless their helpers have lost their cores.
	for end := backend.Now() + helperPatience; job.copied.Load() < volume(job.grid) && backend.Now() < end; {
	}
	job.finished.Wait()
	helpers.job.CompareAndSwap(job, nil)
}

func help() {
	defer helpers.awake.Add(-1)
	for last := backend.Now(); backend.Now() < last+helperPatience; {
		if job := helpers.job.Load(); job != nil && job.copyGrain() {
			last = backend.Now()
		}
	}
}

// copyGrain reports whether there was a grain left.
func (c *sharedCopy) copyGrain() bool {
	count := volume(c.grid)
	if c.taken.Load() >= count {
		return false
	}
	n := c.taken.Add(1) - 1
	if n >= count {
		return false
	}
	var at backend.Origin
	var size backend.Extent
	for d, step := range c.grain {
		at[d], n = n%c.grid[d]*step, n/c.grid[d]
		size[d] = min(step, c.size[d]-at[d])
	}
	c.part(at, size)
	if c.copied.Add(1) == count {
		c.finished.Done()
	}
	return true
}
