package validation

import (
	"math"
	"unsafe"

	"scoria/frontend"
	"scoria/internal/foreign"
	enum "scoria/packedenums"
)

var importExtensions = map[enum.ImportType]string{
	enum.ImportTypeHostARM:                  "cl_arm_import_memory_host",
	enum.ImportTypeDMABufARM:                "cl_arm_import_memory_dma_buf",
	enum.ImportTypeAndroidHardwareBufferARM: "cl_arm_import_memory_android_hardware_buffer",
}

// wholeAllocation is CL_IMPORT_MEMORY_WHOLE_ALLOCATION_ARM.
const wholeAllocation = math.MaxUint64

// Import is what clImportMemoryARM has been asked for.
type Import struct {
	Type enum.ImportType
	// Size is 0 for the whole allocation.
	Size           uint64
	HostConsistent bool
}

// ImportMemoryARM checks clImportMemoryARM.
func ImportMemoryARM(c *frontend.Context, flags enum.MemBits, props frontend.Properties, memory unsafe.Pointer, size uint64) (Import, error) {
	if err := Context(c); err != nil {
		return Import{}, err
	}
	kind := props.Value(enum.PropImportTypeARM, uint64(enum.ImportTypeHostARM.ToCL()))
	consistency := props.Value(enum.PropImportDMABufDataConsistencyWithHostARM, 0)
	asked := Import{Type: enum.ImportTypeFromCL(uint32(min(kind, math.MaxUint32))), Size: size, HostConsistent: consistency != 0}
	switch {
	case len(c.Devices) > 1 || !c.Devices[0].Has(importExtensions[asked.Type]):
		return asked, enum.InvalidProperty.Errorf("the context cannot import memory of the type %v", asked.Type)
	case consistency > 1 || asked.HostConsistent && asked.Type != enum.ImportTypeDMABufARM:
		return asked, enum.InvalidProperty.Errorf("CL_IMPORT_DMA_BUF_DATA_CONSISTENCY_WITH_HOST_ARM is a cl_bool, for a dma-buf")
	}
	sizeErr := allocationSize(c, size)
	if size == wholeAllocation && asked.Type != enum.ImportTypeHostARM {
		asked.Size, sizeErr = 0, nil
	}
	return asked, first(properties(props, enum.InvalidProperty, enum.PropImportTypeARM, enum.PropImportDMABufDataConsistencyWithHostARM),
		creationFlags(flags, frontend.KernelAccess|frontend.HostAccess|enum.MemUseHostPtr), Required(memory, "memory"), sizeErr)
}

// bufferSize checks the size of a new buffer, whose properties have been checked.
func bufferSize(c *frontend.Context, props frontend.Properties, size uint64) error {
	buffer, given := frontend.HardwareBufferIn(props)
	if !given {
		return allocationSize(c, size)
	}
	desc := buffer.Describe()
	switch {
	case size != 0:
		return enum.InvalidBufferSize.Errorf("size must be 0 with a hardware buffer")
	case desc.Format != foreign.Blob:
		return enum.InvalidOperation.Errorf("the hardware buffer's format %#x is not AHARDWAREBUFFER_FORMAT_BLOB", desc.Format)
	}
	return allocationSize(c, desc.Width)
}

var hardwareFormats = map[foreign.Format]frontend.Format{
	foreign.RGBA8:    {Order: enum.OrderRGBA, Type: enum.UnormInt8},
	foreign.RGBA16F:  {Order: enum.OrderRGBA, Type: enum.HalfFloat},
	foreign.R8:       {Order: enum.OrderR, Type: enum.UnormInt8},
	foreign.R16UInt:  {Order: enum.OrderR, Type: enum.UnsignedInt16},
	foreign.RG16UInt: {Order: enum.OrderRG, Type: enum.UnsignedInt16},
}

// importedImage returns the format and descriptor of a new image, whose properties have been checked. A hardware buffer brings its own.
func importedImage(props frontend.Properties, format *frontend.Format, d *ImageDesc) (*frontend.Format, *ImageDesc, error) {
	buffer, given := frontend.HardwareBufferIn(props)
	switch {
	case !given && d != nil && d.Parent.Given && len(externalHandles(props, memoryHandles...)) > 0:
		return nil, nil, enum.InvalidImageDescriptor.Errorf("an image cannot be made from both mem_object and an external handle")
	case !given:
		return format, d, nil
	case format != nil:
		return nil, nil, enum.InvalidImageFormatDescriptor.Errorf("image_format must be null with a hardware buffer")
	case d != nil:
		return nil, nil, enum.InvalidImageDescriptor.Errorf("image_desc must be null with a hardware buffer")
	}
	has := buffer.Describe()
	own, known := hardwareFormats[has.Format]
	if !known {
		return nil, nil, enum.ImageFormatNotSupported.Errorf("no image has the hardware buffer's format %#x", has.Format)
	}
	d = &ImageDesc{Type: enum.MemObjectImage2D, Width: has.Width, Height: has.Height}
	if has.Layers > 1 {
		d.Type, d.ArraySize = enum.MemObjectImage2DArray, has.Layers
	}
	return &own, d, nil
}
