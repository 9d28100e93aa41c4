package vk

import (
	"encoding/binary"
	"maps"
	"slices"
	"sync"

	"scoria/compiler/layout"
)

// pointerMap has the blocks of unified shared memory that are not mapped at their device addresses.
type pointerMap struct {
	mu     sync.Mutex
	ranges map[*block]layout.HostRange
	// encoded is nil if the ranges have changed since it was made.
	encoded []byte
}

// add notes a place, unless the host and the device agree on its address.
func (m *pointerMap) add(p place) {
	r := layout.HostRange{Host: addressOf(p.bytes()), Device: p.deviceAddress(), Size: p.size}
	if r.Host == r.Device {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.ranges == nil {
		m.ranges = map[*block]layout.HostRange{}
	}
	m.ranges[p.block], m.encoded = r, nil
}

func (m *pointerMap) remove(b *block) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if _, ok := m.ranges[b]; ok {
		delete(m.ranges, b)
		m.encoded = nil
	}
}

// bytes returns the input layout.PointerMap, which must not be changed.
func (m *pointerMap) bytes() []byte {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.encoded == nil {
		for _, word := range layout.EncodePointerMap(slices.Collect(maps.Values(m.ranges))) {
			m.encoded = binary.LittleEndian.AppendUint64(m.encoded, word)
		}
	}
	return m.encoded
}

// uploadPointerMap gives the launch the map as it is now, if its kernel needs one.
func (b *batch) uploadPointerMap() (err error) {
	l := &b.launch
	if !l.kernel.has(layout.PointerMap) {
		return nil
	}
	encoded := b.dev.pointers.bytes()
	if l.pointerMap, err = b.upload(uint64(len(encoded))); err == nil {
		copy(l.pointerMap.bytes(), encoded)
	}
	return err
}
