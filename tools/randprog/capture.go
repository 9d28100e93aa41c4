package randprog

import "scoria/internal/capture"

// Capture returns the program's launch, without a result.
func (p *Program) Capture() *capture.Capture {
	const outputSize = 8 * GroupSize
	return &capture.Capture{
		Kernel: "test", Launch: 1,
		Units: []capture.Unit{{Language: capture.OpenCLC, Options: p.Options, Code: []byte(p.OpenCL())}},
		Range: capture.Range{Offset: []uint64{0}, Global: []uint64{GroupSize}, Local: []uint64{GroupSize}},
		Args: []capture.Arg{
			{Name: "out", TypeName: "ulong*", Kind: capture.Pointer, Block: 0, Size: outputSize},
			{Name: "memory", TypeName: "uchar*", Kind: capture.Pointer, Block: 1, Size: inputSize},
		},
		Blocks: []capture.Block{{Before: make([]byte, outputSize)}, {Before: Input()}},
	}
}
