package vk

import (
	"sync"

	"scoria/backend"
)

// recorder is a stream whose one batch is kept, and run after batches of other streams.
type recorder struct {
	backend.Commands
	stream *stream
	// reporting is held through a replay that prints, as all replays share the buffers.
	reporting sync.Mutex
}

func (d *device) NewRecorder() (backend.Recorder, error) {
	s := &stream{dev: d, reusable: true}
	if err := s.record(func(*batch) error { return nil }); err != nil {
		return nil, err
	}
	return &recorder{Commands: s, stream: s}, nil
}

func (r *recorder) Finish() error { return r.stream.open.end() }

func (r *recorder) Release() { r.stream.dev.queue.discard(r.stream.open) }

func (s *stream) Replay(recording backend.Recording) error {
	r := recording.(*recorder)
	recorded := r.stream.open
	reports := len(recorded.reports) > 0
	if reports {
		r.reporting.Lock()
		defer r.reporting.Unlock()
	}
	err := s.send(func(b *batch) error {
		b.submission.Then = recorded.cmd
		b.launches += recorded.launches
		b.reports = append(b.reports, recorded.reports...)
		return nil
	})
	if err == nil && reports {
		return s.drain()
	}
	return err
}
