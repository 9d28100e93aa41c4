package probe

import (
	"errors"
	"fmt"
	"strings"
	"unsafe"

	"scoria/backend"
	"scoria/compiler/layout"
	"scoria/compiler/spirv/spv"
)

// A Trial is a probe's shader for one device.
type Trial struct {
	probe    *Probe
	assembly string
	samples  bool
	// byAddress is set if the shader is pushed the address of its buffer.
	byAddress bool
	// bound is the assembly of the same shader with a descriptor, and second, unless nil, a trial of it that the driver must pass too.
	bound  string
	second *Trial
	// compiled is the kernel that Compile has made, if any.
	compiled backend.Kernel
	// version10 is set for a device that takes only SPIR-V 1.0, and version14 for a shader that needs 1.4.
	version10, version14 bool
}

// Prepare writes the probe's shader as kernels for a device are written: with the same types and execution modes.
func (p *Probe) Prepare(device *layout.Capabilities) (*Trial, error) {
	if p.inspect != nil {
		return p.prepareInspection(device)
	}
	if p.shader == nil {
		return nil, fmt.Errorf("a shader for the probe %s is %w", p.Name, ErrNotApplicable)
	}
	source, err := p.shader(device)
	if err != nil {
		return nil, err
	}
	source = inLanes(source)
	source.localSize = p.localSize
	t := &Trial{probe: p, samples: source.samples, byAddress: source.canGoByAddress(device), version10: device.SPIRVVersion == spv.Version(1, 0)}
	t.bound, t.version14 = source.Assembly(), source.version14
	t.assembly = t.bound
	if t.byAddress {
		t.assembly = source.assemblyByAddress()
	}
	return t, nil
}

// BindToo makes a trial that goes by address also run with a bound buffer, for a device whose kernels do both.
func (t *Trial) BindToo() {
	if t.byAddress {
		second := *t
		second.assembly, second.byAddress = t.bound, false
		t.second = &second
	}
}

// Identity changes whenever the shader or its data does.
func (t *Trial) Identity() []byte {
	return append(fmt.Append(nil, t.probe.Name, t.second != nil, t.assembly), laneBytes(t.probe.Lanes())...)
}

func laneBytes(lanes []Lane) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(lanes))), len(lanes)*laneWords*4)
}

// Compile does the slow part of Run ahead of it, until Release. Run meets any failure again.
func (t *Trial) Compile(d backend.Device) {
	if t.probe.inspect != nil {
		return
	}
	if kernel, err := t.newKernel(d); err == nil {
		t.compiled = kernel
		_ = kernel.Prepare(&backend.Launch{Kernel: kernel, Args: make([]backend.Arg, 2), Range: t.size()})
	}
	if t.second != nil {
		t.second.Compile(d)
	}
}

// Release frees what Compile has made.
func (t *Trial) Release() {
	for ; t != nil; t = t.second {
		if t.compiled != nil {
			t.compiled.Release()
			t.compiled = nil
		}
	}
}

func (t *Trial) newKernel(d backend.Device) (backend.Kernel, error) {
	code, err := t.code()
	if err != nil {
		return nil, err
	}
	kernel, err := d.NewKernel("probe "+t.probe.Name, code)
	if err != nil {
		return nil, refusal(err)
	}
	return kernel, nil
}

func (t *Trial) size() backend.NDRange {
	return backend.NDRange{Dims: 1, Global: [3]uint64{uint64(t.probe.laneCount()), 1, 1}, Local: [3]uint64{uint64(t.probe.LocalSize()), 1, 1}}
}

// Run asks the device.
func (t *Trial) Run(d backend.Device) Answer {
	if t.probe.inspect != nil {
		return t.probe.runInspection(d)
	}
	lanes := t.probe.Lanes()
	if err := t.WithLaunch(d, func(l *backend.Launch) error { return t.execute(d, l, lanes) }); err != nil {
		return Failure(err)
	}
	answer := t.probe.Judge(lanes)
	if answer.Verdict != Right || t.second == nil {
		return answer
	}
	if answer = t.second.Run(d); answer.Verdict != Right {
		answer.Detail += ", with a bound buffer"
	}
	return answer
}

// WithLaunch lends use the shader's launch. Its first argument holds the lanes. A second is an image that is yet to be given [Pixels].
func (t *Trial) WithLaunch(d backend.Device, use func(*backend.Launch) error) (err error) {
	kernel := t.compiled
	if kernel == nil {
		if kernel, err = t.newKernel(d); err != nil {
			return err
		}
		defer kernel.Release()
	}
	data := laneBytes(t.probe.Lanes())
	buffer, err := d.NewBuffer(backend.BufferDesc{Size: uint64(len(data)), Init: data})
	if err != nil {
		return err
	}
	defer buffer.Release()
	args := []backend.Arg{{Memory: backend.Span{Buffer: buffer, Size: buffer.Size()}}}
	if t.samples {
		image, err := d.NewImage(backend.ImageDesc{Shape: layout.Image2D, Format: pixelFormat, Size: imageSize})
		if err != nil {
			return err
		}
		defer image.Release()
		args = append(args, backend.Arg{Image: image})
	}
	return use(&backend.Launch{Kernel: kernel, Args: args, Range: t.size()})
}

// execute replaces lanes by what the launch makes of them.
func (t *Trial) execute(d backend.Device, launch *backend.Launch, lanes []Lane) error {
	stream, err := d.NewStream(backend.StreamOptions{})
	if err != nil {
		return err
	}
	defer stream.Release()
	if t.samples {
		pixels := Pixels()
		rows := backend.Pitched{Row: uint64(len(pixels)), Slice: uint64(len(pixels))}
		if err := stream.WriteImage(launch.Args[1].Image, pixels, backend.Origin{}, rows, imageSize); err != nil {
			return err
		}
	}
	if err := stream.Launch(launch); err != nil {
		return refusal(err)
	}
	if err := stream.Read(laneBytes(lanes), launch.Args[0].Memory.Buffer, 0); err != nil {
		return err
	}
	return stream.Wait(stream.Ticket())
}

// refusal marks an error from compiling the shader, unless a later try might not meet it.
func refusal(err error) error {
	for _, passing := range []error{backend.ErrOutOfHostMemory, backend.ErrOutOfDeviceMemory, backend.ErrDeviceLost, backend.ErrExiting} {
		if errors.Is(err, passing) {
			return err
		}
	}
	return fmt.Errorf("%w: %w", errRefused, err)
}

func (t *Trial) code() (*layout.Kernel, error) {
	words, err := spv.Assemble(t.assembly)
	if err == nil && t.version10 {
		words = spv.AsVersion10(words)
	}
	if err == nil && t.version14 {
		words[spv.HeaderVersion] = spv.Version(1, 4)
	}
	code := &layout.Kernel{SPIRV: words, Entry: "main", ArgAccess: []layout.Access{layout.ReadWrite}}
	lanes := layout.Input{Source: layout.ArgMemory}
	if t.byAddress {
		code.BlockSizes, code.Fields = []uint32{8}, []layout.Field{{Input: lanes, Size: 8}}
	} else {
		code.Descriptors = []layout.Descriptor{{Input: lanes, Kind: layout.StorageBuffer}}
	}
	if t.samples {
		const linear = layout.NormalizedCoords | layout.AddressClampToEdge | layout.FilterLinear
		code.ArgAccess = append(code.ArgAccess, layout.Read)
		code.Descriptors = append(code.Descriptors,
			layout.Descriptor{Input: layout.Input{Source: layout.ArgMemory, Index: 1}, Kind: layout.SampledImage, Binding: 1},
			layout.Descriptor{Input: layout.Input{Source: layout.LiteralSampler, Index: uint32(linear)}, Kind: layout.SamplerState, Binding: 2})
	}
	return code, err
}

// Reproducer returns the shader as SPIR-V assembly, with its input and right output in comments.
func (t *Trial) Reproducer(deviceName string) string {
	p := t.probe
	if p.inspect != nil {
		return fmt.Sprintf("; %s? No shader takes part: the probe allocates buffers, and looks at their addresses.\n", p.Title)
	}
	lanes := p.Lanes()
	var text strings.Builder
	fmt.Fprintf(&text, "; %s? Written for %q.\n", p.Title, deviceName)
	place := "at set 0, binding 0"
	if t.byAddress {
		place = "whose device address is the push constants"
	}
	fmt.Fprintf(&text, "; Dispatch %d x 1 x 1 groups, with a storage buffer %s.\n", len(lanes)/p.LocalSize(), place)
	if t.samples {
		fmt.Fprintf(&text, "; Binding 1 is a %d x 1 RGBA8 UNORM image of these bytes, and binding 2 a linear sampler: %x\n", GroupSize, Pixels())
	}
	text.WriteString("; Each row is five 64-bit integers of the buffer. The last two start as zero, and should end as shown.\n")
	for i, l := range lanes {
		fmt.Fprintf(&text, "; %016x %016x %016x %016x %x\n", l.A, l.B, l.C, p.want(lanes, i), i+1)
	}
	return text.String() + t.assembly
}
