package vk

import (
	"scoria/backend"
	"scoria/backend/vk/vulkan"
)

const maxStamps = 256

// stamps are the timestamps of a batch.
type stamps struct {
	pool    vulkan.QueryPool
	targets []*uint64
	ticks   []uint64
	// submitted is the time at which the batch left the host.
	submitted uint64
	// timing says that the last stamp seems to open an interval, since no
	// command came between it and the one before.
	timing   bool
	commands int
}

func (s *stamps) full() bool { return len(s.targets) == maxStamps }

func (s *stamps) reset() { s.targets, s.timing, s.commands = emptied(s.targets), false, 0 }

// scratch returns room to read timestamps into.
func (s *stamps) scratch(count int) []uint64 {
	if s.ticks == nil {
		s.ticks = make([]uint64, maxStamps)
	}
	return s.ticks[:count]
}

func (s *stream) Stamp(at *uint64) error {
	return s.record(func(b *batch) error { return b.stamp(at) })
}

func (b *batch) stamp(at *uint64) (err error) {
	s := &b.stamps
	if b.dev.config.timestamps {
		if s.pool == 0 {
			if s.pool, err = b.dev.vk.NewQueryPool(maxStamps); err != nil {
				return err
			}
		}
		// Without a barrier the next command could start before its stamp.
		b.barrier()
		if len(s.targets) == 0 {
			b.cmd.ResetQueries(s.pool, maxStamps)
		}
		b.cmd.WriteTimestamp(s.pool, len(s.targets))
	}
	s.targets = append(s.targets, at)
	s.timing, s.commands = b.commands == s.commands+1, b.commands
	return nil
}

func (b *batch) finishStamps() error {
	s, d := &b.stamps, b.dev
	if len(s.targets) == 0 {
		return nil
	}
	times, now := s.scratch(len(s.targets)), backend.Now()
	if d.config.timestamps {
		if err := d.vk.Timestamps(s.pool, times); err != nil {
			return err
		}
		d.queue.clock.convert(times, d.queueFamily().TimestampBits, d.physical.TimestampPeriod, s.submitted, now)
	} else {
		d.queue.clock.spread(times, s.submitted, now)
	}
	for i, at := range s.targets {
		*at = times[i]
	}
	return nil
}

// clock turns the device's ticks into the host's time. It needs no calibration:
// a batch runs between its submission and its retirement, and the two clocks
// are moved against each other just enough to keep that true.
type clock struct {
	// The last stamp, on both clocks.
	tick, time uint64
}

// elapsed returns the nanoseconds between two ticks.
func elapsed(from, to uint64, validBits uint32, period float64) float64 {
	return float64((to-from)&(1<<validBits-1)) * period
}

// convert replaces the ticks of a batch that ran between two times.
func (c *clock) convert(ticks []uint64, validBits uint32, period float64, from, to uint64) {
	between := func(a, b uint64) uint64 { return uint64(elapsed(a, b, validBits, period)) }
	first, last := ticks[0], ticks[len(ticks)-1]
	from = max(from, c.time)
	start := from
	if c.time != 0 {
		latest := to - min(between(first, last), to)
		start = max(from, min(c.time+min(between(c.tick, first), to), latest))
	}
	for i, tick := range ticks {
		c.time = max(c.time, min(start+min(between(first, tick), to), to))
		ticks[i] = c.time
	}
	c.tick = last
}

// spread spaces times evenly, for a device with no timestamps.
func (c *clock) spread(times []uint64, from, to uint64) {
	from = max(from, c.time)
	for i := range times {
		times[i] = from + (to-from)*uint64(i)/uint64(max(len(times)-1, 1))
	}
	if len(times) == 1 {
		times[0] = to
	}
	c.time = to
}
