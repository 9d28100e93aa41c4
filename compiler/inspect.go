package compiler

import (
	"errors"

	"scoria/compiler/ir"
	"scoria/compiler/layout"
	"scoria/compiler/pipeline"
)

// KernelIR returns a kernel of an executable before any pass, and the module that it is in.
func (p *Program) KernelIR(name string) (module *ir.Module, kernel *ir.Func, err error) {
	defer conclude(&err, InvalidOperation, nil)
	e, ok := p.executable.(*builtinExecutable)
	if !ok {
		return nil, nil, errors.New("only executables of the built-in compiler have IR")
	}
	index, err := p.indexOf(name)
	if err != nil {
		return nil, nil, err
	}
	l, err := e.linked()
	if err != nil {
		return nil, nil, err
	}
	return l.module, l.module.Kernels()[index], nil
}

// LowerIR is Lower without the cache and with the IR checked after every pass. It also returns the IR that the shader was made from.
func (p *Program) LowerIR(name string, variant layout.Variant) (k *layout.Kernel, body *ir.Body, err error) {
	defer conclude(&err, LoweringFailure, nil)
	module, kernel, err := p.KernelIR(name)
	if err != nil {
		return nil, nil, err
	}
	library := p.compiler.toolchains[Builtin].(*builtinToolchain).library(strictest(p.units))
	options := pipeline.Options{Check: true, Dump: func(_, _ string, changed *ir.Body) { body = changed }}
	k, err = pipeline.New(module, library, p.compiler.target, options).Lower(kernel, variant)
	return k, body, err
}
