package vk

import (
	_ "embed"
	"encoding/binary"
	"sync"

	"scoria/backend"
	"scoria/compiler/layout"
)

//go:generate spirv-as --target-env vulkan1.1 -o copy.spv copy.spvasm

//go:embed copy.spv
var copyModule []byte

// The kernel's work-items and groups, as copy.spvasm has them, and the sizes that it is for.
const (
	copyItem  = 16
	copyGroup = 128

	minKernelCopy = 4 << 20
	maxKernelCopy = 1<<32 - 1
)

// copier is the kernel for large copies within the device's memory, made when first needed.
type copier struct {
	mu     sync.Mutex
	kernel backend.Kernel
}

func copyCode() *layout.Kernel {
	words := make([]uint32, len(copyModule)/4)
	for i := range words {
		words[i] = binary.LittleEndian.Uint32(copyModule[4*i:])
	}
	return &layout.Kernel{
		SPIRV: words, Entry: "copy", BlockSizes: []uint32{20}, Divisible: true,
		ArgAccess: []layout.Access{layout.Write, layout.Read},
		Fields: []layout.Field{
			{Input: layout.Input{Source: layout.ArgMemory, Index: 0}, Offset: 0, Size: 8},
			{Input: layout.Input{Source: layout.ArgMemory, Index: 1}, Offset: 8, Size: 8},
			{Input: layout.Input{Source: layout.RegionOffset}, Offset: 16, Size: 4},
		},
	}
}

func (d *device) copyKernel() (_ backend.Kernel, err error) {
	d.copier.mu.Lock()
	defer d.copier.mu.Unlock()
	if d.copier.kernel == nil {
		d.copier.kernel, err = d.NewKernel("copy", copyCode())
	}
	return d.copier.kernel, err
}

// copyByKernel copies the start of a span if a kernel is quicker, and returns how much.
func (s *stream) copyByKernel(dst, src backend.Span) (uint64, error) {
	suits := func(span backend.Span) bool { return placeOf(span.Buffer).mapped == nil && span.Offset%copyItem == 0 }
	if !s.dev.config.copyKernel || dst.Size < minKernelCopy || !suits(dst) || !suits(src) {
		return 0, nil
	}
	kernel, err := s.dev.copyKernel()
	if err != nil {
		return 0, err
	}
	items := min(dst.Size, maxKernelCopy) / copyItem &^ (copyGroup - 1)
	return items * copyItem, s.Launch(&backend.Launch{
		Kernel: kernel, Args: []backend.Arg{{Memory: dst}, {Memory: src}},
		Range: backend.NDRange{Dims: 1, Global: [3]uint64{items, 1, 1}, Local: [3]uint64{copyGroup, 1, 1}},
	})
}
