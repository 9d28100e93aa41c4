package frontend

import (
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestAddressMapAgreesWithAnArray(t *testing.T) {
	const slots, slotSize = 32, 8
	rapid.Check(t, func(t *rapid.T) {
		var (
			a     addressMap
			model [slots]*Memory
		)
		for _, slot := range rapid.SliceOf(rapid.Uint64Range(0, slots-1)).Draw(t, "toggled") {
			if model[slot] == nil {
				require.Nil(t, a.remove(slot*slotSize))
				model[slot] = &Memory{Size: 1 + slot%slotSize}
				a.add(slot*slotSize, model[slot])
			} else {
				require.Same(t, model[slot], a.remove(slot*slotSize))
				model[slot] = nil
			}
		}
		for address := range uint64(slots * slotSize) {
			got, offset := a.find(address)
			if want := model[address/slotSize]; want != nil && address%slotSize < want.Size {
				require.Same(t, want, got)
				require.Equal(t, address%slotSize, offset)
			} else {
				require.Nil(t, got)
			}
		}
	})
}
