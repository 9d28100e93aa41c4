package replay

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"scoria/compiler"
	"scoria/internal/capture"
	"scoria/tools/cl"
)

// An OptionChange is how the user wants the build options to differ from the captured ones.
type OptionChange struct {
	// Drop has options to leave out. One that ends in * stands for all that begin so.
	Drop []string
	// Add follows the captured options.
	Add string
}

// A Refusal is a captured option that a device does not take.
type Refusal struct {
	Option string `json:"option"`
	// Instead is what the replay had in its place, if anything.
	Instead string `json:"instead,omitempty"`
}

// standards are the versions of OpenCL C to fall back to, the latest first.
var standards = []string{"-cl-std=CL3.1", "-cl-std=CL3.0", "-cl-std=CL2.0", "-cl-std=CL1.2"}

// RunChanged is Run with other build options. If the build fails, it tries again without the captured options that the device refuses.
func RunChanged(c *capture.Capture, device cl.Device, change OptionChange) (results [][]byte, refusals []Refusal, err error) {
	kept, err := change.kept(c)
	if err != nil {
		return nil, nil, err
	}
	if results, err = Run(withOptions(c, kept, change.Add), device); !isBuildFailure(err) {
		return results, nil, err
	}
	if refusals = findRefusals(device, slices.Concat(kept...)); len(refusals) == 0 {
		return nil, nil, err
	}
	for _, options := range kept {
		for i, option := range options {
			if at := slices.IndexFunc(refusals, func(r Refusal) bool { return r.Option == option }); at >= 0 {
				options[i] = refusals[at].Instead
			}
		}
	}
	results, err = Run(withOptions(c, kept, change.Add), device)
	return results, refusals, err
}

// kept returns the options of each unit that are not dropped.
func (change OptionChange) kept(c *capture.Capture) ([][]string, error) {
	kept := make([][]string, len(c.Units))
	for i, u := range c.Units {
		if u.Language == capture.Binary && (change.Add != "" || len(change.Drop) > 0) {
			return nil, errors.New("the capture holds a binary, whose build options cannot be changed")
		}
		var err error
		if kept[i], err = compiler.SplitOptions(u.Options); err != nil {
			return nil, fmt.Errorf("the captured options: %w", err)
		}
	}
	captured := slices.Concat(kept...)
	for _, pattern := range change.Drop {
		prefix, isPrefix := strings.CutSuffix(pattern, "*")
		matches := func(option string) bool { return option == pattern || isPrefix && strings.HasPrefix(option, prefix) }
		if !isPrefix && !slices.Contains(captured, pattern) {
			return nil, fmt.Errorf("%q is not among the captured options, %q", pattern, captured)
		}
		for i := range kept {
			kept[i] = slices.DeleteFunc(kept[i], matches)
		}
	}
	return kept, nil
}

func withOptions(c *capture.Capture, options [][]string, more string) *capture.Capture {
	changed := *c
	changed.Units = slices.Clone(c.Units)
	for i := range changed.Units {
		changed.Units[i].Options = strings.Join(options[i], " ") + " " + more
	}
	return &changed
}

// isBuildFailure knows that some drivers report an unknown option as they do an error in the source.
func isBuildFailure(err error) bool {
	return errors.Is(err, cl.INVALID_BUILD_OPTIONS) || errors.Is(err, cl.INVALID_COMPILER_OPTIONS) ||
		errors.Is(err, cl.BUILD_PROGRAM_FAILURE) || errors.Is(err, cl.COMPILE_PROGRAM_FAILURE)
}

// findRefusals tries each option alone, on an empty kernel.
func findRefusals(device cl.Device, options []string) (refusals []Refusal) {
	context, err := cl.CreateContext([]cl.Device{device})
	if err != nil {
		return nil
	}
	takes := func(option string) bool {
		program, err := context.CreateProgram("kernel void scoria_takes_option(void) {}")
		return err == nil && program.Build(option) == nil
	}
	if !takes("") {
		return nil
	}
	for _, option := range slices.Compact(slices.Sorted(slices.Values(options))) {
		// Every driver takes these, and a macro's value may be what breaks the program.
		isForPreprocessor := strings.HasPrefix(option, "-D") || strings.HasPrefix(option, "-U") || strings.HasPrefix(option, "-I")
		if isForPreprocessor || takes(option) {
			continue
		}
		refusal := Refusal{Option: option}
		if refused := slices.Index(standards, option); refused >= 0 {
			older := standards[refused+1:]
			if taken := slices.IndexFunc(older, takes); taken >= 0 {
				refusal.Instead = older[taken]
			}
		}
		refusals = append(refusals, refusal)
	}
	return refusals
}
