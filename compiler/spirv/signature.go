package spirv

import (
	"fmt"
	"strings"

	"scoria/compiler/ir"
	"scoria/compiler/layout"
	"scoria/compiler/spirv/spv"
)

// kernel returns the kernel of an OpEntryPoint. It shares a function's body.
func (m *Module) kernel(entry spv.Inst) *ir.Func {
	name, _ := entry.Text(3)
	f := m.funcs[entry[2]]
	if spv.ExecutionModel(entry[1]) != spv.ExecutionModelKernel || f == nil || f.body == nil || f.result.op != spv.OpTypeVoid {
		failf("the entry point %q is not a kernel", name)
	}
	kernel := *f.Func
	kernel.Name, kernel.Linkage = name, ir.External
	if m.exports[name] != nil {
		// llvm-spirv exports a function under the name of the kernel that wraps it.
		kernel.Linkage = ir.Internal
	}
	kernel.Kernel = &layout.Signature{Name: name, NonUniformGroups: !m.options.UniformGroups, HasArgInfo: true}
	for _, mode := range m.modes {
		if mode[1] == entry[2] {
			m.applyMode(kernel.Kernel, mode)
		}
	}
	// llvm-spirv can keep the types as they were spelt, in a string.
	typeNames := strings.Split(m.stringAfter("kernel_arg_type."+name+"."), ",")
	qualifiers := strings.Split(m.stringAfter("kernel_arg_type_qual."+name+"."), ",")
	for i, param := range f.params {
		arg := m.argument(param)
		if len(typeNames) == len(f.params)+1 {
			arg.TypeName = typeNames[i]
		}
		if len(qualifiers) == len(f.params)+1 {
			arg.Const = arg.Const || strings.Contains(qualifiers[i], "const")
		}
		kernel.Kernel.Args = append(kernel.Kernel.Args, arg)
	}
	return &kernel
}

func (m *Module) applyMode(s *layout.Signature, in spv.Inst) {
	switch spv.ExecutionMode(in[2]) {
	case spv.ExecutionModeLocalSize:
		s.RequiredGroupSize = [3]uint32{at(in, 3), at(in, 4), at(in, 5)}
	case spv.ExecutionModeLocalSizeId:
		for i := range s.RequiredGroupSize {
			s.RequiredGroupSize[i] = uint32(m.integer(at(in, 3+i)))
		}
	case spv.ExecutionModeSubgroupSize:
		s.RequiredSubgroupSize = at(in, 3)
	case spv.ExecutionModeSubgroupsPerWorkgroup:
		s.RequiredSubgroupCount = at(in, 3)
	case spv.ExecutionModeSubgroupsPerWorkgroupId:
		s.RequiredSubgroupCount = uint32(m.integer(at(in, 3)))
	case spv.ExecutionModeInitializer, spv.ExecutionModeFinalizer:
		failf("constructors and destructors of program-scope variables are not supported")
	default:
	}
}

var pointerKinds = map[ir.Space]layout.ArgKind{
	ir.GlobalSpace: layout.GlobalPointer, ir.Constant: layout.ConstantPointer, ir.Local: layout.LocalPointer,
}

func (m *Module) argument(param spv.Inst) layout.Arg {
	id, t := param.Result(), m.typeOf(param.Type())
	if m.hasAttribute(id, spv.FunctionParameterAttributeByVal) {
		t = m.pointee(t)
	}
	arg := layout.Arg{Name: m.name(id), TypeName: m.spelling(t)}
	kind, shared := pointerKinds[t.ir.Space]
	switch {
	case t.op == spv.OpTypePointer && shared:
		arg.Kind, arg.Align = kind, uint32(m.alignment(id, m.pointee(t)))
		arg.Const = kind == layout.ConstantPointer || m.hasAttribute(id, spv.FunctionParameterAttributeNoWrite)
		arg.Restrict = m.hasAttribute(id, spv.FunctionParameterAttributeNoAlias)
		arg.Volatile = m.decoration(id, spv.DecorationVolatile) != nil
	case t.op == spv.OpTypeImage:
		arg.Kind, arg.Shape, arg.Access = layout.Image, t.shape, t.access
	case t.op == spv.OpTypePipe:
		arg.Kind, arg.Pipe, arg.Access = layout.GlobalPointer, true, t.access
	case t.op == spv.OpTypeSampler:
		arg.Kind = layout.Sampler
	case t.aggregate || t.op != spv.OpTypeEvent && t.op != spv.OpTypeReserveId && (t.ir.Kind == ir.KindInt || t.ir.Kind == ir.KindFloat):
		arg.Size, arg.Align = uint32(t.size), uint32(t.align)
	default:
		failf("a kernel cannot take the parameter %%%d, whose type is %v", id, t.op)
	}
	return arg
}

var imageNames = [...]string{
	layout.Image1D: "image1d_t", layout.Image1DBuffer: "image1d_buffer_t", layout.Image1DArray: "image1d_array_t",
	layout.Image2D: "image2d_t", layout.Image2DArray: "image2d_array_t", layout.Image2DDepth: "image2d_depth_t",
	layout.Image2DArrayDepth: "image2d_array_depth_t", layout.Image3D: "image3d_t",
}

// spelling returns the nearest OpenCL C type name.
func (m *Module) spelling(t *typ) string {
	suffix := ""
	for t.op == spv.OpTypePointer && len(suffix) < maxDepth {
		t, suffix = m.pointee(t), suffix+"*"
	}
	switch {
	case t.op == spv.OpTypeImage:
		return imageNames[t.shape] + suffix
	case t.op == spv.OpTypeSampler:
		return "sampler_t" + suffix
	case t.aggregate:
		return strings.Replace(m.name(t.id), ".", " ", 1) + suffix
	case t.ir.Kind == ir.KindInt || t.ir.Kind == ir.KindFloat:
		return numberName(t.ir, signed) + suffix
	}
	return "void" + suffix
}

var numberNames = map[ir.Type]string{
	ir.I8: "char", ir.I16: "short", ir.I32: "int", ir.I64: "long", ir.F16: "half", ir.F32: "float", ir.F64: "double",
}

// numberName returns a type's name in OpenCL C, such as uint4.
func numberName(t ir.Type, s sign) string {
	name := numberNames[t.Scalar()]
	if t.Kind == ir.KindInt && s == unsigned {
		name = "u" + name
	}
	if t.IsVector() {
		name += fmt.Sprint(t.Lanes)
	}
	return name
}
