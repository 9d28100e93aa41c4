package frontend

import (
	"slices"

	"scoria/backend"
	"scoria/compiler"
	"scoria/internal/log"
	enum "scoria/packedenums"
)

// A step is a call of one device's compiler.
type step func(d *Device, in compiler.Input) (*compiler.Program, string, error)

// Build makes executables for some devices, or for all if there are none.
func (p *Program) Build(devices []*Device, options string) error {
	return p.run("build", devices, options, func(d *Device, in compiler.Input) (*compiler.Program, string, error) {
		return d.compiler.Build(in, options)
	})
}

// Header is a program that #include finds under a name.
type Header struct {
	Name    string
	Program *Program
}

// Compile makes objects for some devices, or for all if there are none.
func (p *Program) Compile(devices []*Device, options string, headers []Header) error {
	files := make([]compiler.Header, len(headers))
	for i, h := range headers {
		files[i] = compiler.Header{Name: h.Name, Text: h.Program.source}
	}
	return p.run("compile", devices, options, func(d *Device, in compiler.Input) (*compiler.Program, string, error) {
		return d.compiler.Compile(in, options, files)
	})
}

// Link makes a program from objects and libraries. If the link itself fails,
// it returns the program too, for the sake of its log.
func Link(c *Context, devices []*Device, options string, inputs []*Program) (*Program, error) {
	if err := compiler.CheckLinkOptions(options); err != nil {
		return nil, coded(err)
	}
	if len(devices) == 0 {
		devices = c.Devices
	}
	devices = distinct(devices)
	parts, err := linkParts(devices, inputs)
	if err != nil {
		return nil, err
	}
	p, err := published(newProgram(c, devices, FromLink), c.handles)
	if err != nil {
		return nil, err
	}
	linked := slices.DeleteFunc(slices.Clone(devices), func(d *Device) bool { return parts[d] == nil })
	return p, p.run("link", linked, options, func(d *Device, _ compiler.Input) (*compiler.Program, string, error) {
		return d.compiler.Link(parts[d], options)
	})
}

// linkParts returns what there is to link for each device: all the inputs, or none.
func linkParts(devices []*Device, inputs []*Program) (map[*Device][]*compiler.Program, error) {
	parts := map[*Device][]*compiler.Program{}
	for _, d := range devices {
		if !d.compiler.Capabilities().Available {
			return nil, enum.LinkerNotAvailable.Errorf("%s has no linker", d.Limits.Name)
		}
		for _, in := range inputs {
			if part := in.linkable(d); part != nil {
				parts[d] = append(parts[d], part)
			}
		}
		if n := len(parts[d]); n != 0 && n != len(inputs) {
			return nil, enum.InvalidOperation.Errorf("only %d of the %d programs have an object or library for %s", n, len(inputs), d.Limits.Name)
		}
	}
	if len(parts) == 0 {
		return nil, enum.InvalidOperation.Errorf("none of the programs has an object or library to link")
	}
	return parts, nil
}

func (p *Program) linkable(d *Device) *compiler.Program {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.Has(d) {
		return nil
	}
	b := p.buildFor(d)
	return when(b.status != enum.BuildInProgress && b.result != nil && b.result.Kind() != compiler.Executable, b.result)
}

// run takes a step for each device, with no lock held, and returns the first error.
func (p *Program) run(name string, devices []*Device, options string, take step) error {
	if len(devices) == 0 {
		devices = p.Devices
	}
	devices = distinct(devices)
	inputs, err := p.startBuild(devices, options)
	if err != nil {
		return err
	}
	var first error
	for i, d := range devices {
		start := backend.Now()
		result, buildLog, err := take.contained(d, inputs[i])
		traceSince(start, "compile", name, map[string]string{"options": options})
		if err != nil && buildLog == "" {
			buildLog = "error: " + err.Error() + "\n"
		} else if err != nil {
			log.Errorf("the %s log for %s:\n%s", name, d.Limits.Name, buildLog)
		}
		p.finishBuild(d, when(err == nil, result), buildLog)
		if first == nil {
			first = coded(err)
		}
	}
	return first
}

func (s step) contained(d *Device, in compiler.Input) (result *compiler.Program, buildLog string, err error) {
	defer contain(&err)
	return s(d, in)
}

// startBuild marks the builds as in progress, and returns the input of each.
func (p *Program) startBuild(devices []*Device, options string) ([]compiler.Input, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.kernels > 0 {
		return nil, enum.InvalidOperation.Errorf("the program has %d kernel objects", p.kernels)
	}
	if slices.ContainsFunc(devices, func(d *Device) bool { return p.buildFor(d).status == enum.BuildInProgress }) {
		return nil, enum.InvalidOperation.Errorf("an earlier build of the program has not finished")
	}
	inputs := make([]compiler.Input, len(devices))
	for i, d := range devices {
		b := p.buildFor(d)
		if b.executable != nil {
			b.executable.drop()
		}
		*b = build{status: enum.BuildInProgress, options: options, loaded: b.loaded, result: b.loaded}
		inputs[i] = p.input(b)
	}
	return inputs, nil
}

func (p *Program) input(b *build) compiler.Input {
	switch p.Origin {
	case FromIL:
		return p.il
	case FromBinary:
		return b.loaded
	default:
		return compiler.Source(p.source)
	}
}

// finishBuild stores the outcome of a build. The result is nil if it failed.
func (p *Program) finishBuild(d *Device, result *compiler.Program, buildLog string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	b := p.buildFor(d)
	b.status, b.log = enum.BuildError, buildLog
	if result == nil {
		return
	}
	b.status, b.result = enum.BuildSuccess, result
	if result.Kind() == compiler.Executable {
		b.executable = newExecutable(p.Context.members[p.Context.index(d)].Device, result)
	}
}
