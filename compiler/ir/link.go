package ir

import (
	"errors"
	"fmt"
	"slices"
)

// Link joins modules, which it leaves unchanged. The result may still lack
// definitions, as a library does; see CheckComplete.
func Link(modules ...*Module) (*Module, error) {
	out := &Module{funcs: map[string]*Func{}, globals: map[string]*Global{}}
	var errs []error
	for _, m := range modules {
		for _, f := range m.Funcs {
			if f.Emit != nil {
				errs = append(errs, define(out.funcs, &out.Funcs, f))
			}
		}
		for _, g := range m.Globals {
			if !g.Imported {
				errs = append(errs, define(out.globals, &out.Globals, g))
			}
		}
	}
	return out, errors.Join(errs...)
}

type symbol interface {
	*Func | *Global
	Aux
	linkage() Linkage
}

func (f *Func) linkage() Linkage   { return f.Linkage }
func (g *Global) linkage() Linkage { return g.Linkage }

func define[S symbol](table map[string]S, list *[]S, s S) error {
	if s.linkage() == Internal {
		*list = append(*list, s)
		return nil
	}
	old, exists := table[s.auxName()]
	switch {
	case !exists:
		*list = append(*list, s)
	case old == s || s.linkage() == Weak:
		return nil
	case old.linkage() == Weak:
		(*list)[slices.Index(*list, old)] = s
	default:
		return fmt.Errorf("error: '%s' is defined more than once", s.auxName())
	}
	table[s.auxName()] = s
	return nil
}

// Definition returns the function that a call of f reaches in a linked module, or nil.
func (m *Module) Definition(f *Func) *Func {
	if f.Emit != nil {
		return f
	}
	return m.funcs[f.Name]
}

// Variable returns the variable that g names in a linked module, or nil.
func (m *Module) Variable(g *Global) *Global {
	if def := m.globals[g.Name]; g.Imported || g.Linkage == Weak && def != nil {
		return def
	}
	return g
}

// Kernels returns the kernels in the order of their definitions.
func (m *Module) Kernels() []*Func {
	var kernels []*Func
	for _, f := range m.Funcs {
		if f.Kernel != nil && f.Emit != nil {
			kernels = append(kernels, f)
		}
	}
	return kernels
}

// CheckComplete reports what keeps a linked module's kernels from running:
// missing or mismatched definitions, and recursion. The error is a build log.
func (m *Module) CheckComplete() error {
	var errs []error
	for _, g := range m.Globals {
		for _, ref := range g.Refs {
			errs = append(errs, m.checkVariable(ref.Target, g.Name))
		}
	}
	type frame struct {
		f    *Func
		next int
	}
	active := map[*Func]bool{} // true while on the stack, false when done
	for _, kernel := range m.Kernels() {
		if _, seen := active[kernel]; seen {
			continue
		}
		active[kernel] = true
		for stack := []frame{{f: kernel}}; len(stack) > 0; {
			top := &stack[len(stack)-1]
			if top.next == len(top.f.Callees) {
				for _, g := range top.f.Imports {
					errs = append(errs, m.checkVariable(g, top.f.Name))
				}
				active[top.f] = false
				stack = stack[:len(stack)-1]
				continue
			}
			call := top.f.Callees[top.next]
			top.next++
			def := m.Definition(call.Func)
			onStack, seen := active[def]
			if err := checkCall(call, def, onStack); err != nil {
				errs = append(errs, err)
			} else if !seen {
				active[def] = true
				stack = append(stack, frame{f: def})
			}
		}
	}
	return errors.Join(errs...)
}

func (m *Module) checkVariable(g *Global, user string) error {
	if m.Variable(g) == nil {
		return fmt.Errorf("error: variable '%s', used by '%s', is not defined", g.Name, user)
	}
	return nil
}

func checkCall(call Callee, def *Func, recursive bool) error {
	var problem string
	switch {
	case def == nil:
		problem = "is not defined"
	case def.Result != call.Func.Result || !slices.Equal(def.Params, call.Func.Params):
		problem = "is defined with another type than it is declared with"
	case recursive:
		problem = "is called recursively, which OpenCL forbids"
	default:
		return nil
	}
	if call.Pos.Line == 0 {
		return fmt.Errorf("error: function '%s' %s", call.Func.Name, problem)
	}
	return fmt.Errorf("%s: error: function '%s' %s", call.Pos, call.Func.Name, problem)
}
