package compiler

import (
	"sync"

	"scoria/compiler/ir"
)

// unit is one translation unit as a binary stores it. It belongs to one Compiler.
type unit struct {
	format        tag
	options       *options
	code          []byte
	specConstants map[uint32]uint64

	// The front end runs again only if the cache cannot supply what is asked of the unit.
	mu     sync.Mutex
	module *ir.Module
}

func newUnit(format tag, o *options, code []byte) *unit {
	return &unit{format: format, options: o.stored(), code: code}
}
