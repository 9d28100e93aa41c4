package vk

import (
	"errors"
	"fmt"

	"scoria/backend"
	"scoria/backend/vk/vulkan"
	"scoria/compiler/layout"
	"scoria/internal/foreign"
	"scoria/internal/log"
)

// An image of another device's is never given a layout, which would discard its content: it is acquired in the
// general one. Nor can it choose its uses. A kernel that needs one that it lacks gets a copy, as for a padded image.

func (i *image) importFrom(desc *backend.ImageDesc) error {
	h := desc.External
	i.loan = i.dev.newLoan(h.Kind)
	i.info.External = memoryHandles[h.Kind]
	switch h.Kind {
	case backend.HardwareBuffer:
		return i.importHardwareBuffer(foreign.HardwareBuffer(h.Address))
	case backend.DMABuf:
		return i.importDMABuf(h.FD, desc.ExternalRows)
	}
	if err := i.bindImport(vulkan.External{Kind: i.info.External, FD: h.FD}, nil); err != nil {
		return err
	}
	// Others may write the memory, and must come second.
	return i.prepare()
}

// adopt limits a foreign image to what some features allow.
func (i *image) adopt(features vulkan.FormatFeatures) {
	i.foreign = &foreignImage{format: i.format.vk, features: features}
	i.info.Mutable, i.info.Usage = false, i.format.usage()&usageOf(features)
}

// foreignImage is what can be done with the Vulkan image of another device's.
type foreignImage struct {
	format   vulkan.Format
	features vulkan.FormatFeatures
}

// lacks reports whether a kernel needs a copy of the image for some use.
func (i *image) lacks(usage vulkan.ImageUsage) bool {
	f := i.foreign
	return f != nil && i.format.usage()&usage != 0 && (f.format != i.format.vk || i.info.Usage&usage == 0)
}

func (i *image) importHardwareBuffer(from foreign.HardwareBuffer) error {
	desc := from.Describe()
	usage := desc.Usage
	if usage&(foreign.Protected|foreign.Mipmapped|foreign.CubeMap) != 0 {
		return fmt.Errorf("the hardware buffer is protected, mipmapped or a cube map: %w", backend.ErrUnsupported)
	}
	if usage&(foreign.Sampled|foreign.Framebuffer|foreign.DataBuffer) == 0 {
		// Vulkan does not take what is only for the CPU. That has rows, though where its layers are is the allocator's secret.
		pixels, found := i.dev.dmaBufOf(from, &i.loan)
		if !found || desc.Layers > 1 {
			return fmt.Errorf("the hardware buffer was not allocated for any use by the GPU: %w", backend.ErrUnsupported)
		}
		row := desc.Stride * i.format.unit
		return i.importDMABuf(pixels, backend.Pitched{Row: row, Slice: row * desc.Height})
	}
	has, err := i.dev.vk.DescribeHardwareBuffer(from)
	if err != nil {
		return err
	}
	if has.Format != i.format.vk {
		return fmt.Errorf("the driver has only an opaque format for the hardware buffer: %w", backend.ErrUnsupported)
	}
	if usage&foreign.Sampled == 0 {
		has.Features &^= vulkan.CanSample
	}
	if usage&foreign.DataBuffer == 0 {
		has.Features &^= vulkan.CanStore
	}
	i.adopt(has.Features & i.format.optimal)
	return i.bindImport(vulkan.External{Kind: vulkan.MemoryHardwareBuffer, Host: uintptr(from)}, &has.Needs)
}

// importDMABuf tries the ways in which Vulkan can reach rows of pixels, best first.
func (i *image) importDMABuf(fd int, rows backend.Pitched) error {
	d, optimal := i.dev, i.dev.imageInfo(i.format, i.shape, i.size)
	room, err := dmaBufSize(fd)
	if err != nil {
		return err
	}
	size := rows.End(inBytes(i.size, i.format.unit))
	if size > room {
		return tooSmall(room, size)
	}
	for _, stated := range []bool{true, false} {
		err := i.layOverDMABuf(fd, room, rows.Row, stated)
		if err == nil || outOfMemory(err) {
			return err
		}
		log.Debugf("a dma-buf is not a linear image: %v", err)
		d.vk.Destroy(i.handle)
		d.free(i.memory)
		i.handle, i.memory, i.foreign, i.info = 0, allocation{}, nil, optimal
	}
	backing := &buffer{dev: d}
	if err := backing.importFrom(backend.Handle{Kind: backend.DMABuf, FD: fd}, size); err != nil {
		return err
	}
	i.backing, i.rows, i.shadow = backing, pitched(backing.place, rows, i.format.unit), true
	return i.createOptimal()
}

var errOtherRows = errors.New("the driver lays rows out in another way")

// layOverDMABuf makes a linear image. Its pitch is either stated, with a modifier, or has to be the driver's own choice.
func (i *image) layOverDMABuf(fd int, room, pitch uint64, stated bool) error {
	d := i.dev
	i.info.External, i.info.Linear = vulkan.MemoryDMABuf, true
	switch flat := i.shape == layout.Image2D || i.shape == layout.Image2DDepth; {
	case flat && stated && d.config.modifiers:
		i.info.RowPitch = pitch
		i.adopt(d.physical.LinearModifierFeatures(i.format.vk))
	case flat && !stated && d.config.linearImages:
		i.adopt(i.format.linear)
	default:
		return backend.ErrUnsupported
	}
	from := vulkan.External{Kind: vulkan.MemoryDMABuf, FD: fd}
	if err := i.createImportHandle(&from); err != nil {
		return err
	}
	if !stated {
		if offset, own := d.vk.ImageRows(i.handle); offset != 0 || own != pitch {
			return errOtherRows
		}
	}
	needs := d.vk.ImageRequirements(i.handle)
	if needs.Size > room {
		return tooSmall(room, needs.Size)
	}
	return i.bindImportedMemory(from, needs)
}

// createImportHandle makes the Vulkan image, and dedicates the import to it where that is due.
func (i *image) createImportHandle(from *vulkan.External) (err error) {
	importing := i.dev.physical.ImageImporting(&i.info)
	if !importing.Possible() {
		return fmt.Errorf("importing an image of %v pixels in format %#x: %w", i.size, i.format.ImageFormat, backend.ErrUnsupported)
	}
	if i.handle, err = i.dev.vk.NewImage(&i.info); err != nil {
		return err
	}
	i.nameHandle()
	// An opaque handle must be imported as it was exported, which is known only if there is no choice.
	if importing.Dedicated() || i.foreign != nil {
		from.Image = i.handle
	}
	return nil
}

// bindImport makes the image in the memory of a handle. If given is not nil, it is how that must be allocated.
func (i *image) bindImport(from vulkan.External, given *vulkan.Requirements) error {
	if err := i.createImportHandle(&from); err != nil {
		return err
	}
	if given != nil {
		return i.bindImportedMemory(from, *given)
	}
	return i.bindImportedMemory(from, i.dev.vk.ImageRequirements(i.handle))
}

func (i *image) bindImportedMemory(from vulkan.External, needs vulkan.Requirements) error {
	i.memory.block = new(block)
	if err := i.dev.importBlock(i.memory.block, needs, from); err != nil {
		return err
	}
	return i.dev.vk.BindImage(i.handle, i.memory.memory, 0)
}
