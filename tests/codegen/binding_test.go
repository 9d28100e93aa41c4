package codegen

import (
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/tests/harness"
	"scoria/tools/cl"
)

func withFeatures(list string) []string {
	return []string{"SCORIA_FEATURES=" + os.Getenv("SCORIA_FEATURES") + "," + list}
}

// Kernels must compute the same by address, through bindings, and on a device that has only those.
func TestEveryWayToReachMemory(t *testing.T) {
	for name, env := range map[string][]string{
		"addresses": withFeatures("-bound-buffers"), "bindings": withFeatures("+bound-buffers"),
		"no addresses": withFeatures("-device-addresses"), "Vulkan 1.0": {"SCORIA_PROFILE=vulkan10"},
		"Vulkan 1.0 with addresses": {"SCORIA_PROFILE=vulkan10", "SCORIA_FEATURES=+device-addresses,-bound-buffers"},
	} {
		t.Run(name, func(t *testing.T) {
			result := harness.InChild(t, env, func() {
				s := harness.Open(t)
				program := s.Program(memorySource, "-cl-std=CL3.0 -w")
				for _, check := range []func(*testing.T, *harness.Session, cl.Program){
					checkChoices, checkAliases, checkSubBuffers, checkSavedPointers, checkLargeInputs,
				} {
					check(t, s, program)
				}
			})
			assert.Contains(t, result.Stdout, "second 9\n")
		})
	}
}

const memorySource = `
	kernel void swap(global int *a, global int *b, global int *absent, int rounds) {
		int i = get_global_id(0);
		for (int r = 0; r < rounds; r++) { b[i] = 2 * a[i] + r; global int *t = a; a = b; b = t; }
		if (absent) a[i] = *absent;
	}
	kernel void alias(global uint *words, global uchar *bytes, global uint *out) {
		words[0] = 0x04030201; bytes[1] = 9; out[0] = words[0]; words[0] += 0x10000; out[1] = bytes[2];
		out[2] = (global void *)words == (global void *)bytes;
		atomic_add(words + 1, 5); out[3] = bytes[4];
	}
	kernel void backwards(global int *whole, global int *part, int n) {
		global int *end = part + n;
		for (int i = 1; i <= n; i++) end[-i] = i;
		whole[0] = part - whole;
	}
	global int total = 100, *global kept, *global own = &total;
	kernel void save(global int *data) { kept = data + 1; }
	kernel void follow(global int *other, global int *data) { *kept += 1; *own += *kept; *other = total; }
	typedef struct { int words[200]; char last; } large;
	constant char *constant names[] = {"first", "second"};
	kernel void large_inputs(global int *out, large given, int n) {
		uchar spread[20000];
		for (int i = 0; i < 200; i++) spread[i * 97] = given.words[i];
		*out = spread[n * 97] + given.last + names[n & 1][0];
		printf("%s %d\n", names[n & 1], n);
	}`

func checkChoices(t *testing.T, s *harness.Session, program cl.Program) {
	a, b := harness.Buffer(s, []int32{1, 2}), harness.Zeros[int32](s, 2)
	s.Launch(s.KernelOf(program, "swap"), cl.Global(2), a, b, cl.Mem(0), cl.Value(int32(3)))
	assert.Equal(t, []int32{5, 9}, harness.Read[int32](s, a))
	assert.Equal(t, []int32{12, 20}, harness.Read[int32](s, b))
}

func checkAliases(t *testing.T, s *harness.Session, program cl.Program) {
	both, out := harness.Zeros[uint32](s, 2), harness.Zeros[uint32](s, 4)
	s.Launch(s.KernelOf(program, "alias"), cl.Global(1), both, both, out)
	assert.Equal(t, []uint32{0x04030901, 4, 1, 5}, harness.Read[uint32](s, out))
}

func checkSubBuffers(t *testing.T, s *harness.Session, program cl.Program) {
	origin := int(harness.Info[uint32](s, s.Device, cl.DEVICE_MEM_BASE_ADDR_ALIGN)) / 8
	whole := harness.Zeros[int32](s, origin)
	part, err := whole.CreateSubBuffer(0, origin, 12)
	s.Own(part, err)
	s.Launch(s.KernelOf(program, "backwards"), cl.Global(1), whole, part, cl.Value(int32(3)))
	got := harness.Read[int32](s, whole)
	assert.EqualValues(t, origin/4, got[0])
	assert.Equal(t, []int32{0, 3, 2, 1, 0}, got[origin/4-1:][:5])
}

func checkSavedPointers(t *testing.T, s *harness.Session, program cl.Program) {
	data, other := harness.Buffer(s, []int32{0, 6}), harness.Zeros[int32](s, 1)
	s.Launch(s.KernelOf(program, "save"), cl.Global(1), data)
	s.Launch(s.KernelOf(program, "follow"), cl.Global(1), other, data)
	assert.Equal(t, []int32{0, 7}, harness.Read[int32](s, data))
	assert.Equal(t, []int32{107}, harness.Read[int32](s, other))
}

func checkLargeInputs(t *testing.T, s *harness.Session, program cl.Program) {
	var given [201]int32
	given[9], given[200] = 40, 3
	out := harness.Zeros[int32](s, 1)
	s.Launch(s.KernelOf(program, "large_inputs"), cl.Global(1), out, cl.Value(given), cl.Value(int32(9)))
	assert.Equal(t, []int32{40 + 3 + 's'}, harness.Read[int32](s, out))
}

func TestBuffersBeyondABindingGoByAddress(t *testing.T) {
	harness.InChild(t, []string{"SCORIA_PROFILE=powervr-rogue", "SCORIA_FEATURES=+bound-buffers"}, func() {
		s := harness.Open(t)
		kernel := s.Kernel("kernel void k(global int *out, global int *data, int n) { data[n] = n; *out = ((volatile global int *)data)[n]; }", "")
		const longestBinding = 1 << 27
		for _, size := range []int{16, longestBinding + 16} {
			data, err := s.Context.CreateBuffer(0, size, nil)
			s.Own(data, err)
			out, last := harness.Zeros[int32](s, 1), int32(size/4-1)
			s.Launch(kernel, cl.Global(1), out, data, cl.Value(last))
			assert.Equal(t, []int32{last}, harness.Read[int32](s, out))
		}
	})
}

func TestWhatNeedsAddressesSaysSo(t *testing.T) {
	const lacking = "buffer device addresses, which the device lacks"
	result := harness.InChild(t, []string{"SCORIA_PROFILE=raspberry-pi4", "SCORIA_FEATURES=-device-addresses"}, func() {
		s := harness.Open(t)
		assert.Zero(t, harness.Info[uint64](s, s.Device, cl.DEVICE_SVM_CAPABILITIES))
		assert.NotContains(t, harness.InfoString(s, s.Device, cl.DEVICE_EXTENSIONS), "cl_ext_buffer_device_address")

		const mostBindings = 8
		var params, stores string
		for i := range mostBindings + 1 {
			params += fmt.Sprintf("global int *p%d, ", i)
			stores += fmt.Sprintf("*p%d = n;", i)
		}
		for _, source := range []string{
			"kernel void k(ulong address) {\n*(global int *)address = 1; }",
			"kernel void k(" + params + "int n) {\n" + stores + "}",
		} {
			program, err := s.Context.CreateProgram(source)
			s.Own(program, err)
			require.ErrorIs(t, program.Build(""), cl.BUILD_PROGRAM_FAILURE)
			assert.Regexp(t, `program.cl:2:\d+: error: .*`+lacking, buildLog(t, s, program))
		}

		program := s.Program(`kernel void save(global int *global *list, global int *data) { *list = data; }
			kernel void follow(global int *global *list) { **list = 1; }`, "-cl-std=CL3.0")
		assert.Regexp(t, `^program.cl:2:\d+: warning: .*`+lacking+"\n$", buildLog(t, s, program))
		list, data := harness.Zeros[uint64](s, 1), harness.Zeros[int32](s, 1)
		s.Launch(s.KernelOf(program, "save"), cl.Global(1), list, data)
		assert.NotZero(t, harness.Read[uint64](s, list)[0])
		follow, queue := s.KernelOf(program, "follow"), s.NewQueue(0)
		require.NoError(t, follow.SetArgs(list))
		require.NoError(t, queue.Launch(follow, cl.Global(1)))
		require.Error(t, queue.Finish())
	})
	assert.Regexp(t, `kernel follow failed: a pointer was in none of the kernel's buffers at program.cl:2:.*`+lacking, result.Stderr)
}

func buildLog(t *testing.T, s *harness.Session, program cl.Program) string {
	t.Helper()
	log, err := program.Log(s.Device)
	require.NoError(t, err)
	return log
}
