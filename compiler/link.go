package compiler

import (
	"errors"
	"slices"
	"sync"

	"scoria/compiler/builtins"
	"scoria/compiler/ir"
	"scoria/compiler/layout"
	"scoria/compiler/passes"
)

// summary is what an executable tells without lowering a kernel.
type summary struct {
	Kernels []*layout.Signature
	Globals *layout.Data
}

// linked is the IR of an executable.
type linked struct {
	module  *ir.Module
	lowerer *passes.Lowerer
}

// link makes a library or an executable of units.
func (c *Compiler) link(kind Kind, units []*unit) (*Program, string, error) {
	if !slices.ContainsFunc(units, func(u *unit) bool { return u.format != tagClspvBitcode && u.format != tagClspvModule }) {
		return c.linkWithClspv(kind, units)
	}
	if !c.target.DeviceAddresses {
		return nil, "", errors.New("the built-in compiler needs buffer device addresses, which the device lacks")
	}
	p := c.newProgram(kind, units)
	p.dumpUnits()
	if kind == Library {
		if _, err := c.join(units); err != nil {
			return nil, "", err
		}
		return p, "", nil
	}
	p.linked = sync.OnceValues(p.linkIR)
	p.lower = p.lowerIR
	entry := c.entry("summary", p.id())
	if entry.load(&p.summary) {
		return p, "", nil
	}
	l, err := p.linked()
	if err != nil {
		return nil, "", err
	}
	for _, f := range l.module.Kernels() {
		p.summary.Kernels = append(p.summary.Kernels, f.Kernel)
	}
	p.summary.Globals = l.lowerer.Globals()
	entry.save(p.summary)
	return p, "", nil
}

func (c *Compiler) join(units []*unit) (*ir.Module, error) {
	modules := make([]*ir.Module, len(units))
	for i, u := range units {
		var err error
		if modules[i], err = c.translate(u); err != nil {
			return nil, err
		}
	}
	return ir.Link(modules...)
}

func (p *Program) linkIR() (*linked, error) {
	c := p.compiler
	module, err := c.join(p.units)
	if err != nil {
		return nil, err
	}
	if err := module.CheckComplete(); err != nil {
		return nil, err
	}
	library, err := strictest(p.units)
	if err != nil {
		return nil, err
	}
	options := passes.Options{Check: c.config.Check, Dump: p.passDumper()}
	return &linked{module, passes.NewLowerer(module, c.library(library), c.target, options)}, nil
}

// strictest returns the library options that satisfy every unit. Once functions
// are inlined, an instruction no longer knows which unit it came from.
func strictest(units []*unit) (builtins.Options, error) {
	const relaxations = unsafeMath | finiteMath | denormsAreZero
	all := options{flags: relaxations}
	for _, u := range units {
		o, err := parseOptions(u.options, compiling)
		if err != nil {
			return builtins.Options{}, err
		}
		all.flags = all.flags&o.flags&relaxations | (all.flags|o.flags)&correctlyRounded
		all.version = max(all.version, o.version)
	}
	return all.library(), nil
}
