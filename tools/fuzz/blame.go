package fuzz

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// A Culprit is who is at fault.
type Culprit string

// The culprits.
const (
	Undecided Culprit = "undecided"
	Kernel    Culprit = "kernel"
	Scoria    Culprit = "scoria"
	Driver    Culprit = "driver"
)

// A verdict gathers evidence. The first culprit that it is given stands.
type verdict struct {
	culprit  Culprit
	evidence []string
}

func (v *verdict) note(format string, args ...any) {
	v.evidence = append(v.evidence, fmt.Sprintf(format, args...))
}

func (v *verdict) blame(culprit Culprit, format string, args ...any) {
	if v.note(format, args...); v.culprit == "" {
		v.culprit = culprit
	}
}

// loweredSlowdown is how many more instructions lowered code may take, as it emulates what the device lacks.
const loweredSlowdown = 20

// examine has Scoria's compiler work on a launch without the driver. It returns nil for a device that uses clspv.
func (q *inquiry) examine(ctx context.Context, t *trial) (*examination, error) {
	if q.Device.Compiler != builtin {
		return nil, nil
	}
	r := request{Task: examining, Setup: q.Setup, MaxSteps: loweredSlowdown * t.report.Steps}
	a, ending, err := q.Lab.ask(ctx, r, t.Capture, max(q.Lab.Timeout, slowdown*leastTimeout))
	switch {
	case err != nil:
		return nil, err
	case a == nil:
		return &examination{Failure: symptomOfEnding(ending).String(), Fatal: true}, nil
	case a.Error != "":
		return nil, fmt.Errorf("the device is gone: %s", a.Error)
	}
	return a.Examination, nil
}

// blame goes from the kernel to the driver, and finds the first at fault.
func (q *inquiry) blame(ctx context.Context, t *trial) (*verdict, error) {
	v := new(verdict)
	e, err := q.examine(ctx, t)
	if err != nil {
		return nil, err
	}
	if t.symptom.isScorias() {
		v.blame(Scoria, "The crash is in Go code.")
	}
	// Whatever a kernel does when it runs, it must compile.
	whileCompiling := q.Setup.CompileOnly
	if !whileCompiling && t.symptom.Kind != WrongValues {
		setup := q.Setup
		setup.CompileOnly = true
		compiled, err := q.observe(ctx, t, setup)
		if err != nil {
			return nil, err
		}
		whileCompiling = compiled.symptom == t.symptom
	}
	q.weighShader(v, e)
	if whileCompiling {
		v.note("It happens before the kernel runs.")
	} else {
		q.weighKernel(v, t, e)
	}
	if t.symptom.Kind == Failure && !strings.Contains(t.log, "CL_OUT_OF_") {
		v.blame(Undecided, "The error is not one that a Vulkan driver causes.")
	}
	if err := q.hearWitnesses(ctx, v, t); err != nil {
		return nil, err
	}
	if v.culprit == "" {
		v.culprit = Driver
	}
	return v, nil
}

func (q *inquiry) weighShader(v *verdict, e *examination) {
	switch {
	case e == nil:
		v.blame(Undecided, "The shader is clspv's, which Scoria cannot examine.")
	case e.Failure != "":
		v.blame(Scoria, "Scoria's compiler fails without the driver: %s", e.Failure)
	case e.Invalid != "":
		v.blame(Scoria, "The SPIR-V is invalid: %s", e.Invalid)
	case e.Validated:
		v.note("The SPIR-V is valid.")
	default:
		v.note("The SPIR-V is not validated, as this build lacks SPIRV-Tools.")
	}
}

// weighKernel gives the evidence of the interpreter, before lowering and after.
func (q *inquiry) weighKernel(v *verdict, t *trial, e *examination) {
	switch {
	case !q.interprets:
		v.blame(Undecided, "The kernel may have undefined behaviour, as %s.", q.unchecked)
		return
	case t.discrepancy == differsLoosely:
		v.blame(Undecided, "The values that differ depend on an accuracy or an order that OpenCL leaves open.")
	case t.report.Lapse != nil:
		v.note("The kernel has a lapse that should not change these values: %v", t.report.Lapse)
	default:
		v.note("The kernel has no undefined behaviour.")
	}
	if e == nil || e.Failure != "" {
		return
	}
	switch {
	case e.Misbehaviour != "":
		v.blame(Scoria, "The lowered code goes wrong in the interpreter: %s", e.Misbehaviour)
	case e.Obstacle != "":
		v.blame(Undecided, "The lowered code is not checked: %s.", e.Obstacle)
	case q.judge(t, outcome{blocks: e.Blocks}).symptom.Kind != "":
		v.blame(Scoria, "The lowered code gives wrong values in the interpreter too.")
	default:
		v.note("The lowered code gives the expected values in the interpreter.")
	}
}

func (q *inquiry) hearWitnesses(ctx context.Context, v *verdict, t *trial) error {
	for _, w := range q.witnesses() {
		if q.reference != nil && w.Name == q.reference.Name {
			continue
		}
		seen, err := q.observe(ctx, t, w.Setup)
		switch {
		case err != nil:
			return err
		case seen.symptom.Kind == "" && (seen.blocks == nil || t.expected == nil):
			v.note("%s has no trouble with it.", w.Name)
		case seen.symptom.Kind == "":
			v.note("%s gives the expected values.", w.Name)
		case seen.symptom.Kind == WrongValues && t.symptom.Kind == WrongValues && slices.EqualFunc(seen.blocks, t.blocks, slices.Equal):
			v.blame(Undecided, "%s gives the same wrong values.", w.Name)
		default:
			v.note("%s goes wrong too (%v).", w.Name, seen.symptom)
		}
	}
	return nil
}
