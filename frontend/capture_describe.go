package frontend

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"scoria/backend"
	"scoria/compiler"
	"scoria/compiler/layout"
	"scoria/internal/capture"
	enum "scoria/packedenums"
)

// describe fills in all but the content of memory, or says why the launch could not be run again.
func (op *savedLaunch) describe(c *command, k *Kernel) error {
	l, device := op.launch, c.queue.Device
	r := l.Range
	op.Kernel, op.Device = k.Signature.Name, describeDevice(device)
	op.Units = describeProgram(k.Program, device, l.function.executable.program)
	op.Range = capture.Range{Offset: r.Offset[:r.Dims], Global: r.Global[:r.Dims], Local: r.Local[:r.Dims]}

	// The uses are the memory arguments in order, and then what the kernel reaches indirectly.
	uses := c.uses
	for i := range l.Args {
		var m *Memory
		if a := &l.Args[i]; a.Memory.Buffer != nil || a.Image != nil {
			m, uses = uses[0].memory, uses[1:]
		}
		if err := op.addArg(&l.function.signature.Args[i], &l.Args[i], m); err != nil {
			return fmt.Errorf("argument %d %w", i, err)
		}
	}
	for i := range op.Args {
		if a := &op.Args[i]; a.Kind == capture.Pointer {
			a.Origin -= op.sources[a.Block].start
		}
	}

	switch {
	case l.code.UsesGlobals:
		return errors.New("it uses variables at program scope")
	case l.code.Untraceable && slices.ContainsFunc(c.uses, hasKnownAddress):
		return errors.New("it may follow pointers that are stored in memory")
	}
	return nil
}

// hasKnownAddress reports whether the application could have stored a pointer to the memory.
func hasKnownAddress(u use) bool { return u.memory.store.shared || u.memory.addressed }

// addArg describes an argument, whose memory m is nil if it has none.
func (op *savedLaunch) addArg(param *layout.Arg, value *backend.Arg, m *Memory) (err error) {
	a := capture.Arg{Name: param.Name, TypeName: param.TypeName}
	switch {
	case param.Kind == layout.ByValue:
		a.Kind, a.Value = capture.Value, slices.Clone(value.Bytes)
	case param.Kind == layout.LocalPointer:
		a.Kind, a.Size = capture.Local, value.LocalSize
	case param.Kind == layout.Sampler:
		a.Kind, a.Sampler = capture.Sampler, describeSampler(value.Sampler)
	case param.Pipe:
		return errors.New("is a pipe, which the host cannot fill")
	case value.Address != 0:
		return errors.New("points outside every buffer")
	case m == nil:
		a.Kind = capture.Null
	case m.Image != nil:
		a.Kind = capture.Image
	default:
		a.Kind, a.Origin, a.Size, a.Offset = capture.Pointer, m.base, m.Size, value.Memory.Offset-m.base
	}
	if m != nil {
		a.Block, err = op.blockOf(m)
	}
	op.Args = append(op.Args, a)
	return err
}

// blockOf returns the index of the block that holds m, which it adds or widens.
func (op *savedLaunch) blockOf(m *Memory) (int, error) {
	i := slices.IndexFunc(op.sources, func(s blockSource) bool { return s.store == m.store })
	if i < 0 {
		op.sources = append(op.sources, blockSource{m.store, m.Image, m.base, m.base + m.Size})
		op.Blocks = append(op.Blocks, capture.Block{Image: describeImage(m.Image)})
		return len(op.sources) - 1, nil
	}
	s := &op.sources[i]
	if s.image != m.Image {
		return 0, errors.New("shares its memory with another, and one of the two is an image")
	}
	s.start, s.end = min(s.start, m.base), max(s.end, m.base+m.Size)
	return i, nil
}

func describeImage(i *Image) *capture.ImageDesc {
	if i == nil {
		return nil
	}
	return &capture.ImageDesc{Type: i.Type.ToCL(), ChannelOrder: i.Format.Order.ToCL(), ChannelType: i.Format.Type.ToCL(), Region: i.Extent}
}

func describeSampler(bits layout.SamplerBits) capture.SamplerState {
	s := capture.SamplerState{Normalized: bits&layout.NormalizedCoords != 0, Filter: enum.FilterNearest.ToCL()}
	if bits&layout.FilterLinear != 0 {
		s.Filter = enum.FilterLinear.ToCL()
	}
	s.Addressing = enum.AddressNone.ToCL()
	if mode := bits & layout.AddressMask; mode != layout.AddressNone {
		s.Addressing = enum.AddressingMode(slices.Index(addressingBits[:], mode)).ToCL()
	}
	return s
}

func describeDevice(d *Device) capture.Device {
	info := d.Limits
	described := capture.Device{
		Name: info.Name, Driver: strings.TrimSpace(info.DriverName + " " + info.DriverInfo),
		Compiler: "builtin", Profile: info.Profile, Features: map[string]bool{},
	}
	if d.compiler.Backend() == compiler.Clspv {
		described.Compiler = "clspv"
	}
	for _, f := range info.Features() {
		described.Features[f.Name] = f.Enabled
	}
	for pass := range strings.FieldsFuncSeq(info.Target.DisabledPasses, func(r rune) bool { return r == ',' }) {
		described.Features["pass-"+pass] = false
	}
	return described
}

// describeProgram returns the most portable form of a program that there is.
func describeProgram(p *Program, d *Device, built *compiler.Program) (units []capture.Unit) {
	for _, part := range built.Parts() {
		u := capture.Unit{Language: capture.OpenCLC, Options: part.Options, SpecConstants: part.SpecConstants, Code: part.Code}
		if part.IsSPIRV {
			u.Language = capture.SPIRV
		}
		units = append(units, u)
	}
	switch {
	case units != nil:
		return units
	case p.Origin == FromSource:
		p.mu.Lock()
		defer p.mu.Unlock()
		return []capture.Unit{{Language: capture.OpenCLC, Options: p.buildFor(d).options, Code: []byte(p.source)}}
	default:
		return []capture.Unit{{Language: capture.Binary, Code: built.Binary()}}
	}
}
