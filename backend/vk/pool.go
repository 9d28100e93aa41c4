package vk

import (
	"errors"
	"math/bits"
	"slices"
	"sync"

	"scoria/backend"
	"scoria/backend/vk/freelist"
	"scoria/backend/vk/vulkan"
	"scoria/internal/round"
)

// poolKind is a use of memory. Each has blocks of its own.
type poolKind int

const (
	localPool         poolKind = iota // buffers
	windowPool                        // device memory that the host writes, and reads only a few bytes of
	pinnedPool                        // host memory that applications see
	stagingPool                       // host memory that they do not
	sharedPool                        // shared virtual memory
	devicePointerPool                 // unified shared memory
	hostPointerPool                   // that of it which the host reaches
	imagePool                         // the first of one pool for each memory type
	poolKinds         = imagePool + 32
)

// Blocks double in size. What would fill most of the largest has a block to itself.
const (
	firstBlock   = 4 << 20
	largestBlock = 128 << 20
)

type poolRange = freelist.Range[*block]

// pool carves allocations out of blocks.
type pool struct {
	free freelist.List[*block]
	// size counts the bytes of the shared blocks.
	size uint64
	// idle has the empty blocks, which are kept since making one takes milliseconds.
	idle []*poolRange
}

type pools struct {
	sync.Mutex
	byKind [poolKinds]*pool
	// spare has the freed blocks of large allocations, oldest first. Programs
	// make and release the same large temporary again and again.
	spare []*block
}

// allocation is a place that must be freed.
type allocation struct {
	place
	// pool and taken are nil if the allocation has a block to itself.
	pool  *pool
	taken *poolRange
}

// allocate returns memory whose offset is a multiple of granule.
func (d *device) allocate(kind poolKind, size uint64) (allocation, error) {
	a, err := d.carve(kind, round.Up(size, granule))
	if outOfMemory(err) && d.trim() {
		a, err = d.carve(kind, round.Up(size, granule))
	}
	a.size = size
	return a, err
}

func outOfMemory(err error) bool {
	return err != nil && (errors.Is(err, backend.ErrOutOfDeviceMemory) || errors.Is(err, backend.ErrOutOfHostMemory))
}

func (d *device) carve(kind poolKind, size uint64) (allocation, error) {
	if size > largestBlock/2 {
		b, err := d.largeBlock(kind, size)
		return allocation{place: place{block: b}}, err
	}
	d.pools.Lock()
	defer d.pools.Unlock()
	p := d.pools.byKind[kind]
	if p == nil {
		p = new(pool)
		d.pools.byKind[kind] = p
	}
	r := p.free.Take(size)
	if r == nil {
		if err := d.grow(p, kind, size); err != nil {
			return allocation{}, err
		}
		r = p.free.Take(size)
	}
	if i := slices.Index(p.idle, r); i >= 0 {
		p.idle = slices.Delete(p.idle, i, i+1)
	}
	return allocation{place{block: r.Owner, offset: r.Offset}, p, r}, nil
}

// largeBlock returns a block for one allocation, a spare one if that wastes little.
func (d *device) largeBlock(kind poolKind, size uint64) (*block, error) {
	if b := d.takeSpare(kind, size); b != nil {
		return b, nil
	}
	b, err := d.newBlock(kind, size)
	if err != nil {
		return nil, err
	}
	// Shared memory would hold on to the process's addresses too.
	b.reusable = kind != sharedPool && kind != hostPointerPool
	return b, nil
}

func (d *device) takeSpare(kind poolKind, size uint64) *block {
	d.pools.Lock()
	defer d.pools.Unlock()
	for i, b := range slices.Backward(d.pools.spare) {
		if b.kind == kind && size <= b.length && b.length <= size+size/4 {
			d.pools.spare = slices.Delete(d.pools.spare, i, i+1)
			return b
		}
	}
	return nil
}

// spareBudget is the most that spare blocks hold.
func (d *device) spareBudget() uint64 { return min(d.info.MemorySize/16, 2<<30) }

// shrinkSpares frees the oldest spare blocks until at most keep bytes are left,
// and reports whether there were any.
func (d *device) shrinkSpares(keep uint64) bool {
	var held uint64
	for i, b := range slices.Backward(d.pools.spare) {
		if held += b.length; held > keep {
			d.freeBlock(b)
			d.pools.spare = slices.Delete(d.pools.spare, i, i+1)
		}
	}
	return held > keep
}

// grow adds a block with room for size bytes, a small one if memory is short.
func (d *device) grow(p *pool, kind poolKind, size uint64) error {
	ample := uint64(1) << bits.Len64(min(max(p.size, 2*size, firstBlock), largestBlock)-1)
	b, err := d.newBlock(kind, ample)
	if outOfMemory(err) {
		ample = size
		b, err = d.newBlock(kind, size)
	}
	if err != nil {
		return err
	}
	p.free.Add(b, ample)
	p.size += ample
	return nil
}

func (d *device) newBlock(kind poolKind, size uint64) (b *block, err error) {
	switch {
	case kind >= imagePool:
		b = new(block)
		err = d.backBlock(b, vulkan.Requirements{Size: size, Types: 1 << (kind - imagePool)}, deviceOnly, vulkan.External{})
	case kind == sharedPool:
		b, err = d.newSharedBlock(size)
	case kind == devicePointerPool:
		b, err = d.newDevicePointerBlock(size)
	case kind == hostPointerPool:
		b, err = d.newHostPointerBlock(size)
	default:
		wishes := [...]memoryWish{localPool: d.localWish(), windowPool: mappableLocal, pinnedPool: hostCached, stagingPool: hostCached}
		b, err = d.newBufferBlock(blockDesc{size: size, wish: wishes[kind]})
	}
	if err != nil {
		return nil, err
	}
	b.kind = kind
	forHost := kind == pinnedPool || kind == sharedPool || kind == hostPointerPool
	b.exposed = b.mapped != nil && (forHost || kind == localPool && !d.mapsByCopying())
	if b.exposed && b.coherent {
		d.exposed.add(b)
	}
	return b, nil
}

func (d *device) free(a allocation) {
	if a.block == nil {
		return
	}
	if a.pool == nil && (!a.reusable || a.length > d.spareBudget()) {
		d.freeBlock(a.block)
		return
	}
	d.pools.Lock()
	defer d.pools.Unlock()
	if a.pool == nil {
		d.pools.spare = append(d.pools.spare, a.block)
		d.shrinkSpares(d.spareBudget())
	} else if r := a.pool.free.Return(a.taken); r.Whole() {
		a.pool.idle = append(a.pool.idle, r)
		d.shrink(a.pool, largestBlock)
	}
}

// shrink frees the longest idle blocks until at most keep bytes are idle, and
// reports whether there were any.
func (d *device) shrink(p *pool, keep uint64) bool {
	var idle uint64
	for i, r := range slices.Backward(p.idle) {
		if idle += r.Size; idle > keep {
			p.size -= r.Size
			d.freeBlock(r.Owner)
			p.free.Remove(r)
			p.idle = slices.Delete(p.idle, i, i+1)
		}
	}
	return idle > keep
}

// trim frees all idle and spare blocks, and reports whether there were any.
func (d *device) trim() (freed bool) {
	d.pools.Lock()
	defer d.pools.Unlock()
	freed = d.shrinkSpares(0)
	for _, p := range d.pools.byKind {
		if p != nil && d.shrink(p, 0) {
			freed = true
		}
	}
	return freed
}

// allocateAligned returns memory whose offset, added to the base of its block, is aligned.
func (d *device) allocateAligned(kind poolKind, size, align uint64) (allocation, error) {
	a, err := d.allocate(kind, size+max(align, granule)-granule)
	if err == nil {
		a.offset, a.size = round.Up(a.address+a.offset, align)-a.address, size
	}
	return a, err
}
