package check

import (
	"fmt"
	"slices"
	"strings"

	"scoria/compiler/layout"
	"scoria/compiler/openclc/syntax"
	"scoria/compiler/openclc/types"
)

// attributes are the GNU attributes of a declaration that have an effect.
type attributes struct {
	align                      int
	packed, overloadable, weak bool
	// vector is ext_vector_type or vector_size.
	vector *syntax.Attr
	mode   *syntax.Attr
	kernel []kernelAttribute
}

// kernelAttribute is one of those that CL_KERNEL_ATTRIBUTES reports.
type kernelAttribute struct {
	syntax.Node
	name, text string
	values     []uint32
}

const (
	// defaultAlignment is what a plain "aligned" asks for.
	defaultAlignment = 16
	maxAlignment     = 1 << 28
)

// attributeOperands says how many operands the attributes with an effect take.
var attributeOperands = map[string]int{
	"aligned": 1, "packed": 0, "overloadable": 0, "weak": 0, "ext_vector_type": 1, "vector_size": 1, "mode": 1,
	"reqd_work_group_size": 3, "work_group_size_hint": 3, "vec_type_hint": 1, "intel_reqd_sub_group_size": 1,
	"qcom_reqd_sub_group_size": 1,
}

// harmlessAttributes are hints that a correct program runs as well without.
var harmlessAttributes = strings.Fields(`always_inline noinline const pure unused used noreturn nothrow convergent
	noduplicate nodebug optnone hot cold flatten deprecated warn_unused_result nonnull returns_nonnull format malloc
	may_alias nosvm leaf common nocommon flag_enum endian visibility fallthrough opencl_unroll_hint gnu_inline artificial annotate align_value
	assume_aligned section noescape minsize nomerge`)

// refusedAttributes change what a program means in clang, and are not implemented.
var refusedAttributes = strings.Fields(`alias weakref ifunc constructor destructor cleanup address_space
	opencl_global_device opencl_global_host transparent_union ms_struct scalar_storage_order randomize_layout matrix_type
	neon_vector_type neon_polyvector_type enable_if diagnose_if unavailable pass_object_size pass_dynamic_object_size
	internal_linkage selectany naked target_clones cpu_dispatch cpu_specific`)

// HasAttribute answers __has_attribute.
func HasAttribute(name string) bool {
	name = strings.Trim(name, "_")
	_, ok := attributeOperands[name]
	return ok || slices.Contains(harmlessAttributes, name)
}

func (c *checker) attributes(out *attributes, list []syntax.Attr) {
	for i := range list {
		a := &list[i]
		c.spend(nodeCost, a.At)
		operands, known := attributeOperands[a.Name]
		switch {
		case slices.Contains(refusedAttributes, a.Name):
			c.log.Errorf(a.At, "the '%s' attribute is not supported", a.Name)
		case !known:
			if !HasAttribute(a.Name) {
				c.log.Warnf(a.At, "unknown-attributes", "unknown attribute '%s' ignored", a.Name)
			}
		case a.Name == "aligned" && len(a.Args) == 0:
			out.align = max(out.align, defaultAlignment)
		case len(a.Args) != operands:
			c.log.Errorf(a.At, "'%s' attribute requires exactly %d arguments", a.Name, operands)
		default:
			c.attribute(out, a)
		}
	}
}

func (c *checker) attribute(out *attributes, a *syntax.Attr) {
	switch a.Name {
	case "aligned":
		out.align = max(out.align, c.alignment(a))
	case "packed":
		out.packed = true
	case "overloadable":
		out.overloadable = true
	case "weak":
		out.weak = true
	case "ext_vector_type", "vector_size":
		out.vector = a
	case "mode":
		out.mode = a
	case "vec_type_hint":
		t := c.typeOf(a.Args[0])
		if a.Args[0].Type == nil || t.Kind != types.Invalid && (!t.Scalar().IsArithmetic() || t.Kind == types.Bool) {
			c.log.Errorf(a.At, "'vec_type_hint' attribute requires a vector or vectorizable scalar type")
		}
		out.kernel = append(out.kernel, kernelAttribute{Node: a.Node, name: a.Name, text: a.Name + "(" + t.Name() + ")"})
	case "qcom_reqd_sub_group_size":
		out.kernel = append(out.kernel, c.waveAttribute(a))
	default:
		k := kernelAttribute{Node: a.Node, name: a.Name}
		for i := range a.Args {
			k.values = append(k.values, uint32(c.attributeNumber(a, i)))
		}
		if size := k.values[0]; a.Name == "intel_reqd_sub_group_size" && size != 0 && !layout.IsSubgroupSize(size) {
			c.log.Errorf(a.At, "the size of a sub-group must be a power of two up to %d, not %d", layout.LargestSubgroup, size)
		}
		k.text = a.Name + strings.NewReplacer("[", "(", " ", ",", "]", ")").Replace(fmt.Sprint(k.values))
		out.kernel = append(out.kernel, k)
	}
}

// waveSizes are what Qualcomm's names for the sizes of a sub-group mean on its current GPUs.
var waveSizes = map[string]uint32{"half": 64, "full": 128}

func (c *checker) waveAttribute(a *syntax.Attr) kernelAttribute {
	var wave string
	if text, ok := unparen(a.Args[0].X).(*syntax.String); ok {
		wave = text.Value
	}
	if waveSizes[wave] == 0 {
		c.log.Errorf(a.At, `'%s' attribute requires "half" or "full"`, a.Name)
	}
	return kernelAttribute{Node: a.Node, name: a.Name, text: fmt.Sprintf("%s(%q)", a.Name, wave), values: []uint32{waveSizes[wave]}}
}

// attributeNumber returns 0 after an error.
func (c *checker) attributeNumber(a *syntax.Attr, i int) int {
	if a.Args[i].X == nil {
		c.log.Errorf(a.At, "'%s' attribute requires an integer constant", a.Name)
		return 0
	}
	return c.positiveConstant(a.Args[i].X, "'"+a.Name+"' attribute")
}

func (c *checker) alignment(a *syntax.Attr) int {
	if t := a.Args[0].Type; t != nil {
		return c.typeName(t).Align()
	}
	// An alignment of 0 has no effect.
	n, _ := c.integerConstant(a.Args[0].X)
	if n < 0 || n&(n-1) != 0 || n > maxAlignment {
		c.log.Errorf(a.At, "requested alignment is not a power of 2 up to %d", maxAlignment)
		return 0
	}
	return int(n)
}

func (c *checker) attributeVector(elem *types.Type, a *syntax.Attr) *types.Type {
	lanes := c.attributeNumber(a, 0)
	if lanes == 0 {
		return invalidType
	}
	if a.Name == "vector_size" {
		lanes /= max(elem.Size(), 1)
	}
	t := types.VectorOf(elem.Kind, lanes)
	if t == nil {
		return c.typeErrorf(a.At, "there is no vector of %d '%s'", lanes, elem).Type
	}
	if a.Name == "vector_size" {
		return t.AsGNU()
	}
	return t
}

// machineModes are GCC's names for the sizes of numbers.
var machineModes = map[string]types.Kind{
	"QI": types.Char, "byte": types.Char, "HI": types.Short, "SI": types.Int, "DI": types.Long, "word": types.Long, "pointer": types.Long,
	"HF": types.Half, "SF": types.Float, "DF": types.Double,
}

// attributeMode returns the number like t that has the size of a machine mode.
func (c *checker) attributeMode(t *types.Type, a *syntax.Attr) *types.Type {
	var mode string
	if name, ok := a.Args[0].X.(*syntax.Name); ok {
		mode = strings.Trim(name.String(), "_")
	}
	sized := types.Basic(machineModes[mode])
	switch {
	case t.IsFloat() && sized.IsFloat() && c.orFloat(sized) == sized, t.IsSigned() && sized.IsInteger():
		return sized
	case t.IsInteger() && sized.IsInteger():
		return types.Basic(sized.Kind.Unsigned())
	}
	return c.typeErrorf(a.At, "the machine mode '%s' is not supported for type '%s'", mode, t).Type
}
