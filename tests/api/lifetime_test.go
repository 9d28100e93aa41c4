package api

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"scoria/tests/harness"
	"scoria/tools/cl"
)

func must[T any](value T, err error) func(require.TestingT) T {
	return func(t require.TestingT) T {
		require.NoError(t, err)
		return value
	}
}

func TestObjectsLiveUntilTheirLastUseInAnyOrderOfReleases(t *testing.T) {
	s := harness.Open(t)
	orders := rapid.Permutation([]int{0, 1, 2, 3, 4, 5, 6})
	for seed := range 8 {
		c := must(cl.CreateContext([]cl.Device{s.Device}))(t)
		q := must(c.CreateQueue(s.Device, 0))(t)
		parent := must(c.CreateBuffer(cl.MEM_COPY_HOST_PTR, 4, cl.Bytes([]uint32{4})))(t)
		sub := must(parent.CreateSubBuffer(0, 0, 4))(t)
		p := must(c.CreateProgram(appendDigit))(t)
		require.NoError(t, p.Build(""))
		k := must(p.CreateKernel("append"))(t)
		gate := must(c.CreateUserEvent())(t)
		ended := make(chan string, 3)
		require.NoError(t, sub.OnDestroy(func() { ended <- "sub-buffer" }))
		require.NoError(t, parent.OnDestroy(func() { ended <- "buffer" }))
		require.NoError(t, c.OnDestroy(func() { ended <- "context" }))

		var launched cl.Event
		result := s.Keep(make([]byte, 4))
		require.NoError(t, k.SetArgs(sub, cl.Value(uint32(2))))
		require.NoError(t, q.Launch(k, cl.Global(1), cl.After(gate), cl.Signal(&launched)))
		require.NoError(t, q.ReadBuffer(parent, 0, result, cl.NonBlocking()))
		objects := []cl.Object{c, q, parent, sub, p, k, launched}
		for _, i := range orders.Example(seed) {
			require.NoError(t, objects[i].Release())
		}
		assert.Empty(t, ended)
		require.NoError(t, gate.SetStatus(cl.COMPLETE))
		require.NoError(t, gate.Release())
		for _, want := range []string{"sub-buffer", "buffer", "context"} {
			assert.Equal(t, want, receive(t, ended))
		}
		assert.Equal(t, []uint32{42}, cl.Slice[uint32](result))
	}
}

func TestDestructorsRunLastFirst(t *testing.T) {
	s := harness.Open(t)
	m := must(s.Context.CreateBuffer(0, 4, nil))(t)
	var order []int
	for i := range 3 {
		require.NoError(t, m.OnDestroy(func() { order = append(order, i) }))
	}
	require.NoError(t, m.Release())
	assert.Equal(t, []int{2, 1, 0}, order)
}

func TestReleasedObjectThatIsStillInUseCanBeRetainedButNotReleasedAgain(t *testing.T) {
	s := harness.Open(t)
	p := must(s.Context.CreateProgram(appendDigit))(t)
	require.NoError(t, p.Build(""))
	k := s.KernelOf(p, "append")
	require.NoError(t, p.Release())
	assert.ErrorIs(t, p.Release(), cl.INVALID_PROGRAM)
	again := harness.Info[cl.Program](s, k, cl.KERNEL_PROGRAM)
	s.Own(again, again.Retain())
	assert.Equal(t, "append", harness.InfoString(s, again, cl.PROGRAM_KERNEL_NAMES))
}

func TestHeldLaunchKeepsItsArgumentsAndItsCode(t *testing.T) {
	s := harness.Open(t)
	p := s.Program("kernel void k(global uint *p, uint n) { *p = n * FACTOR; }", "-DFACTOR=2")
	k, m, gate := must(p.CreateKernel("k"))(t), harness.Zeros[uint32](s, 1), userEvent(s)
	enqueueDigit(s, s.Queue, k, m, 21, gate)
	require.NoError(t, k.SetArg(1, cl.Value(uint32(5))))
	require.NoError(t, k.Release())
	require.NoError(t, p.Build("-DFACTOR=3"))
	require.NoError(t, gate.SetStatus(cl.COMPLETE))
	assert.Equal(t, []uint32{42}, harness.Read[uint32](s, m))
}

func TestCloneHasItsOwnArguments(t *testing.T) {
	s := harness.Open(t)
	k, m := s.Kernel(appendDigit, ""), harness.Zeros[uint32](s, 1)
	require.NoError(t, k.SetArgs(m, cl.Value(uint32(1))))
	clone, err := k.Clone()
	s.Own(clone, err)
	require.NoError(t, k.SetArg(1, cl.Value(uint32(2))))
	require.NoError(t, s.Queue.Launch(clone, cl.Global(1)))
	require.NoError(t, s.Queue.Launch(k, cl.Global(1)))
	assert.Equal(t, []uint32{12}, harness.Read[uint32](s, m))
}
