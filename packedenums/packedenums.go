// Package packedenums has OpenCL's constants as Go types.
//
// An enumeration is packed into a small dense integer at the C boundary, so that
// it can index a table: XFromCL packs, giving the zero value XInvalid for an
// unknown constant; ToCL unpacks; String gives the CL_ name. Bit fields and
// error codes keep OpenCL's values.
package packedenums

//go:generate go run scoria/tools/apigen -root ..

import (
	"fmt"
	"strings"
)

type constant struct {
	name string
	raw  uint32
}

// invalid is what ToCL gives for an XInvalid. No group uses it.
const invalid = 0x7fffffff

// find returns the index of a raw value in a group's table, or 0.
func find(table []constant, raw uint32) int {
	for i := range table {
		if table[i].raw == raw {
			return i
		}
	}
	return 0
}

func at(table []constant, i uint8) constant {
	if int(i) >= len(table) {
		return table[0]
	}
	return table[i]
}

func bitNames(table []constant, bits uint64) string {
	var names []string
	for _, c := range table {
		if uint64(c.raw) == bits {
			return c.name
		}
	}
	for _, c := range table {
		if mask := uint64(c.raw); mask != 0 && bits&mask == mask {
			names = append(names, c.name)
			bits &^= mask
		}
	}
	if bits != 0 || names == nil {
		names = append(names, fmt.Sprintf("%#x", bits))
	}
	return strings.Join(names, "|")
}
