package main

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/compiler/spirv/spv"
	"scoria/compiler/spirv/tools"
	"scoria/internal/capture"
	"scoria/tests/harness"
	"scoria/tools/cl"
	"scoria/tools/replay"
)

const storedCapture = "../../internal/capture/testdata/v1.capture"

// capturing runs a host that captures, and returns the folder and what the host logged.
func capturing(t *testing.T, host func(*harness.Session), env ...string) (dir, log string) {
	t.Helper()
	dir = filepath.Join(t.TempDir(), "captures")
	result := harness.InChild(t, append(env, "SCORIA_CAPTURE="+dir), func() { host(harness.Open(t)) })
	return dir, result.Stderr
}

func filesIn(t *testing.T, dir string) (names []string) {
	t.Helper()
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

func loaded(t *testing.T, path ...string) *capture.Capture {
	t.Helper()
	c, err := capture.Load(filepath.Join(path...))
	require.NoError(t, err)
	return c
}

// edited returns the file of a changed copy of the stored capture.
func edited(t *testing.T, edit func(*capture.Capture)) string {
	t.Helper()
	c := loaded(t, storedCapture)
	edit(c)
	var data bytes.Buffer
	require.NoError(t, c.Encode(&data))
	path := filepath.Join(t.TempDir(), "edited.capture")
	require.NoError(t, os.WriteFile(path, data.Bytes(), 0o600))
	return path
}

func requireMatch(t *testing.T, args ...string) {
	t.Helper()
	result := scoria(t, nil, append([]string{"replay"}, args...)...)
	require.NoError(t, result.Err, "%s%s", result.Stdout, result.Stderr)
	require.Contains(t, result.Stdout, "The replay matches the capture.")
}

const everyKindSource = `
typedef struct { int scale; char bias; } Params;
kernel void every_kind(global int *whole, global int *part, Params p, local int *scratch, global int *none,
                       read_only image2d_t in, sampler_t s, write_only image2d_t out) {
  int i = get_global_id(0) - 2;
  scratch[i] = whole[i] * p.scale + p.bias + EXTRA;
  barrier(CLK_LOCAL_MEM_FENCE);
  part[i] = scratch[3 - i] + (none == 0);
  whole[4 + i] = whole[256 + i];
  write_imagef(out, (int2)(i, 1), read_imagef(in, s, (float2)(1.25f + i * 0.5f, 0.5f)) * 2);
}`

func launchEveryKind(s *harness.Session) {
	image := func(width, height int, pixels []float32) cl.Mem {
		m, err := s.Context.CreateImage(cl.MEM_COPY_HOST_PTR, cl.ImageFormat{Order: cl.RGBA, Type: cl.FLOAT},
			cl.ImageDesc{Type: cl.MEM_OBJECT_IMAGE2D, Width: width, Height: height}, cl.Bytes(pixels))
		s.Own(m, err)
		return m
	}
	whole := harness.Buffer(s, append([]int32{1, 2, 3, 4}, make([]int32, 260)...))
	part, err := whole.CreateSubBuffer(0, 1024, 16)
	s.Own(part, err)
	sampler, err := s.Context.CreateSampler(true, cl.ADDRESS_REPEAT, cl.FILTER_NEAREST)
	s.Own(sampler, err)
	s.Launch(s.Kernel(everyKindSource, "-DEXTRA=100"), cl.Range{Offset: []int{2}, Global: []int{4}, Local: []int{4}},
		whole, part, cl.Value([2]int32{10, 5}), cl.Local(16), cl.Mem(0),
		image(2, 1, []float32{1, 2, 3, 4, 5, 6, 7, 8}), sampler, image(4, 2, make([]float32, 32)))
	harness.Read[int32](s, whole)
}

func TestCaptureKeepsEveryKindOfArgument(t *testing.T) {
	dir, log := capturing(t, launchEveryKind)
	file := filepath.Join(dir, "every_kind-1.capture")
	assert.Contains(t, log, "captured "+file)
	c := loaded(t, file)
	require.Len(t, c.Blocks, 3)
	assert.Equal(t, capture.Arg{Name: "part", TypeName: "int*", Kind: capture.Pointer, Origin: 1024, Size: 16}, c.Args[1])
	assert.Equal(t, []int32{1, 2, 3, 4, 0}, cl.Slice[int32](c.Blocks[0].Before)[:5])
	assert.Equal(t, []int32{146, 136, 126, 116}, cl.Slice[int32](c.Blocks[0].After)[4:8], "read through the alias")
	assert.Nil(t, c.Blocks[1].After)
	assert.Equal(t, []float32{2, 4, 6, 8, 10, 12, 14, 16}, cl.Slice[float32](c.Blocks[2].After)[16:24])
	requireMatch(t, file, "--profile", "minimal")
}

func TestCaptureOfChosenLaunchesBehindAUserEvent(t *testing.T) {
	dir, _ := capturing(t, func(s *harness.Session) {
		counter := harness.Zeros[int32](s, 1)
		program := s.Program("kernel void stride(global int *p) { ++*p; } kernel void other(global int *p) { *p += 10; }", "")
		step, other := s.KernelOf(program, "stride"), s.KernelOf(program, "other")
		gate, err := s.Context.CreateUserEvent()
		s.Own(gate, err)
		require.NoError(t, s.Queue.Marker(cl.After(gate)))
		for _, kernel := range []cl.Kernel{other, step, step, step, step} {
			require.NoError(t, kernel.SetArgs(counter))
			require.NoError(t, s.Queue.Launch(kernel, cl.Global(1)))
		}
		require.NoError(t, gate.SetStatus(cl.COMPLETE))
		assert.Equal(t, []int32{14}, harness.Read[int32](s, counter))
	}, "SCORIA_CAPTURE_LAUNCHES=st*:2-3")
	require.Equal(t, []string{"stride-2.capture", "stride-3.capture"}, filesIn(t, dir))
	block := loaded(t, dir, "stride-3.capture").Blocks[0]
	assert.Equal(t, [][]int32{{12}, {13}}, [][]int32{cl.Slice[int32](block.Before), cl.Slice[int32](block.After)})
}

func TestCaptureOfALinkedProgram(t *testing.T) {
	dir, _ := capturing(t, func(s *harness.Session) {
		var objects []cl.Program
		for _, source := range []string{"int f(void) { return N; }", "int f(void); kernel void k(global int *p) { *p = f(); }"} {
			object, err := s.Context.CreateProgram(source)
			s.Own(object, err)
			require.NoError(t, object.Compile("-DN=7", nil))
			objects = append(objects, object)
		}
		program, err := s.Context.Link("", objects...)
		s.Own(program, err)
		s.Launch(s.KernelOf(program, "k"), cl.Global(1), harness.Zeros[int32](s, 1))
	})
	assert.Equal(t, []int32{7}, cl.Slice[int32](loaded(t, dir, "k-1.capture").Blocks[0].After))
	requireMatch(t, filepath.Join(dir, "k-1.capture"))
}

func TestLaunchesThatCannotBeCapturedStillRun(t *testing.T) {
	dir, log := capturing(t, func(s *harness.Session) {
		if harness.Info[uint64](s, s.Device, cl.DEVICE_SVM_CAPABILITIES)&cl.DEVICE_SVM_FINE_GRAIN_BUFFER == 0 {
			t.Skip("no fine-grain SVM")
		}
		program := s.Program(`global int total = 5;
			kernel void variable(global int *p) { *p = ++total; }
			kernel void large(global int *p) { *p = 3; }
			kernel void chase(global ulong *p) { *(global int *)p[0] = 9; }
			kernel void inside(global int *p) { p[0] = p[-1] + 1; }`, "-cl-std=CL3.0")
		out := harness.Zeros[int32](s, 1<<18)
		for name, want := range map[string]int32{"variable": 6, "large": 3} {
			s.Launch(s.KernelOf(program, name), cl.Global(1), out)
			assert.Equal(t, want, harness.Read[int32](s, out)[0])
		}
		shared, err := s.Context.SVMAlloc(cl.MEM_READ_WRITE|cl.MEM_SVM_FINE_GRAIN_BUFFER, 16, 0)
		require.NoError(t, err)
		cl.Slice[uintptr](shared)[0] = uintptr(cl.Pointer(shared[8:]))
		s.Launch(s.KernelOf(program, "chase"), cl.Global(1), shared)
		s.Launch(s.KernelOf(program, "inside"), cl.Global(1), shared[12:])
		require.NoError(t, s.Queue.Finish())
		assert.Equal(t, []int32{9, 10}, cl.Slice[int32](shared)[2:])
	}, "SCORIA_CAPTURE_LIMIT=1")
	assert.Contains(t, log, `kernel "variable" is not captured: it uses variables at program scope`)
	assert.Regexp(t, `kernel "large" is not captured: .*SCORIA_CAPTURE_LIMIT`, log)
	assert.Contains(t, log, `kernel "chase" is not captured: it may follow pointers`)
	require.Equal(t, []string{"inside-1.capture"}, filesIn(t, dir))
	requireMatch(t, filepath.Join(dir, "inside-1.capture"))
}

func TestReplayOnAnotherImplementation(t *testing.T) {
	const pocl = "/etc/OpenCL/vendors/pocl.icd"
	if _, err := os.Stat(pocl); err != nil {
		t.Skip("no PoCL")
	}
	dir, _ := capturing(t, func(s *harness.Session) {
		harness.Compute[float32](s, "kernel void k(global float *p) { p[get_global_id(0)] = get_global_id(0) * M_PI_F; }", 4)
	})
	requireMatch(t, filepath.Join(dir, "k-1.capture"), "--icd", pocl)

	later := withBuildOptions(t, "-cl-std=CL3.1 -cl-arm-non-uniform-work-group-size", "*out = __OPENCL_C_VERSION__ == 300;")
	assert.Contains(t, scoria(t, nil, "replay", later, "--icd", pocl).Stdout, `
Built without -cl-arm-non-uniform-work-group-size, which this device refuses
Built with -cl-std=CL3.0 in place of -cl-std=CL3.1, which this device refuses

The replay matches`)
}

// withBuildOptions returns a capture whose kernel should leave 1 in *out.
func withBuildOptions(t *testing.T, options, body string) string {
	t.Helper()
	return edited(t, func(c *capture.Capture) {
		handMade("kernel void k(global int *out) {"+body+"}", 1, 1, "int*", []int32{1})(c)
		c.Units[0].Options = options
	})
}

func TestReplayChangesBuildOptions(t *testing.T) {
	file := withBuildOptions(t, `-cl-abacus -D "ONE=2 - 1" -cl-fast-relaxed-math`, "\n#ifndef __FAST_RELAXED_MATH__\n*out = ONE;\n#endif\n")
	captured := decoded[replay.Report](t, scoria(t, nil, "replay", "--json", file))
	assert.Equal(t, []replay.Refusal{{Option: "-cl-abacus"}}, captured.Refusals)
	assert.Len(t, captured.Differences, 1)

	requireMatch(t, file, "--drop-option=-cl-fast-relaxed-math")
	requireMatch(t, file, "--drop-option=*", "--add-options=-D ONE=1")
	assert.Contains(t, scoria(t, nil, "replay", file, "--add-options=-cl-slide-rule").Stdout, "CL_INVALID_BUILD_OPTIONS", "the user's own must stay")
	assert.Contains(t, scoria(t, nil, "replay", file, "--drop-option=-w").Stdout, "is not among the captured options")
}

func TestReplayCompilesEarlyOnlyOnRequest(t *testing.T) {
	t.Setenv("SCORIA_CAPTURE", "")
	for flag, early := range map[string]bool{"": false, "+compile-early": true} {
		t.Setenv("SCORIA_FEATURES", "+compile-early")
		require.NoError(t, (&replayer{library: harness.Library(), features: flag}).configure())
		adapter, err := findAdapter(0)
		require.NoError(t, err)
		assert.Equal(t, early, adapter.Info().CompileEarly, flag)
	}
}

func TestReplayShowsTypedDifferences(t *testing.T) {
	file := edited(t, func(c *capture.Capture) {
		cl.Slice[int32](c.Blocks[0].After)[257] = -1
		cl.Slice[float32](c.Blocks[2].After)[21] = 12.000001
	})
	result := scoria(t, nil, "replay", "--json", file)
	assert.Equal(t, 1, exitStatus(t, result))
	differences := decoded[replay.Report](t, result).Differences
	require.Len(t, differences, 3)
	assert.Equal(t, "[257]", differences[0].First[0].At)
	assert.Equal(t, []replay.Value{{At: "[1]", Before: "0", Captured: "-1", Replayed: "136"}}, differences[1].First)
	assert.Equal(t, []replay.Value{{At: "(1, 1, 0).s1", Before: "0", Captured: "12.000001", Replayed: "12", ULPs: 1}}, differences[2].First)
}

func TestReplayOfBadInput(t *testing.T) {
	for want, args := range map[string][]string{
		"is not a capture":        {"replay.go"},
		`no device "7"`:           {storedCapture, "--device", "7"},
		"is not one of":           {storedCapture, "--compiler", "gcc"},
		"CL_INVALID_KERNEL_NAME":  {edited(t, func(c *capture.Capture) { c.Kernel = "missing" })},
		"has 4 bytes, not 16":     {edited(t, func(c *capture.Capture) { c.Blocks[1].Image.ChannelType = cl.UNORM_INT8 })},
		"still running after 1ns": {storedCapture, "--timeout", "1ns"},
	} {
		result := scoria(t, nil, append([]string{"replay"}, args...)...)
		assert.Equal(t, 1, exitStatus(t, result), want)
		assert.Contains(t, result.Stdout+result.Stderr, want)
	}
}

// The kernel reads past its sub-buffer, which only the bounds check stops.
func TestBisectFindsTheFeature(t *testing.T) {
	dir, _ := capturing(t, func(s *harness.Session) {
		whole := harness.Buffer(s, []int32{1, 2})
		part, err := whole.CreateSubBuffer(0, 0, 4)
		s.Own(part, err)
		s.Run("kernel void k(global int *whole, global int *part) { whole[0] = part[get_global_size(0)]; }", cl.Global(1), whole, part)
	})
	result := scoria(t, nil, "replay", "--json", "--bisect", "--features", "+bounds-check", filepath.Join(dir, "k-1.capture"))
	assert.Equal(t, 1, exitStatus(t, result))
	assert.Contains(t, result.Stderr, "outside the buffer of argument 1")
	assert.Equal(t, []replay.Finding{{Switches: []string{"-bounds-check"}}}, decoded[replay.Report](t, result).Findings)
}

func TestCaptureOfSpecializedSPIRV(t *testing.T) {
	words, err := tools.Assemble(`OpCapability Addresses
		OpCapability Kernel
		OpMemoryModel Physical64 OpenCL
		OpEntryPoint Kernel %k "../k"
		OpDecorate %c SpecId 3
		%void = OpTypeVoid
		%int = OpTypeInt 32 0
		%c = OpSpecConstant %int 1
		%pointer = OpTypePointer CrossWorkgroup %int
		%type = OpTypeFunction %void %pointer
		%k = OpFunction %void None %type
		%p = OpFunctionParameter %pointer
		%entry = OpLabel
		OpStore %p %c
		OpReturn
		OpFunctionEnd`, spv.Version(1, 2))
	if errors.Is(err, tools.ErrUnavailable) {
		t.Skip("no SPIR-V assembler")
	}
	require.NoError(t, err)
	dir, _ := capturing(t, func(s *harness.Session) {
		program, err := s.Context.CreateProgramWithIL(cl.Bytes(words))
		s.Own(program, err)
		require.NoError(t, cl.Call("clSetProgramSpecializationConstant", uintptr(program), 3, 4, uintptr(cl.Pointer([]int32{42}))))
		require.NoError(t, program.Build(""))
		s.Launch(s.KernelOf(program, "../k"), cl.Global(1), harness.Zeros[int32](s, 1))
	})
	assert.Equal(t, []int32{42}, cl.Slice[int32](loaded(t, dir, "___k-1.capture").Blocks[0].After))
	requireMatch(t, filepath.Join(dir, "___k-1.capture"))
}

func TestCaptureOfEachImageShape(t *testing.T) {
	dir, _ := capturing(t, func(s *harness.Session) {
		pixels := []int32{1, 2, 3, 4, 5, 6, 7, 8}
		args := []cl.Arg{harness.Zeros[int32](s, 4)}
		for _, desc := range []cl.ImageDesc{
			{Type: cl.MEM_OBJECT_IMAGE1D_BUFFER, Width: 8, Parent: harness.Buffer(s, pixels)},
			{Type: cl.MEM_OBJECT_IMAGE1D_ARRAY, Width: 2, ArraySize: 4},
			{Type: cl.MEM_OBJECT_IMAGE2D_ARRAY, Width: 1, Height: 2, ArraySize: 4},
			{Type: cl.MEM_OBJECT_IMAGE3D, Width: 2, Height: 2, Depth: 2},
		} {
			flags, host := uint64(cl.MEM_COPY_HOST_PTR), cl.Bytes(pixels)
			if desc.Parent != 0 {
				flags, host = 0, nil
			}
			image, err := s.Context.CreateImage(flags, cl.ImageFormat{Order: cl.R, Type: cl.SIGNED_INT32}, desc, host)
			s.Own(image, err)
			args = append(args, image)
		}
		s.Run(`kernel void k(global int4 *p, image1d_buffer_t a, image1d_array_t b, image2d_array_t c, image3d_t d) {
			*p = (int4)(read_imagei(a, 7).x, read_imagei(b, (int2)(0, 3)).x, read_imagei(c, (int4)(0, 1, 2, 0)).x, read_imagei(d, (int4)(0, 0, 1, 0)).x);
		}`, cl.Global(1), args...)
	})
	assert.Equal(t, []int32{8, 7, 6, 5}, cl.Slice[int32](loaded(t, dir, "k-1.capture").Blocks[0].After))
	requireMatch(t, filepath.Join(dir, "k-1.capture"))
}

func TestLaunchThatCrashesIsCaptured(t *testing.T) {
	if s := harness.Open(t); harness.Info[uint64](s, s.Device, cl.DEVICE_TYPE)&cl.DEVICE_TYPE_CPU == 0 {
		t.Skip("a wild store ends the process only on a software driver")
	}
	wild := edited(t, func(c *capture.Capture) {
		c.Kernel, c.Args = "wild", c.Args[:1]
		// A kernel that looks at its pointer keeps all 64 bits of an offset.
		c.Units[0].Code = []byte("kernel void wild(global int *p) { p[1L << 58] = (ulong)p; }")
	})
	// The child of a replay serves as the host.
	dir := t.TempDir()
	require.Error(t, scoria(t, []string{"SCORIA_CAPTURE=" + dir}, "rerun", "--library", harness.Library(), wild).Err)
	file := filepath.Join(dir, "wild-1.capture")
	crash := decoded[replay.Report](t, scoria(t, nil, "replay", "--json", file))
	assert.False(t, crash.Compared)
	assert.NotEmpty(t, crash.Failure)
	assert.NoError(t, scoria(t, nil, "replay", "--features", "+bounds-check", file).Err)
}
