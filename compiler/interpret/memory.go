package interpret

import (
	"fmt"
	"slices"

	"scoria/compiler/ir"
)

// An address has a region's number in its high word. The region starts near the
// middle of the low word's range, so that a pointer may stray to either side and come back.
const (
	regionShift   = 32
	fullAlignment = 1 << 31
	// maxMemory bounds what the interpreter allocates for one launch.
	maxMemory = 1 << 29
)

// A region is a variable or a buffer.
type region struct {
	space  ir.Space
	start  uint64
	bytes  []byte
	doubts []Doubt
	// history is for memory that work-items share.
	history map[int]*historyPage
}

// memory holds the regions that have addresses.
type memory struct {
	// regions has nil for those whose life is over.
	regions []*region
	// lasting is the number of regions up to the last one that outlives a group.
	lasting int
	// used counts bytes, of which usedByGroup are given back when the group ends.
	used, usedByGroup uint64
}

func newMemory() memory { return memory{regions: []*region{nil}, lasting: 1} }

func (m *memory) charge(space ir.Space, size uint64) {
	if size > maxMemory-m.used {
		ir.Fail(fmt.Errorf("%w of %d MiB", ErrTooLarge, maxMemory>>20))
	}
	m.used += size
	if space.IsSmall() {
		m.usedByGroup += size
	}
}

func (m *memory) newRegion(space ir.Space, size uint64, doubt Doubt) *region {
	m.charge(space, size)
	return &region{space: space, bytes: make([]byte, size), doubts: slices.Repeat([]Doubt{doubt}, int(size))}
}

// certain returns a region of given bytes, without an address.
func certain(bytes []byte) *region {
	return &region{space: ir.GlobalSpace, bytes: bytes, doubts: make([]Doubt, len(bytes))}
}

// add returns the address of a new region, which is aligned as asked and no better.
func (m *memory) add(r *region, alignment uint64) uint64 {
	r.start = uint64(len(m.regions))<<regionShift | fullAlignment | alignment
	m.regions = append(m.regions, r)
	if !r.space.IsSmall() {
		m.lasting = len(m.regions)
	}
	return r.start
}

// release ends the life of a private variable.
func (m *memory) release(address uint64) {
	size := uint64(len(m.regionAt(address).bytes))
	m.used, m.usedByGroup = m.used-size, m.usedByGroup-size
	m.regions[address>>regionShift] = nil
}

func (m *memory) releaseGroupMemory() {
	m.regions = slices.Delete(m.regions, m.lasting, len(m.regions))
	m.used, m.usedByGroup = m.used-m.usedByGroup, 0
}

func (m *memory) regionAt(address uint64) *region {
	if number := address >> regionShift; number < uint64(len(m.regions)) {
		return m.regions[number]
	}
	return nil
}

func sameRegion(a, b uint64) bool { return a>>regionShift == b>>regionShift }

func (r *region) read(offset int, t ir.Type, into []lane) {
	for i := range into {
		var x lane
		for n := range t.ElemSize() {
			x.bits |= uint64(r.bytes[offset]) << (8 * n)
			x.doubt = max(x.doubt, r.doubts[offset])
			offset++
		}
		into[i] = x
	}
}

func (r *region) write(offset int, t ir.Type, lanes []lane) {
	for _, x := range lanes {
		for n := range t.ElemSize() {
			r.bytes[offset], r.doubts[offset] = byte(x.bits>>(8*n)), x.doubt
			offset++
		}
	}
}
