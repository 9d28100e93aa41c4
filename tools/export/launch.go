package export

import (
	"encoding/binary"
	"errors"
	"fmt"
	"strings"
	"unsafe"

	"scoria/backend"
	"scoria/backend/vk/plan"
	"scoria/compiler/layout"
	"scoria/frontend"
	"scoria/internal/capture"
	enum "scoria/packedenums"
	"scoria/validation"
)

// A host makes the calls of a replay, of the front end itself. It releases nothing, since a process makes few.
type host struct {
	*capture.Capture
	context *frontend.Context
	// objects has the buffer or image of each block.
	objects []*frontend.Memory
}

// noHandles serves objects that no application names.
type noHandles struct{}

func (noHandles) Open(*frontend.Object) (uintptr, error) { return 1, nil }
func (noHandles) Close(uintptr)                          {}

// planLaunch returns what the library would ask of a device for a capture.
func planLaunch(c *capture.Capture, adapter backend.Adapter) (*plan.Plan, error) {
	p := &planner{Adapter: adapter}
	platform, err := frontend.NewPlatform(noHandles{}, func(backend.Store) ([]backend.Adapter, error) { return []backend.Adapter{p}, nil })
	if err != nil {
		return nil, err
	}
	devices, err := platform.Devices(enum.DeviceTypeDefault)
	if err != nil {
		return nil, err
	}
	h := &host{Capture: c}
	if h.context, err = frontend.NewContext(devices, frontend.Properties{}, frontend.ContextHooks{}); err != nil {
		return nil, err
	}
	kernel, err := h.prepare()
	if err != nil {
		return nil, err
	}
	if err := h.launch(kernel); p.plan == nil {
		return nil, err
	}
	return p.plan, nil
}

// prepare returns the kernel with its arguments set.
func (h *host) prepare() (*frontend.Kernel, error) {
	program, err := h.build()
	if err != nil {
		return nil, err
	}
	kernel, err := frontend.NewKernel(program, h.Kernel)
	if err != nil {
		return nil, err
	}
	if have := len(kernel.Signature.Args); have != len(h.Args) {
		return nil, fmt.Errorf("the kernel has %d arguments, and the capture %d", have, len(h.Args))
	}
	for i := range h.Blocks {
		object, err := h.allocate(&h.Blocks[i])
		if err != nil {
			return nil, fmt.Errorf("block %d: %w", i, err)
		}
		h.objects = append(h.objects, object)
	}
	for i := range h.Args {
		value, err := h.argument(kernel, uint32(i))
		if err != nil {
			return nil, fmt.Errorf("argument %d: %w", i, err)
		}
		kernel.SetArg(uint32(i), value)
	}
	return kernel, nil
}

func (h *host) build() (*frontend.Program, error) {
	var objects []*frontend.Program
	for _, u := range h.Units {
		program, err := h.load(u)
		if err != nil {
			return nil, err
		}
		// Another compiler warns of other things.
		options := strings.ReplaceAll(u.Options, "-Werror", "-w")
		if len(h.Units) == 1 {
			return program, withLog(program, program.Build(nil, options))
		}
		if err := program.Compile(nil, options, nil); err != nil {
			return nil, withLog(program, err)
		}
		objects = append(objects, program)
	}
	program, err := frontend.Link(h.context, nil, "", objects)
	return program, withLog(program, err)
}

func withLog(p *frontend.Program, err error) error {
	if err == nil || p == nil {
		return err
	}
	log, _ := p.BuildInfo(p.Devices[0], enum.ProgramBuildLog)
	return fmt.Errorf("the program does not build for this device:\n%s", strings.TrimRight(string(log), "\x00\n"))
}

func (h *host) load(u capture.Unit) (*frontend.Program, error) {
	switch {
	case u.Language == capture.OpenCLC:
		return frontend.NewSourceProgram(h.context, string(u.Code))
	case u.Language == capture.Binary:
		return frontend.NewBinaryProgram(h.context, h.context.Devices, [][]byte{u.Code}, nil)
	case !h.context.Devices[0].TakesIL():
		return nil, errors.New("the program is SPIR-V, which this compiler does not take")
	}
	program, err := frontend.NewILProgram(h.context, u.Code)
	if err != nil {
		return nil, err
	}
	for id, value := range u.SpecConstants {
		size, exists := program.SpecConstantSize(id)
		if !exists {
			return nil, fmt.Errorf("the program has no specialisation constant %d", id)
		}
		program.Specialize(id, binary.LittleEndian.AppendUint64(nil, value)[:size])
	}
	return program, nil
}

func (h *host) allocate(b *capture.Block) (*frontend.Memory, error) {
	if b.Image == nil {
		return h.newBuffer(b)
	}
	region := b.Image.Region
	desc := validation.ImageDesc{
		Type: enum.MemObjectTypeFromCL(b.Image.Type), Width: region[0], Height: region[1], Depth: region[2], ArraySize: region[2],
	}
	switch desc.Type {
	case enum.MemObjectImage1DArray:
		desc.ArraySize = region[1]
	case enum.MemObjectImage1DBuffer:
		parent, err := h.newBuffer(b)
		if err != nil {
			return nil, err
		}
		desc.Parent = validation.Optional[frontend.Memory]{Given: true, Object: parent}
	default:
	}
	return h.newImage(b, &desc)
}

func (h *host) newBuffer(b *capture.Block) (*frontend.Memory, error) {
	size := uint64(len(b.Before))
	if err := validation.CreateBuffer(h.context, frontend.Properties{}, enum.MemReadWrite, size, nil); err != nil {
		return nil, err
	}
	return frontend.NewBuffer(h.context, frontend.Properties{}, enum.MemReadWrite, size, nil)
}

func (h *host) newImage(b *capture.Block, given *validation.ImageDesc) (*frontend.Memory, error) {
	format := frontend.Format{Order: enum.ChannelOrderFromCL(b.Image.ChannelOrder), Type: enum.ChannelTypeFromCL(b.Image.ChannelType)}
	access := enum.MemReadWrite
	desc, err := validation.CreateImage(h.context, frontend.Properties{}, access, &format, given, nil)
	if enum.CodeOf(err) == enum.ImageFormatNotSupported {
		// A device may have a format only for kernels to read.
		access = enum.MemReadOnly
		desc, err = validation.CreateImage(h.context, frontend.Properties{}, access, &format, given, nil)
	}
	if err != nil {
		return nil, err
	}
	if desc.Bytes() != uint64(len(b.Before)) {
		return nil, fmt.Errorf("the image has %d bytes, and the capture %d", desc.Bytes(), len(b.Before))
	}
	return frontend.NewImage(h.context, frontend.Properties{}, access, desc, nil)
}

func (h *host) argument(k *frontend.Kernel, index uint32) (value frontend.Value, err error) {
	a, given := &h.Args[index], validation.ArgValue{Size: validation.HandleSize}
	if kind := k.Signature.Args[index].Kind; (a.Kind == capture.Value) != (kind == layout.ByValue) || (a.Kind == capture.Local) != (kind == layout.LocalPointer) {
		return value, fmt.Errorf("the kernel does not take a %s there", a.Kind)
	}
	switch a.Kind {
	case capture.Value:
		given = validation.ArgValue{Size: uint64(len(a.Value)), Data: unsafe.Pointer(unsafe.SliceData(a.Value))}
	case capture.Local:
		given.Size = a.Size
	case capture.Sampler:
		given.Sampler, err = h.newSampler(a.Sampler)
	case capture.Pointer, capture.Image:
		given.Memory.Given = true
		given.Memory.Object, err = h.memory(a)
	case capture.Null:
	}
	if err != nil {
		return value, err
	}
	value, err = validation.SetKernelArg(k, index, given)
	if a.Kind == capture.Pointer {
		value.Offset = a.Offset
	}
	return value, err
}

func (h *host) newSampler(s capture.SamplerState) (*frontend.Sampler, error) {
	state := frontend.SamplerState{Normalized: s.Normalized, Addressing: enum.AddressingModeFromCL(s.Addressing), Filter: enum.FilterModeFromCL(s.Filter)}
	if err := validation.CreateSampler(h.context, state); err != nil {
		return nil, err
	}
	return frontend.NewSampler(h.context, state, frontend.Properties{})
}

func (h *host) memory(a *capture.Arg) (*frontend.Memory, error) {
	whole := h.objects[a.Block]
	if a.Kind == capture.Image || a.Size == whole.Size {
		return whole, nil
	}
	return frontend.NewSubBuffer(whole, 0, a.Origin, a.Size)
}

// launch keeps even a local size that the driver chose, if it can, as a replay does.
func (h *host) launch(k *frontend.Kernel) error {
	queue, err := frontend.NewQueue(h.context, h.context.Devices[0], 0, frontend.Properties{})
	if err != nil {
		return err
	}
	site := validation.InQueue(queue, validation.Order{Wait: validation.List[frontend.Event]{Null: true}})
	try := func(work validation.Work) error {
		r, err := validation.NDRangeKernel(site, k, work)
		if err != nil {
			return err
		}
		return queue.Launch(enum.CommandNDRangeKernel, k, r, frontend.Order{})
	}
	work := validation.Work{Dims: uint32(len(h.Range.Global)), Offset: triple(h.Range.Offset), Global: triple(h.Range.Global), Local: triple(h.Range.Local)}
	err = try(work)
	if code := enum.CodeOf(err); h.Range.DriverChoseLocal && (code == enum.InvalidWorkGroupSize || code == enum.InvalidWorkItemSize) {
		work.Local = nil
		return try(work)
	}
	return err
}

func triple(values []uint64) *[3]uint64 {
	var all [3]uint64
	copy(all[:], values)
	return &all
}
