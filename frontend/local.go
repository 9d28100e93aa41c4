package frontend

import (
	"math/bits"

	"scoria/compiler/layout"
	"scoria/internal/round"
)

// absurdLocalSize is more than any device has, and keeps sums of sizes from overflowing.
const absurdLocalSize = 1 << 48

// localArgSize returns the local memory that an argument of some size takes: whole
// elements, and the padding that a driver may put before the kernel's next array.
func localArgSize(code *layout.Kernel, arg int, size uint64) uint64 {
	if size == 0 {
		return 0
	}
	element := uint64(1)
	for _, c := range code.SpecConstants {
		if c.Source == layout.ArgLocalLength && int(c.Index) == arg {
			element = uint64(max(c.Unit, 1))
		}
	}
	return round.Up(round.Up(min(size, absurdLocalSize), element), uint64(max(code.LocalAlignment, 1)))
}

// localMemory returns all the local memory that code needs with the kernel's present arguments.
func (k *Kernel) localMemory(code *layout.Kernel) uint64 {
	k.mu.Lock()
	defer k.mu.Unlock()
	size := uint64(code.LocalSize)
	for i := range k.args {
		size += localArgSize(code, i, k.args[i].LocalSize)
	}
	return size
}

// fitLocalArgs checks that the launch's local memory is within a limit. If there is room, it gives each
// local argument at least one vector's worth: other drivers round sizes up too, so programs get away
// with passing the size of a pointer.
func (l *launch) fitLocalArgs(code *layout.Kernel, limit uint64) (needed uint64, fits bool) {
	needed = uint64(code.LocalSize)
	for i := range l.Args {
		needed += localArgSize(code, i, l.Args[i].LocalSize)
	}
	const least = 16
	for i := range l.Args {
		arg := &l.Args[i]
		if arg.LocalSize == 0 || arg.LocalSize >= least {
			continue
		}
		if padded := needed + localArgSize(code, i, least) - localArgSize(code, i, arg.LocalSize); padded <= limit {
			arg.LocalSize, needed = least, padded
		}
	}
	return needed, needed <= limit
}

// shareLocalArgs rounds the launch's local arguments up as coarsely as a limit allows. The first few sets
// of sizes stay exact, since spare local memory lets fewer groups run at once.
func (l *launch) shareLocalArgs(exact *firstSizes, limit uint64) {
	var hash sizeHash
	for i := range l.Args {
		hash = hash.with(l.Args[i].LocalSize)
	}
	if exact.admit(hash) {
		return
	}
	for digits := 1; digits <= bits.Len64(limit); digits++ {
		needed := uint64(l.code.LocalSize)
		for i := range l.Args {
			needed += localArgSize(l.code, i, roundUpToDigits(l.Args[i].LocalSize, digits))
		}
		if needed > limit {
			continue
		}
		for i := range l.Args {
			l.Args[i].LocalSize = roundUpToDigits(l.Args[i].LocalSize, digits)
		}
		return
	}
}

// roundUpToDigits returns the next number that has no more than some significant binary digits.
func roundUpToDigits(n uint64, digits int) uint64 {
	return round.Up(n, 1<<max(bits.Len64(n)-digits, 0))
}
