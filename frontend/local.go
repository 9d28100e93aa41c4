package frontend

import (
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
