package fuzz

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"scoria/backend"
	"scoria/backend/vk"
	"scoria/compiler"
	"scoria/compiler/interpret"
	"scoria/compiler/layout"
	"scoria/compiler/spirv/spv"
	"scoria/compiler/spirv/tools"
	"scoria/internal/capture"
	"scoria/tools/cl"
	"scoria/tools/oracle"
	"scoria/tools/randprog"
	"scoria/tools/replay"
)

// Serve does, in a child process, what a Lab has asked for in a folder. open returns an OpenCL driver's device.
func Serve(ctx context.Context, dir string, open func(library string, index int) (cl.Device, error)) error {
	var r request
	if err := readJSON(filepath.Join(dir, requestFile), &r); err != nil {
		return err
	}
	var a answer
	var c *capture.Capture
	var err error
	if r.Task != describing {
		if c, err = capture.Load(filepath.Join(dir, launchFile)); err != nil {
			return err
		}
	}
	switch r.Task {
	case describing:
		a.Device, err = describe(r.Setup)
	case running:
		a.Blocks, err = launch(r.Setup, c, open)
	case examining:
		a.Examination, err = examine(ctx, r, c)
	}
	if err != nil {
		a.Error = err.Error()
	}
	return writeJSON(filepath.Join(dir, answerFile), a)
}

func launch(s Setup, c *capture.Capture, open func(string, int) (cl.Device, error)) ([][]byte, error) {
	index, err := strconv.Atoi(s.Device)
	if err != nil {
		return nil, err
	}
	device, err := open(s.Library, index)
	if err != nil {
		return nil, err
	}
	if s.CompileOnly {
		return nil, replay.Compile(c, device)
	}
	return replay.Run(c, device)
}

// A Device is one of Scoria's, as a Setup configures it.
type Device struct {
	capture.Device
	Index int
	// All names every device.
	All      []string
	Rows     []backend.Feature
	Target   layout.Target
	Language randprog.Features
}

// findAdapter returns the devices, and the index of a setup's.
func findAdapter(s Setup, config compiler.Config) ([]backend.Adapter, int, error) {
	var store backend.Store
	if config.Cache != nil {
		store = config.Cache
	}
	adapters, err := vk.Adapters(store)
	if err != nil {
		return nil, 0, err
	}
	index, err := strconv.Atoi(s.Device)
	if err != nil {
		index = slices.IndexFunc(adapters, func(a backend.Adapter) bool {
			return strings.Contains(strings.ToLower(a.Info().Name+"\n"+driverOf(a.Info())), strings.ToLower(s.Device))
		})
	}
	if index < 0 || index >= len(adapters) {
		return nil, 0, fmt.Errorf("there is no device %q; 'scoria info' lists them", s.Device)
	}
	return adapters, index, nil
}

func driverOf(info *backend.Info) string {
	return strings.TrimSpace(info.DriverName + " " + info.DriverInfo)
}

func describe(s Setup) (*Device, error) {
	config := compiler.ConfigFromSettings()
	adapters, index, err := findAdapter(s, config)
	if err != nil {
		return nil, err
	}
	info := adapters[index].Info()
	d := &Device{Index: index, Rows: info.Features(), Target: info.Target}
	d.Device = capture.Device{Name: info.Name, Driver: driverOf(info), Compiler: builtin, Profile: info.Profile, Features: map[string]bool{}}
	if config.Backend == compiler.Clspv {
		d.Compiler = "clspv"
	}
	for _, row := range d.Rows {
		d.Features[row.Name] = row.Enabled
	}
	for pass := range strings.FieldsFuncSeq(info.Target.DisabledPasses, func(r rune) bool { return r == ',' }) {
		d.Features[passPrefix+pass] = false
	}
	for _, a := range adapters {
		d.All = append(d.All, a.Info().Name+" on "+driverOf(a.Info()))
	}
	can := compiler.New(info.Target, config).Capabilities()
	d.Language.Idioms = true
	// The interpreter's doubles round to the nearest.
	d.Language.Double = can.Has("cl_khr_fp64") && !info.Target.Float64.Truncates.Holds()
	d.Language.Generic = can.Has("__opencl_c_generic_address_space")
	return d, nil
}

const (
	builtin    = "builtin"
	passPrefix = "pass-"
)

// An examination is what Scoria's compiler makes of a launch, before the driver sees it.
type examination struct {
	// Failure says why there is no shader, and Invalid why SPIRV-Tools refuses it.
	Failure, Invalid string
	// Fatal is set if the failure ended the process.
	Fatal, Validated bool
	// Blocks are what the lowered code computes in the interpreter. Without them,
	// Misbehaviour says what that code did wrong, or Obstacle why it could not run.
	Blocks                 [][]byte
	Misbehaviour, Obstacle string
}

func examine(ctx context.Context, r request, c *capture.Capture) (*examination, error) {
	adapters, index, err := findAdapter(r.Setup, compiler.ConfigFromSettings())
	if err != nil {
		return nil, err
	}
	target := adapters[index].Info().Target
	e := new(examination)
	program, log, err := oracle.Build(compiler.New(target, compiler.Config{}), c)
	if err != nil {
		e.Failure = firstError(log, err)
		return e, nil
	}
	k, body, err := program.LowerIR(c.Kernel, oracle.Variant(c, program, &target))
	if err != nil {
		e.Failure = firstError("", err)
		return e, nil
	}
	err = tools.Validate(k.SPIRV, tools.VulkanFor(max(target.SPIRVVersion, k.SPIRV[spv.HeaderVersion])))
	e.Validated = err == nil
	if err != nil && !errors.Is(err, tools.ErrUnavailable) {
		e.Invalid = firstLine(err.Error())
	}
	e.Blocks, err = oracle.RunLowered(ctx, c, body, k, &target, r.MaxSteps)
	if undefined, ok := errors.AsType[*interpret.Undefined](err); ok {
		e.Misbehaviour = undefined.Error()
	} else if err != nil {
		e.Obstacle = err.Error()
	}
	return e, nil
}

// firstError returns the first error of a build log, or else err, as one line.
func firstError(log string, err error) string {
	for line := range strings.Lines(log) {
		if strings.Contains(line, "error: ") {
			return firstLine(line)
		}
	}
	return firstLine(err.Error())
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return line
}
