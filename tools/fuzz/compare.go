package fuzz

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"

	"scoria/compiler/interpret"
	"scoria/compiler/ir"
	"scoria/internal/capture"
	"scoria/tools/replay"
)

// An expectation is what a launch must leave in each block.
type expectation struct {
	blocks [][]byte
	// doubts is nil if nothing is known of them. Every byte has at least the least one.
	doubts [][]interpret.Doubt
	least  interpret.Doubt
	// tolerance is the relative error that an approximate floating-point value may have.
	tolerance float64
}

// A discrepancy says how a result differs from an expectation.
type discrepancy uint8

const (
	agrees discrepancy = iota
	// differsLoosely is for differences only where OpenCL allows more than one result, or may.
	differsLoosely
	differs
)

// compare also returns the expected blocks with the result's bytes wherever those are acceptable.
func (e *expectation) compare(c *capture.Capture, result [][]byte) (worst discrepancy, after [][]byte) {
	after = slices.Clone(result)
	for i, a := range c.Args {
		if a.Kind != capture.Pointer && a.Kind != capture.Image {
			continue
		}
		want, got := e.blocks[a.Block], result[a.Block]
		start, end := int(a.Origin), int(a.Origin+a.Size)
		if a.Kind == capture.Image {
			start, end = 0, len(want)
		}
		if bytes.Equal(want[start:end], got[start:end]) {
			continue
		}
		after[a.Block] = slices.Clone(after[a.Block])
		shape := replay.ShapeOf(c, i)
		for n := range (end - start) / shape.Size {
			at := start + n*shape.Size
			if n%shape.Stride >= shape.Lanes || bytes.Equal(want[at:][:shape.Size], got[at:][:shape.Size]) {
				continue
			}
			found := e.compareScalar(a.Block, at, shape, got[at:][:shape.Size], after[a.Block][at:][:shape.Size])
			worst = max(worst, found)
		}
	}
	return worst, after
}

// compareScalar puts the expected bytes in after, where they are not as they should be.
func (e *expectation) compareScalar(block, at int, shape replay.Shape, got, after []byte) (worst discrepancy) {
	want := e.blocks[block][at:][:shape.Size]
	isFloat := shape.Class == "float"
	if isFloat && math.IsNaN(floatOf(want)) && math.IsNaN(floatOf(got)) {
		return agrees
	}
	for i := range want {
		doubt := e.least
		if e.doubts != nil {
			doubt = max(doubt, e.doubts[block][at+i])
		}
		switch {
		case want[i] == got[i] || doubt > interpret.Approximate:
		case doubt == interpret.Certain:
			worst, after[i] = differs, want[i]
		case !isFloat || !isNear(floatOf(want), floatOf(got), e.tolerance):
			worst, after[i] = max(worst, differsLoosely), want[i]
		}
	}
	return worst
}

func floatOf(data []byte) float64 {
	var word [8]byte
	copy(word[:], data)
	return ir.FloatValue(ir.Float(8*len(data)), binary.LittleEndian.Uint64(word[:]))
}

func isNear(want, got, tolerance float64) bool {
	// A device may flush what is less than this.
	const leastNormal = 0x1p-126
	return !math.IsInf(want, 0) && math.Abs(want-got) <= max(tolerance*math.Abs(want), leastNormal)
}
