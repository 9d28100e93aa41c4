package codegen

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/compiler/spirv/spv"
	"scoria/compiler/spirv/tools"
	"scoria/tests/harness"
	"scoria/tools/cl"
)

// spirvKernel takes decorations, declarations and a body. The body finds -7 in
// %x and 3 in %y, both from memory, and leaves its answer in %r.
const spirvKernel = `
OpCapability Addresses
OpCapability Kernel
OpCapability Linkage
OpCapability Int8
OpCapability Int64
%%std = OpExtInstImport "OpenCL.std"
OpMemoryModel Physical64 OpenCL
OpEntryPoint Kernel %%k "k"
%s
%%void = OpTypeVoid
%%bool = OpTypeBool
%%char = OpTypeInt 8 0
%%int = OpTypeInt 32 0
%%long = OpTypeInt 64 0
%%float = OpTypeFloat 32
%%pair = OpTypeStruct %%int %%int
%%pointer = OpTypePointer CrossWorkgroup %%int
%%c0 = OpConstant %%int 0
%%c1 = OpConstant %%int 1
%%c2 = OpConstant %%int 2
%%c3 = OpConstant %%int 3
%%type = OpTypeFunction %%void %%pointer
%s
%%k = OpFunction %%void None %%type
%%p = OpFunctionParameter %%pointer
%%entry = OpLabel
%%q = OpPtrAccessChain %%pointer %%p %%c1
%%x = OpLoad %%int %%p
%%y = OpLoad %%int %%q
%s
OpStore %%p %%r
OpReturn
OpFunctionEnd`

const (
	spirvFloats   = "%fx = OpConvertSToF %float %x; %fy = OpConvertSToF %float %y;"
	spirvNaN      = "%bits = OpBitwiseOr %int %x %y; %nan = OpBitcast %float %bits;" + spirvFloats
	spirvFromBool = "; %r = OpSelect %int %b %c1 %c0"
)

// These are the instructions that compilers seldom write, so that other tests miss them.
func TestSPIRVInstructions(t *testing.T) {
	if !tools.Available {
		t.Skip("no SPIR-V assembler")
	}
	const (
		importF  = "OpDecorate %%f LinkageAttributes %q Import"
		declareF = `%ft = OpTypeFunction %int %pointer %int; %f = OpFunction %int None %ft
			%a = OpFunctionParameter %pointer; %b = OpFunctionParameter %int; OpFunctionEnd`
		callF = "%old = OpFunctionCall %int %f %q %x; %r = OpLoad %int %q"
	)
	for name, test := range map[string]struct {
		decorations, declarations, body string
		want                            int32
	}{
		"SMod":             {body: "%r = OpSMod %int %x %y", want: 2},
		"SRem":             {body: "%r = OpSRem %int %x %y", want: -1},
		"FMod":             {body: spirvFloats + "%f = OpFMod %float %fx %fy; %r = OpConvertFToS %int %f", want: 2},
		"FRem":             {body: spirvFloats + "%f = OpFRem %float %fx %fy; %r = OpConvertFToS %int %f", want: -1},
		"IAddCarry":        {body: "%s = OpIAddCarry %pair %x %x; %r = OpCompositeExtract %int %s 1", want: 1},
		"ISubBorrow":       {body: "%s = OpISubBorrow %pair %x %y; %r = OpCompositeExtract %int %s 1", want: 0},
		"UMulExtended":     {body: "%s = OpUMulExtended %pair %x %y; %r = OpCompositeExtract %int %s 1", want: 2},
		"SatConvertSToU":   {body: "%c = OpSatConvertSToU %char %x; %r = OpUConvert %int %c", want: 0},
		"SatConvertUToS":   {body: "%c = OpSatConvertUToS %char %x; %r = OpUConvert %int %c", want: 127},
		"BitCount":         {body: "%r = OpBitCount %int %x", want: 30},
		"u_min":            {body: "%r = OpExtInst %int %std u_min %x %y", want: 3},
		"s_min":            {body: "%r = OpExtInst %int %std s_min %x %y", want: -7},
		"FUnordLessThan":   {body: spirvNaN + "%b = OpFUnordLessThan %bool %fy %nan" + spirvFromBool, want: 1},
		"FOrdNotEqual":     {body: spirvNaN + "%b = OpFOrdNotEqual %bool %fy %nan" + spirvFromBool, want: 0},
		"Unordered":        {body: spirvNaN + "%b = OpUnordered %bool %fy %nan" + spirvFromBool, want: 1},
		"IsNormal":         {body: "%f = OpBitcast %float %y; %b = OpIsNormal %bool %f" + spirvFromBool, want: 0},
		"compare exchange": {body: "%old = OpAtomicCompareExchange %int %q %c1 %c0 %c0 %x %y; %r = OpLoad %int %q", want: -7},
		"phis that swap": {
			body: `%s = OpCompositeConstruct %pair %x %x; %t = OpCompositeConstruct %pair %y %y; OpBranch %loop; %loop = OpLabel
				%a = OpPhi %pair %s %entry %b %loop; %b = OpPhi %pair %t %entry %a %loop; %i = OpPhi %int %c0 %entry %j %loop
				%j = OpIAdd %int %i %c1; %more = OpULessThan %bool %j %y; OpBranchConditional %more %loop %done
				%done = OpLabel; %r = OpCompositeExtract %int %a 1`,
			want: -7,
		},
		"imported signed built-in":   {fmt.Sprintf(importF, "_Z10atomic_minPU3AS1Vii"), declareF, callF, -7},
		"imported unsigned built-in": {fmt.Sprintf(importF, "_Z10atomic_minPU3AS1Vjj"), declareF, callF, 3},
		"copy of a variable size":    {body: "OpCopyMemorySized %q %p %y; %r = OpLoad %int %q", want: 0xfffff9},
		// Rounding to double first would make a tie of this number, and round that down.
		"initialiser rounded once": {
			declarations: `%n = OpConstant %long 9007199791611905; %f = OpSpecConstantOp %float ConvertUToF %n
				%toFloat = OpTypePointer UniformConstant %float; %variable = OpVariable %toFloat UniformConstant %f`,
			body: "%loaded = OpLoad %float %variable; %r = OpBitcast %int %loaded", want: 0x5a000001,
		},
		"packed table": {
			decorations: "OpDecorate %packed CPacked",
			declarations: `%packed = OpTypeStruct %char %int; %n = OpSpecConstantOp %int IAdd %c1 %c3; %array = OpTypeArray %packed %n
				%b = OpConstant %char 9; %none = OpConstantNull %packed; %last = OpConstantComposite %packed %b %n
				%all = OpSpecConstantComposite %array %none %none %none %last
				%toArray = OpTypePointer UniformConstant %array; %toInt = OpTypePointer UniformConstant %int
				%table = OpVariable %toArray UniformConstant %all`,
			body: "%e = OpAccessChain %toInt %table %y %c1; %r = OpLoad %int %e",
			want: 4,
		},
		"initialiser that points": {
			declarations: `%array = OpTypeArray %int %c2; %all = OpConstantComposite %array %c2 %c3
				%toArray = OpTypePointer CrossWorkgroup %array; %toPointer = OpTypePointer CrossWorkgroup %pointer
				%table = OpVariable %toArray CrossWorkgroup %all
				%second = OpSpecConstantOp %pointer InBoundsPtrAccessChain %table %c0 %c1
				%link = OpVariable %toPointer CrossWorkgroup %second`,
			body: "%e = OpLoad %pointer %link; %r = OpLoad %int %e",
			want: 3,
		},
	} {
		t.Run(name, func(t *testing.T) {
			text := fmt.Sprintf(spirvKernel, test.decorations, test.declarations, test.body)
			words, err := tools.Assemble(strings.ReplaceAll(text, ";", "\n"), spv.Version(1, 2))
			require.NoError(t, err)
			s := harness.Open(t)
			buffer := harness.Buffer(s, []int32{-7, 3})
			s.Launch(s.KernelOf(programOfIL(s, spv.Bytes(words)), "k"), cl.Global(1), buffer)
			assert.Equal(t, test.want, harness.Read[int32](s, buffer)[0])
		})
	}
}

func programOfIL(s *harness.Session, module []byte) cl.Program {
	s.T.Helper()
	program, err := s.Context.CreateProgramWithIL(module)
	s.Own(program, err)
	require.NoError(s.T, program.Build(""))
	return program
}

const translatorExtensions = "+SPV_KHR_bit_instructions,+SPV_KHR_integer_dot_product,+SPV_KHR_subgroup_rotate," +
	"+SPV_INTEL_subgroups,+SPV_EXT_shader_atomic_float_add,+SPV_EXT_shader_atomic_float_min_max"

// translated returns what clang and llvm-spirv make of a source.
func translated(t *testing.T, source string, flags ...string) []byte {
	t.Helper()
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "k.cl"), []byte(source), 0o600))
	for _, command := range [][]string{
		append([]string{"clang-15", "--target=spir64", "-emit-llvm", "-c", "k.cl"}, flags...),
		{"llvm-spirv-15", "--spirv-ext=" + translatorExtensions, "k.bc"},
	} {
		if _, err := exec.LookPath(command[0]); err != nil {
			t.Skipf("%s is not installed", command[0])
		}
		cmd := exec.Command(command[0], command[1:]...)
		cmd.Dir = dir
		output, err := cmd.CombinedOutput()
		require.NoError(t, err, "%s", output)
	}
	module, err := os.ReadFile(filepath.Join(dir, "k.spv"))
	require.NoError(t, err)
	return module
}

// llvm-spirv puts a loop's hint in the wrong place without optimisation, and gives two loops one end with it.
func TestSPIRVWithHintsOnLoops(t *testing.T) {
	const source = `
		kernel void k(global int *p, int n) {
			int sum = 0;
			#pragma nounroll
			for (int i = 0; i < n; i++) {
				if (p[i] == 3) continue;
				for (int j = 0; j < i; j++) {
					if (p[j] == 7) break;
					sum += p[j];
				}
			}
			#pragma unroll
			do {
				switch (p[sum & 3]) {
				case 1: sum += 2; break;
				case 2: continue;
				default: sum += 3;
				}
			} while (sum++ < 5 * n);
			p[0] = sum;
		}`
	for _, level := range [][]string{{"-O0"}, {"-O1"}, {"-O1", "-g"}} {
		s := harness.Open(t)
		p := harness.Buffer(s, []int32{1, 2, 3, 7, 5})
		s.Launch(s.KernelOf(programOfIL(s, translated(t, source, level...)), "k"), cl.Global(1), p, cl.Value(int32(5)))
		assert.Equal(t, int32(26), harness.Read[int32](s, p)[0], level)
	}
}

func TestSPIRVFromCPlusPlus(t *testing.T) {
	const source = `
		template <class T> struct Range {
			T low, high;
			T clamped(T x) const { return clamp(x, low, high); }
		};
		Range<int> widened(Range<int> r) { r.high *= 2; return r; }
		atomic_int visits;
		kernel void k(global int *out, Range<int> r, local int *copy) {
			event_t done = async_work_group_copy(copy, out, 4, 0);
			wait_group_events(1, &done);
			atomic_fetch_add(&visits, 1);
			work_group_barrier(CLK_GLOBAL_MEM_FENCE);
			auto mirrored = [&](size_t i) { return copy[3 - i]; };
			int x = widened(r).clamped(mirrored(get_local_id(0)));
			out[get_global_id(0)] = work_group_scan_inclusive_add(x) + 100 * atomic_load(&visits) + 1000 * r.high + (to_local(copy) == nullptr);
		}`
	for _, level := range [][]string{{"-O0", "-g"}, {"-O2"}} {
		s := harness.Open(t)
		out := harness.Buffer(s, []int32{9, 5, 3, 0})
		kernel := s.KernelOf(programOfIL(s, translated(t, source, append(level, "-cl-std=CLC++")...)), "k")
		s.Launch(kernel, cl.Global(4).In(4), out, cl.Value([2]int32{1, 3}), cl.Local(16))
		assert.Equal(t, []int32{3401, 3404, 3409, 3415}, harness.Read[int32](s, out), level)
	}
}

func TestSPIRVImages(t *testing.T) {
	const source = `
		kernel void k(global int4 *out, read_only image2d_t in, sampler_t given) {
			const sampler_t fixed = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_NEAREST;
			out[0] = read_imagei(in, (int2)(0, 0));
			out[1] = read_imagei(in, fixed, (float2)(1.75f, 0.5f));
			out[2] = read_imagei(in, given, (int2)(-5, 0));
			out[3] = (int4)(get_image_dim(in), get_image_channel_order(in), get_image_channel_data_type(in));
		}`
	s := harness.Open(t)
	s.Need("__opencl_c_images")
	image, err := s.Context.CreateImage(cl.MEM_READ_ONLY|cl.MEM_COPY_HOST_PTR, cl.ImageFormat{Order: cl.RGBA, Type: cl.SIGNED_INT8},
		cl.ImageDesc{Type: cl.MEM_OBJECT_IMAGE2D, Width: 2, Height: 1}, cl.Bytes([]int8{1, -2, 3, -4, 5, -6, 7, -8}))
	s.Own(image, err)
	sampler, err := s.Context.CreateSampler(false, cl.ADDRESS_CLAMP_TO_EDGE, cl.FILTER_NEAREST)
	s.Own(sampler, err)
	out := harness.Zeros[[4]int32](s, 4)
	s.Launch(s.KernelOf(programOfIL(s, translated(t, source, "-cl-std=CL1.2", "-O2")), "k"), cl.Global(1), out, image, sampler)
	assert.Equal(t, [][4]int32{{1, -2, 3, -4}, {5, -6, 7, -8}, {1, -2, 3, -4}, {2, 1, cl.RGBA, cl.SIGNED_INT8}}, harness.Read[[4]int32](s, out))
}
