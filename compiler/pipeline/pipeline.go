// Package pipeline runs the passes that turn a linked module's kernels into Vulkan compute shaders.
// table.go lists them by stage, with their conditions; order.go says why they come in that order.
package pipeline

import (
	"errors"
	"fmt"
	"sync"

	"scoria/compiler/analysis"
	"scoria/compiler/ir"
	"scoria/compiler/layout"
	"scoria/compiler/lower"
	"scoria/compiler/rewrite"
)

// MaxCallDepth bounds the nesting of calls.
const MaxCallDepth = 2000

// Options are aids to debugging. The zero value has none.
type Options struct {
	// Dump receives a kernel's code after each pass that changed it.
	Dump func(kernel, pass string, body *ir.Body)
	// Check checks the order of the passes, and the IR after each.
	Check bool
}

// Pipeline lowers the kernels of one program. It is safe for concurrent use.
type Pipeline struct {
	module  *ir.Module
	program *lower.Program
	options Options

	mu sync.Mutex
	// inlined holds each function's body at the stage ir.Inlined, or nil while that is being made.
	inlined  map[form]*ir.Body
	depth    int
	retained int
}

var orderError = sync.OnceValue(func() error { return checkOrder(rows(), constraints) })

// New returns the pipeline of a module that ir.Link returned and that is complete.
func New(module *ir.Module, library ir.Library, target layout.Target, options Options) *Pipeline {
	return &Pipeline{
		module: module, program: lower.NewProgram(module, library, &target), options: options,
		inlined: map[form]*ir.Body{},
	}
}

// Globals returns the initial value of the program's variables, or nil if it has none.
func (p *Pipeline) Globals() *layout.Data { return p.program.Globals() }

// Usage returns what a launch must know to choose a kernel's variant. Lower reuses the work.
func (p *Pipeline) Usage(kernel *ir.Func) (usage layout.Usage, err error) {
	defer ir.Catch(&err)
	body := p.inlineKernel(kernel)
	if usage = analysis.Summarize(body); !usage.Large {
		usage.Specializable = analysis.SpecializableArguments(body, &p.program.Target.Capabilities)
	}
	usage.SharesCalls = p.sharedForm(kernel).leastShared > 0 && !body.Contains(mayRound)
	return usage, nil
}

// Lower compiles one variant of a kernel. One that cannot be compiled with checks goes without them, and says so.
// One that cannot with shared calls, whose pointers are harder to trace, goes without those.
func (p *Pipeline) Lower(kernel *ir.Func, variant layout.Variant) (*layout.Kernel, error) {
	if result, err := p.lowerShared(kernel, variant); result != nil || err != nil && p.options.Check {
		return result, err
	}
	result, err := p.lower(form{Func: kernel}, variant, "")
	if err != nil && p.program.Target.ChecksKernels() {
		return p.lower(form{Func: kernel}, variant, "with checks it does not compile: "+err.Error())
	}
	return result, err
}

func (p *Pipeline) lower(kernel form, variant layout.Variant, unchecked string) (result *layout.Kernel, err error) {
	defer ir.Catch(&err)
	if p.options.Check && orderError() != nil {
		return nil, errors.Join(errors.New("internal error in the table of passes"), orderError())
	}
	k := p.program.NewKernel(p.inlineForm(kernel), variant)
	k.Inlined, k.Unchecked = p.inlineKernel, unchecked
	j := job{body: k.Body, kernel: k, target: k.Target, options: p.options}
	for _, s := range kernelStages {
		j.runStage(s)
	}
	if k.Out.Checks != nil {
		k.Out.Checks.ObservesGroups = !analysis.Summarize(p.inlineForm(kernel)).IgnoresGroups
	}
	return k.Emit()
}

func (p *Pipeline) inlineKernel(f *ir.Func) *ir.Body { return p.inlineForm(form{Func: f}) }

// inlineForm is inline for the outermost call, which takes the lock.
func (p *Pipeline) inlineForm(f form) *ir.Body {
	p.mu.Lock()
	defer p.mu.Unlock()
	if body := p.inlined[f]; body != nil {
		return body
	}
	if p.retained > rewrite.MaxInstructions {
		clear(p.inlined)
		p.retained = 0
	}
	return p.inline(f)
}

// inline returns a function's body, simplified and free of calls. The body is
// shared, and must not be changed. The caller holds the lock.
func (p *Pipeline) inline(declared form) *ir.Body {
	f := form{p.module.Definition(declared.Func), declared.leastShared}
	if f.Func == nil {
		ir.Fail(fmt.Errorf("function '%s' is not defined", declared.Name))
	}
	if f.leastShared > 0 {
		if whole := p.inline(form{Func: f.Func}); whole.Size() < 2*f.leastShared {
			return whole
		}
	}
	body, known := p.inlined[f]
	switch {
	case body != nil:
		return body
	case known:
		ir.Fail(fmt.Errorf("function '%s' is called recursively", f.Name))
	case p.depth == MaxCallDepth:
		ir.Fail(fmt.Errorf("calls nest deeper than the limit of %d", MaxCallDepth))
	case p.retained > 4*rewrite.MaxInstructions:
		ir.Fail(fmt.Errorf("inlining exceeds the limit of %d instructions", rewrite.MaxInstructions))
	}
	p.inlined[f] = nil
	p.depth++
	defer func() {
		p.depth--
		if p.inlined[f] == nil {
			delete(p.inlined, f)
		}
	}()
	if p.program.Target.ChecksKernels() {
		body = f.GenerateChecked()
	} else {
		body = f.Generate()
	}
	function := &lower.Function{Program: p.program, Body: body, LeastShared: f.leastShared}
	function.Inlined = func(callee *ir.Func) *ir.Body { return p.inline(form{callee, f.leastShared}) }
	j := job{body: body, function: function, target: function.Target, options: p.options}
	j.check("the front end")
	j.runStage(functionStage)
	body.Order()
	p.retained += body.NumValues()
	p.inlined[f] = body
	return body
}
