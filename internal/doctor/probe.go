package doctor

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"scoria/backend"
	"scoria/backend/vk/vulkan"
	"scoria/internal/barevk"
	"scoria/internal/cl"
	"scoria/internal/clrun"
)

// A Probe asks one question twice: of the Vulkan driver, in a hand-written shader, and of Scoria, in
// a kernel. The two answers tell whose fault a wrong result is.
//
// Both run one work-group. Each lane has four words: the inputs a, b and c, and its result.
type Probe struct {
	Name  string `json:"name"`
	Title string `json:"title"`
	// Workaround says what Scoria does about a driver that falls short.
	Workaround string `json:"workaround,omitempty"`
	// Trust names the feature that, when it is on, relies on the driver passing.
	Trust string `json:"-"`

	input func(lane uint32) inputs
	// want returns a lane's result, given the inputs of all lanes.
	want func(all []inputs, lane int) uint32
	// same compares results, if equality will not do.
	same func(got, want uint32) bool

	shader  func(*vulkan.PhysicalDevice) (barevk.Source, error) // nil if there is none
	kernel  string                                              // statements that set *result; "" if there are none
	options string
	// prepare checks that the kernel applies to the device, and returns its further arguments.
	prepare    func(*clrun.Session) []cl.Arg
	parameters string
}

type inputs struct{ a, b, c uint32 }

type lane struct {
	inputs
	result uint32
}

// A Verdict is the short form of an answer.
type Verdict string

// The verdicts.
const (
	Right    Verdict = "ok"
	Wrong    Verdict = "wrong"
	Broken   Verdict = "failed" // an error, a crash or a hang
	NotTried Verdict = "-"
)

// An Answer is the outcome of one side of a probe.
type Answer struct {
	Verdict Verdict `json:"verdict"`
	Detail  string  `json:"detail,omitempty"`
}

// FindProbe returns the probe of that name.
func FindProbe(name string) (Probe, error) {
	i := slices.IndexFunc(Probes, func(p Probe) bool { return p.Name == name })
	if i < 0 {
		return Probe{}, fmt.Errorf("there is no probe %q", name)
	}
	return Probes[i], nil
}

func (p Probe) inputs() []inputs {
	all := make([]inputs, barevk.Width)
	for i := range all {
		all[i] = p.input(uint32(i))
	}
	return all
}

func (p Probe) lanes() []lane {
	lanes := make([]lane, barevk.Width)
	for i, in := range p.inputs() {
		lanes[i].inputs = in
	}
	return lanes
}

// AskDriver runs the probe's shader on a Vulkan device.
func (p Probe) AskDriver(info *backend.Info) Answer {
	if p.shader == nil {
		return Answer{Verdict: NotTried}
	}
	return p.judge(p.runShader(info))
}

// assemble opens the device, and returns the probe's shader for it.
func (p Probe) assemble(info *backend.Info) (*barevk.Device, string, error) {
	device, err := barevk.Open(func(d *vulkan.Properties) bool { return d.UUID == info.UUID && d.Name == info.Name })
	if err != nil {
		return nil, "", err
	}
	source, err := p.shader(device.PhysicalDevice)
	source.Body = shaderPrologue + source.Body
	return device, source.Assembly(), err
}

// Reproducer returns the probe's shader as SPIR-V assembly, with its input and right output in comments.
func (p Probe) Reproducer(info *backend.Info) (string, error) {
	if p.shader == nil {
		return "", fmt.Errorf("the probe %s has no shader", p.Name)
	}
	_, assembly, err := p.assemble(info)
	var text strings.Builder
	fmt.Fprintf(&text, "; %s? Written for %q.\n", p.Title, info.Name)
	text.WriteString("; Dispatch one group, with zero push constants and a storage buffer at set 0, binding 0.\n" +
		"; Each row is four words of the buffer. The last starts as zero, and should end as shown.\n")
	all := p.inputs()
	for i, in := range all {
		fmt.Fprintf(&text, "; %08x %08x %08x %08x\n", in.a, in.b, in.c, p.want(all, i))
	}
	return text.String() + assembly, err
}

func (p Probe) runShader(info *backend.Info) ([]lane, error) {
	device, assembly, err := p.assemble(info)
	if err != nil {
		return nil, err
	}
	shader, err := device.NewShader(assembly, cl.Bytes(p.lanes()))
	if err != nil {
		return nil, err
	}
	if err := shader.Run(0); err != nil {
		return nil, err
	}
	data, err := shader.Read()
	return cl.Slice[lane](data), err
}

// shaderPrologue and kernelFrame give a probe its inputs as words and as floats, and the place of its result.
const shaderPrologue = `
	%a_index = OpIMul %uint %lane %u4
	%b_index = OpIAdd %uint %a_index %u1
	%c_index = OpIAdd %uint %a_index %u2
	%result_index = OpIAdd %uint %a_index %u3
	%a_at = OpAccessChain %word %data %u0 %a_index
	%b_at = OpAccessChain %word %data %u0 %b_index
	%c_at = OpAccessChain %word %data %u0 %c_index
	%result = OpAccessChain %word %data %u0 %result_index
	%a = OpLoad %uint %a_at
	%b = OpLoad %uint %b_at
	%c = OpLoad %uint %c_at
	%x = OpBitcast %float %a
	%y = OpBitcast %float %b
	%z = OpBitcast %float %c
`

const kernelFrame = `
kernel void probe(global uint *data %s) {
	uint lane = get_local_id(0), a = data[4 * lane], b = data[4 * lane + 1], c = data[4 * lane + 2];
	float x = as_float(a), y = as_float(b), z = as_float(c);
	global uint *result = &data[4 * lane + 3];
	%s
}`

// AskScoria runs the probe's kernel on a device of the OpenCL platform.
func (p Probe) AskScoria(device int) Answer {
	if p.kernel == "" {
		return Answer{Verdict: NotTried}
	}
	s, err := clrun.Open(device)
	if err != nil {
		return p.judge(nil, err)
	}
	args := []cl.Arg{clrun.Buffer(s, p.lanes())}
	if p.prepare != nil {
		args = append(args, p.prepare(s)...)
	}
	program := s.Build(fmt.Sprintf(kernelFrame, p.parameters, p.kernel), p.options)
	s.Launch(s.Kernel(program, "probe", args...), cl.Global(barevk.Width).In(barevk.Width))
	lanes := clrun.Read[lane](s, args[0].(cl.Mem), barevk.Width)
	return p.judge(lanes, s.Err())
}

func (p Probe) judge(lanes []lane, err error) Answer {
	if errors.Is(err, clrun.ErrUnsupported) {
		return Answer{NotTried, err.Error()}
	}
	if err != nil {
		return Answer{Broken, err.Error()}
	}
	all := p.inputs()
	for i, l := range lanes {
		if want := p.want(all, i); l.result != want && (p.same == nil || !p.same(l.result, want)) {
			return Answer{Wrong, fmt.Sprintf("inputs %#x, %#x, %#x give %#x, not %#x", all[i].a, all[i].b, all[i].c, l.result, want)}
		}
	}
	return Answer{Verdict: Right}
}

// A Finding is a probe with its answers.
type Finding struct {
	Probe
	Driver Answer `json:"driver"`
	Scoria Answer `json:"scoria"`
	// Advice says what follows from the answers, unless all is well.
	Advice string `json:"advice,omitempty"`
}

func (a Answer) bad() bool { return a.Verdict == Wrong || a.Verdict == Broken }

// Conclude makes the finding of a probe on a device.
func (d *Device) Conclude(p Probe, driver, scoria Answer) {
	f := Finding{Probe: p, Driver: driver, Scoria: scoria}
	switch {
	case driver.bad() && p.Trust != "" && d.enabled(p.Trust):
		f.Advice = fmt.Sprintf("Scoria relies on the driver here, and should not: set SCORIA_FEATURES=-%s and report this.", p.Trust)
	case driver.bad() && scoria.bad():
		f.Advice = "The driver's fault reaches kernels, and Scoria has no workaround. A newer driver may help."
	case driver.bad():
		f.Advice = cmp.Or(p.Workaround, "The driver falls short, and Scoria has no workaround.")
	case scoria.bad() && driver.Verdict == Right:
		f.Advice = "The driver passes by itself, so the fault is probably Scoria's: please report it."
	case scoria.bad():
		f.Advice = cmp.Or(p.Workaround, "The fault may be Scoria's or the driver's: please report it.")
	case driver.Verdict == Right && p.Trust != "" && !d.enabled(p.Trust):
		f.Advice = fmt.Sprintf("The driver passes these cases, so SCORIA_FEATURES=+%s may be faster.", p.Trust)
	}
	d.Findings = append(d.Findings, f)
}
