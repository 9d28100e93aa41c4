package main

import (
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/frontend"
	enum "scoria/packedenums"
)

// launcher returns a function that sets an argument and enqueues a kernel, as C callers do.
func launcher(t testing.TB) (launch func(), queue uintptr) {
	t.Setenv("SCORIA_CACHE_DIR", "off")
	c, err := createContextFromType(frontend.Properties{}, enum.DeviceTypeDefault, 0, 0)
	require.NoError(t, err)
	q, err := createCommandQueue(c, c.Devices[0], 0)
	require.NoError(t, err)
	m, err := createBuffer(c, 0, 4*64, nil)
	require.NoError(t, err)
	p, err := frontend.NewSourceProgram(c, "kernel void k(global int *p, int n) { p[get_global_id(0)] += n; }")
	require.NoError(t, err)
	require.NoError(t, p.Build(nil, ""))
	k, err := frontend.NewKernel(p, "k")
	require.NoError(t, err)
	k.SetArg(0, frontend.Value{Memory: m})
	t.Cleanup(func() { assert.NoError(t, q.Finish()) })
	n, global := new(int32), &[3]uint64{64}
	return func() {
		*n++
		if goSetKernelArg(k.Handle(), 1, 4, unsafe.Pointer(n)) != 0 ||
			goEnqueueNDRangeKernel(q.Handle(), k.Handle(), 1, nil, unsafe.Pointer(global), nil, 0, nil, nil) != 0 {
			t.Fatal("the launch failed")
		}
	}, q.Handle()
}

func TestLaunchesDoNotAllocate(t *testing.T) {
	launch, queue := launcher(t)
	assert.Zero(t, testing.AllocsPerRun(200, func() {
		launch()
		goFinish(queue)
	}))
}

func BenchmarkLaunch(b *testing.B) {
	launch, _ := launcher(b)
	b.ReportAllocs()
	for b.Loop() {
		launch()
	}
}
