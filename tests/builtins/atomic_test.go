package builtins

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"scoria/tests/harness"
	"scoria/tools/cl"
)

// contention is how many work-items update each object.
const contention = 256

// update is a statement that each work-item runs on *p, with v its global id less 100.
type update struct {
	statement     string
	initial, want float64
}

// checkUpdates runs each update on global memory, and on local memory with one work-group.
func checkUpdates(s *harness.Session, n number, object, options string, updates []update) {
	s.T.Helper()
	source := fmt.Sprintf(`%s typedef %s T; typedef %s Object;
		kernel void contend(global T *cells, global float *out) {
			local T cell;
			int id = get_local_id(0);`, enableTypes, n.name, object)
	for i, u := range updates {
		for j, space := range []string{"global", "local"} {
			source += fmt.Sprintf(`{
				%[1]s T *plain = %[2]s;
				if (id == 0) *plain = %[3]v;
				barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
				volatile %[1]s Object *p = (%[1]s Object *)plain;
				for (int i = id; i < %[4]d; i += get_local_size(0)) { T v = i - 100; %[5]s; }
				barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
				if (id == 0) out[%[6]d] = *plain;
			}`, space, []string{"cells", "&cell"}[j], u.initial, contention, u.statement, 2*i+j)
		}
	}
	out := harness.Zeros[float32](s, 2*len(updates))
	s.Launch(s.Kernel(source+"}", options), cl.Global(64).In(64), harness.Zeros[uint64](s, 1), out)
	for i, got := range harness.Read[float32](s, out) {
		assert.InDelta(s.T, updates[i/2].want, got, 0, "%s, space %d", updates[i/2].statement, i%2)
	}
}

const sumOfOperands = contention*(contention-1)/2 - 100*contention

func atomicTypes() []number {
	long := integerTypes[6]
	long.extension = "cl_khr_int64_extended_atomics"
	return []number{intType, long}
}

func TestLegacyAtomics(t *testing.T) {
	forEach(t, atomicTypes(), func(_ *testing.T, s *harness.Session, n number) {
		checkUpdates(s, n, n.name, "", []update{
			{"atom_add(p, v), atom_inc(p)", 1, 1 + sumOfOperands + contention},
			{"atom_sub(p, v), atom_dec(p)", 0, -sumOfOperands - contention},
			{"atom_min(p, v)", 0, -100},
			{"atom_max(p, v)", -5, contention - 101},
			{"atom_or(p, v & 0x55), atom_and(p, ~2), atom_xor(p, 8)", 2, 0x55},
			{"T old = 0, seen; while ((seen = atom_cmpxchg(p, old, old + v)) != old) old = seen", 0, sumOfOperands},
		})
	})
}

func TestC11Atomics(t *testing.T) {
	forEach(t, append(atomicTypes(), floatType, doubleType), func(_ *testing.T, s *harness.Session, n number) {
		if n.precision > 0 {
			s.Need(fmt.Sprintf("__opencl_c_ext_fp%d_local_atomic_min_max", n.bits))
		}
		// What only some work-items run is relaxed, because lavapipe 22.3 takes a fence for a barrier.
		checkUpdates(s, n, "atomic_"+n.name, "-cl-std=CL3.0 -DR=memory_order_relaxed", []update{
			{"atomic_fetch_add(p, v)", 1, 1 + sumOfOperands},
			{"atomic_fetch_sub_explicit(p, v, R)", 0, -sumOfOperands},
			{"atomic_fetch_min_explicit(p, v, memory_order_acq_rel, memory_scope_work_group)", 0, -100},
			{"atomic_fetch_max(p, v)", -5, contention - 101},
			{"if (v == 9) atomic_store_explicit(p, atomic_exchange_explicit(p, v, R) + 2, R)", 40, 42},
			{"T old = atomic_load(p); while (!atomic_compare_exchange_weak_explicit(p, &old, old + v, R, R))", 0, sumOfOperands},
		})
	})
}

func TestAtomicsOnTheBitsOfDoubles(t *testing.T) {
	s := harness.Open(t)
	s.Need("cl_khr_fp64")
	s.Need("cl_khr_int64_extended_atomics")
	checkUpdates(s, doubleType, "long", "", []update{
		{"atom_max(p, as_long(v + 100))", 0, contention - 1},
		{"if (v == 9) atom_xchg(p, upsample(as_int2(v).y, as_uint2(v).x))", 0, 9},
		{"atom_cmpxchg(p, as_long(v + 0.5), as_long(v * 1000))", 7.5, 7000},
	})
}
