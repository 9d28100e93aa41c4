// Package export turns a captured launch or a probe into a reproducer that needs nothing of
// Scoria: a C program that uses only Vulkan, or an Amber script.
//
// The front end and the compiler prepare the launch as they do in the library, and the
// back end then describes it in place of running it. The driver never compiles the shader.
package export

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"scoria/backend/vk/plan"
	"scoria/backend/vk/probe"
	"scoria/compiler/spirv/tools"
	"scoria/tools/replay"
)

// A Reproducer is a plan with its data, and with what it should make of them.
type Reproducer struct {
	*plan.Plan
	// Title and Notes are for the reader.
	Title string
	Notes []string
	// Source is the OpenCL C that the shader was compiled from, if that is short.
	Source string
	// Names has an element for each buffer, and so has Expected, in which nil stands for no check.
	Names    []string
	Expected [][]byte
	Checks   []Check
}

// A Check compares a range of a buffer with what is expected there.
type Check struct {
	Label         string
	Buffer        int
	Offset, Bytes uint64
	replay.Shape
	// Allowances has, in order of their places, the values that pass although they are not the expected ones.
	Allowances []Allowance
}

// An Allowance lets the scalar At a byte of the buffer be anywhere in an interval.
type Allowance struct {
	At uint64
	probe.Interval
}

func newReproducer(p *plan.Plan, title string) *Reproducer {
	r := &Reproducer{Plan: p, Title: title, Names: make([]string, len(p.Buffers)), Expected: make([][]byte, len(p.Buffers))}
	for i, b := range p.Buffers {
		r.Names[i] = b.Purpose
		if b.Failures == nil {
			continue
		}
		r.Expected[i] = make([]byte, 4)
		r.Checks = append(r.Checks, Check{Label: "failure", Buffer: i, Bytes: 4, Shape: replay.Shape{Size: 4, Lanes: 1, Stride: 1, Class: "unsigned"}})
		for code, cause := range b.Failures {
			r.Notes = append(r.Notes, fmt.Sprintf("A failure of %d means: %s.", code+1, cause))
		}
	}
	return r
}

// disassembly returns the shader as text, or "" if this build cannot write it faithfully.
func (r *Reproducer) disassembly() string {
	text, err := tools.Disassemble(r.SPIRV)
	if err != nil || strings.HasPrefix(text, "; Restated") {
		return ""
	}
	return text
}

// wordsOf pads bytes to whole words.
func wordsOf(data []byte) []uint32 {
	words := make([]uint32, 0, (len(data)+3)/4)
	for chunk := range slices.Chunk(data, 4) {
		words = append(words, uint32(scalarOf(chunk)))
	}
	return words
}

func scalarOf(data []byte) uint64 {
	var padded [8]byte
	copy(padded[:], data)
	return binary.LittleEndian.Uint64(padded[:])
}
