// Package fuzz looks for launches that a device gets wrong, shrinks them, and says who is at fault.
// A driver is loaded only in child processes, so that its crashes and hangs are results.
package fuzz

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"scoria/internal/capture"
	"scoria/internal/settings"
	"scoria/tools/child"
)

// A Lab starts the child processes.
type Lab struct {
	// Command runs Serve on the folder that is added to it.
	Command []string
	// Dir is an empty folder for the children's files.
	Dir     string
	Timeout time.Duration
	// Memory bounds the bytes of a child.
	Memory int64
}

// A Setup is a device, and the settings under which launches run on it.
type Setup struct {
	// Library is the OpenCL driver.
	Library string
	// Device is an index, or part of the name of one of Scoria's devices or of its driver.
	Device string
	// Switches are added to SCORIA_FEATURES, and Env to the environment.
	Switches, Env []string
	// CompileOnly has the driver make each pipeline, and run nothing.
	CompileOnly bool
}

func (s Setup) with(switches ...string) Setup {
	s.Switches = slices.Concat(s.Switches, switches)
	return s
}

// earlyCompilation is off in a child unless a flag asks for it, since a launch might else run with a guessed pipeline in place of its own.
const earlyCompilation = "compile-early"

func (s Setup) features() string {
	return strings.TrimPrefix(strings.Join(slices.Concat([]string{settings.Features.Get(), "-" + earlyCompilation}, s.Switches), ","), ",")
}

// The files in a child's folder.
const (
	requestFile = "request.json"
	launchFile  = "launch.capture"
	answerFile  = "answer.json"
)

type task string

const (
	describing task = "describe"
	running    task = "run"
	examining  task = "examine"
)

type request struct {
	Task  task
	Setup Setup
	// MaxSteps is for the interpreter.
	MaxSteps int64
}

// An answer has the field of its task, or else an error.
type answer struct {
	Error       string
	Device      *Device
	Blocks      [][]byte
	Examination *examination
}

// ask runs a child. The answer is nil if it did not end well.
func (l *Lab) ask(ctx context.Context, r request, c *capture.Capture, timeout time.Duration) (*answer, child.Outcome, error) {
	dir, err := os.MkdirTemp(l.Dir, "run-")
	if err != nil {
		return nil, child.Outcome{}, err
	}
	defer os.RemoveAll(dir)
	if err := writeRequest(dir, r, c); err != nil {
		return nil, child.Outcome{}, err
	}
	spec := child.Spec{Args: append(slices.Clip(l.Command), dir), Env: l.environment(r.Setup), Timeout: timeout, Memory: l.Memory}
	outcome, err := child.Run(ctx, spec)
	if err != nil || !outcome.OK() {
		return nil, outcome, err
	}
	a := new(answer)
	err = readJSON(filepath.Join(dir, answerFile), a)
	if errors.Is(err, os.ErrNotExist) {
		// The driver has called exit.
		return nil, outcome, nil
	}
	return a, outcome, err
}

// environment keeps kernels that run once out of the user's caches. The lab's own spares each child the probes.
func (l *Lab) environment(s Setup) []string {
	return append([]string{
		settings.Features.Name + "=" + s.features(), settings.CacheDir.Name + "=" + filepath.Join(l.Dir, "cache"),
		settings.Log.Name + "=error", settings.Capture.Name + "=", settings.Trace.Name + "=", settings.Dump.Name + "=",
		"MESA_SHADER_CACHE_DISABLE=true", "__GL_SHADER_DISK_CACHE=0", "POCL_CACHE_DIR=" + filepath.Join(l.Dir, "pocl"),
	}, s.Env...)
}

func writeRequest(dir string, r request, c *capture.Capture) error {
	if err := writeJSON(filepath.Join(dir, requestFile), r); err != nil || c == nil {
		return err
	}
	return writeCapture(filepath.Join(dir, launchFile), c)
}

// describe asks for a device.
func (l *Lab) describe(ctx context.Context, s Setup) (*Device, error) {
	// All probes run, whatever the limit for one kernel is.
	const patience = 5 * time.Minute
	a, outcome, err := l.ask(ctx, request{Task: describing, Setup: s}, nil, patience)
	switch {
	case err != nil:
		return nil, err
	case a == nil:
		return nil, fmt.Errorf("the driver did not start: %v", symptomOfEnding(outcome))
	case a.Error != "":
		return nil, errors.New(a.Error)
	}
	return a.Device, nil
}

// An outcome is what became of one launch: its blocks, or else a symptom.
type outcome struct {
	symptom Symptom
	blocks  [][]byte
	log     string
	elapsed time.Duration
}

func (l *Lab) run(ctx context.Context, s Setup, c *capture.Capture, timeout time.Duration) (outcome, error) {
	a, ending, err := l.ask(ctx, request{Task: running, Setup: s}, c, timeout)
	result := outcome{log: ending.Log, elapsed: ending.Elapsed}
	switch {
	case err != nil:
	case a == nil:
		result.symptom = symptomOfEnding(ending)
	case a.Error != "":
		result.symptom, result.log = symptomOfError(a.Error, ending.Log), ending.Log+a.Error
	default:
		result.blocks = a.Blocks
	}
	return result, err
}

func readJSON[T any](path string, into *T) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, into)
}

func writeJSON[T any](path string, value T) error {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	return replaceFile(path, text.Bytes())
}

func writeCapture(path string, c *capture.Capture) error {
	var data bytes.Buffer
	if err := c.Encode(&data); err != nil {
		return err
	}
	return replaceFile(path, data.Bytes())
}

// replaceFile leaves the earlier file if the process dies meanwhile. Only the owner can read the new one, as with a capture.
func replaceFile(path string, data []byte) error {
	partial := path + ".partial"
	defer os.Remove(partial)
	if err := os.WriteFile(partial, data, 0o600); err != nil {
		return err
	}
	return os.Rename(partial, path)
}
