package oracle

import (
	"context"
	"slices"

	"scoria/compiler"
	"scoria/compiler/interpret"
	"scoria/compiler/ir"
	"scoria/compiler/layout"
	"scoria/internal/capture"
	"scoria/internal/round"
)

// Variant returns the lowering that a launch gets if it keeps its local size. An image that needs a format is taken to be of floats.
func Variant(c *capture.Capture, program *compiler.Program, target *layout.Target) (v layout.Variant) {
	const wideIndex = 1 << 31
	for d, size := range c.Range.Global {
		v.WideIndex = v.WideIndex || c.Range.Offset[d]+size >= wideIndex
	}
	const rgba32Float = 1 // as SPIR-V's ImageFormat numbers it
	for _, s := range program.Kernels() {
		if s.Name == c.Kernel {
			v.ImageFormats = target.ImageFormats(s, func(int) byte { return rgba32Float })
		}
	}
	var blocks []int
	for _, a := range c.Args {
		if a.Kind != capture.Pointer {
			continue
		}
		v.UnalignedPointers = v.UnalignedPointers || (a.Origin+a.Offset)%layout.PointerAlignment != 0
		v.AliasedPointers = v.AliasedPointers || slices.Contains(blocks, a.Block)
		unbindable := a.Offset != 0 || a.Size > uint64(target.MaxStorageRange)
		v.Unbindable = v.Unbindable || unbindable && target.PreferBindings && target.DeviceAddresses
		blocks = append(blocks, a.Block)
	}
	return v
}

// RunLowered interprets the last IR of a launch's kernel, and returns what each block then holds.
func RunLowered(ctx context.Context, c *capture.Capture, body *ir.Body, k *layout.Kernel, target *layout.Target, maxSteps int64) ([][]byte, error) {
	result, launch := newLaunch(c, maxSteps)
	truncates := func(f layout.Float) bool { return f.Truncates.Holds() && !f.EmulateTruncation }
	launch.TruncatesHalves, launch.TruncatesFloats = truncates(target.Float16), truncates(target.Float32)
	// The runtime's buffers are whole words, and a narrow access may touch all of its word.
	const wordSize = 4
	for i := range result.Blocks {
		b := &result.Blocks[i]
		b.Bytes = append(b.Bytes, make([]byte, round.Up(len(b.Bytes), wordSize)-len(b.Bytes))...)
	}
	if _, err := interpret.Lowered(ctx, body, k, target, launch); err != nil {
		return nil, err
	}
	var blocks [][]byte
	for i, b := range result.Blocks {
		blocks = append(blocks, b.Bytes[:len(c.Blocks[i].Before)])
	}
	return blocks, nil
}
