package spirv

import (
	"fmt"
	"slices"
	"sync"

	"scoria/compiler/ir"
	"scoria/compiler/spirv/spv"
)

// Options say how to read a module.
type Options struct {
	// Library supplies OpenCL.std and the other instructions that are built-in
	// functions in OpenCL C. Only bodies use it.
	Library ir.Library
	// Import, if set, may supply a function that the module imports.
	Import func(name string) *ir.Func
	// FloatFlags is given to floating-point arithmetic. Zero means no contraction.
	FloatFlags ir.Flags
	// SpecConstants overrides the bits of specialisation constants, by SpecId.
	SpecConstants map[uint32]uint64
	// UniformGroups makes kernels require a global size that the local size divides.
	UniformGroups bool
}

// Module is a File with its types, variables and functions declared. It is safe for concurrent use.
type Module struct {
	*File
	options Options
	types   map[uint32]*typ
	globals map[uint32]*ir.Global
	funcs   map[uint32]*function
	exports map[string]*ir.Func
	// variables has the globals in the order of their definitions.
	variables []*ir.Global

	mu sync.Mutex
	// tables holds the aggregate constants that bodies have asked for.
	tables   map[uint32]*ir.Global
	dataSize int
}

// function is a function's declaration. An aggregate result is returned through an extra first parameter.
type function struct {
	*ir.Func
	result *typ
	params []spv.Inst
	body   []uint32
}

// Open declares everything in the module, and reads no function.
func (f *File) Open(options Options) (m *Module, err error) {
	defer catch(&err)
	module := &Module{
		File: f, options: options,
		types: map[uint32]*typ{}, globals: map[uint32]*ir.Global{}, tables: map[uint32]*ir.Global{},
		funcs: make(map[uint32]*function, len(f.functions)), exports: make(map[string]*ir.Func, len(f.functions)),
	}
	for _, in := range spv.Instructions(f.declarations) {
		module.declare(in)
	}
	for _, s := range f.functions {
		module.declareFunction(f.words[s.start:s.end])
	}
	return module, nil
}

func (m *Module) declare(in spv.Inst) {
	switch op := in.Op(); {
	case op == spv.OpMemoryModel:
		if spv.AddressingModel(in[1]) != spv.AddressingModelPhysical64 || spv.MemoryModel(in[2]) != spv.MemoryModelOpenCL {
			failf("the module is not for OpenCL with 64-bit addresses (Physical64)")
		}
	case op == spv.OpExecutionMode && spv.ExecutionMode(in[2]) == spv.ExecutionModeContractionOff:
		m.options.FloatFlags &^= ir.Contract
	case op == spv.OpVariable:
		m.declareVariable(in)
	case spv.OpTypeVoid <= op && op <= spv.OpTypeForwardPointer:
		m.declareType(in)
	}
}

// linkage returns the name and the linkage of a variable or a function.
func (m *Module) linkage(id uint32) (name string, linkage ir.Linkage, imported bool) {
	in := m.decoration(id, spv.DecorationLinkageAttributes)
	if in == nil {
		if name = m.name(id); name == "" {
			name = fmt.Sprint("unnamed", id)
		}
		return name, ir.Internal, false
	}
	name, next := in.Text(3)
	kind := spv.LinkageType(at(in, next))
	if kind == spv.LinkageTypeLinkOnceODR {
		return name, ir.Weak, false
	}
	return name, ir.External, kind == spv.LinkageTypeImport
}

func (m *Module) declareVariable(in spv.Inst) {
	id := in.Result()
	if m.decoration(id, spv.DecorationBuiltIn) != nil {
		return
	}
	pointer := m.typeOf(in.Type())
	t := m.pointee(pointer)
	g := &ir.Global{Space: pointer.ir.Space, Size: t.size, Align: m.alignment(id, t)}
	g.Name, g.Linkage, g.Imported = m.linkage(id)
	if g.Space == ir.Private || g.Space == ir.Generic {
		failf("the variable %q is in storage class %v", g.Name, spv.StorageClass(in[3]))
	}
	m.globals[id] = g
	m.variables = append(m.variables, g)
	if len(in) > 4 && g.Space != ir.Local {
		m.initialise(g, in[4])
	}
}

// alignment returns the alignment of the variable id, which holds a t.
func (m *Module) alignment(id uint32, t *typ) int {
	asked, _ := m.literal(id, spv.DecorationAlignment)
	return max(t.align, int(asked&-asked))
}

func (m *Module) declareFunction(words []uint32) {
	f, id := &function{Func: &ir.Func{}, result: m.typeOf(words[1])}, words[2]
	if f.result.aggregate {
		f.Params = append(f.Params, ir.Pointer(ir.Private))
	} else {
		f.Result = f.result.ir
	}
	for offset, in := range spv.Instructions(words) {
		if in.Op() == spv.OpLabel {
			f.body = words[offset:]
			break
		}
		if in.Op() == spv.OpFunctionParameter {
			f.params = append(f.params, in)
			f.Params = append(f.Params, m.typeOf(in.Type()).ir)
		}
	}
	f.Name, f.Linkage, _ = m.linkage(id)
	m.funcs[id] = f
	switch {
	case f.body != nil:
		f.Emit = func(b *ir.Builder) { m.newReader(b).function(f) }
		if f.Linkage != ir.Internal {
			m.exports[f.Name] = f.Func
		}
	case m.options.Import != nil:
		if supplied := m.options.Import(f.Name); supplied != nil {
			f.Func = supplied
		}
	}
}

// Export returns the function that the module exports under that name, or nil.
func (m *Module) Export(name string) *ir.Func { return m.exports[name] }

// IR checks every function and returns the module for linking. It is called at most once.
func (m *Module) IR() (module *ir.Module, err error) {
	defer catch(&err)
	out := &ir.Module{Globals: m.variables}
	for _, s := range m.functions {
		if f := m.funcs[m.words[s.start+2]]; f.body != nil {
			survey(f.Func)
			out.Funcs = append(out.Funcs, f.Func)
		}
	}
	for _, entry := range m.entryPoints {
		out.Funcs = append(out.Funcs, m.kernel(entry))
	}
	return out, nil
}

// survey reads a function once, to find its faults and list what it refers to.
func survey(f *ir.Func) {
	body := f.Generate()
	if err := ir.Check(body); err != nil {
		failf("the function %q is invalid: %v", f.Name, err)
	}
	called := map[*ir.Func]bool{}
	noteImport := func(v *ir.Value) {
		if g, ok := v.Aux.(*ir.Global); ok && g.Imported && !slices.Contains(f.Imports, g) {
			f.Imports = append(f.Imports, g)
		}
	}
	for v := range body.Values {
		if callee, ok := v.Aux.(*ir.Func); ok && !called[callee] {
			called[callee] = true
			f.Callees = append(f.Callees, ir.Callee{Func: callee})
		}
		for _, arg := range v.Args {
			noteImport(arg)
		}
	}
	for _, block := range body.Blocks {
		if block.Control != nil {
			noteImport(block.Control)
		}
	}
}
