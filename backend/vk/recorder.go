package vk

import (
	"slices"

	"scoria/backend"
)

// recorder is a stream whose one batch is kept, and run after batches of other streams.
// That batch is one job, so the recorder also keeps its commands: where they would take
// too long for one, or have yet to be measured, a replay gives them to the stream anew.
type recorder struct {
	stream   *stream
	commands []func(*stream) error
	// reportBytes is what the launches borrow for their reports. Each replay needs its own, so if there are any, it is never the batch.
	reportBytes uint64
}

func (d *device) NewRecorder() (backend.Recorder, error) {
	s := &stream{dev: d, reusable: true}
	if err := s.record(func(*batch) error { return nil }); err != nil {
		return nil, err
	}
	return &recorder{stream: s}, nil
}

func (r *recorder) add(command func(*stream) error) error {
	r.commands = append(r.commands, command)
	if r.reportBytes > 0 {
		return nil
	}
	return command(r.stream)
}

func (r *recorder) Copy(dst, src backend.Buffer, dstOffset, srcOffset, size uint64) error {
	return r.add(func(s *stream) error { return s.Copy(dst, src, dstOffset, srcOffset, size) })
}

func (r *recorder) CopyRect(dst, src backend.Buffer, dstAt, srcAt backend.Pitched, size backend.Extent) error {
	return r.add(func(s *stream) error { return s.CopyRect(dst, src, dstAt, srcAt, size) })
}

func (r *recorder) Fill(dst backend.Span, pattern []byte) error {
	pattern = slices.Clone(pattern)
	return r.add(func(s *stream) error { return s.Fill(dst, pattern) })
}

func (r *recorder) CopyImage(dst, src backend.Image, dstAt, srcAt backend.Origin, size backend.Extent) error {
	return r.add(func(s *stream) error { return s.CopyImage(dst, src, dstAt, srcAt, size) })
}

func (r *recorder) CopyBufferToImage(dst backend.Image, src backend.Buffer, dstAt backend.Origin, srcOffset uint64, size backend.Extent) error {
	return r.add(func(s *stream) error { return s.CopyBufferToImage(dst, src, dstAt, srcOffset, size) })
}

func (r *recorder) CopyImageToBuffer(dst backend.Buffer, src backend.Image, dstOffset uint64, srcAt backend.Origin, size backend.Extent) error {
	return r.add(func(s *stream) error { return s.CopyImageToBuffer(dst, src, dstOffset, srcAt, size) })
}

func (r *recorder) FillImage(dst backend.Image, at backend.Origin, size backend.Extent, color backend.Color) error {
	return r.add(func(s *stream) error { return s.FillImage(dst, at, size, color) })
}

func (r *recorder) Launch(l *backend.Launch) error {
	k := l.Kernel.(*kernel)
	r.reportBytes += k.reportBytes() + k.checkBytes(l)
	kept := *l
	kept.Args = slices.Clone(l.Args)
	for i := range kept.Args {
		kept.Args[i].Bytes = slices.Clone(kept.Args[i].Bytes)
	}
	return r.add(func(s *stream) error { return s.Launch(&kept) })
}

func (r *recorder) Finish() error { return r.stream.open.end() }

func (r *recorder) Release() { r.stream.dev.queue.discard(r.stream.open) }

// forecast returns the estimated time of a replay, and whether it can be one job.
func (r *recorder) forecast() (time float64, fits bool) {
	recorded := r.stream.open
	time = recorded.jobs.load
	for _, f := range recorded.meter.launches {
		if f.estimate = f.cost.estimate(&f.workload); f.doubtful() {
			return 0, false
		}
		time += f.time()
	}
	return time, time <= jobTime || !r.stream.dev.config.shortJobs
}

func (s *stream) Replay(recording backend.Recording) error {
	r := recording.(*recorder)
	if r.reportBytes == 0 && !r.stream.open.jobs.tooEarly {
		if time, fits := r.forecast(); fits {
			return s.replayWhole(r, time)
		}
	} else if r.reportBytes > 0 && s.wouldWaitToBorrow(r.reportBytes) {
		return s.refuseToWait()
	}
	for _, command := range r.commands {
		if err := command(s); err != nil {
			return err
		}
	}
	return s.Flush()
}

func (s *stream) replayWhole(r *recorder, time float64) error {
	recorded := r.stream.open
	return s.send(func(b *batch) error {
		b.spend(time)
		b.submission.Then = recorded.cmd
		b.launches += recorded.launches
		for _, f := range recorded.meter.launches {
			f.estimate = f.cost.estimate(&f.workload)
			b.meter.launches = append(b.meter.launches, f)
		}
		return nil
	})
}
