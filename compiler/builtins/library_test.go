package builtins

import (
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/compiler/ir"
	"scoria/compiler/layout"
)

var (
	completeFloat = layout.Float{
		Supported: true, PreserveSignedZeroInfNaN: true, PreserveDenormals: true, RoundToEven: true,
		FusedFMA: layout.Known(true), ExactDivision: layout.Known(true), AccurateNative: layout.Known(true),
	}
	bareFloat = layout.Float{Supported: true}

	completeTarget = layout.Target{Capabilities: layout.Capabilities{
		Int8: true, Int16: true, Int64: true, Int64Atomics: true, AtomicAddFloat32: true, IntegerDotProduct: true,
		Float16: completeFloat, Float32: completeFloat, Float64: completeFloat,
		Images: true, PreciseFiltering: layout.Known(true), SubgroupSize: 64, SubgroupOps: ^layout.SubgroupOps(0), MaxGroupSize: 1024,
	}}
	// emulatedTarget has every type, and needs every replacement.
	emulatedTarget = layout.Target{Capabilities: layout.Capabilities{
		Float16: bareFloat, Float32: bareFloat, Float64: bareFloat, Images: true, SubgroupSize: 8, MaxGroupSize: 128,
		SubgroupOps: layout.SubgroupBasic | layout.SubgroupVote | layout.SubgroupBallot | layout.SubgroupShuffle,
	}}
	minimalTarget = layout.Target{Capabilities: layout.Capabilities{Float32: bareFloat, MaxGroupSize: 128}}
)

func allNames() []string {
	catalogue.once.Do(indexFamilies)
	names := slices.Sorted(maps.Keys(catalogue.byName))
	for name, base := range baseNames {
		if slices.Contains(numbers, base) && name != "size_t" {
			for _, suffix := range []string{"", "3", "_rtp", "2_sat", "_sat_rte"} {
				names = append(names, "convert_"+name+suffix)
			}
		}
	}
	return names
}

// checker checks functions, and all that they call or have replaced, once each.
type checker struct {
	*testing.T
	lib  *Library
	seen map[*ir.Func]bool // false while the function is being checked
}

func (c checker) check(f *ir.Func) {
	if done, seen := c.seen[f]; seen {
		require.True(c, done, "%s is recursive", f.Name)
		return
	}
	c.seen[f] = false
	body := f.Generate()
	require.NoError(c, ir.Check(body), "%s%v", f.Name, f.Params)
	for v := range body.Values {
		if v.Type.Kind == ir.KindFloat && v.Type.Bits != 32 {
			require.True(c, c.lib.target.FloatOf(int(v.Type.Bits)).Supported, "%s%v uses %s", f.Name, f.Params, v.Type)
		}
		if callee, ok := v.Aux.(*ir.Func); ok {
			c.check(callee)
		} else if v.Op.Lanewise() && v.Flags&ir.Raw == 0 {
			if r := c.lib.Replacement(v.Op, v.Type.Scalar(), v.Args[0].Type.Scalar(), false); r != nil {
				c.check(r)
			}
		}
	}
	c.seen[f] = true
}

func TestEveryFormIsWellTyped(t *testing.T) {
	for name, lib := range map[string]*Library{
		"complete": New(completeTarget, Options{GenericAddressSpace: true}),
		"emulated": New(emulatedTarget, Options{CorrectlyRoundedDivideSqrt: true}),
		"minimal":  New(minimalTarget, Options{UnsafeMath: true, FiniteMath: true}),
	} {
		t.Run(name, func(t *testing.T) {
			c := checker{t, lib, map[*ir.Func]bool{}}
			for _, name := range allNames() {
				forms := lib.Overloads(name)
				for _, form := range forms {
					require.Same(t, form, ir.FindBuiltin(lib, name, form.Params...), "%s%v is declared twice", name, form.Params)
					c.check(form.Func)
				}
			}
		})
	}
}

func TestNamesThatAreNotBuiltIn(t *testing.T) {
	lib := New(completeTarget, Options{})
	for _, name := range []string{
		"", "main", "convert_", "convert_int5", "convert_int1", "convert_float_sat", "convert_int_rte_sat", "convert_bool",
		"convert_size_t", "convert_pixel", "vload", "vload_half_rte", "__scoria_divide",
	} {
		assert.Nil(t, lib.Overloads(name), name)
	}
}

func TestFormsFollowTheTarget(t *testing.T) {
	complete, minimal := New(completeTarget, Options{}), New(minimalTarget, Options{})
	assert.Len(t, complete.Overloads("sin"), 3*6)
	assert.Len(t, minimal.Overloads("sin"), 6)
	for _, name := range []string{"convert_double", "read_imagef"} {
		assert.NotEmpty(t, complete.Overloads(name), name)
		assert.Empty(t, minimal.Overloads(name), name)
	}
	assert.Subset(t, Extensions(completeTarget), []string{"cl_khr_fp16", "cl_khr_int64_base_atomics"})
	assert.NotContains(t, Extensions(minimalTarget), "cl_khr_fp16")
	assert.Contains(t, Features(minimalTarget), "__opencl_c_subgroups")
}

func BenchmarkIndex(b *testing.B) {
	for b.Loop() {
		indexFamilies()
	}
}

// BenchmarkFirstUse measures what the first kernel to call a function pays for it.
func BenchmarkFirstUse(b *testing.B) {
	for _, name := range []string{"fmax", "exp", "sin", "atan"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				forms := New(completeTarget, Options{}).Overloads(name)
				forms[len(anyLanes)].Func.Generate()
			}
		})
	}
}

func BenchmarkIndexLibclc(b *testing.B) {
	for b.Loop() {
		_, err := indexLibclc()
		require.NoError(b, err)
	}
}
