package fuzz

import (
	"context"
	"errors"
	"time"
)

const (
	// confirmations is how often a shrunk launch is run again.
	confirmations = 3
	// savingInterval is how much shrinking a process that is killed may lose.
	savingInterval = 5 * time.Second
)

// investigate shrinks a launch that has gone wrong, and finds its culprit and its remedy. The finding's folder
// is up to date whenever it returns. If ctx ends first, the finding is not complete, and that is no error.
func (q *inquiry) investigate(ctx context.Context, f *Finding, original *trial) error {
	if err := q.record(f, original); err != nil {
		return err
	}
	err := q.complete(ctx, f, original)
	if isInterruption(ctx, err) {
		err = nil
	}
	return errors.Join(err, f.save())
}

// isInterruption reports whether an error says only that ctx has ended. A child that had not yet started does not give the cause.
func isInterruption(ctx context.Context, err error) bool {
	return ctx.Err() != nil && (errors.Is(err, context.Cause(ctx)) || errors.Is(err, ctx.Err()))
}

func (q *inquiry) complete(ctx context.Context, f *Finding, original *trial) error {
	e, err := q.examine(ctx, original)
	if err != nil {
		return err
	}
	limited, cancel := context.WithTimeout(ctx, q.ShrinkTime)
	defer cancel()
	saved := time.Now()
	best := q.shrink(limited, original, q.builds && e != nil && e.Failure == "", func(t *trial) {
		if time.Since(saved) > savingInterval {
			// A folder that cannot be written is reported by the last attempt.
			_ = q.record(f, t)
			saved = time.Now()
		}
	})
	cutShort := limited.Err() != nil
	if err := q.record(f, best); err != nil {
		return err
	}

	shown, err := q.confirm(ctx, best)
	if err == nil && shown == 0 && best != original {
		// Chance has led the shrinking.
		best = original
		if err = q.record(f, best); err == nil {
			shown, err = q.confirm(ctx, best)
		}
	}
	if err != nil {
		return err
	}
	v, err := q.blame(ctx, best)
	if err != nil {
		return err
	}
	if q.reference != nil {
		v.note("The expected values are those of %s.", q.reference.Name)
	}
	if cutShort && q.ShrinkTime > 0 {
		v.note("Shrinking was cut short after %v.", q.ShrinkTime)
	}
	if shown < confirmations {
		v.note("It showed in %d of %d further runs, so no switch was looked for.", shown, confirmations)
	}
	if shown == 0 {
		v.culprit = Undecided
	}
	f.Culprit, f.Evidence = v.culprit, v.evidence
	if shown == confirmations {
		f.Remedy, err = q.findRemedy(ctx, best)
	}
	f.Complete = err == nil
	return err
}

// confirm counts the runs in which a trial has its symptom again.
func (q *inquiry) confirm(ctx context.Context, t *trial) (shown int, err error) {
	for range confirmations {
		again, err := q.observe(ctx, t, q.Setup)
		if err != nil {
			return 0, err
		}
		if again.symptom == t.symptom {
			shown++
		}
	}
	return shown, nil
}
