package vk

import (
	"flag"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/backend"
	"scoria/backend/vk/probe"
)

var churnRounds = flag.Int("churn", 2, "the rounds of TestPipelinesComeAndGoOnManyThreads")

// Without begin-after-pipelines, NVIDIA 580 fails about one round in 500.
func TestPipelinesComeAndGoOnManyThreads(t *testing.T) {
	d := openNew(t, Options{})
	first := map[string]probe.Verdict{}
	for round := 0; round <= *churnRounds && !t.Failed(); round++ {
		var inquiries []*inquiry
		for _, name := range d.prober.expected {
			if q := d.prober.lookUp(name); q.trial != nil && q.ShapesCode() {
				inquiries = append(inquiries, q)
			}
		}
		require.NotEmpty(t, inquiries)
		var all sync.WaitGroup
		for _, q := range inquiries {
			if round == 0 {
				first[q.Name] = q.trial.Run(d).Verdict
				require.True(t, first[q.Name].Clear(), q.Name)
				continue
			}
			all.Go(func() {
				got := q.trial.Run(d)
				assert.Equal(t, first[q.Name], got.Verdict, "%s in round %d: %s", q.Name, round, got.Detail)
			})
		}
		all.Wait()
	}
}

// replaceKernel destroys a pipeline, and gives the waiter a kernel that has none yet.
func (w *waiter) replaceKernel() {
	old, err := w.d.NewKernel("mix", mixCode(w.t))
	require.NoError(w.t, err)
	require.NoError(w.t, old.Prepare(mixLaunch(old, whole(w.dst), whole(w.src), 0)))
	old.Release()
	w.kernel = owned(w.d.NewKernel("mix", mixCode(w.t)))(w.t)
}

func TestAPipelineThatFollowsADestroyedOneGetsANewJob(t *testing.T) {
	for features, jobs := range map[string]int{"+begin-after-pipelines": 2, "-begin-after-pipelines": 1} {
		t.Run(features, func(t *testing.T) {
			w := newWaiter(t, features, backend.BufferDesc{})
			submissions := func() int { return countCalls("vkQueueSubmit", func() { w.loop(1, 1) }) }
			assert.Equal(t, 1, submissions(), "none has been destroyed")
			w.replaceKernel()
			assert.Equal(t, jobs, submissions())
			assert.Equal(t, 1, submissions())
			assert.Equal(t, w.model, w.read(granule))
		})
	}
}

func TestARecordingThatIsOlderThanItsPipelineIsRecordedAnew(t *testing.T) {
	w := newWaiter(t, "+begin-after-pipelines,-short-jobs", backend.BufferDesc{})
	w.replaceKernel()
	for _, early := range []bool{true, false} {
		r := owned(w.d.NewRecorder())(t)
		require.NoError(t, r.Launch(mixLaunch(w.kernel, whole(w.dst), whole(w.src), 7)))
		require.NoError(t, r.Finish())
		require.NoError(t, w.s.Replay(r))
		ranWhole := slices.ContainsFunc(w.d.queue.running, func(b *batch) bool { return b.submission.Then != nil })
		assert.Equal(t, !early, ranWhole)
		mix(w.model, noise(2, granule), 7)
		assert.Equal(t, w.model, w.read(granule))
	}
}
