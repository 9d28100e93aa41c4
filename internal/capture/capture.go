// Package capture is the file format of a saved kernel launch, the choice of
// launches to save, and the folder that they go to. It knows no OpenCL driver.
package capture

import (
	"errors"
	"fmt"
	"slices"
)

// A Capture is one launch, with all that is needed to run it again. The
// numbers that name image formats and sampler modes are OpenCL's own.
type Capture struct {
	Kernel string `json:"kernel"`
	// Launch counts the process's launches of kernels with this name, from 1.
	Launch uint64  `json:"launch"`
	Device Device  `json:"device"`
	Units  []Unit  `json:"units"`
	Range  Range   `json:"range"`
	Args   []Arg   `json:"args"`
	Blocks []Block `json:"blocks"`
	// Finished is false if the launch failed or never ended, so that its result is unknown.
	Finished bool `json:"finished"`
}

// Device says what ran the launch.
type Device struct {
	Name     string `json:"name"`
	Driver   string `json:"driver"`
	Compiler string `json:"compiler"`
	Profile  string `json:"profile,omitempty"`
	// Features has the state of each feature, and "pass-NAME" for each pass that was left out.
	Features map[string]bool `json:"features,omitempty"`
}

// A Unit is a translation unit of the program.
type Unit struct {
	Language      Language          `json:"language"`
	Options       string            `json:"options,omitempty"`
	SpecConstants map[uint32]uint64 `json:"spec_constants,omitempty"`
	Code          []byte            `json:"-"`
}

// Language says what a unit's code is.
type Language string

// The languages. Binary is a program binary, for a program whose source the driver never saw.
const (
	OpenCLC Language = "opencl-c"
	SPIRV   Language = "spir-v"
	Binary  Language = "binary"
)

// A Range is the index space, with an element for each dimension.
type Range struct {
	Offset []uint64 `json:"offset"`
	Global []uint64 `json:"global"`
	Local  []uint64 `json:"local"`
	// DriverChoseLocal is set if Local is not what the application named.
	DriverChoseLocal bool `json:"driver_chose_local,omitempty"`
}

// An Arg is a kernel argument, in the fields that its kind uses.
type Arg struct {
	Name     string `json:"name,omitempty"`
	TypeName string `json:"type,omitempty"`
	Kind     Kind   `json:"kind"`
	Value    []byte `json:"value,omitempty"`
	// Block is the index of the memory of a Pointer or an Image.
	Block int `json:"block,omitempty"`
	// A Pointer's buffer is the Size bytes at Origin in its block. Size is also that of Local memory.
	Origin uint64 `json:"origin,omitempty"`
	Size   uint64 `json:"size,omitempty"`
	// Offset is where a Pointer points in its buffer. Only SVM pointers and device addresses have one.
	Offset  uint64       `json:"offset,omitempty"`
	Sampler SamplerState `json:"sampler,omitzero"`
}

// Kind is a kind of argument.
type Kind string

// The kinds of argument.
const (
	Value   Kind = "value"
	Pointer Kind = "pointer"
	Null    Kind = "null"
	Local   Kind = "local"
	Image   Kind = "image"
	Sampler Kind = "sampler"
)

// SamplerState is what clCreateSampler takes.
type SamplerState struct {
	Normalized bool   `json:"normalized"`
	Addressing uint32 `json:"addressing"`
	Filter     uint32 `json:"filter"`
}

// A Block is memory that arguments refer to. Arguments that share memory share a block.
type Block struct {
	// Image is nil for a buffer.
	Image  *ImageDesc `json:"image,omitempty"`
	Before []byte     `json:"-"`
	// After is nil if the launch changed nothing.
	After []byte `json:"-"`
}

// ImageDesc describes a block of tightly packed pixels.
type ImageDesc struct {
	Type         uint32 `json:"type"`
	ChannelOrder uint32 `json:"channel_order"`
	ChannelType  uint32 `json:"channel_type"`
	// Region is the whole image, as clEnqueueReadImage takes it.
	Region [3]uint64 `json:"region"`
}

// Result returns what the launch left in the block.
func (b *Block) Result() []byte {
	if b.After == nil {
		return b.Before
	}
	return b.After
}

// PixelSize returns the bytes of one pixel of an image, or 0 if its region does not divide the block.
func (b *Block) PixelSize() int {
	size := uint64(len(b.Before))
	for _, n := range b.Image.Region {
		if n == 0 || size%n != 0 {
			return 0
		}
		size /= n
	}
	return int(size)
}

// check makes sure that a reader can follow every index and range.
func (c *Capture) check() error {
	r := &c.Range
	if dims := len(r.Global); dims < 1 || dims > 3 || len(r.Offset) != dims || len(r.Local) != dims {
		return errors.New("the range does not have one, two or three dimensions")
	}
	if len(c.Units) == 0 {
		return errors.New("there is no program")
	}
	for _, u := range c.Units {
		if !slices.Contains([]Language{OpenCLC, SPIRV, Binary}, u.Language) || len(u.Code) == 0 {
			return fmt.Errorf("a unit is empty, or its language %q is unknown", u.Language)
		}
	}
	for i := range c.Blocks {
		if b := &c.Blocks[i]; len(b.Before) == 0 || len(b.Result()) != len(b.Before) || b.Image != nil && b.PixelSize() == 0 {
			return fmt.Errorf("block %d has a wrong size", i)
		}
	}
	for i := range c.Args {
		if err := c.Args[i].check(c.Blocks); err != nil {
			return fmt.Errorf("argument %d: %w", i, err)
		}
	}
	return nil
}

func (a *Arg) check(blocks []Block) error {
	switch a.Kind {
	case Value, Null, Local, Sampler:
		return nil
	case Pointer, Image:
	default:
		return fmt.Errorf("the kind %q is unknown", a.Kind)
	}
	if a.Block < 0 || a.Block >= len(blocks) || (blocks[a.Block].Image != nil) != (a.Kind == Image) {
		return fmt.Errorf("there is no block %d of its kind", a.Block)
	}
	if size := uint64(len(blocks[a.Block].Before)); a.Origin > size || a.Size > size-a.Origin || a.Offset > a.Size {
		return errors.New("it lies outside its block")
	}
	return nil
}
