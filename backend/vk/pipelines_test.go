package vk

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/backend"
)

func TestPrepareCompilesAllThatALaunchNeeds(t *testing.T) {
	d := open(t, "")
	k, b := owned(d.NewKernel("mix", mixCode(t)))(t), newBuffer(t, d, make([]byte, 4*7*3))
	l := mixLaunch(k, whole(b), whole(b), 1)
	l.Range = backend.NDRange{Dims: 3, Global: [3]uint64{7, 3, 1}, Local: [3]uint64{4, 2, 2}}
	s, compiled := newStream(t, d), onPipelines(t, 0)
	require.NoError(t, k.Prepare(l))
	assert.EqualValues(t, 4, compiled.Load())
	require.NoError(t, s.Launch(l))
	assert.EqualValues(t, 4, compiled.Load())
}

func TestAKernelKeepsItsLatestPipelinesAndThoseInUse(t *testing.T) {
	d := open(t, "")
	want := noise(1, 64)
	k, b := owned(d.NewKernel("mix", mixCode(t)))(t), newBuffer(t, d, want)
	r := owned(d.NewRecorder())(t)
	require.NoError(t, r.Launch(mixLaunch(k, whole(b), whole(b), 1)))
	require.NoError(t, r.Finish())
	prepare := func(local uint64) {
		l := mixLaunch(k, whole(b), whole(b), 1)
		l.Range.Global[0], l.Range.Local[0] = local, local
		require.NoError(t, k.Prepare(l))
	}
	before, compiled := d.vk.LiveObjects(), onPipelines(t, 0)
	const others = maxPipelines + 5
	for local := range uint64(others) {
		prepare(1)
		prepare(20 + local)
	}
	assert.EqualValues(t, others+1, compiled.Load(), "what is used often stays")
	assert.EqualValues(t, maxPipelines, d.vk.LiveObjects()-before)

	s := newStream(t, d)
	require.NoError(t, s.Replay(r))
	mix(want, want, 1)
	assert.Equal(t, want, contents(t, s, b))
}
