package vk

import (
	"sync/atomic"

	"scoria/internal/round"
)

// inventedAddresses stand in for device addresses where there are none. They reach no memory,
// but give kernels' pointers values that compare as they should and stay the same between launches.
type inventedAddresses struct{ used atomic.Uint64 }

// addressGap lies before each block, so that the end of one is not the start of the next, and none is null.
const addressGap = 1 << 16

// invent returns the address of a new block. None is ever used again.
func (a *inventedAddresses) invent(size uint64) uint64 {
	size = round.Up(size, addressGap)
	return a.used.Add(addressGap+size) - size
}
