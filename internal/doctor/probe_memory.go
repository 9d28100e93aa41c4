package doctor

import (
	"fmt"
	"slices"

	"scoria/backend/vk/vulkan"
	"scoria/internal/barevk"
	"scoria/internal/cl"
	"scoria/internal/clrun"
)

// Probes lists every probe.
var Probes = slices.Concat(numberProbes, flowProbes, imageProbes)

var flowProbes = []Probe{
	{
		Name: "long-loop", Title: "A loop of 200,000 iterations completes",
		input: func(i uint32) inputs { return inputs{a: i, b: 200_000} },
		want: func(all []inputs, i int) uint32 {
			v := all[i].a
			for k := range all[i].b {
				v = v*3 + k
			}
			return v
		},
		shader: always(barevk.Source{Body: loop("%b", `
			%tripled = OpIMul %uint %v %u3
			%next = OpIAdd %uint %tripled %k`)}),
		kernel: "for (uint k = 0; k < b; k++) a = a * 3 + k;\n*result = a;",
	},
	{
		Name: "barriers", Title: "Barriers in a loop order local memory",
		input: func(i uint32) inputs { return inputs{a: mantissa(i), b: (i + 37) % barevk.Width} },
		want: func(all []inputs, i int) uint32 {
			var after func(steps, lane int) uint32
			after = func(steps, lane int) uint32 {
				if steps == 0 {
					return all[lane].a
				}
				return after(steps-1, lane) + after(steps-1, int(all[lane].b))
			}
			return after(8, i)
		},
		shader: always(barevk.Source{
			Declarations: `%slots = OpTypeArray %uint %u64
				%slots_pointer = OpTypePointer Workgroup %slots
				%slot = OpTypePointer Workgroup %uint
				%shared = OpVariable %slots_pointer Workgroup
				%acquire_release_local = OpConstant %uint 0x108`,
			Body: loop("%u8", `
				%mine = OpAccessChain %slot %shared %lane
				OpStore %mine %v
				OpControlBarrier %u2 %u2 %acquire_release_local
				%theirs = OpAccessChain %slot %shared %b
				%other = OpLoad %uint %theirs
				%next = OpIAdd %uint %v %other
				OpControlBarrier %u2 %u2 %acquire_release_local`),
		}),
		kernel: `local uint shared[64];
			for (int k = 0; k < 8; k++) {
				shared[lane] = a;
				barrier(CLK_LOCAL_MEM_FENCE);
				a += shared[b];
				barrier(CLK_LOCAL_MEM_FENCE);
			}
			*result = a;`,
	},
	{
		Name: "narrow-stores", Title: "Lanes store neighbouring bytes of a word", Trust: "storage8",
		Workaround: "Scoria stores bytes with atomics on whole words (storage8 is off).",
		// Lane i stores a at byte b, which is in the result of lane i/4.
		input: func(i uint32) inputs { return inputs{a: 0x80 + i, b: i/4*16 + 12 + i%4} },
		want: func(all []inputs, i int) (word uint32) {
			for _, in := range all {
				if int(in.b/16) == i {
					word |= in.a << (in.b % 4 * 8)
				}
			}
			return word
		},
		shader: narrowStores,
		kernel: "((global uchar *)data)[b] = a;",
	},
	{
		Name: "atomics", Title: "Atomic additions are not lost",
		// Lane i adds a to word b, which is the result of lane i%3.
		input: func(i uint32) inputs { return inputs{a: mantissa(i), b: i%3*4 + 3} },
		want: func(all []inputs, i int) (sum uint32) {
			for _, in := range all {
				if int(in.b/4) == i {
					sum += in.a
				}
			}
			return sum
		},
		shader: always(barevk.Source{Body: `%sum = OpAccessChain %word %data %u0 %b
			%old = OpAtomicIAdd %uint %sum %u1 %u0 %a`}),
		kernel: "atomic_add(&data[b], a);",
	},
}

func always(source barevk.Source) func(*vulkan.PhysicalDevice) (barevk.Source, error) {
	return func(*vulkan.PhysicalDevice) (barevk.Source, error) { return source, nil }
}

// loop repeats step, which makes %next from %v and the counter %k. %v starts as %a, and ends as the result.
func loop(count, step string) string {
	return `OpBranch %header
		%header = OpLabel
		%k = OpPhi %uint %u0 %entry %k_next %step
		%v = OpPhi %uint %a %entry %next %step
		%more = OpULessThan %bool %k ` + count + `
		OpLoopMerge %done %step None
		OpBranchConditional %more %step %done
		%step = OpLabel` + step + `
		%k_next = OpIAdd %uint %k %u1
		OpBranch %header
		%done = OpLabel
		OpStore %result %v`
}

func narrowStores(p *vulkan.PhysicalDevice) (barevk.Source, error) {
	if !p.Features.Storage8 {
		return barevk.Source{}, fmt.Errorf("storageBuffer8BitAccess is %w", clrun.ErrUnsupported)
	}
	return barevk.Source{
		Capabilities: []string{"StorageBuffer8BitAccess"},
		Extensions:   []string{"SPV_KHR_8bit_storage"},
		Decorations: `OpDecorate %bytes ArrayStride 1
			OpDecorate %byte_block Block
			OpMemberDecorate %byte_block 0 Offset 0
			OpDecorate %byte_data DescriptorSet 0
			OpDecorate %byte_data Binding 0`,
		Declarations: `%uchar = OpTypeInt 8 0
			%bytes = OpTypeRuntimeArray %uchar
			%byte_block = OpTypeStruct %bytes
			%byte_block_pointer = OpTypePointer StorageBuffer %byte_block
			%byte = OpTypePointer StorageBuffer %uchar
			%byte_data = OpVariable %byte_block_pointer StorageBuffer`,
		Body: `%at = OpAccessChain %byte %byte_data %u0 %b
			%narrow = OpUConvert %uchar %a
			OpStore %at %narrow`,
	}, nil
}

// The image probes have only a kernel. Their image is one row, whose pixel i is (i, 0, 0, 0).
var imageProbes = []Probe{
	{
		Name: "image-filter", Title: "Linear filtering interpolates",
		Workaround: "With SCORIA_FEATURES=-precise-filtering, kernels filter by themselves.",
		input:      func(i uint32) inputs { return inputs{a: bits(0.5 + float32(i)*0.75)} },
		want:       floats(func(x, _, _ float64) float64 { return x - 0.5 }),
		same:       func(got, want uint32) bool { return max(value(got)-value(want), value(want)-value(got)) < 0x1p-7 },
		parameters: ", read_only image2d_t image", prepare: ramp,
		kernel: "const sampler_t linear = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;\n" +
			floatKernel("read_imagef(image, linear, (float2)(x, 0.5f)).x"),
	},
	{
		Name: "image-read-write", Title: "A kernel reads an image that it has written",
		Workaround: "SCORIA_FEATURES=-read-without-format,-write-without-format compiles the kernel for each format.",
		input:      func(i uint32) inputs { return inputs{a: bits(float32(i)), b: bits(100)} },
		want:       floats(func(x, y, _ float64) float64 { return x + y }),
		parameters: ", read_write image2d_t image", options: "-cl-std=CL3.0",
		prepare: func(s *clrun.Session) []cl.Arg {
			s.Need("__opencl_c_read_write_images")
			return ramp(s)
		},
		kernel: `int2 at = (int2)(lane, 0);
			write_imagef(image, at, read_imagef(image, at) + y);
			barrier(CLK_IMAGE_MEM_FENCE);
			` + floatKernel("read_imagef(image, at).x"),
	},
}

func ramp(s *clrun.Session) []cl.Arg {
	var pixels [barevk.Width][4]float32
	for i := range pixels {
		pixels[i][0] = float32(i)
	}
	return []cl.Arg{s.Image(cl.MEM_READ_WRITE, cl.ImageFormat{Order: cl.RGBA, Type: cl.FLOAT}, len(pixels), 1, cl.Bytes(pixels[:]))}
}
