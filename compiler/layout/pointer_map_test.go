package layout

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func mapped(words []uint64, tree PointerTree, pointer uint64) uint64 {
	entry := func(node uint64) uint64 { return words[node*PointerTrees+uint64(tree)] }
	node := uint64(1)
	for node < entry(0) {
		if pointer < entry(node) {
			node = 2 * node
		} else {
			node = 2*node + 1
		}
	}
	return pointer + entry(node)
}

func TestPointerMapMovesRangesAndTheirEnds(t *testing.T) {
	all := []HostRange{{500, 1000, 100}, {100, 3000, 50}, {150, 2000, 10}, {700, 2011, 1}, {900, 4000, 20}}
	for n := range len(all) + 1 {
		ranges, words := all[:n], EncodePointerMap(all[:n])
		for pointer := range uint64(5000) {
			toDevice, toHost := pointer, pointer
			for _, r := range ranges { // Of two that meet, the later in this list is the higher.
				if pointer-r.Host <= r.Size {
					toDevice = pointer - r.Host + r.Device
				}
				if pointer-r.Device <= r.Size {
					toHost = pointer - r.Device + r.Host
				}
			}
			assert.Equal(t, toDevice, mapped(words, ToDevice, pointer))
			assert.Equal(t, toHost, mapped(words, ToHost, pointer))
		}
	}
}
