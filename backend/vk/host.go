package vk

import (
	"cmp"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"scoria/backend"
)

// hostCopy is a copy of a box of bytes by the host.
type hostCopy struct {
	dst, src     []byte
	dstAt, srcAt backend.Pitched
	size         backend.Extent
}

// One thread cannot keep up with a GPU's bus. copyGrain is the least that is worth waking another for.
const copyGrain = 512 << 10

var copyThreads = uint64(min(max(runtime.NumCPU()/2, 1), 8))

func copyHost(dst, src []byte) {
	if len(src) > 0 {
		at := tight(extentOf(src), 1)
		hostCopy{dst, src, at, at, extentOf(src)}.run()
	}
}

func (c hostCopy) destination() []byte { return c.dst[c.dstAt.Offset:c.dstAt.End(c.size)] }

func (c hostCopy) run() {
	c.size = merged(&c.dstAt, &c.srcAt, c.size)
	if threads := min(volume(c.size)/copyGrain, copyThreads); threads > 1 {
		c.runOn(threads)
		return
	}
	c.part(backend.Origin{}, c.size)
}

func (c hostCopy) runOn(threads uint64) {
	var wg sync.WaitGroup
	share := (volume(c.size) + threads - 1) / threads
	first := pieceSize(c.size, share)
	for at, piece := range pieces(c.size, share) {
		if at != (backend.Origin{}) {
			wg.Go(func() { c.part(at, piece) })
		}
	}
	c.part(backend.Origin{}, first)
	wg.Wait()
}

func (c hostCopy) part(at backend.Origin, size backend.Extent) {
	to, from := shifted(c.dstAt, at, 1), shifted(c.srcAt, at, 1)
	for z := range size[2] {
		for y := range size[1] {
			copy(c.dst[to.At(y, z):][:size[0]], c.src[from.At(y, z):])
		}
	}
}

// exposedBlocks are the blocks that applications have pointers into, by address.
type exposedBlocks struct {
	mu     sync.RWMutex
	blocks []*block
}

func (e *exposedBlocks) search(address uint64) (int, bool) {
	return slices.BinarySearchFunc(e.blocks, address, func(b *block, address uint64) int {
		return cmp.Compare(addressOf(b.mapped), address)
	})
}

func (e *exposedBlocks) add(b *block) {
	e.mu.Lock()
	defer e.mu.Unlock()
	i, _ := e.search(addressOf(b.mapped))
	e.blocks = slices.Insert(e.blocks, i, b)
}

func (e *exposedBlocks) remove(b *block) {
	e.mu.Lock()
	defer e.mu.Unlock()
	i, _ := e.search(addressOf(b.mapped))
	e.blocks = slices.Delete(e.blocks, i, i+1)
}

// find returns the place of host memory that lies within one block.
func (e *exposedBlocks) find(host []byte) (place, bool) {
	e.mu.RLock()
	defer e.mu.RUnlock()
	i, _ := e.search(addressOf(host) + 1)
	if i == 0 {
		return place{}, false
	}
	b := e.blocks[i-1]
	p := place{b, addressOf(host) - addressOf(b.mapped), uint64(len(host))}
	return p, p.offset+p.size <= uint64(len(b.mapped))
}

// importFilter counts the imports in each bucket of host addresses. It may
// mistake other memory for imported memory, but never the reverse.
type importFilter struct{ counts [4096]atomic.Int32 }

const importBucketBits = 18

// buckets returns the first bucket of some memory, and how many it covers.
func (f *importFilter) buckets(host []byte) (first, count uint64) {
	a := hostAccess(host)
	first = a.start >> importBucketBits
	return first, min((a.end-1)>>importBucketBits-first+1, uint64(len(f.counts)))
}

func (f *importFilter) add(host []byte, n int32) {
	first, count := f.buckets(host)
	for i := range count {
		f.counts[(first+i)%uint64(len(f.counts))].Add(n)
	}
}

func (f *importFilter) mayOverlap(host []byte) bool {
	first, count := f.buckets(host)
	for i := range count {
		if f.counts[(first+i)%uint64(len(f.counts))].Load() != 0 {
			return true
		}
	}
	return false
}
