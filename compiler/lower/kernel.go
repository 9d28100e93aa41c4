// Package lower takes a kernel from what the front ends make to what emit accepts. It decides how
// a kernel gets its inputs, and fills in the layout.Kernel that tells the runtime.
// Each pass reports whether it changed the body; package pipeline has their order.
package lower

import (
	"scoria/compiler/emit"
	"scoria/compiler/ir"
	"scoria/compiler/layout"
)

// The limits of lowering, which keep its time and memory bounded.
const (
	// MaxPrivateSize bounds the bytes of arrays that one work-item keeps in memory.
	MaxPrivateSize = 1 << 20
	// MaxDataSize bounds the bytes of a program's variables and of a kernel's constants.
	MaxDataSize = 1 << 30
)

// Program is what the functions and kernels of one program share. Passes do not change it.
type Program struct {
	Target  *layout.Target
	module  *ir.Module
	library ir.Library
	globals *segment
}

// NewProgram returns the Program of a module that ir.Link returned and that is complete.
func NewProgram(module *ir.Module, library ir.Library, target *layout.Target) *Program {
	p := &Program{Target: target, module: module, library: library, globals: newSegment(module)}
	for _, g := range module.Globals {
		if g.Space == ir.GlobalSpace {
			p.globals.place(g)
		}
	}
	return p
}

// Globals returns the initial value of the program's variables, or nil if it has none.
func (p *Program) Globals() *layout.Data { return p.globals.data() }

// Function is a body on its way from ir.Source to ir.Inlined. That work is the same for every kernel and variant that calls it.
type Function struct {
	*Program
	Body *ir.Body
	// Inlined returns the finished body of a callee, which must not be changed.
	Inlined func(*ir.Func) *ir.Body
	// LeastShared, unless 0, is the size from which the calls of a function share one copy of it.
	LeastShared int
}

// Kernel is one variant of a kernel on its way from ir.Inlined to ir.Structured, with what passes have gathered about it.
type Kernel struct {
	*Program
	// Body is the entry point. It is empty until Arguments copies the kernel's function into it.
	Body    *ir.Body
	Variant layout.Variant
	Out     *layout.Kernel
	Shader  emit.Shader
	// Inlined is as in a Function, for a pass that calls the library.
	Inlined func(*ir.Func) *ir.Body
	// WholeWordLoads are narrow loads that must read the word that they are in.
	WholeWordLoads map[*ir.Value]bool
	// Unchecked, unless empty, says why the kernel is to get none of the checks that the target asks for.
	Unchecked string

	function  *ir.Body
	signature *layout.Signature
	subgroups layout.Subgroups
	inputs    inputTable
	constants *segment
	buffers   map[layout.Input]*ir.Buffer
}

// NewKernel starts on a variant of the kernel whose function, at the stage ir.Inlined, is given.
func (p *Program) NewKernel(function *ir.Body, variant layout.Variant) *Kernel {
	signature := function.Func.Kernel
	body := ir.NewBody(function.Func)
	body.Stage = ir.Inlined
	return &Kernel{
		Program: p, Body: body, Variant: variant,
		Out:       &layout.Kernel{Entry: emit.EntryPoint, ArgAccess: make([]layout.Access, len(signature.Args))},
		subgroups: p.Target.SubgroupsOf(signature, variant.SubgroupSize),
		function:  function, signature: signature, inputs: newInputTable(), constants: newSegment(p.module),
		buffers: map[layout.Input]*ir.Buffer{},
	}
}

// ConstantAddress returns the device address of a constant, which it adds to the kernel's if it is new.
func (k *Kernel) ConstantAddress(b *ir.Builder, g *ir.Global) *ir.Value {
	return b.BinaryInt(ir.OpAdd, k.field(b, layout.ConstantData, 0, ir.I64), int64(k.constants.place(g)))
}

// SubgroupSize returns the most work-items in one of the kernel's sub-groups.
func (k *Kernel) SubgroupSize() uint32 { return k.subgroups.Size }

// LimitGroupSize keeps launches from having groups of more work-items.
func (k *Kernel) LimitGroupSize(most uint32) {
	if most < k.Target.GroupLimit(k.Out) {
		k.Out.MaxGroupSize = most
	}
}

// Emit returns the finished kernel.
func (k *Kernel) Emit() (*layout.Kernel, error) {
	words, err := emit.Module(k.Body, k.Target, k.Shader)
	if err != nil {
		return nil, err
	}
	k.Out.SPIRV, k.Out.Constants = words, k.constants.data()
	return k.Out, nil
}
