package doctor

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"scoria/backend"
	"scoria/backend/vk/probe"
	"scoria/tools/cl"
	"scoria/tools/clrun"
)

// AskDriver runs a probe's shader on a Vulkan device, with none of the compiler in between.
func AskDriver(p *probe.Probe, adapter backend.Adapter) probe.Answer {
	trial, err := p.Prepare(&adapter.Info().Target.Capabilities)
	if err != nil {
		return probe.Failure(err)
	}
	device, err := adapter.Open()
	if err != nil {
		return probe.Failure(err)
	}
	return trial.Run(device)
}

// AskScoria runs a probe's kernel, or makes its calls, on a device of the OpenCL platform.
func AskScoria(p *probe.Probe, device int) probe.Answer {
	routine := routines[p.Name]
	if p.Kernel.Body == "" && routine == nil {
		return probe.Answer{Verdict: probe.NotTried}
	}
	s, err := clrun.Open(device)
	if err != nil {
		return probe.Failure(err)
	}
	var answer probe.Answer
	if routine != nil {
		answer = runRoutine(routine, s)
	} else {
		answer = runKernel(p, s)
	}
	switch err := s.Err(); {
	case errors.Is(err, clrun.ErrUnsupported):
		return probe.Answer{Verdict: probe.NotTried, Detail: err.Error()}
	case err != nil && p.FailsOpenly:
		return probe.Answer{Verdict: probe.Refused, Detail: "the launch fails: " + err.Error()}
	case err != nil:
		return probe.Failure(err)
	}
	return answer
}

func runKernel(p *probe.Probe, s *clrun.Session) probe.Answer {
	for name := range strings.FieldsSeq(p.Kernel.Needs) {
		need(s, name)
	}
	lanes := p.Lanes()
	data := clrun.Buffer(s, lanes)
	args := []cl.Arg{data}
	if p.Kernel.Image != "" {
		args = append(args, s.Image(cl.MEM_READ_WRITE, bytePixels, probe.GroupSize, 1, probe.Pixels()))
	}
	if p.Kernel.Null {
		args = append(args, cl.Mem(0))
	}
	kernel := s.Kernel(s.Build(p.Kernel.Source(), p.Kernel.Options), "probe", args...)
	if s.Err() == nil {
		err := launch(p, s, kernel)
		if p.Refusable && errors.Is(err, cl.OUT_OF_RESOURCES) {
			return probe.Answer{Verdict: probe.Right, Detail: "refused: " + err.Error()}
		}
		s.Note(err)
	}
	return p.Judge(clrun.Read[probe.Lane](s, data, len(lanes)))
}

func launch(p *probe.Probe, s *clrun.Session, kernel cl.Kernel) error {
	for size := p.LocalSize(); ; size /= 2 {
		err := s.Queue.Launch(kernel, cl.Global(len(p.Lanes())).In(size))
		tooLarge := errors.Is(err, cl.INVALID_WORK_GROUP_SIZE) || errors.Is(err, cl.INVALID_WORK_ITEM_SIZE)
		if !p.FitsGroups || !tooLarge || size == 1 {
			return err
		}
	}
}

var floatFlags = map[string]uint64{
	"CL_FP_DENORM": cl.FP_DENORM, "CL_FP_ROUND_TO_NEAREST": cl.FP_ROUND_TO_NEAREST,
	"CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT": cl.FP_CORRECTLY_ROUNDED_DIVIDE_SQRT,
}

// need ends a session whose device does not report what a probe's kernel needs.
func need(s *clrun.Session, name string) {
	flag, isFlag := floatFlags[name]
	if isFlag {
		if config, err := cl.Info[uint64](s.Device, cl.DEVICE_SINGLE_FP_CONFIG); err == nil && config&flag == 0 {
			s.Note(fmt.Errorf("%s is %w", name, clrun.ErrUnsupported))
		}
	} else {
		s.Need(name)
	}
}

// A Finding is a probe with its answers.
type Finding struct {
	probe.Probe
	Driver probe.Answer `json:"driver"`
	Scoria probe.Answer `json:"scoria"`
	// Advice says what follows from the answers, unless all is well.
	Advice string `json:"advice,omitempty"`
}

func bad(a probe.Answer) bool { return a.Verdict != probe.Right && a.Verdict != probe.NotTried }

// remark returns the advice, and the details of what went wrong.
func (f *Finding) remark() string {
	remark := fmt.Sprintf("%s (%s)\n%s", f.Name, f.Title, f.Advice)
	if bad(f.Driver) {
		remark += "\nDriver alone: " + f.Driver.Detail
	}
	if bad(f.Scoria) {
		remark += "\nWith Scoria: " + f.Scoria.Detail
	}
	return remark
}

// overridden returns the feature that a probe is about, if the user has switched it, or "".
func (d *Device) overridden(p *probe.Probe) string {
	for _, s := range d.Switches {
		if s.Basis == backend.BySwitch && (slices.Contains(s.Probes, p.Name) || s.On != s.Default && s.Name == switchName(p.Bare)) {
			return s.Name
		}
	}
	return ""
}

func switchName(signed string) string { return strings.TrimLeft(signed, "+-") }

// IsBare reports whether a hazard's workaround is not in use, so that Scoria's answer is the driver's too.
func (d *Device) IsBare(p *probe.Probe) bool {
	return p.Bare != "" && d.enabled(switchName(p.Bare)) == strings.HasPrefix(p.Bare, "+")
}

// Conclude makes the finding of a probe on a device.
func (d *Device) Conclude(p *probe.Probe, driver, scoria probe.Answer) {
	f := Finding{Probe: *p, Driver: driver, Scoria: scoria}
	if driver.Verdict == probe.Wrong && slices.Contains(d.MayFail, p.Name) {
		f.Driver.Verdict = probe.Allowed
	}
	f.Advice = d.advise(&f)
	d.Findings = append(d.Findings, f)
}

func (d *Device) advise(f *Finding) string {
	feature := d.overridden(&f.Probe)
	switch allowed := f.Driver.Verdict == probe.Allowed; {
	case !bad(f.Scoria) && allowed:
		return "Vulkan allows this. " + f.Workaround
	case !bad(f.Scoria) && bad(f.Driver):
		return cmp.Or(f.Workaround, "The driver is at fault, and Scoria has no workaround.")
	case !bad(f.Scoria):
		return ""
	case f.Driver.Verdict == probe.Right:
		return "The driver passes by itself, so the fault is probably Scoria's: please report it."
	case !bad(f.Driver):
		return cmp.Or(f.Workaround, "The fault may be Scoria's or the driver's: please report it.")
	case feature != "":
		return fmt.Sprintf("Remove %s from SCORIA_FEATURES, so that Scoria decides it.", feature)
	case d.IsBare(&f.Probe):
		opposite := map[byte]string{'+': "-", '-': "+"}[f.Bare[0]] + switchName(f.Bare)
		return fmt.Sprintf("Scoria does not expect this of the driver. Try SCORIA_FEATURES=%s, and please report it.", opposite)
	case f.Scoria.Verdict == probe.Refused && f.FailsOpenly:
		return f.Workaround + " A newer driver may help."
	case allowed:
		return "Vulkan allows what the driver does, so Scoria should have made up for it: please report it."
	}
	return "The driver's fault reaches kernels, and Scoria has no workaround. A newer driver may help."
}
