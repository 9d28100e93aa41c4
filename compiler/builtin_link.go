package compiler

import (
	"errors"
	"fmt"
	"sync"

	"scoria/compiler/builtins"
	"scoria/compiler/ir"
	"scoria/compiler/layout"
	"scoria/compiler/openclc"
	"scoria/compiler/pipeline"
	"scoria/compiler/spirv/spv"
	"scoria/compiler/spirv/tools"
)

// builtinExecutable lowers kernels from IR, which it makes only when the cache lacks something.
type builtinExecutable struct {
	program *Program
	linked  func() (*linked, error)
}

// linked is the IR of an executable.
type linked struct {
	module   *ir.Module
	pipeline *pipeline.Pipeline
}

func (t *builtinToolchain) link(kind Kind, units []*unit) (*Program, string, error) {
	p := t.newProgram(kind, units)
	p.dumpUnits()
	var err error
	if kind == Library {
		_, err = t.join(units)
	} else {
		err = t.makeExecutable(p)
	}
	if err != nil {
		return nil, "", err
	}
	return p, p.summary.Warnings, nil
}

func (t *builtinToolchain) makeExecutable(p *Program) error {
	e := &builtinExecutable{program: p, linked: sync.OnceValues(func() (*linked, error) { return t.linkIR(p) })}
	p.executable = e
	entry := t.shelves.summaries.entry(t.Compiler, p.id())
	if cached := entry.load(); cached != nil {
		p.summary, p.builtBefore = *cached, true
		return nil
	}
	l, err := e.linked()
	if err != nil {
		return err
	}
	for _, f := range l.module.Kernels() {
		p.summary.Kernels = append(p.summary.Kernels, f.Kernel)
	}
	p.summary.Globals = l.pipeline.Globals()
	if !t.target.DeviceAddresses {
		if p.summary.Warnings, err = e.checkAddresses(l); err != nil {
			return err
		}
	}
	entry.save(&p.summary)
	return nil
}

func (t *builtinToolchain) join(units []*unit) (*ir.Module, error) {
	modules := make([]*ir.Module, len(units))
	for i, u := range units {
		var err error
		if modules[i], err = t.translate(u); err != nil {
			return nil, err
		}
	}
	module, err := ir.Link(modules...)
	if err != nil {
		return nil, linkerDiagnostics(err)
	}
	return module, nil
}

// linkerDiagnostics marks an error of the IR's linker, which words them for the build log.
func linkerDiagnostics(err error) error { return &diagnostics{cause: err, text: err.Error() + "\n"} }

func (t *builtinToolchain) linkIR(p *Program) (*linked, error) {
	module, err := t.join(p.units)
	if err != nil {
		return nil, err
	}
	if err := module.CheckComplete(); err != nil {
		return nil, linkerDiagnostics(err)
	}
	options := pipeline.Options{Check: t.config.Check, Dump: p.passDumper()}
	return &linked{module, pipeline.New(module, t.library(strictest(p.units)), t.target, options)}, nil
}

// strictest returns the library options that satisfy every unit. Once functions
// are inlined, an instruction no longer knows which unit it came from.
func strictest(units []*unit) builtins.Options {
	relaxations := unsafeMath | finiteMath | denormsAreZero
	var demands flag
	var version openclc.Version
	for _, u := range units {
		relaxations &= u.options.flags
		demands |= u.options.flags & correctlyRounded
		version = max(version, u.options.version)
	}
	all := options{flags: relaxations | demands, version: version}
	return all.library()
}

func (e *builtinExecutable) usage(index int) (usage layout.Usage, err error) {
	p := e.program
	entry := p.compiler.shelves.usages.entry(p.compiler, p.id(), fmt.Append(nil, index))
	if cached := entry.load(); cached != nil {
		return *cached, nil
	}
	l, err := e.linked()
	if err == nil {
		usage, err = l.pipeline.Usage(l.module.Kernels()[index])
	}
	if err == nil && !p.compiler.target.Provisional.Holds() {
		entry.save(&usage)
	}
	return usage, err
}

func (e *builtinExecutable) lower(index int, variant layout.Variant) (*layout.Kernel, error) {
	p := e.program
	entry := p.compiler.shelves.kernels.entry(p.compiler, p.id(), fmt.Appendf(nil, "%d %#v", index, variant))
	if cached := entry.load(); cached != nil {
		return cached, nil
	}
	l, err := e.linked()
	if err != nil {
		return nil, err
	}
	f := l.module.Kernels()[index]
	k, err := l.pipeline.Lower(f, variant)
	if err != nil {
		return nil, err
	}
	if k.Checks != nil {
		quotePlaces(k.Checks, p.units)
	}
	p.dumpSPIRV(f.Name, k.SPIRV)
	if p.compiler.config.Check {
		if err := p.compiler.validate(k); err != nil {
			return nil, err
		}
	}
	if !p.compiler.target.Provisional.Holds() {
		entry.save(k)
	}
	return k, nil
}

// validate checks a lowered kernel with SPIRV-Tools, if this build includes them.
func (c *Compiler) validate(k *layout.Kernel) error {
	err := tools.Validate(k.SPIRV, tools.VulkanFor(max(c.target.SPIRVVersion, k.SPIRV[spv.HeaderVersion])))
	if err != nil && !errors.Is(err, tools.ErrUnavailable) {
		return fmt.Errorf("internal compiler error: the Vulkan module is invalid: %w", err)
	}
	return nil
}
