package fuzz

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"scoria/backend"
	"scoria/compiler/interpret"
	"scoria/internal/capture"
	"scoria/internal/settings"
	"scoria/tools/replay"
)

// A Reduction says how to judge a captured launch.
type Reduction struct {
	// MaxSteps bounds the interpreter.
	MaxSteps int64
	// Tolerance is the relative error that is allowed where OpenCL allows any.
	Tolerance float64
	// Unchecked does without the interpreter.
	Unchecked bool
	// Suspected is called when the launch has gone wrong.
	Suspected func(Symptom)
}

// ErrNothingWrong is in the error for a launch that goes right, as far as anything can tell.
var ErrNothingWrong = errors.New("there is nothing to reduce")

// Reduce shrinks a launch that goes wrong under the session's settings, or else under those that it was captured with.
func (s *Session) Reduce(ctx context.Context, captured *capture.Capture, r Reduction) (*Finding, error) {
	restored, err := s.asCaptured(ctx, &captured.Device)
	if err != nil {
		return nil, err
	}
	q, t, err := s.reproduce(ctx, captured, restored, r)
	if errors.Is(err, ErrNothingWrong) && restored != nil {
		q, t, err = restored.reproduce(ctx, captured, nil, r)
	}
	if err != nil {
		return nil, err
	}
	f, err := q.newFinding(fmt.Sprint(t.symptom.Kind, "-", safeName(t.Kernel)), t)
	if err != nil {
		return nil, err
	}
	if t.symptom.Kind == Undefined {
		f.Culprit, f.Complete = Kernel, true
		f.Evidence = []string{"OpenCL gives such a kernel no meaning, so no result is wrong. --unchecked shrinks it nonetheless."}
		return f, q.record(f, t)
	}
	r.Suspected(t.symptom)
	return f, q.investigate(ctx, f, t)
}

var unsafeInName = regexp.MustCompile(`\W`)

func safeName(kernel string) string {
	const longest = 100
	name := unsafeInName.ReplaceAllString(kernel, "_")
	return name[:min(len(name), longest)]
}

// asCaptured returns the session with a capture's profile, compiler and features. It
// returns nil if they are the session's own, or if the capture is of another device.
func (s *Session) asCaptured(ctx context.Context, was *capture.Device) (restored *Session, err error) {
	if was.Driver != s.Device.Driver {
		return nil, nil
	}
	restored = s
	if was.Profile != s.Device.Profile || was.Compiler != s.Device.Compiler {
		o := s.Options
		o.Setup.Env = slices.Concat(o.Setup.Env, []string{settings.Profile.Name + "=" + was.Profile, settings.Compiler.Name + "=" + was.Compiler})
		if restored, err = open(ctx, o); err != nil {
			// The profile may have been a file that is not here.
			return nil, context.Cause(ctx)
		}
	}
	if switches := restored.Device.switchesFor(was.Features); switches != nil {
		o := restored.Options
		o.Setup = o.Setup.with(switches...)
		return open(ctx, o)
	}
	if restored == s {
		return nil, nil
	}
	return restored, nil
}

// switchesFor returns the switches that give features other states.
func (d *Device) switchesFor(states map[string]bool) (switches []string) {
	signs := map[bool]string{true: "+", false: "-"}
	for _, row := range d.Rows {
		if on, known := states[row.Name]; known && on != row.Enabled && row.Group != backend.Debugging && row.Name != earlyCompilation {
			switches = append(switches, signs[on]+row.Name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(states)) {
		if pass, isPass := strings.CutPrefix(name, passPrefix); isPass && !states[name] && !d.Target.Disables(pass) {
			switches = append(switches, "-"+name)
		}
	}
	return switches
}

// reproduce finds a way in which a launch goes wrong. restored, unless nil, may serve as the reference.
func (s *Session) reproduce(ctx context.Context, captured *capture.Capture, restored *Session, r Reduction) (*inquiry, *trial, error) {
	c := *captured
	c.Finished, c.Blocks = false, slices.Clone(c.Blocks)
	for i := range c.Blocks {
		c.Blocks[i].After = nil
	}
	q := s.newInquiry(r.MaxSteps)
	q.tolerance, q.least = r.Tolerance, differsLoosely
	first, err := s.Lab.run(ctx, s.Setup, &c, q.timeout)
	if err != nil {
		return nil, nil, err
	}
	t, err := q.studyUnknown(ctx, &c, first, r.Unchecked)
	if undefined, ok := errors.AsType[*interpret.Undefined](err); ok {
		return q, &trial{Capture: &c, outcome: outcome{symptom: Symptom{Undefined, undefined.Error()}}}, nil
	}
	if err != nil {
		return nil, nil, err
	}
	if first.symptom.Kind != "" {
		return q, q.judge(t, first), nil
	}
	if s.Setup.CompileOnly {
		return nil, nil, fmt.Errorf("%w: the kernel compiles", ErrNothingWrong)
	}

	asBefore := replay.Compare(captured, first.blocks, 0).Matches()
	q.reference = s.Against
	if q.reference == nil && !q.interprets && !asBefore && restored != nil {
		q.reference = &Witness{"the device under the capture's settings", restored.Setup}
	}
	if q.reference != nil {
		err = q.consult(ctx, t)
	}
	if err == nil && t.expected == nil && q.tooLarge {
		t, first, err = q.sample(ctx, t)
	}
	if err != nil {
		return nil, nil, err
	}
	if t = q.judge(t, first); t.symptom.Kind == "" {
		return nil, nil, q.explainSilence(t, captured, asBefore)
	}
	q.least = t.discrepancy
	return q, t, nil
}

// studyUnknown is study, and gives up each of its means that fails on the launch.
func (q *inquiry) studyUnknown(ctx context.Context, c *capture.Capture, first outcome, unchecked bool) (*trial, error) {
	if unchecked {
		q.interprets, q.unchecked = false, "--unchecked was given"
	}
	if first.symptom.Kind != "" {
		// What ended the child must not end this process.
		e, err := q.examine(ctx, &trial{Capture: c})
		if err != nil {
			return nil, err
		}
		if e != nil && e.Fatal {
			q.builds, q.interprets, q.unchecked = false, false, "Scoria's compiler does not survive it"
		}
	}
	for {
		t, err := q.study(ctx, c)
		switch {
		case q.interprets && (errors.Is(err, interpret.ErrUnsupported) || errors.Is(err, interpret.ErrTooLarge) || errors.Is(err, errBuild)):
			q.interprets, q.unchecked, q.tooLarge = false, err.Error(), errors.Is(err, interpret.ErrTooLarge)
		case errors.Is(err, errBuild):
			q.builds = false
		default:
			return t, err
		}
	}
}

// sample runs as many of the first groups of a launch as the interpreter can.
func (q *inquiry) sample(ctx context.Context, whole *trial) (*trial, outcome, error) {
	var parts []*capture.Capture
	for halves := fewerGroups(whole.Capture); halves != nil; halves = fewerGroups(halves[0]) {
		parts = append(parts, halves[0])
	}
	q.interprets = true
	t := whole
	for _, part := range slices.Backward(parts) {
		larger, err := q.study(ctx, part)
		if err != nil {
			break
		}
		if t = larger; 2*t.report.Steps > q.maxSteps {
			break
		}
	}
	q.interprets = t != whole
	o, err := q.Lab.run(ctx, q.Setup, t.Capture, q.timeout)
	return t, o, err
}

// explainSilence says what was compared.
func (q *inquiry) explainSilence(t *trial, captured *capture.Capture, asBefore bool) error {
	var said []string
	switch {
	case q.reference != nil:
		said = append(said, "the device agrees with "+q.reference.Name)
	case t.expected == nil:
		said = append(said, "the launch runs, and "+q.unchecked, "name an implementation to compare it with by --against")
	case !slices.Equal(t.Range.Global, captured.Range.Global):
		said = append(said, fmt.Sprintf("the device agrees with the interpreter on the first %d work-items; raise --steps for more", t.Range.Global))
	default:
		said = append(said, "the device agrees with the interpreter")
	}
	if t.report.Lapse != nil {
		said = append(said, "but "+t.report.Lapse.Error())
	}
	if !asBefore {
		said = append(said, "the capture has other values, so try the device that it was made on: "+captured.Device.Name+" on "+captured.Device.Driver)
	}
	return fmt.Errorf("%w: %s", ErrNothingWrong, strings.Join(said, "; "))
}
