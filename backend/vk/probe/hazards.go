package probe

import (
	"fmt"
	"math"
	"math/bits"
	"strings"
	"time"
)

// hazards show the faults that end a process, or that a shader alone cannot show. So they decide nothing: their workarounds go by
// the driver's name. `scoria doctor` runs them in child processes, through Scoria, with the workaround and without it.
var hazards = []*Probe{
	{
		Name: "fences", Title: "A loop with a fence may run longer in some work-items", Bare: "-omit-fences",
		Workaround: "Scoria leaves fences out, as the processor needs none (omit-fences is on).",
		input:      func(i uint32) Inputs { return Inputs{A: uint64(i), B: uint64(i/4 + 1)} },
		want:       each(func(in Inputs) uint64 { return in.A * in.B }),
		Kernel:     Kernel{Body: "for (uint k = 0; k < (uint)b; k++) {\n*result += a;\nmem_fence(CLK_GLOBAL_MEM_FENCE);\n}"},
	},
	{
		Name: "subgroup-barriers", Title: "A loop with a sub-group barrier may run longer in some sub-groups", Bare: "-omit-subgroup-barriers",
		Workaround: "Scoria puts a fence in its place, as a sub-group runs in lock step (omit-subgroup-barriers is on).",
		input:      func(i uint32) Inputs { return Inputs{A: uint64(i) + 1, B: 9} },
		want:       each(func(in Inputs) uint64 { return in.A }),
		Kernel: Kernel{
			Body:    "for (uint k = 0; k < (get_sub_group_id() % 2 ? 1 : (uint)b); k++) sub_group_barrier(CLK_GLOBAL_MEM_FENCE);\n*result = a;",
			Options: "-cl-std=CL3.0", Needs: "__opencl_c_subgroups",
		},
	},
	{
		Name: "idle-load", Title: "A load in a branch that no work-item takes does not happen", Bare: "-guard-idle-loads",
		Workaround: "Scoria gives such loads a harmless address (guard-idle-loads is on).",
		input:      alternating, want: each(func(in Inputs) uint64 { return in.A }),
		Kernel: Kernel{Null: true, Body: "*result = none ? *none : a;"},
	},
	{
		Name: "atomic-double", Title: "A 64-bit atomic operation takes the bits of a double", Bare: "-hide-atomic-doubles",
		Workaround: disguised("hide-atomic-doubles"),
		input:      func(i uint32) Inputs { return Inputs{A: math.Float64bits(float64(i))} },
		want:       each(func(in Inputs) uint64 { return math.Float64bits(math.Float64frombits(in.A) + 1) }),
		Kernel: Kernel{
			Body:  "ulong old = atom_xchg(result, as_ulong(as_double(a) + 1));\nif (old > b) *result = 0;",
			Needs: "cl_khr_fp64 cl_khr_int64_base_atomics",
		},
	},
	{
		Name: "narrow-array", Title: "Shorts can be copied from a buffer to a private array", Bare: "-widen-private-arrays",
		Workaround: "Scoria packs such an array into words (widen-private-arrays is on).",
		input:      func(i uint32) Inputs { return Inputs{A: noise(i, 0), B: uint64(i % 5), C: uint64(i % 3)} },
		want:       each(func(in Inputs) uint64 { return in.A >> (16 * in.C) & 0xffff }),
		Kernel: Kernel{Body: `ushort copy[256];
			for (uint k = 0; k < 3; k++) copy[4 * lane + k] = 0;
			vstore3(vload3(0, (global ushort *)(result - 3)), b, copy);
			*result = copy[3 * b + c];`},
	},
	{
		Name: "joined-shorts", Title: "Four shorts can be read as a long", Bare: "-hide-joined-shorts",
		Workaround: disguised("hide-joined-shorts"),
		input:      alternating,
		// The lanes with even numbers are aligned to 16 bytes.
		want: func(all []Lane, i int) uint64 {
			a := all[i&^1].A
			return a&0xffff*3 + a>>16&0xffff*5 + a>>32&0xffff*7 + a>>48*9 + a
		},
		Kernel: Kernel{Body: `global const ushort *p = (global const ushort *)data + 40 * (size_t)(lane / 2);
			*result = p[0] * 3 + p[1] * 5 + p[2] * 7 + p[3] * 9 + *(global const ulong *)p;`},
	},
	privateArrayProbe,
	{
		Name: "array-exits", Title: "A loop can read a private array between two exits", Bare: "-join-array-exits",
		Workaround: "Scoria gives such a loop one exit (join-array-exits is on).",
		input:      func(i uint32) Inputs { return Inputs{A: uint64(i)} },
		want: each(func(in Inputs) (steps uint64) {
			for steps < in.A && steps*steps != in.A {
				steps++
			}
			return steps
		}),
		Kernel: Kernel{Body: `uint table[2] = {1, (uint)a}, *last = table + table[0], limit = *last;
			for (uint k = 0; k < limit; k++) {
				if (*last == k * k) break;
				*result += 1;
			}
			*last ^= limit;
			*result += table[0] - 1;`},
	},
	nestedBarrierProbe("deep-barrier", 34, "limit-barrier-groups"),
	nestedBarrierProbe("nested-barrier", 12, "short-branch-stack"),
	deepLoopsProbe(),
	manyConditionalsProbe(),
	manyLoadsProbe(),
	// These have no kernel. The doctor makes their calls.
	{
		Name: "array-copy", Title: "A copy between large image arrays is right", Bare: "+array-copies",
		Workaround: "Scoria copies by way of a buffer (array-copies is off).",
	},
	{
		Name: "image-sizes", Title: "Reading images of ever new sizes leaves no code behind", Bare: "-pad-images",
		Workaround: "Scoria pads images to a few sizes (pad-images is on).",
	},
	{
		Name: "forked-exit", Title: "A forked child can exit, and its parent go on", Bare: "-short-forked-exit",
		Workaround: "The child ends before the driver's destructors (short-forked-exit is on).",
	},
}

// privateArrayProbe has an inner loop that does not write the array, with branches that join both before and after its exit.
var privateArrayProbe = &Probe{
	Name: "private-array", Title: "A private array lasts through nested loops", Bare: "-touch-private-arrays",
	Workaround: "Scoria stores to the array in the inner loop (touch-private-arrays is on).",
	input:      func(i uint32) Inputs { return Inputs{A: noise(i, 0) >> 40, B: uint64(i % 11), C: 2} },
	want: func(all []Lane, i int) uint64 {
		var count, sum uint32
		for step := range int(all[i].B) + 1 {
			a := uint32(all[(i+step)%GroupSize].A)
			count += a & 1
			if step < int(all[i].B) {
				count -= a >> 1 & 1
				sum += uint32(all[(i+step%8)%GroupSize].A)
			}
		}
		rounds := uint32(all[i].C)
		return uint64(sum*rounds)<<32 | uint64(count*rounds)
	},
	Kernel: Kernel{Body: `global uint *own = (global uint *)result;
		uint table[8];
		for (uint k = 0; k < 8; k++) table[k] = data[5 * ((lane + k) % 64)];
		for (uint round = 0; round < (uint)c; round++) {
			for (uint step = 0;; step++) {
				if (data[5 * ((lane + step) % 64)] & 1) atomic_inc(own);
				if (step == (uint)b) break;
				if (data[5 * ((lane + step) % 64)] & 2) atomic_dec(own);
				own[1] += table[step & 7];
			}
		}`},
}

// nestedBarrierProbe has work-items leave a nest of conditions at every depth, and then meet.
func nestedBarrierProbe(name string, depth uint64, feature string) *Probe {
	const largeGroup = 1024
	nest := ""
	for level := depth; level > 0; level-- {
		nest = fmt.Sprintf("if (*deepest >= %d) {\n%s atomic_inc(own); } else atomic_dec(own);\natomic_xor(own, 3);\n", level, nest)
	}
	return &Probe{
		Name: name, Title: fmt.Sprintf("The largest group can pass a barrier after conditions nested %d deep", depth), Bare: "-" + feature,
		Workaround: "Such kernels get smaller groups (" + feature + " is on).",
		groups:     largeGroup / GroupSize, localSize: largeGroup, FitsGroups: true,
		input: func(i uint32) Inputs { return Inputs{A: uint64(i) % (depth + 1)} },
		want: each(func(in Inputs) uint64 {
			var own uint32
			if in.A < depth {
				own = (own - 1) ^ 3
			}
			for range in.A {
				own = (own + 1) ^ 3
			}
			return uint64(own + 1)
		}),
		Kernel: Kernel{Body: "global volatile uint *own = (global uint *)result, *deepest = (global uint *)(result - 3);\n" +
			nest + "barrier(CLK_GLOBAL_MEM_FENCE);\natomic_inc(own);"},
	}
}

// deepLoopsProbe runs each loop once, but the innermost a few times.
func deepLoopsProbe() *Probe {
	const depth = 82
	var body strings.Builder
	for level := range depth - 1 {
		fmt.Fprintf(&body, "for (uint k%d = 0; k%[1]d < (uint)c; k%[1]d++)\n", level)
	}
	body.WriteString("for (uint k = 0; k < (uint)b; k++) *result = *result * 3 + a;")
	return &Probe{
		Name: "deep-loops", Title: fmt.Sprintf("Loops nested %d deep are run rightly, or else refused", depth), Bare: "-check-nesting",
		Workaround: "Scoria refuses a kernel whose loops nest more than 77 deep (check-nesting is on).", Refusable: true,
		input: func(i uint32) Inputs { return Inputs{A: uint64(i + 1), B: uint64(2 + i%3), C: 1} },
		want: each(func(in Inputs) (v uint64) {
			for range in.B {
				v = v*3 + in.A
			}
			return v
		}),
		Kernel: Kernel{Body: body.String()},
	}
}

// manyLoadsProbe has its loads where they never run, so that other drivers drop them and are quick.
func manyLoadsProbe() *Probe {
	const count = 1600
	return &Probe{
		Name: "many-loads", Title: fmt.Sprintf("A kernel with %d loads of vectors is run, or else refused", count), Bare: "-check-frame",
		Workaround: "Scoria refuses a kernel that may need too much of the driver's stack (check-frame is on).", Refusable: true,
		input: func(i uint32) Inputs { return Inputs{A: uint64(i + 1)} },
		want:  each(func(in Inputs) uint64 { return in.A }),
		Kernel: Kernel{Body: "uint4 v = (uint)a;\nif (get_local_size(1) > 1) {\n" +
			strings.Repeat("v = ((global uint4 *)result)[v.x ^ v.y ^ v.z ^ v.w];\n", count) + "}\n*result = v.x;"},
	}
}

func manyConditionalsProbe() *Probe {
	const count = 30
	var body strings.Builder
	for bit := range count {
		fmt.Fprintf(&body, "if ((a + k) >> %d & 1) atomic_inc((global uint *)result);\n", bit)
	}
	return &Probe{
		Name: "many-conditionals", Title: fmt.Sprintf("A loop with %d conditionals compiles in time", count), Bare: "-group-conditionals",
		Workaround: "Scoria nests them in groups (group-conditionals is on).", Patience: 15 * time.Second,
		input: func(i uint32) Inputs { return Inputs{A: noise(i, 0) >> 32, B: uint64(i % 3)} },
		want: each(func(in Inputs) (set uint64) {
			for k := range in.B {
				set += uint64(bits.OnesCount64((in.A + k) & (1<<count - 1)))
			}
			return set
		}),
		Kernel: Kernel{Body: "for (uint k = 0; k < (uint)b; k++) {\n" + body.String() + "}"},
	}
}
