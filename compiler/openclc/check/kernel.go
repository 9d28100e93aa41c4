package check

import (
	"slices"
	"strings"

	"scoria/compiler/layout"
	"scoria/compiler/openclc/source"
	"scoria/compiler/openclc/types"
)

func (c *checker) mergeKernelAttributes(f *function, attrs []kernelAttribute) {
	for _, a := range attrs {
		i := slices.IndexFunc(f.kernelAttrs, func(old kernelAttribute) bool { return old.name == a.name })
		if i < 0 {
			f.kernelAttrs = append(f.kernelAttrs, a)
		} else if f.kernelAttrs[i].text != a.text {
			c.log.Warnf(a.At, "ignored-attributes", "attribute '%s' is already applied with different arguments", a.name)
		}
	}
}

func (c *checker) checkKernel(f *function, d *declared) {
	if f.static {
		c.log.Errorf(d.At, "kernel functions cannot be declared static")
	}
	if d.Elem.HasValue() {
		c.log.Errorf(d.At, "kernel must have void return type")
	}
	for i, p := range d.params {
		switch t := p.Type; {
		case t.Kind == types.Pointer:
			c.checkKernelPointer(p)
		case t.Kind == types.Struct:
			if field := c.hostileField(t.Record, d.Params[:i], map[*types.Record]bool{}); field != nil {
				c.log.Errorf(p.name.At, "struct kernel parameters may not contain '%s' (field '%s')", field.Type, field.Name)
			}
		case isHostile(t):
			c.log.Errorf(p.name.At, "'%s' cannot be used as the type of a kernel parameter", t)
		}
	}
}

func (c *checker) checkKernelPointer(p parameter) {
	for t := p.Type; t.Kind == types.Pointer; t = t.Elem {
		if t.Elem.Kind == types.Pointer && c.Version < 200 {
			c.log.Errorf(p.name.At, "kernel parameter cannot be declared as a pointer to a pointer")
			return
		}
		if s := t.Target.Space; s == types.Private || s == types.Generic && t == p.Type {
			c.log.Errorf(p.name.At, "pointer arguments to kernel functions must reside in '__global', '__constant' or '__local' address space")
			return
		}
	}
}

// isHostile reports whether the host cannot know how the device represents t.
func isHostile(t *types.Type) bool {
	return t.Kind == types.Bool || t.Kind == types.Event || t.Kind == types.ReserveID || t.SizeDependent
}

// hostileField finds a field that a kernel cannot take. Like clang, it lets pass
// a pointer that has the type of an earlier parameter, and programs rely on that.
func (c *checker) hostileField(r *types.Record, earlier []*types.Type, seen map[*types.Record]bool) *types.Field {
	seen[r] = true
	c.spend(len(r.Fields)*(len(earlier)+1), source.Pos{})
	for i := range r.Fields {
		t := r.Fields[i].Innermost()
		same := func(p *types.Type) bool { return types.Identical(p, t) }
		switch {
		case isHostile(t), t.Kind == types.Pointer && c.Version < 200 && !slices.ContainsFunc(earlier, same):
			return &r.Fields[i]
		case t.Kind == types.Struct && !seen[t.Record]:
			if field := c.hostileField(t.Record, earlier, seen); field != nil {
				return field
			}
		}
	}
	return nil
}

func (c *checker) signature(f *function) *layout.Signature {
	s := &layout.Signature{Name: f.name, HasArgInfo: true, NonUniformGroups: c.NonUniformGroups}
	var texts []string
	for _, a := range f.kernelAttrs {
		switch texts = append(texts, a.text); a.name {
		case "reqd_work_group_size":
			s.RequiredGroupSize = [3]uint32(a.values)
		case "intel_reqd_sub_group_size", "qcom_reqd_sub_group_size":
			s.RequiredSubgroupSize = a.values[0]
		}
	}
	s.Attributes = strings.Join(texts, " ")
	for _, p := range f.params {
		s.Args = append(s.Args, argument(p))
	}
	return s
}

var pointerKinds = map[types.Space]layout.ArgKind{
	types.Global: layout.GlobalPointer, types.Constant: layout.ConstantPointer, types.Local: layout.LocalPointer,
}

func argument(p parameter) layout.Arg {
	arg := layout.Arg{Name: p.name.String(), TypeName: p.Name()}
	switch p.Kind {
	case types.Pointer:
		arg.Kind, arg.Align = pointerKinds[p.Target.Space], uint32(p.Elem.Align())
		arg.Const, arg.Volatile, arg.Restrict = p.Target.ReadOnly(), p.Target.Volatile, p.Restrict
	case types.Image:
		arg.Kind, arg.Shape, arg.Access = layout.Image, p.Shape, p.ImageAccess()
	case types.Pipe:
		arg.Kind, arg.Pipe, arg.Access = layout.GlobalPointer, true, p.ImageAccess()
	case types.Sampler:
		arg.Kind = layout.Sampler
	default:
		arg.Size, arg.Align = uint32(p.Size()), uint32(p.Align())
	}
	return arg
}
