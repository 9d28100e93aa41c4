// Package freelist carves ranges out of large blocks in constant time. Free
// ranges are kept in lists by size class, and merge with their free neighbours.
package freelist

import "math/bits"

// Range is a part of the block that Owner stands for.
type Range[T any] struct {
	Owner        T
	Offset, Size uint64

	free         bool
	before, past *Range[T] // the neighbours in the block
	prev, next   *Range[T] // the neighbours in the size class
}

// Whole reports whether the range is all of its block.
func (r *Range[T]) Whole() bool { return r.before == nil && r.past == nil }

// Each power of two is divided into 1<<stepBits classes.
const (
	stepBits = 3
	classes  = 64 << stepBits
)

// List manages the ranges of any number of blocks. The zero value has none.
// If all sizes are multiples of some unit, so are all offsets.
type List[T any] struct {
	heads    [classes]*Range[T]
	occupied [classes / 64]uint64
	unused   *Range[T]
}

func classOf(size uint64) int {
	shift := max(bits.Len64(size)-1-stepBits, 0)
	return shift<<stepBits + int(size>>shift)
}

// Add adds a free block, and returns its one range.
func (l *List[T]) Add(owner T, size uint64) *Range[T] {
	r := l.node(Range[T]{Owner: owner, Size: size})
	l.link(r)
	return r
}

// Remove takes away a block, given its whole free range.
func (l *List[T]) Remove(r *Range[T]) {
	l.unlink(r)
	l.recycle(r)
}

// Take returns a range of exactly that size, or nil if it finds no room.
func (l *List[T]) Take(size uint64) *Range[T] {
	class := classOf(size)
	r := l.heads[class]
	if r == nil || r.Size < size {
		if r = l.firstFrom(class + 1); r == nil {
			return nil
		}
	}
	l.unlink(r)
	if r.Size > size {
		rest := l.node(Range[T]{Owner: r.Owner, Offset: r.Offset + size, Size: r.Size - size, before: r, past: r.past})
		if r.past != nil {
			r.past.before = rest
		}
		r.Size, r.past = size, rest
		l.link(rest)
	}
	return r
}

// Return frees a range, and returns the free range that it is now part of.
func (l *List[T]) Return(r *Range[T]) *Range[T] {
	if before := r.before; before != nil && before.free {
		l.unlink(before)
		r = before
		l.absorb(r)
	}
	if r.past != nil && r.past.free {
		l.unlink(r.past)
		l.absorb(r)
	}
	l.link(r)
	return r
}

// absorb extends r over the range past it.
func (l *List[T]) absorb(r *Range[T]) {
	gone := r.past
	r.Size, r.past = r.Size+gone.Size, gone.past
	if r.past != nil {
		r.past.before = r
	}
	l.recycle(gone)
}

func (l *List[T]) firstFrom(class int) *Range[T] {
	for ; class < classes; class = class&^63 + 64 {
		if rest := l.occupied[class/64] >> (class % 64); rest != 0 {
			return l.heads[class+bits.TrailingZeros64(rest)]
		}
	}
	return nil
}

func (l *List[T]) link(r *Range[T]) {
	class := classOf(r.Size)
	r.free, r.prev, r.next = true, nil, l.heads[class]
	if r.next != nil {
		r.next.prev = r
	}
	l.heads[class] = r
	l.occupied[class/64] |= 1 << (class % 64)
}

func (l *List[T]) unlink(r *Range[T]) {
	r.free = false
	if r.next != nil {
		r.next.prev = r.prev
	}
	if r.prev != nil {
		r.prev.next = r.next
		return
	}
	class := classOf(r.Size)
	if l.heads[class] = r.next; r.next == nil {
		l.occupied[class/64] &^= 1 << (class % 64)
	}
}

func (l *List[T]) node(value Range[T]) *Range[T] {
	r := l.unused
	if r == nil {
		r = new(Range[T])
	}
	l.unused, *r = r.next, value
	return r
}

func (l *List[T]) recycle(r *Range[T]) {
	*r = Range[T]{next: l.unused}
	l.unused = r
}
