package frontend

import "scoria/backend"

// A script is the operation that runs a command buffer's commands, as they were when it was made.
type script struct {
	lifetime
	queue *Queue
	used  usage
	// steps are recordings, and between them the operations that cannot be recorded.
	steps []Op
	// open is the last step, while it is a recording that takes more commands.
	open backend.Recorder
}

// A replay is the step that runs a recording.
type replay struct{ backend.Recording }

func (replay) declare(*usage)        {}
func (r replay) run(t *target) error { return t.stream.Replay(r.Recording) }

// newScript may be called with a lock held, since the commands outlast a script that fails.
func newScript(q *Queue, commands []*recorded) (*script, error) {
	s := &script{queue: q}
	s.begin(s)
	s.used.keep(&q.lifetime)
	if err := s.addAll(commands); err != nil {
		s.drop()
		return nil, coded(err)
	}
	return s, nil
}

func (s *script) addAll(commands []*recorded) error {
	for _, c := range commands {
		for _, l := range c.holds {
			s.used.keep(l)
		}
		s.used.uses = append(s.used.uses, c.uses...)
		for _, lent := range c.foreign {
			s.used.noteForeign(lent)
		}
		s.used.host, s.used.prints = s.used.host || c.host, s.used.prints || c.prints
		if err := s.addStep(c); err != nil {
			return err
		}
	}
	return s.closeRecording()
}

func (s *script) addStep(c *recorded) error {
	switch {
	case c.op == nil:
		return nil
	case c.host:
		s.steps = append(s.steps, c.op)
		return s.closeRecording()
	}
	device := s.queue.target.device
	if s.open == nil {
		recorder, err := s.queue.Context.members[device].NewRecorder()
		if err != nil {
			return err
		}
		s.open, s.steps = recorder, append(s.steps, replay{recorder})
	}
	return c.op.run(&target{Commands: s.open, device: device})
}

func (s *script) closeRecording() error {
	open := s.open
	if s.open = nil; open == nil {
		return nil
	}
	return open.Finish()
}

func (s *script) destroy() {
	for _, step := range s.steps {
		if r, ok := step.(replay); ok {
			r.Release()
		}
	}
	s.used.release()
}

func (s *script) declare(u *usage) {
	u.keep(&s.lifetime)
	u.host, u.prints, u.foreign = s.used.host, s.used.prints, s.used.foreign
	if len(s.queue.Context.Devices) > 1 {
		u.uses = append(u.uses, s.used.uses...)
	}
}

func (s *script) run(t *target) error {
	// No later step may be the one that cannot go on.
	if s.used.host && !t.patient {
		return backend.ErrWouldWait
	}
	for _, step := range s.steps {
		if err := step.run(t); err != nil {
			return err
		}
	}
	return nil
}
