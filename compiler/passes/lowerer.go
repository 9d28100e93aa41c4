// Package passes lowers a linked module's kernels to Vulkan compute shaders.
// Each file holds one pass or one analysis; pipeline.go lists the order.
package passes

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"scoria/compiler/emit"
	"scoria/compiler/ir"
	"scoria/compiler/layout"
)

// The limits of lowering, which keep its time and memory bounded.
const (
	// MaxInstructions bounds a kernel once its calls are inlined.
	MaxInstructions = 1 << 20
	// MaxCallDepth bounds the nesting of calls.
	MaxCallDepth = 2000
	// MaxPrivateSize bounds the bytes of arrays that one work-item keeps in memory.
	MaxPrivateSize = 1 << 20
	// MaxDataSize bounds the bytes of a program's variables and of a kernel's constants.
	MaxDataSize = 1 << 30
)

// Options are aids to debugging. The zero value has none.
type Options struct {
	// Dump receives a kernel's code after each pass that changed it.
	Dump func(kernel, pass string, body *ir.Body)
	// Check runs the IR checker after every pass.
	Check bool
}

// Lowerer lowers the kernels of one program. It is safe for concurrent use.
type Lowerer struct {
	module   *ir.Module
	library  ir.Library
	target   layout.Target
	options  Options
	disabled []string
	globals  *segment

	mu sync.Mutex
	// prepared holds each function's body with its calls inlined, or nil while that is being made.
	prepared map[*ir.Func]*ir.Body
	depth    int
	retained int
}

// NewLowerer returns a Lowerer for a module that ir.Link returned and that is complete.
func NewLowerer(module *ir.Module, library ir.Library, target layout.Target, options Options) *Lowerer {
	l := &Lowerer{
		module: module, library: library, target: target, options: options,
		disabled: strings.Split(target.DisabledPasses, ","),
		globals:  newSegment(module),
		prepared: map[*ir.Func]*ir.Body{},
	}
	for _, g := range module.Globals {
		if g.Space == ir.GlobalSpace {
			l.globals.place(g)
		}
	}
	return l
}

// Globals returns the initial value of the program's variables, or nil if it has none.
func (l *Lowerer) Globals() *layout.Data { return l.globals.data() }

// Lower compiles one kernel.
func (l *Lowerer) Lower(kernel *ir.Func, variant layout.Variant) (result *layout.Kernel, err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case failure:
			result, err = nil, fmt.Errorf("kernel '%s': %w", kernel.Name, r.error)
		default:
			panic(r)
		}
	}()
	u := l.newKernel(kernel, variant)
	u.run(kernelPasses)
	u.out.Constants = u.constants.data()
	u.out.SPIRV, err = emit.Module(u.f, &l.target, u.shader)
	if err != nil {
		fail("%w", err)
	}
	return u.out, nil
}

// failure unwinds to Lower from a pass that cannot go on.
type failure struct{ error }

func fail[T any](format string, arg T) { panic(failure{fmt.Errorf(format, arg)}) }

// failAt reports something about an instruction that the target cannot do.
func failAt(v *ir.Value, problem string) {
	if v.Pos != nil {
		problem = v.Pos.String() + ": error: " + problem
	}
	fail("%s", problem)
}

// unit is a function on its way through the passes.
type unit struct {
	*Lowerer
	f *ir.Body
	// kernelState is nil for a function that is being prepared for inlining.
	*kernelState
}

// kernelState is what the passes gather about the kernel being lowered.
type kernelState struct {
	signature *layout.Signature
	variant   layout.Variant
	out       *layout.Kernel
	shader    emit.Shader
	inputs    inputTable
	constants *segment
}

func (l *Lowerer) newKernel(kernel *ir.Func, variant layout.Variant) *unit {
	sig := kernel.Kernel
	return &unit{Lowerer: l, f: ir.NewBody(kernel), kernelState: &kernelState{
		signature: sig, variant: variant,
		out:       &layout.Kernel{Entry: emit.EntryPoint, ArgAccess: make([]layout.Access, len(sig.Args))},
		inputs:    newInputTable(),
		constants: newSegment(l.module),
	}}
}

// run applies a list of passes, and reports whether any changed the body.
func (u *unit) run(passes []pass) bool {
	changed := false
	for _, p := range passes {
		if p.optional && slices.Contains(u.disabled, p.name) || !p.run(u) {
			continue
		}
		changed = true
		if u.options.Dump != nil && u.kernelState != nil {
			u.options.Dump(u.f.Func.Name, p.name, u.f)
		}
		u.check(p.name)
	}
	return changed
}

func (u *unit) check(stage string) {
	if !u.options.Check {
		return
	}
	if err := ir.Check(u.f); err != nil {
		fail("internal error %w", fmt.Errorf("after %s: %w", stage, err))
	}
}

// prepareKernel is prepare for the first call of a lowering, which takes the lock.
func (l *Lowerer) prepareKernel(f *ir.Func) *ir.Body {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.retained > MaxInstructions {
		clear(l.prepared)
		l.retained = 0
	}
	return l.prepare(f)
}

// prepare returns f's body, simplified and free of calls. The body is shared,
// and must not be changed. The caller holds the lock.
func (l *Lowerer) prepare(declared *ir.Func) *ir.Body {
	f := l.module.Definition(declared)
	if f == nil {
		fail("function '%s' is not defined", declared.Name)
	}
	body, known := l.prepared[f]
	switch {
	case body != nil:
		return body
	case known:
		fail("function '%s' is called recursively", f.Name)
	case l.depth == MaxCallDepth:
		fail("calls nest deeper than the limit of %d", MaxCallDepth)
	case l.retained > 4*MaxInstructions:
		fail("inlining exceeds the limit of %d instructions", MaxInstructions)
	}
	l.prepared[f] = nil
	l.depth++
	defer func() {
		l.depth--
		if l.prepared[f] == nil {
			delete(l.prepared, f)
		}
	}()
	u := &unit{Lowerer: l, f: f.Generate()}
	u.check("the front end")
	u.run(functionPasses)
	u.f.Order()
	l.retained += u.f.NumValues()
	l.prepared[f] = u.f
	return u.f
}
