// Package irgen turns a checked tree into an ir.Module. The module's functions
// generate their bodies on demand, from a tree that they only read.
package irgen

import (
	"math/bits"

	"scoria/compiler/ir"
	"scoria/compiler/openclc/source"
	"scoria/compiler/openclc/tree"
	"scoria/compiler/openclc/types"
)

// unit is what the bodies of one module share. It does not change once Module has returned.
type unit struct {
	positions  *source.Map
	floatFlags ir.Flags
	funcs      map[*tree.Func]*ir.Func
	globals    []*ir.Global
}

func (u *unit) position(pos source.Pos) ir.Position {
	if u.positions == nil {
		return ir.Position{}
	}
	return ir.Position(u.positions.Position(pos))
}

// Module returns the module of a unit that has no errors. positions may be nil. floatFlags go on all floating-point arithmetic.
func Module(checked *tree.Unit, positions *source.Map, floatFlags ir.Flags) *ir.Module {
	u := &unit{positions: positions, floatFlags: floatFlags, funcs: make(map[*tree.Func]*ir.Func, len(checked.Funcs))}
	m := &ir.Module{}
	for _, v := range checked.Statics {
		g := global(v)
		if u.globals = append(u.globals, g); v.Defined && (v.Linkage != ir.Internal || v.Space == types.Global) {
			m.Globals = append(m.Globals, g)
		}
	}
	for i, v := range checked.Statics {
		for _, r := range v.Refs {
			u.globals[i].Refs = append(u.globals[i].Refs, ir.Ref{Offset: r.Offset, Target: u.globals[r.Target.Index], Addend: r.Addend})
		}
	}
	for _, f := range checked.Funcs {
		u.funcs[f] = declare(f)
	}
	for _, f := range checked.Funcs {
		if f.Body == nil {
			continue
		}
		if u.define(f); f.Linkage != ir.Internal {
			m.Funcs = append(m.Funcs, u.funcs[f])
		}
	}
	return m
}

// tableAlignment is given to arrays that are large enough, since programs read
// tables of bytes through wider pointers, and other compilers let them.
const tableAlignment = 16

func global(v *tree.Var) *ir.Global {
	g := &ir.Global{
		Name: v.Name, Linkage: v.Linkage, Imported: !v.Defined, Space: v.Space.IR(),
		Size: max(v.Size(), len(v.Data)), Align: v.Alignment(), Init: v.Data,
	}
	if v.Kind == types.Array && g.Size > 0 && v.Space != types.Local {
		g.Align = max(g.Align, min(tableAlignment, 1<<(bits.Len(uint(g.Size))-1)))
	}
	return g
}

var privatePointer = ir.Pointer(ir.Private)

// declare gives a function that returns a struct a first parameter that says where to put it.
func declare(f *tree.Func) *ir.Func {
	if f.Builtin != nil {
		return f.Builtin
	}
	out := &ir.Func{Name: f.Name, Linkage: f.Linkage, Result: f.Type.Elem.IR(), Kernel: f.Kernel}
	if f.Type.Elem.IsAggregate() {
		out.Params = append(out.Params, privatePointer)
	}
	for _, p := range f.Type.Params {
		if p.IsAggregate() {
			out.Params = append(out.Params, privatePointer)
		} else {
			out.Params = append(out.Params, p.IR())
		}
	}
	return out
}

func (u *unit) define(f *tree.Func) {
	out := u.funcs[f]
	out.Emit = func(b *ir.Builder) { u.emit(f, b) }
	for _, call := range f.Calls {
		if call.Func.Builtin == nil {
			out.Callees = append(out.Callees, ir.Callee{Func: u.funcs[call.Func], Pos: u.position(call.At)})
		}
	}
	for _, v := range f.Uses {
		if !v.Defined {
			out.Imports = append(out.Imports, u.globals[v.Index])
		}
	}
}
