package fuzz

import (
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"sync"
	"time"

	"scoria/tools/randprog"
)

// A Campaign says which kernels to try. It ends at the first of its limits that is not zero.
type Campaign struct {
	FirstSeed, Count uint64
	Time             time.Duration
	MaxFindings      int
	// Tried is called after each kernel.
	Tried func(*Report)
	// Suspected is called when a kernel goes wrong unlike any before it, and Found when it has become a finding.
	Suspected func(seed uint64, s Symptom)
	Found     func(*Finding)
}

// A Report is the result of a campaign.
type Report struct {
	Format    int    `json:"format"`
	Device    string `json:"device"`
	Driver    string `json:"driver"`
	FirstSeed uint64 `json:"first_seed"`
	// Kernels were tried, with the seeds that follow the first. Of them, Failed went wrong.
	Kernels     uint64  `json:"kernels"`
	Failed      uint64  `json:"failed"`
	CompileOnly bool    `json:"compile_only"`
	Interrupted bool    `json:"interrupted"`
	Seconds     float64 `json:"seconds"`
	// Findings has one for each group of kernels that look alike.
	Findings []*Finding `json:"findings"`
}

// generatedSteps is far more than any generated kernel takes.
const generatedSteps = 1 << 26

// Fuzz runs a campaign. If ctx ends first, it returns what has been found.
func (s *Session) Fuzz(ctx context.Context, c Campaign) (*Report, error) {
	start := time.Now()
	report := &Report{
		Format: FormatVersion, Device: s.Device.Name, Driver: s.Device.Driver, FirstSeed: c.FirstSeed,
		CompileOnly: s.Setup.CompileOnly, Findings: []*Finding{},
	}
	err := s.checkDevice(ctx)
	if err == nil {
		err = s.search(ctx, c, report)
	}
	report.Interrupted, report.Seconds = ctx.Err() != nil, time.Since(start).Seconds()
	if isInterruption(ctx, err) {
		err = nil
	}
	return report, err
}

// checkDevice spares the user a finding for every kernel.
func (s *Session) checkDevice(ctx context.Context) error {
	c := randprog.New(0, randprog.Features{}).Capture()
	c.Units[0].Code = []byte("kernel void test(global ulong *out, global uchar *memory) { out[get_global_id(0)] = 1; }")
	q := s.newInquiry(generatedSteps)
	t, err := q.study(ctx, c)
	if err == nil {
		t, err = q.observe(ctx, t, s.Setup)
	}
	switch {
	case err != nil || t.symptom.Kind == "":
		return err
	case s.Setup.CompileOnly:
		return fmt.Errorf("the simplest kernel does not compile (%v); try 'scoria doctor'", t.symptom)
	}
	return fmt.Errorf("the simplest kernel goes wrong (%v); try 'scoria doctor', or --compile-only if the device runs nothing", t.symptom)
}

// An attempt is a generated kernel that is being run.
type attempt struct {
	seed uint64
	done chan struct{}
	*inquiry
	trial *trial
	err   error
}

func (a *attempt) run(ctx context.Context) {
	defer close(a.done)
	c := randprog.New(a.seed, a.Device.Language).Capture()
	studied, err := a.study(ctx, c)
	if errors.Is(err, errBuild) {
		// The device will fail in the same way, which is a finding.
		a.builds, a.interprets, a.unchecked = false, false, err.Error()
		studied, err = a.study(ctx, c)
	}
	if err != nil {
		a.err = fmt.Errorf("seed %d has no expected values, which is a fault in Scoria: %w", a.seed, err)
		return
	}
	a.trial, a.err = a.observe(ctx, studied, a.Setup)
}

// search runs several kernels at once, and takes their results in the order of their seeds.
func (s *Session) search(ctx context.Context, c Campaign, report *Report) error {
	var running sync.WaitGroup
	defer running.Wait()
	searching, stop := context.WithCancel(ctx)
	defer stop()
	if c.Time > 0 {
		defer time.AfterFunc(c.Time, stop).Stop()
	}
	var queue []*attempt
	for started := uint64(0); c.MaxFindings == 0 || len(report.Findings) < c.MaxFindings; queue = queue[1:] {
		for ; len(queue) < s.Jobs && (c.Count == 0 || started < c.Count); started++ {
			a := &attempt{seed: c.FirstSeed + started, done: make(chan struct{}), inquiry: s.newInquiry(generatedSteps)}
			queue = append(queue, a)
			running.Go(func() { a.run(searching) })
		}
		if len(queue) == 0 {
			break
		}
		a := queue[0]
		if <-a.done; searching.Err() != nil {
			break
		}
		if a.err != nil {
			return a.err
		}
		report.Kernels++
		if a.trial.symptom.Kind != "" {
			report.Failed++
			if err := a.file(ctx, c, report); err != nil {
				return err
			}
		}
		c.Tried(report)
	}
	return nil
}

// file adds a kernel that went wrong to the finding that it looks like, or else makes a finding of it.
func (a *attempt) file(ctx context.Context, c Campaign, report *Report) error {
	for _, f := range report.Findings {
		alike, err := a.looksLike(ctx, f)
		if err != nil {
			return err
		}
		if alike {
			f.Seeds = append(f.Seeds, a.seed)
			return f.save()
		}
	}
	c.Suspected(a.seed, a.trial.symptom)
	found, err := a.newFinding(fmt.Sprint(a.trial.symptom.Kind, "-", a.seed), a.trial)
	if err != nil {
		return err
	}
	found.Seeds = []uint64{a.seed}
	err = a.investigate(ctx, found, a.trial)
	if i := slices.IndexFunc(report.Findings, found.isLike); i >= 0 && err == nil {
		f := report.Findings[i]
		f.Seeds = append(f.Seeds, a.seed)
		return errors.Join(f.save(), os.RemoveAll(found.Folder))
	}
	report.Findings = append(report.Findings, found)
	c.Found(found)
	return err
}

// looksLike decides without shrinking: by a finding's message and its remedy. For wrong values, which
// have no message, only a workaround tells enough, since other switches change much.
func (a *attempt) looksLike(ctx context.Context, f *Finding) (bool, error) {
	switch {
	case a.trial.symptom != f.Symptom:
		return false, nil
	case f.Remedy != nil && (f.Remedy.Workaround || f.Symptom.Message != ""):
		return a.avoids(ctx, a.trial, f.Remedy.Switches)
	}
	return f.Symptom.Message != "", nil
}

// isLike reports whether two shrunk findings have one symptom, one culprit, and one workaround or else the same operations.
func (f *Finding) isLike(other *Finding) bool {
	if !f.Complete || f.Symptom != other.Symptom || f.Culprit != other.Culprit {
		return false
	}
	if f.Remedy != nil && other.Remedy != nil && f.Remedy.Workaround {
		return slices.Equal(f.Remedy.Switches, other.Remedy.Switches)
	}
	return slices.Equal(operations(f.Source), operations(other.Source))
}

// operation matches the built-in functions, the control flow and the rarer operators of a generated kernel.
var operation = regexp.MustCompile(`\b[a-z_]{2,}\d*(?:_[a-z_]+)?\(|\b(?:if|for|while|switch|goto)\b|<<|>>|[/%]`)

func operations(source string) []string {
	return slices.Compact(slices.Sorted(slices.Values(operation.FindAllString(source, -1))))
}
