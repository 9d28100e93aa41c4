// Package plan describes a launch in Vulkan's terms, as plain data, so that a program
// that knows nothing of OpenCL can do the same. The back end makes plans, and runs none.
package plan

import (
	"slices"

	"scoria/backend/vk/vulkan"
)

// A Plan is one shader, its memory, and the dispatches that run in order.
type Plan struct {
	// Device and Vendor are those of the real device, whatever a profile imitates.
	Device, Driver string
	Vendor         uint32
	Needs

	SPIRV []uint32
	Entry string
	// Sets has the bindings of each descriptor set. One may be empty.
	Sets     [][]Binding
	PushSize uint32

	Buffers    []Buffer
	Images     []Image
	Dispatches []Dispatch
}

// WritesAddresses reports whether any data has a device address in it.
func (p *Plan) WritesAddresses() bool {
	return slices.ContainsFunc(p.Buffers, func(b Buffer) bool { return b.Addresses != nil }) ||
		slices.ContainsFunc(p.Dispatches, func(d Dispatch) bool { return d.Push.Addresses != nil })
}

// A Binding is a place for one descriptor.
type Binding struct {
	Number uint32
	Type   vulkan.DescriptorType
}

// NoArg is the Arg of a buffer that is the runtime's own.
const NoArg = -1

// A Buffer starts with its Data, and then zeros.
type Buffer struct {
	// Purpose says what the runtime's own buffer is for.
	Purpose string
	// Arg is the first argument in the buffer. Its Data is then left for the caller to give.
	Arg int
	// Superseded is set for the pixels of an image whose result is in another buffer.
	Superseded bool
	// Failures describes the values from 1 that the first word gets if a work-item fails.
	Failures []string
	Size     uint64
	Data
}

// Data is bytes, some of which are known only once the buffers exist.
type Data struct {
	Bytes     []byte
	Addresses []Address
}

// An Address is the device address of a place in a buffer, to be written as Size bytes At a place in some data.
type Address struct {
	At, Size uint32
	Buffer   int
	Offset   uint64
}

// An Image gets its tightly packed pixels from a buffer before the dispatches, and gives them back afterwards.
type Image struct {
	Buffer int
	Type   vulkan.ViewType
	Format vulkan.Format
	Extent [3]uint32
	Layers uint32
	Usage  vulkan.ImageUsage
}

// A Dispatch is one vkCmdDispatch, with its pipeline and its inputs.
type Dispatch struct {
	Groups    [3]uint32
	Constants []Constant
	// SubgroupSize is 0 to leave the size to the driver.
	SubgroupSize  uint32
	FullSubgroups bool
	Push          Data
	Descriptors   []Descriptor
}

// A Constant is the value of a specialisation constant.
type Constant struct{ ID, Value uint32 }

// A Descriptor is what one binding holds, in the fields that its type uses.
type Descriptor struct {
	Set uint32
	Binding

	// Buffers and texel buffers have a range, and the latter a Format.
	Buffer       int
	Offset, Size uint64
	Format       vulkan.Format

	Image   int
	Swizzle [4]vulkan.Swizzle

	Sampler Sampler
}

// A Sampler has a border that is all zero.
type Sampler struct {
	Mode               vulkan.AddressMode
	Linear, Normalized bool
}
