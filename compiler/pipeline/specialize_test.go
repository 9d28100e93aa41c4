package pipeline

import (
	"encoding/binary"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/compiler/analysis"
	"scoria/compiler/interpret"
	"scoria/compiler/ir"
	"scoria/compiler/layout"
)

func TestArgumentsAreSpecializableOnlyWhereNoResultCanChange(t *testing.T) {
	const loop = "float s = 0; for (int k = 0; k < n; k++) "
	for body, want := range map[string]bool{
		"out[i * n] = in[i % n];":                                                                 true,
		"out[i] = as_float(as_int(in[i]) >> n);":                                                  true,
		loop + "s += in[i * n + k] * in[k]; out[i] = x * s + x * out[i];":                         true,
		loop + "s += in[k] * (k < i ? in[i - k] : 0.0f); out[i] = s;":                             true,
		loop + "s += in[k] * x; out[i] = s * (float)n;":                                           true,
		"out[i] = 0; for (int k = 0; k < n; k++) out[i] += in[k] * in[i + k];":                    true,
		"float m = -INFINITY; for (int k = 0; k < n; k++) m = in[k] > m ? in[k] : m; out[i] = m;": true,

		"out[i] = in[i] / (float)n;":                                   false,
		"out[i] = in[i] / (n + 1);":                                    false,
		"out[i] = native_exp((float)(i % n));":                         false,
		"out[i] = in[i] / (n > 3 ? 7.0f : 3.0f);":                      false,
		"out[i] = in[i] * weights[n & 3] + in[i + 1];":                 false,
		loop + "s += in[k] * k; out[i] = s;":                           false,
		loop + "s += in[k] * weights[k & 3]; out[i] = s;":              false,
		loop + "s = native_cos(s); out[i] = s;":                        false,
		"float a[4] = {1, 3, 7, x}; a[i & 3] += 1; out[i] = x / a[n];": false,
		"float p = 3; for (int k = 0; k < n; k++) p *= x; out[i] = p;": false,
		"out[n] = 0.1f; out[i] = native_recip(out[7]);":                false,
		// With one iteration, a compiler would drop the addition that flushes a denormal.
		loop + "s += in[k]; out[i] = s;": false,
	} {
		source := `constant float weights[] = {0.1f, 0.2f, 0.3f, 0.4f};
			kernel void k(global float *out, global float *in, int n, float x) { int i = get_global_id(0); ` + body + "}"
		module, library := compileSource(t, source, desktop)
		usage, err := New(module, library, desktop, Options{}).Usage(module.Kernels()[0])
		require.NoError(t, err)
		assert.Equal(t, map[bool][]int{true: {2}}[want], usage.Specializable, body)
	}
}

func TestConstantArgumentsRemoveLoopsAndDivisions(t *testing.T) {
	const source = `kernel void k(global float *out, global float *in, int taps, ulong width) {
		float sum = 0;
		for (int k = 0; k < taps; k++) sum += in[k] * in[get_global_id(0) % width + k];
		out[get_global_id(0)] = sum * (float)taps;
	}`
	_, body := mustLower(t, source, layout.Variant{Constants: layout.Constants("").With(2, 5).With(3, 1<<33)})
	assert.Empty(t, analysis.FindLoops(body).All)
	assert.False(t, body.Contains(hasOp(ir.OpURem)))
	assert.True(t, body.Contains(hasOp(ir.OpSToF)), "a conversion is left to the device")
}

func TestConstantArgumentsKeepTheMeaningOfRandomKernels(t *testing.T) {
	for seed := *firstSeed; seed < *firstSeed+*seedCount/3; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			kernel, target := randomKernel(seed), []layout.Target{desktop, phone}[seed%2]
			want, launch := randomLaunch(seed)
			_, err := interpret.Source(t.Context(), new(ir.Module), kernel, launch)
			require.NoError(t, err)

			word, long := binary.LittleEndian.Uint32(launch.Args[2].Bytes), binary.LittleEndian.Uint64(launch.Args[3].Bytes)
			module, err := ir.Link(&ir.Module{Funcs: []*ir.Func{kernel}})
			require.NoError(t, err)
			var body *ir.Body
			options := Options{Check: true, Dump: func(_, _ string, f *ir.Body) { body = f }}
			k, err := New(module, nil, target, options).Lower(kernel, layout.Variant{Constants: layout.Constants("").With(2, uint64(word)).With(3, long)})
			require.NoError(t, err)
			got, launch := randomLaunch(seed)
			clear(launch.Args[3].Bytes)
			_, err = interpret.Lowered(t.Context(), body, k, &target, launch)
			require.NoError(t, err)
			require.Equal(t, want, got)
		})
	}
}
