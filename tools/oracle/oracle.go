// Package oracle says what a captured launch must compute, by running it in the interpreter.
package oracle

import (
	"context"
	"encoding/binary"
	"slices"

	"scoria/compiler"
	"scoria/compiler/interpret"
	"scoria/compiler/layout"
	"scoria/compiler/spirv/spv"
	"scoria/internal/capture"
)

// An Oracle interprets launches. It is safe for concurrent use.
type Oracle struct {
	compiler *compiler.Compiler
	// Only how the device rounds is taken from it.
	truncatesHalves, truncatesFloats bool
}

// New returns the oracle for a device. It builds programs for a flawless device that
// rounds as this one does, so that no emulation and no workaround is in its code.
func New(device *layout.Target) *Oracle {
	yes := layout.Known(true)
	flawless := func(truncates bool) layout.Float {
		return layout.Float{
			Supported: true, PreserveSignedZeroInfNaN: true, PreserveDenormals: true, RoundToEven: true, RoundToZero: true,
			Truncates: layout.Known(truncates), FusedFMA: yes, ExactDivision: yes, AccurateNative: yes,
		}
	}
	o := &Oracle{truncatesHalves: device.Float16.Truncates.Holds(), truncatesFloats: device.Float32.Truncates.Holds()}
	target := layout.Target{Capabilities: layout.Capabilities{
		SPIRVVersion: spv.Version(1, 3), DeviceAddresses: true, MemoryModel: true, Images: true,
		Int8: true, Int16: true, Int64: true, Storage8: true, Storage16: true, Int64Atomics: true,
		AtomicAddFloat32: true, AtomicAddFloat64: true, SubgroupClock: true, DeviceClock: true,
		Float16: flawless(o.truncatesHalves), Float32: flawless(o.truncatesFloats), Float64: flawless(false),
		LongHighProduct: yes, ComparesNaN: yes, SpecialValues: yes, DenormalFunctions: yes,
		ReadWithoutFormat: true, WriteWithoutFormat: true,
	}}
	o.compiler = compiler.New(target, compiler.Config{})
	return o
}

// A Result is what the interpreter has made of a launch.
type Result struct {
	interpret.Report
	// Blocks has an element for each of the capture's.
	Blocks []interpret.Buffer
}

// Build builds a capture's program for the oracle.
func (o *Oracle) Build(c *capture.Capture) (program *compiler.Program, log string, err error) {
	return Build(o.compiler, c)
}

// Run interprets a launch of the program that Build returned. The errors are those of interpret.Source.
func (o *Oracle) Run(ctx context.Context, program *compiler.Program, c *capture.Capture, maxSteps int64) (*Result, error) {
	module, kernel, err := program.KernelIR(c.Kernel)
	if err != nil {
		return nil, err
	}
	result, launch := newLaunch(c, maxSteps)
	launch.TruncatesHalves, launch.TruncatesFloats = o.truncatesHalves, o.truncatesFloats
	result.Report, err = interpret.Source(ctx, module, kernel, launch)
	return result, err
}

// Build builds a capture's program with any compiler. The log has the warnings.
func Build(with *compiler.Compiler, c *capture.Capture) (program *compiler.Program, log string, err error) {
	var objects []*compiler.Program
	for _, u := range c.Units {
		input, err := inputOf(with, u)
		if err != nil {
			return nil, log, err
		}
		if len(c.Units) == 1 {
			return with.Build(input, u.Options)
		}
		object, unitLog, err := with.Compile(input, u.Options, nil)
		if log += unitLog; err != nil {
			return nil, log, err
		}
		objects = append(objects, object)
	}
	program, linkLog, err := with.Link(objects, "")
	return program, log + linkLog, err
}

func inputOf(with *compiler.Compiler, u capture.Unit) (compiler.Input, error) {
	switch u.Language {
	case capture.OpenCLC:
		return compiler.Source(u.Code), nil
	case capture.Binary:
		return with.Load(u.Code)
	default:
	}
	il, err := compiler.ParseIL(u.Code)
	if err != nil {
		return nil, err
	}
	for id, value := range u.SpecConstants {
		il = il.Specialize(id, binary.LittleEndian.AppendUint64(nil, value))
	}
	return il, nil
}

func newLaunch(c *capture.Capture, maxSteps int64) (*Result, interpret.Launch) {
	result := &Result{Blocks: make([]interpret.Buffer, len(c.Blocks))}
	for i, b := range c.Blocks {
		result.Blocks[i] = interpret.Buffer{Bytes: slices.Clone(b.Before), Doubts: make([]interpret.Doubt, len(b.Before))}
	}
	launch := interpret.Launch{Dimensions: len(c.Range.Global), Global: [3]uint64{1, 1, 1}, Local: [3]uint64{1, 1, 1}, MaxSteps: maxSteps}
	copy(launch.Offset[:], c.Range.Offset)
	copy(launch.Global[:], c.Range.Global)
	copy(launch.Local[:], c.Range.Local)
	for _, a := range c.Args {
		arg := interpret.Arg{Bytes: a.Value, LocalSize: a.Size}
		if a.Kind == capture.Pointer {
			arg = interpret.Arg{Buffer: &result.Blocks[a.Block], Offset: a.Origin + a.Offset}
		}
		launch.Args = append(launch.Args, arg)
	}
	return result, launch
}
