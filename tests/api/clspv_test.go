package api

import (
	"embed"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/tests/harness"
	"scoria/tools/cl"
)

//go:embed testdata/clspv
var clspvSamples embed.FS

// clspvChecks runs each sample's kernel, which has the sample's name, and checks its results.
var clspvChecks = map[string]func(*harness.Session, cl.Kernel){
	"scale": func(s *harness.Session, k cl.Kernel) {
		y := harness.Buffer(s, []float32{10, 20, 30, 40})
		s.Launch(k, cl.Global(4), harness.Buffer(s, []float32{1, 2, 3, 4}), y, cl.Value(float32(0.5)), cl.Value(uint32(3)))
		assert.Equal(s.T, []float32{10.5, 21, 31.5, 40}, harness.Read[float32](s, y))
	},
	"ids": func(s *harness.Session, k cl.Kernel) {
		out, r := harness.Zeros[uint32](s, 6*6), cl.Global(6).In(2)
		r.Offset = []int{100}
		s.Launch(k, r, out)
		var want []uint32
		for i := range uint32(6) {
			want = append(want, 100+i, 6, i/2, 3, 2, 1)
		}
		assert.Equal(s.T, want, harness.Read[uint32](s, out))
	},
	"local_sum": func(s *harness.Session, k cl.Kernel) {
		sums := harness.Zeros[int32](s, 2)
		s.Launch(k, cl.Global(8).In(4), harness.Buffer(s, []int32{1, 2, 3, 4, 10, 20, 30, 40}), sums, cl.Local(16))
		assert.Equal(s.T, []int32{10, 100}, harness.Read[int32](s, sums))
	},
	"big_args": func(s *harness.Session, k cl.Kernel) {
		out := harness.Zeros[int32](s, 8)
		s.Launch(k, cl.Global(8).In(8), out, cl.Value([16]int32{3: 10}), cl.Value([16]int32{15: 1000}), cl.Value(int32(1)))
		assert.Equal(s.T, []int32{1021, 1031, 1051, 1071, 1111, 1131, 1171, 1191}, harness.Read[int32](s, out))
	},
	"image_copy": checkClspvImageCopy,
}

func checkClspvImageCopy(s *harness.Session, k cl.Kernel) {
	image := func(flags uint64, texels []float32) cl.Mem {
		m, err := s.Context.CreateImage(flags|cl.MEM_COPY_HOST_PTR, cl.ImageFormat{Order: cl.RGBA, Type: cl.FLOAT},
			cl.ImageDesc{Type: cl.MEM_OBJECT_IMAGE2D, Width: 2, Height: 1}, cl.Bytes(texels))
		s.Own(m, err)
		return m
	}
	sampler, err := s.Context.CreateSampler(true, cl.ADDRESS_CLAMP_TO_EDGE, cl.FILTER_NEAREST)
	s.Own(sampler, err)
	got, order := make([]float32, 8), harness.Zeros[uint32](s, 1)
	out := image(cl.MEM_WRITE_ONLY, got)
	s.Launch(k, cl.Global(2, 1), image(cl.MEM_READ_ONLY, []float32{1, 2, 3, 4, 10, 20, 30, 40}), out, sampler, order)
	require.NoError(s.T, s.Queue.ReadImage(out, cl.Rect{}, [3]int{2, 1, 1}, cl.Bytes(got)))
	assert.Equal(s.T, []float32{2, 4, 6, 8, 11, 22, 33, 44}, got)
	assert.Equal(s.T, []uint32{cl.RGBA}, harness.Read[uint32](s, order))
}

func clspvSample(t testing.TB, name string) []byte {
	t.Helper()
	data, err := clspvSamples.ReadFile("testdata/clspv/" + name)
	require.NoError(t, err)
	return data
}

func kernelOfBinary(s *harness.Session, binary []byte, name string) cl.Kernel {
	s.T.Helper()
	program, err := s.Context.CreateProgramWithBinary(s.Device, binary)
	s.Own(program, err)
	require.NoError(s.T, program.Build(""))
	return s.KernelOf(program, name)
}

// needSamples skips a test on Vulkan 1.1, which must refuse the samples: they are SPIR-V 1.5.
func needSamples(t *testing.T) {
	t.Helper()
	s := harness.Open(t)
	if strings.Contains(harness.InfoString(s, s.Device, cl.DRIVER_VERSION), "Vulkan 1.1") {
		_, err := s.Context.CreateProgramWithBinary(s.Device, clspvSample(t, "scale.logical.spv"))
		require.ErrorIs(t, err, cl.INVALID_BINARY)
		t.Skip("Vulkan 1.1 does not take SPIR-V 1.5")
	}
}

func TestClspvModules(t *testing.T) {
	needSamples(t)
	for _, addressing := range []string{"logical", "physical"} {
		for name, check := range clspvChecks {
			t.Run(name+"."+addressing, func(t *testing.T) {
				s := harness.Open(t)
				check(s, kernelOfBinary(s, clspvSample(t, name+"."+addressing+".spv"), name))
			})
		}
		t.Run("greet."+addressing, func(t *testing.T) {
			result := harness.InChild(t, nil, func() {
				s := harness.Open(t)
				s.Launch(kernelOfBinary(s, clspvSample(t, "greet."+addressing+".spv"), "greet"), cl.Global(2), cl.Value(int32(40)))
			})
			assert.Contains(t, result.Stdout, "item 40\n")
			assert.Contains(t, result.Stdout, "item 41\n")
		})
	}
}

func TestClspvModuleWithTwoPushConstantBlocks(t *testing.T) {
	needSamples(t)
	s := harness.Open(t)
	module, out := clspvSample(t, "two_blocks.spv"), harness.Zeros[int32](s, 2)
	s.Launch(kernelOfBinary(s, module, "wide"), cl.Global(1), out, cl.Value(int32(1000)))
	s.Launch(kernelOfBinary(s, module, "narrow"), cl.Global(1), out, cl.Value(int8(-3)))
	assert.Equal(t, []int32{1000, -3}, harness.Read[int32](s, out))
}

func TestClspvExecutable(t *testing.T) {
	if _, err := exec.LookPath("clspv"); err != nil && os.Getenv("SCORIA_CLSPV") == "" {
		t.Skip("clspv is not on PATH, and SCORIA_CLSPV is not set")
	}
	harness.InChild(t, []string{"SCORIA_COMPILER=clspv"}, func() {
		s := harness.Open(t)
		for name, check := range clspvChecks {
			check(s, s.Kernel(string(clspvSample(t, name+".cl")), ""))
		}

		version := "kernel void k(global int *out) { global int2 *pair = out; pair->x = __OPENCL_VERSION__ + __LINE__; }"
		assert.Equal(t, []int32{301, 0}, harness.Compute[int32](s, version, 2))

		object := func(source string, headers map[string]cl.Program) cl.Program {
			program, err := s.Context.CreateProgram(source)
			s.Own(program, err)
			require.NoError(t, program.Compile("-DN=6", headers))
			return program
		}
		header, err := s.Context.CreateProgram("int f(int);")
		s.Own(header, err)
		linked, err := s.Context.Link("", object("int f(int x) { return N * x; }", nil),
			object("#include \"f.h\"\nkernel void k(global int *out) { *out = f(7); }", map[string]cl.Program{"f.h": header}))
		s.Own(linked, err)
		out := harness.Zeros[int32](s, 1)
		s.Launch(s.KernelOf(linked, "k"), cl.Global(1), out)
		assert.Equal(t, []int32{42}, harness.Read[int32](s, out))
	})
}
