package vk

import (
	"cmp"
	"slices"
	"sync"
	"sync/atomic"
)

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
type importFilter struct {
	counts [4096]atomic.Int32
	live   atomic.Int64
}

const importBucketBits = 18

// buckets returns the first bucket of some memory, and how many it covers.
func (f *importFilter) buckets(host []byte) (first, count uint64) {
	a := hostAccess(host)
	first = a.start >> importBucketBits
	return first, min((a.end-1)>>importBucketBits-first+1, uint64(len(f.counts)))
}

func (f *importFilter) add(host []byte, n int32) {
	f.live.Add(int64(n))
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
