package vk

import (
	"sync/atomic"
	"time"

	"scoria/backend/vk/vulkan"
)

// Timing a launch costs a barrier and two timestamps. Short ones are spared that,
// and are only blamed if their batch takes far from as long as they should have.
const (
	shortLaunch = millisecond
	// A launch that is neither short nor long, and whose time is no guess, is timed once in samplePeriod.
	longLaunch   = jobTime / 4
	samplePeriod = 16
	// surprise is by how much a batch must exceed twice its estimate.
	surprise = jobTime / 2
	// pleasantSurprise is by how much its estimate must exceed twice its time, for guesses to be dropped.
	pleasantSurprise = jobTime / 10

	maxTimedLaunches = 64
)

// forecast is a launch as it is expected to go.
type forecast struct {
	cost *cost
	workload
	estimate
	// timed says that it is to be measured, and stamped that timestamps do so.
	timed, stamped bool
	// report is the launch's Timed.
	report func(float64)
}

func (f *forecast) time() float64 { return f.perItem * float64(f.items) }

// doubtful reports whether a measurement might change how the launch is run.
func (f *forecast) doubtful() bool { return f.guessed() && f.time() >= shortLaunch }

func (f *forecast) wantsTiming() bool {
	if f.time() < shortLaunch {
		return false
	}
	return f.guessed() || f.time() >= longLaunch || f.cost.launches.Add(1)%samplePeriod == 0
}

// meter measures the launches of a batch.
type meter struct {
	launches []forecast
	pool     vulkan.QueryPool
	stamps   int
	// seenRunning is when the host last knew that the batch had not finished.
	seenRunning atomic.Uint64
}

func (m *meter) reset() { m.launches, m.stamps = emptied(m.launches), 0 }

// observe notes a look at the batch's fence. One that took long has waited for the batch to end.
func (m *meter) observe(from, to uint64, finished bool) {
	if !finished || to-from > uint64(time.Millisecond) {
		m.seenRunning.Store(to)
	}
}

// measure records a launch's dispatches, and notes its forecast.
func (b *batch) measure(f forecast, dispatch func() error) (err error) {
	if f.report = b.launch.Timed; f.cost == nil && f.report == nil {
		return dispatch()
	}
	m := &b.meter
	f.timed = f.cost != nil && !b.stream.reusable && f.wantsTiming()
	f.stamped = (f.timed || f.report != nil) && b.dev.config.timestamps && m.stamps < 2*maxTimedLaunches
	if f.report != nil && !f.stamped {
		f.report(0)
	}
	if f.stamped && m.pool == 0 {
		if m.pool, err = b.dev.vk.NewQueryPool(2 * maxTimedLaunches); err != nil {
			return err
		}
	}
	m.launches = append(m.launches, f)
	if !f.stamped {
		return dispatch()
	}
	if m.stamps == 0 {
		b.cmd.ResetQueries(m.pool, 2*maxTimedLaunches)
	}
	b.barrier()
	b.cmd.WriteTimestamp(m.pool, m.stamps)
	err = dispatch()
	b.cmd.WriteTimestamp(m.pool, m.stamps+1)
	m.stamps += 2
	return err
}

// sightings bound the device's time for each batch by what the host has seen of it and of the one before.
type sightings struct{ running, finished uint64 }

// bound takes the batches in order, each once it has finished.
func (s *sightings) bound(submitted, running, finished uint64) (least, most float64) {
	least = float64(running - min(running, max(submitted, s.finished)))
	most = float64(finished - min(finished, max(submitted, s.running)))
	s.running, s.finished = max(s.running, running), finished
	return least, most
}

// learnCosts tells kernels how long their launches took.
func (b *batch) learnCosts() error {
	m, d := &b.meter, b.dev
	if !d.config.shortJobs {
		_, err := b.learnFromStamps()
		return err
	}
	least, most := d.queue.sightings.bound(b.stamps.submitted, m.seenRunning.Load(), d.now())
	stamped, err := b.learnFromStamps()
	if err != nil {
		return err
	}
	var expected float64
	unmeasured := false
	for i := range m.launches {
		if f := &m.launches[i]; !f.stamped {
			expected += f.time()
			unmeasured = unmeasured || f.timed
		}
	}
	underestimated := least-stamped > 2*expected+surprise
	overestimated := expected > 2*(most-stamped)+pleasantSurprise
	if unmeasured || underestimated || overestimated {
		m.blame(most-stamped, func(f *forecast) bool {
			return !f.stamped && (f.timed || underestimated || overestimated && f.guessed())
		})
	}
	return nil
}

// learnFromStamps returns the time of all the stamped launches.
func (b *batch) learnFromStamps() (total float64, err error) {
	m, p := &b.meter, b.dev.physical
	if m.stamps == 0 {
		return 0, nil
	}
	ticks := b.stamps.scratch(m.stamps)
	if err := b.dev.vk.Timestamps(m.pool, ticks); err != nil {
		return 0, err
	}
	for i := range m.launches {
		if f := &m.launches[i]; f.stamped {
			time := elapsed(ticks[0], ticks[1], b.dev.queueFamily().TimestampBits, p.TimestampPeriod)
			if f.cost != nil {
				f.cost.learn(&f.workload, time)
			}
			if f.report != nil {
				f.report(time)
			}
			total, ticks = total+time, ticks[2:]
		}
	}
	return total, nil
}

// blame charges all of some time to each kind of suspected launch, as any one may have taken it.
// That errs on the side of short jobs, and makes the next such launch worth timing.
func (m *meter) blame(time float64, suspected func(*forecast) bool) {
	type kind struct {
		cost       *cost
		magnitudes magnitudes
	}
	items := map[kind]uint64{}
	for i := range m.launches {
		if f := &m.launches[i]; suspected(f) {
			items[kind{f.cost, f.magnitudes}] += f.items
		}
	}
	for i := range m.launches {
		if f := &m.launches[i]; suspected(f) {
			f.cost.learn(&workload{items[kind{f.cost, f.magnitudes}], f.magnitudes}, time)
		}
	}
}
