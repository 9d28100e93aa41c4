package conformance

import (
	"context"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"

	"scoria/tools/child"
)

// A Runner runs tests, each in a process of its own.
type Runner struct {
	Env     []string // added to the environment; this is what chooses the driver
	Jobs    int
	Timeout time.Duration
	Memory  int64 // bytes

	// Progress, if set, is told of each new result and how many there now are, one call at a time.
	Progress func(result Result, done int)
}

// Pending returns the tests that the journal has no result for.
func (r *Runner) Pending(tests []Test, journal *Journal) []Test {
	return slices.DeleteFunc(slices.Clone(tests), func(t Test) bool {
		_, done := journal.lookup(t.ID(), t.commandLine(r.Env))
		return done
	})
}

// Run runs the pending tests, and returns the results of all tests that have one.
// If ctx ends, the run is returned as far as it got, with NotRun set.
func (r *Runner) Run(ctx context.Context, tests []Test, journal *Journal) (*Run, error) {
	if err := r.runAll(ctx, r.Pending(tests, journal), journal); err != nil && ctx.Err() == nil {
		return nil, err
	}
	run := &Run{Format: FormatVersion, Setup: journal.header.Setup, Started: journal.header.Started, Results: []Result{}}
	for _, t := range tests {
		if result, ok := journal.lookup(t.ID(), t.commandLine(r.Env)); ok {
			run.Results = append(run.Results, result)
		} else {
			run.NotRun++
		}
	}
	run.sort()
	return run, nil
}

func (r *Runner) runAll(ctx context.Context, tests []Test, journal *Journal) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	queue := make(chan Test, len(tests))
	for _, t := range tests {
		queue <- t
	}
	close(queue)

	var workers sync.WaitGroup
	results := make(chan Result)
	for range min(max(r.Jobs, 1), len(tests)) {
		workers.Go(func() {
			for t := range queue {
				result, err := r.runOne(ctx, t)
				if err != nil {
					stop(err)
					return
				}
				results <- result
			}
		})
	}
	go func() {
		workers.Wait()
		close(results)
	}()

	done := 0
	for result := range results {
		if err := journal.record(result); err != nil {
			stop(err)
		}
		if done++; r.Progress != nil {
			r.Progress(result, done)
		}
	}
	return context.Cause(ctx)
}

// lineBuffered is a command prefix that saves a crashing test's last lines from dying in its buffer.
var lineBuffered = sync.OnceValue(func() []string {
	if path, err := exec.LookPath("stdbuf"); err == nil {
		return []string{path, "-oL"}
	}
	return nil
})

func (r *Runner) runOne(ctx context.Context, t Test) (Result, error) {
	scratch, err := os.MkdirTemp("", "scoria-conformance-")
	if err != nil {
		return Result{}, err
	}
	defer os.RemoveAll(scratch)
	// Each test starts with an empty program cache, so that no result depends on an earlier one.
	env := slices.Concat([]string{"TMPDIR=" + scratch, "SCORIA_CACHE_DIR=" + scratch}, r.Env, t.protocol.env(scratch))
	outcome, err := child.Run(ctx, child.Spec{
		Args: slices.Concat(lineBuffered(), t.Args), Dir: t.Dir, Env: env, Timeout: r.Timeout, Memory: r.Memory,
	})
	if err != nil {
		return Result{}, err
	}
	result := Result{
		Suite: t.Suite, Name: t.Name, Command: t.commandLine(r.Env),
		Seconds: seconds(outcome.Elapsed), CPUSeconds: seconds(outcome.CPU),
	}
	switch outcome.Ending {
	case child.Exited:
		result.Status, result.Reason = t.protocol.verdict(t, outcome, scratch)
	case child.TimedOut:
		result.Status, result.Reason = Timeout, outcome.Reason
	default:
		result.Status, result.Reason = Crash, outcome.Reason
	}
	if result.Status != Pass {
		result.Log = outcome.Log
	}
	return result, nil
}

func seconds(d time.Duration) float64 { return float64(d.Milliseconds()) / 1000 }

// confirmed accepts a test's good verdict only if the process then exited cleanly.
func confirmed(status Status, outcome child.Outcome) (Status, string) {
	if !outcome.OK() {
		return noVerdict(outcome, "reported "+string(status))
	}
	return status, ""
}

// noVerdict judges a process that exited without a verdict that can be believed.
func noVerdict(outcome child.Outcome, what string) (Status, string) {
	status := Fail
	// A driver written in Go ends the process with this status, after a traceback, in place of a signal.
	if outcome.Code == 2 && strings.Contains(outcome.Log, "\ngoroutine ") {
		status = Crash
	}
	return status, what + ", " + outcome.Reason
}
