package vk

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"

	"scoria/backend"
	"scoria/backend/vk/plan"
	"scoria/backend/vk/vulkan"
	"scoria/compiler/layout"
	"scoria/internal/round"
)

// mostPlannedDispatches keeps a plan readable.
const mostPlannedDispatches = 256

// A planner writes down what a batch would record for a launch.
type planner struct {
	launch
	plan.Plan
	globals *layout.Data
	// The indices in the plan of what has been met so far.
	buffers        map[backend.Buffer]int
	own            map[layout.Source]int
	pixels, images map[*image]int
	// blockBuffers are those of the current dispatch.
	blockBuffers []int
	scratchSize  uint64
}

// Plan describes a launch in Vulkan's terms. It makes no pipeline and runs nothing, so it is safe with a kernel
// that crashes the driver. globals is what the launch's Globals were made from.
func Plan(request *backend.Launch, globals *layout.Data) (*plan.Plan, error) {
	k := request.Kernel.(*kernel)
	switch runs, err := k.runs(request); {
	case err != nil:
		return nil, err
	case k.isChecked():
		return nil, errors.New("a kernel that checks its accesses needs Scoria's runtime; switch bounds-check and the other checks off")
	case !runs:
		return nil, fmt.Errorf("the launch of kernel %s has no work-items", k.name)
	}
	if err := k.checkRange(&request.Range); err != nil {
		return nil, err
	}
	p := &planner{
		launch: launch{Launch: request, kernel: k}, globals: globals,
		buffers: map[backend.Buffer]int{}, own: map[layout.Source]int{}, pixels: map[*image]int{}, images: map[*image]int{},
	}
	p.describeKernel()
	if err := p.addDispatches(); err != nil {
		return nil, err
	}
	if err := p.FindNeeds(k.dev.physical); err != nil {
		return nil, err
	}
	for image, index := range p.images {
		_, hasPlainCopy := p.pixels[image]
		p.Buffers[p.Images[index].Buffer].Superseded = hasPlainCopy
	}
	if !p.UsesAddresses() {
		p.inventAddresses()
	}
	return &p.Plan, nil
}

func (p *planner) describeKernel() {
	k, device := p.kernel, p.kernel.dev.physical.Real()
	p.Device, p.Vendor = device.Name, device.VendorID
	p.Driver = strings.TrimSpace(device.DriverName + " " + device.DriverInfo)
	p.SPIRV, p.Entry, p.PushSize = k.code.SPIRV, k.code.Entry, k.pushSize
	p.Sets = make([][]plan.Binding, len(k.sets))
	for _, d := range k.code.Descriptors {
		p.Sets[d.Set] = append(p.Sets[d.Set], plan.Binding{Number: d.Binding, Type: descriptorTypes[d.Kind]})
	}
}

func (p *planner) addDispatches() error {
	grid := groupGrid(&p.Range)
	groups := volume(grid)
	if p.kernel.code.ScratchSize != 0 {
		groups, p.scratchSize = p.scratchFor(groups)
	}
	for first, count := range pieces(grid, groups) {
		if err := p.eachRegion(2, first, count, p.addDispatch); err != nil {
			return err
		}
	}
	return nil
}

func (p *planner) addDispatch() error {
	if len(p.Dispatches) == mostPlannedDispatches {
		return fmt.Errorf("the launch takes more than %d dispatches", mostPlannedDispatches)
	}
	code, subgroups := p.kernel.code, p.subgroups()
	d := plan.Dispatch{Groups: p.groups(), SubgroupSize: subgroups.size, FullSubgroups: subgroups.full}
	for i, value := range p.specialise(nil) {
		d.Constants = append(d.Constants, plan.Constant{ID: code.SpecConstants[i].ID, Value: value})
	}
	d.Push = p.fillBlocks()
	for _, descriptor := range code.Descriptors {
		planned, err := p.describe(descriptor)
		if err != nil {
			return err
		}
		d.Descriptors = append(d.Descriptors, planned)
	}
	p.Dispatches = append(p.Dispatches, d)
	return nil
}

// fillBlocks makes a buffer of each block but the push constants, which it returns.
func (p *planner) fillBlocks() plan.Data {
	code := p.kernel.code
	blocks := []plan.Data{{Bytes: make([]byte, p.PushSize)}}
	p.blockBuffers = make([]int, len(code.BlockSizes))
	for i := 1; i < len(code.BlockSizes); i++ {
		size := max(uint64(code.BlockSizes[i]), 1)
		blocks = append(blocks, plan.Data{Bytes: make([]byte, size)})
		p.blockBuffers[i] = p.addBuffer(plan.Buffer{Purpose: "arguments", Arg: plan.NoArg, Size: size})
	}
	for _, f := range code.Fields {
		block := &blocks[f.Block]
		field := block.Bytes[f.Offset : f.Offset+f.Size]
		switch buffer, offset, size := p.locate(f.Input); {
		case size != 0:
			block.Addresses = append(block.Addresses, plan.Address{At: f.Offset, Size: min(f.Size, 8), Buffer: buffer, Offset: offset})
		case f.Source == layout.ArgMemorySize:
			_, _, size = p.locate(layout.Input{Source: layout.ArgMemory, Index: f.Index})
			copy(field, binary.LittleEndian.AppendUint64(nil, size))
		default:
			p.fillField(field, f)
		}
	}
	for i := 1; i < len(blocks); i++ {
		p.Buffers[p.blockBuffers[i]].Data = blocks[i]
	}
	return blocks[0]
}

func (p *planner) addBuffer(b plan.Buffer) int {
	b.Size = round.Up(max(b.Size, 1), granule)
	p.Buffers = append(p.Buffers, b)
	return len(p.Buffers) - 1
}

// bufferFor returns the buffer that stands for something, which it adds the first time.
func bufferFor[K comparable](p *planner, known map[K]int, key K, b plan.Buffer) int {
	if _, added := known[key]; !added {
		known[key] = p.addBuffer(b)
	}
	return known[key]
}

// locate returns the memory that an input stands for. Its size is 0 for the null pointer, and for an input that is no memory.
func (p *planner) locate(in layout.Input) (buffer int, offset, size uint64) {
	switch k, i := p.kernel, p.image(in); {
	case in.Source == layout.ArgMemory && i != nil:
		size = volume(i.size) * i.format.unit
		return bufferFor(p, p.pixels, i, plan.Buffer{Arg: int(in.Index), Size: size}), 0, size
	case in.Source == layout.ArgMemory && p.Args[in.Index].Memory.Buffer != nil:
		span := p.Args[in.Index].Memory
		buffer = bufferFor(p, p.buffers, span.Buffer, plan.Buffer{Arg: int(in.Index), Size: span.Buffer.Size()})
		return buffer, span.Offset, max(span.Size, 1)
	case in.Source == layout.BlockData:
		return p.blockBuffers[in.Index], 0, max(uint64(k.code.BlockSizes[in.Index]), 1)
	case in.Source == layout.ConstantData && k.code.Constants != nil:
		return p.locateData(in.Source, "constants", k.code.Constants)
	case in.Source == layout.GlobalData && p.globals != nil:
		return p.locateData(in.Source, "program's variables", p.globals)
	case in.Source == layout.Scratch:
		return p.locateOwn(in.Source, plan.Buffer{Purpose: "private arrays", Size: p.scratchSize})
	case in.Source == layout.FailureReport:
		return p.locateOwn(in.Source, plan.Buffer{Purpose: "report of failure", Size: k.reportSize(in.Source), Failures: k.code.Failures})
	case slices.Contains(reportSources[:], in.Source):
		return p.locateOwn(in.Source, plan.Buffer{Purpose: "messages, which nothing reads", Size: k.reportSize(in.Source)})
	}
	return 0, 0, 0
}

func (p *planner) locateOwn(source layout.Source, b plan.Buffer) (buffer int, offset, size uint64) {
	b.Arg = plan.NoArg
	return bufferFor(p, p.own, source, b), 0, max(b.Size, 1)
}

func (p *planner) locateData(source layout.Source, purpose string, data *layout.Data) (buffer int, offset, size uint64) {
	b := plan.Buffer{Purpose: purpose, Size: uint64(len(data.Bytes)), Data: plan.Data{Bytes: slices.Clone(data.Bytes)}}
	for _, at := range data.Relocations {
		// If the buffer is new, it will be the next.
		self := plan.Address{At: at, Size: 8, Buffer: len(p.Buffers), Offset: binary.LittleEndian.Uint64(data.Bytes[at:])}
		b.Addresses = append(b.Addresses, self)
	}
	return p.locateOwn(source, b)
}

func (p *planner) describe(d layout.Descriptor) (plan.Descriptor, error) {
	out := plan.Descriptor{Set: d.Set, Binding: plan.Binding{Number: d.Binding, Type: descriptorTypes[d.Kind]}}
	// The descriptor that a launch would get tells whether the argument can have one.
	if d.Source == layout.ArgMemory {
		if _, err := p.descriptor(d); err != nil {
			return out, err
		}
	}
	switch i := p.image(d.Input); d.Kind {
	case layout.StorageBuffer, layout.UniformBuffer:
		out.Buffer, out.Offset, out.Size = p.boundRange(d)
	case layout.SamplerState:
		out.Sampler.Mode, out.Sampler.Linear, out.Sampler.Normalized = samplerState(p.samplerBits(d))
	case layout.UniformTexelBuffer:
		out.Buffer, out.Offset, out.Size = p.locate(d.Input)
		out.Format = i.format.fetchedAs()
	case layout.StorageTexelBuffer:
		out.Buffer, out.Offset, out.Size = p.locate(d.Input)
		out.Format = i.format.vk
	case layout.SampledImage, layout.StorageImage:
		if i.padded {
			return out, fmt.Errorf("the kernel has images of more than %d sizes", exactImageSizes)
		}
		usage := vulkan.UsageStorage
		if d.Kind == layout.SampledImage {
			usage, out.Swizzle = vulkan.UsageSampled, i.format.readingSwizzle()
		}
		out.Image, out.Format = p.addImage(i, int(d.Index)), i.format.vk
		p.Images[out.Image].Usage |= usage
	}
	return out, nil
}

// boundRange follows boundBuffer.
func (p *planner) boundRange(d layout.Descriptor) (buffer int, offset, size uint64) {
	if buffer, offset, size = p.locate(d.Input); size == 0 || offset >= p.Buffers[buffer].Size {
		buffer, offset, size = p.locateOwn(layout.ArgMemory, plan.Buffer{Purpose: "null pointer", Size: granule})
	}
	return buffer, offset, min(round.Up(size, layout.PointerAlignment), p.Buffers[buffer].Size-offset, p.kernel.dev.bindingLimit(d.Kind))
}

func (p *planner) addImage(i *image, arg int) int {
	if _, added := p.images[i]; !added {
		pixels := p.addBuffer(plan.Buffer{Arg: arg, Size: volume(i.size) * i.format.unit})
		p.images[i] = len(p.Images)
		p.Images = append(p.Images, plan.Image{Buffer: pixels, Type: i.info.Type, Format: i.info.Format, Extent: i.info.Extent, Layers: i.info.Layers})
	}
	return p.images[i]
}

// inventAddresses gives numbers to a shader that only compares its pointers, so that it needs no device addresses.
func (p *planner) inventAddresses() {
	var invented inventedAddresses
	bases := make([]uint64, len(p.Buffers))
	for i := range p.Buffers {
		bases[i] = invented.invent(p.Buffers[i].Size)
	}
	settle := func(data *plan.Data) {
		for _, a := range data.Addresses {
			copy(data.Bytes[a.At:a.At+a.Size], binary.LittleEndian.AppendUint64(nil, bases[a.Buffer]+a.Offset))
		}
		data.Addresses = nil
	}
	for i := range p.Buffers {
		settle(&p.Buffers[i].Data)
	}
	for i := range p.Dispatches {
		settle(&p.Dispatches[i].Push)
	}
}
