package fuzz

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"sync"
	"time"

	"scoria/compiler"
	"scoria/compiler/interpret"
	"scoria/compiler/layout"
	"scoria/internal/capture"
	"scoria/tools/oracle"
)

// An inquiry is a way to tell whether a launch goes wrong, and then which of its smaller forms do.
type inquiry struct {
	*Session
	// builds is set if the built-in compiler takes the program, and interprets if the interpreter runs it too.
	builds, interprets bool
	// unchecked says why it does not, and tooLarge that it may run a smaller launch.
	unchecked string
	tooLarge  bool
	maxSteps  int64
	// reference, unless nil, gives the expected values in place of the interpreter.
	reference *Witness
	tolerance float64
	// least is the discrepancy that counts as wrong values.
	least   discrepancy
	timeout time.Duration

	// shaders, unless nil, has the outcome of each shader that has run. Most changes of a source leave its shader as it was.
	shaders *sync.Map
}

func (s *Session) newInquiry(maxSteps int64) *inquiry {
	return &inquiry{Session: s, builds: true, interprets: true, maxSteps: maxSteps, least: differs, timeout: s.Lab.Timeout}
}

// A trial is a launch, and what has been learnt of it.
type trial struct {
	*capture.Capture
	// warnings are those that hint at undefined behaviour.
	warnings []string
	report   interpret.Report
	// expected is nil if nothing says what the launch must compute.
	expected *expectation

	outcome
	discrepancy discrepancy
	// after is what the capture should hold, or nil.
	after [][]byte
}

var suspectWarning = regexp.MustCompile(`\[-W(return-type|return-stack-address|implicit-int|excess-initializers|incompatible-pointer-types|pointer-integer-compare)]`)

var errBuild = errors.New("the built-in compiler does not take the program")

// study learns what it can of a launch without a device. The launch may have arguments that its kernel has lost.
func (q *inquiry) study(ctx context.Context, c *capture.Capture) (*trial, error) {
	t := &trial{Capture: c}
	if !q.builds {
		return t, nil
	}
	build := q.oracle.Build
	if !q.interprets {
		build = func(c *capture.Capture) (*compiler.Program, string, error) { return oracle.Build(q.compiler, c) }
	}
	program, log, err := build(c)
	if err != nil {
		return nil, fmt.Errorf("%w: %s", errBuild, firstError(log, err))
	}
	t.warnings = suspectWarning.FindAllString(log, -1)
	if t.Capture, err = fitArguments(c, program); err != nil || !q.interprets {
		return t, err
	}
	result, err := q.oracle.Run(ctx, program, t.Capture, q.maxSteps)
	if err != nil {
		return nil, err
	}
	t.report, t.expected = result.Report, &expectation{tolerance: q.tolerance}
	for _, b := range result.Blocks {
		t.expected.blocks, t.expected.doubts = append(t.expected.blocks, b.Bytes), append(t.expected.doubts, b.Doubts)
	}
	if result.Approximate {
		t.expected.least = interpret.Approximate
	}
	return t, nil
}

// fitArguments returns a launch with the arguments that its kernel has, under their present names and types.
func fitArguments(c *capture.Capture, program *compiler.Program) (*capture.Capture, error) {
	index := slices.IndexFunc(program.Kernels(), func(s *layout.Signature) bool { return s.Name == c.Kernel })
	if index < 0 {
		return nil, fmt.Errorf("the program has no kernel %q", c.Kernel)
	}
	params := program.Kernels()[index].Args
	fitted := *c
	fitted.Args = nil
	for i, param := range params {
		if len(params) != len(c.Args) {
			i = slices.IndexFunc(c.Args, func(a capture.Arg) bool { return a.Name == param.Name })
		}
		if i < 0 || !suits(&c.Args[i], &param) {
			return nil, fmt.Errorf("the launch has no argument for the parameter %q", param.Name)
		}
		arg := c.Args[i]
		if param.Name != "" {
			arg.Name, arg.TypeName = param.Name, param.TypeName
		}
		fitted.Args = append(fitted.Args, arg)
	}
	return &fitted, nil
}

func suits(a *capture.Arg, param *layout.Arg) bool {
	switch param.Kind {
	case layout.ByValue:
		return a.Kind == capture.Value && (param.Size == 0 || int(param.Size) == len(a.Value))
	case layout.LocalPointer:
		return a.Kind == capture.Local
	case layout.Image:
		return a.Kind == capture.Image
	case layout.Sampler:
		return a.Kind == capture.Sampler
	default:
		return a.Kind == capture.Pointer || a.Kind == capture.Null
	}
}

// consult takes a trial's expected values from the reference.
func (q *inquiry) consult(ctx context.Context, t *trial) error {
	o, err := q.Lab.run(ctx, q.reference.Setup, t.Capture, q.Lab.Timeout)
	if err != nil {
		return err
	}
	if o.symptom.Kind != "" {
		return fmt.Errorf("%s gives no result: %v", q.reference.Name, o.symptom)
	}
	if t.expected == nil {
		t.expected = &expectation{least: interpret.Approximate, tolerance: q.tolerance}
	}
	t.expected.blocks = o.blocks
	return nil
}

// observe returns a trial with what it does under a setup.
func (q *inquiry) observe(ctx context.Context, t *trial, setup Setup) (*trial, error) {
	o, err := q.Lab.run(ctx, setup, t.Capture, q.timeout)
	return q.judge(t, o), err
}

func (q *inquiry) judge(studied *trial, o outcome) *trial {
	t := *studied
	t.outcome, t.discrepancy, t.after = o, agrees, nil
	switch {
	case t.expected == nil:
	case o.blocks == nil:
		t.after = t.expected.blocks
	default:
		if t.discrepancy, t.after = t.expected.compare(t.Capture, o.blocks); t.discrepancy >= q.least {
			t.symptom = Symptom{Kind: WrongValues}
		}
	}
	return &t
}

// observeOnce is observe on the session's device, unless that has had the same shader and arguments before.
func (q *inquiry) observeOnce(ctx context.Context, t *trial) (*trial, error) {
	if q.shaders == nil {
		return q.observe(ctx, t, q.Setup)
	}
	key, err := q.identify(t.Capture)
	if err != nil {
		return nil, err
	}
	if known, ok := q.shaders.Load(key); ok {
		return q.judge(t, known.(outcome)), nil
	}
	o, err := q.Lab.run(ctx, q.Setup, t.Capture, q.timeout)
	if err == nil {
		q.shaders.Store(key, o)
	}
	return q.judge(t, o), err
}

// identify returns a hash of what the driver gets for a launch, apart from the content of memory.
func (q *inquiry) identify(c *capture.Capture) (key [sha256.Size]byte, err error) {
	program, _, err := oracle.Build(q.compiler, c)
	if err != nil {
		return key, err
	}
	k, err := program.Lower(c.Kernel, oracle.Variant(c, program, &q.Device.Target))
	if err != nil {
		return key, err
	}
	text, err := json.Marshal(struct {
		*layout.Kernel
		Args []capture.Arg
	}{k, c.Args})
	return sha256.Sum256(text), err
}

// repeats returns the trial of a candidate if that goes wrong as the original does, and is as well defined.
func (q *inquiry) repeats(ctx context.Context, original *trial, candidate *capture.Capture) *trial {
	t, err := q.study(ctx, candidate)
	if err != nil || t.report.Lapse != nil && original.report.Lapse == nil {
		return nil
	}
	if slices.ContainsFunc(t.warnings, func(w string) bool { return !slices.Contains(original.warnings, w) }) {
		return nil
	}
	if original.symptom.Kind == WrongValues && q.reference != nil && q.consult(ctx, t) != nil {
		return nil
	}
	if t, err = q.observeOnce(ctx, t); err != nil || t.symptom != original.symptom {
		return nil
	}
	return t
}
