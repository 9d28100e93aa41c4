package compiler

import (
	"errors"

	"scoria/compiler/layout"
)

// toolchain is one of the two compilers. The chosen one compiles, and units go
// back to the one that made them, so that the binaries of both always load.
type toolchain interface {
	capabilities() *Capabilities
	compileSource(source string, o *options, headers map[string]string) (u *unit, log string, err error)
	compileIL(il *IL, o *options) (*unit, error)
	// link makes a library or an executable of units that are its own.
	link(kind Kind, units []*unit) (p *Program, log string, err error)
}

// executable is a toolchain's form of a linked program.
type executable interface {
	// usage and lower are about the kernel with that index in the summary.
	usage(index int) (layout.Usage, error)
	lower(index int, variant layout.Variant) (*layout.Kernel, error)
}

// summary is what an executable tells without lowering a kernel.
type summary struct {
	Kernels []*layout.Signature
	Globals *layout.Data
	// Warnings are those of linking, for the build log.
	Warnings string
}

// formats says which compiler makes each format of unit.
var formats = map[tag]Backend{tagSource: Builtin, tagSPIRV: Builtin, tagClspvBitcode: Clspv, tagClspvModule: Clspv}

// chosen returns the toolchain that compiles.
func (c *Compiler) chosen() toolchain { return c.toolchains[c.config.Backend] }

// link makes a library or an executable of one or more units.
func (c *Compiler) link(kind Kind, units []*unit) (*Program, string, error) {
	maker := formats[units[0].format]
	for _, u := range units {
		if formats[u.format] != maker {
			return nil, "", errors.New("code from clspv cannot be linked with code from the built-in compiler")
		}
	}
	return c.toolchains[maker].link(kind, units)
}
