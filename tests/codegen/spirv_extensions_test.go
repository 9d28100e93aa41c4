package codegen

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"scoria/tests/harness"
	"scoria/tools/cl"
)

// spirvExtensions has expressions in x, u and f, an int, a uint and a float that differ between
// work-items, and in lane, the sub-group local id. An empty extension stands for the core language.
var spirvExtensions = map[string]string{
	"": `work_group_reduce_min(x); work_group_reduce_min(u); work_group_scan_exclusive_max(f); work_group_all(x);
		work_group_broadcast(x, 3)`,
	"__opencl_c_subgroups": `sub_group_any(x > 40); sub_group_broadcast(f, 1); sub_group_reduce_add(x); sub_group_scan_inclusive_min(x);
		sub_group_scan_exclusive_max(u); get_num_sub_groups() + get_sub_group_id(); get_max_sub_group_size() + get_sub_group_size()`,
	"cl_khr_subgroup_non_uniform_vote": `sub_group_elect(); sub_group_non_uniform_all(x < 40); sub_group_non_uniform_any(x > 40);
		sub_group_non_uniform_all_equal(x / 100)`,
	"cl_khr_subgroup_ballot": `sub_group_ballot(x & 2).x; sub_group_broadcast_first(x); sub_group_non_uniform_broadcast(x, 2);
		sub_group_inverse_ballot((uint4)5); sub_group_ballot_bit_extract((uint4)u, 1); sub_group_ballot_bit_count((uint4)u);
		sub_group_ballot_inclusive_scan((uint4)7); sub_group_ballot_exclusive_scan((uint4)7); sub_group_ballot_find_lsb((uint4)(u | 2));
		sub_group_ballot_find_msb((uint4)(u | 1)); get_sub_group_eq_mask().x; get_sub_group_ge_mask().x; get_sub_group_lt_mask().x`,
	"cl_khr_subgroup_non_uniform_arithmetic": `sub_group_non_uniform_reduce_mul(x | 1); sub_group_non_uniform_reduce_max(u);
		sub_group_non_uniform_scan_inclusive_min(x); sub_group_non_uniform_scan_exclusive_add(f); sub_group_non_uniform_reduce_xor(x);
		sub_group_non_uniform_scan_inclusive_logical_xor(x & 4); sub_group_non_uniform_reduce_logical_and(x & 4)`,
	"cl_khr_subgroup_shuffle":          `sub_group_shuffle(x, lane / 2); sub_group_shuffle_xor(f, 1)`,
	"cl_khr_subgroup_shuffle_relative": `(v = sub_group_shuffle_up(x, 1), lane ? v : 0); (v = sub_group_shuffle_down(x, 1), lane ? 0 : v)`,
	"cl_khr_subgroup_clustered_reduce": `sub_group_clustered_reduce_add(x, 2); sub_group_clustered_reduce_min(u, 4)`,
	"cl_khr_subgroup_rotate":           `sub_group_rotate(x, 1); sub_group_clustered_rotate(x, 1, 2)`,
	"cl_intel_subgroups": `intel_sub_group_shuffle(x, lane / 2); intel_sub_group_shuffle_down(x, -x, 3);
		intel_sub_group_shuffle_up(x, -x, 3); intel_sub_group_shuffle_xor(x, 1); intel_sub_group_block_read((global uint *)in);
		(intel_sub_group_block_write_us2((global ushort *)(cell - lane), (ushort2)(u, 1)), sub_group_barrier(CLK_GLOBAL_MEM_FENCE), *(global int *)cell)`,
	"cl_khr_extended_bit_ops": `bit_reverse(u); bitfield_insert(x, -x, 3, 4); bitfield_extract_signed(x, 2, 3); bitfield_extract_unsigned(x, 2, 3)`,
	"cl_khr_integer_dot_product": `dot(as_char4(x), as_char4(u * u)); dot(as_uchar4(x), as_char4(x)); dot_acc_sat(as_char4(x), as_char4(x), INT_MAX - 99);
		dot_4x8packed_uu_uint(u, u); dot_acc_sat_4x8packed_su_int(u, u, x)`,
	"cl_ext_float_atomics": `(atomic_fetch_add_explicit(cell, f, RELAXED), atomic_load_explicit(cell, RELAXED));
		(atomic_fetch_min_explicit(cell, -3.0f, RELAXED), atomic_fetch_max_explicit(cell, 1.0f, RELAXED))`,
}

const spirvExtensionKernel = `
	#define RELAXED memory_order_relaxed, memory_scope_work_group
	kernel __attribute__((intel_reqd_sub_group_size(8))) void k(global int *out, global int *in, global atomic_float *cells) {
		int id = get_global_id(0), x = in[id], v;
		uint u = x;
		float f = x;
		global atomic_float *cell = cells + id;
		out += id;
		#define lane get_sub_group_local_id()
		#define SAVE(...) out[0] = (int)(__VA_ARGS__); out += get_global_size(0);
		%s
	}`

// The same expressions are checked against their specifications from source.
func TestSPIRVOfExtensionsAgreesWithSource(t *testing.T) {
	const items = 64
	for extension, list := range spirvExtensions {
		t.Run(extension, func(t *testing.T) {
			s := harness.Open(t)
			// Intel's functions are there although the name is not listed.
			if extension != "" && extension != "cl_intel_subgroups" {
				s.Need(extension)
			}
			expressions := strings.Split(strings.ReplaceAll(list, "\n", ""), ";")
			source := fmt.Sprintf(spirvExtensionKernel, "SAVE("+strings.Join(expressions, ") SAVE(")+")")
			run := func(program cl.Program) [][items]int32 {
				out := harness.Zeros[[items]int32](s, len(expressions))
				in := harness.Buffer(s, sequence(items, func(i int) int32 { return int32(i*37%101 - 50) }))
				s.Launch(s.KernelOf(program, "k"), cl.Global(items).In(items), out, in, harness.Zeros[float32](s, items))
				return harness.Read[[items]int32](s, out)
			}
			want := run(s.Program(source, "-cl-std=CL3.0"))
			got := run(programOfIL(s, translated(t, source, "-cl-std=CL3.0", "-O1", "-include", "opencl-c.h")))
			for i, expression := range expressions {
				assert.Equal(t, want[i], got[i], expression)
			}
		})
	}
}
