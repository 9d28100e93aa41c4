package doctor

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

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

// AskScoria runs a probe's kernel on a device of the OpenCL platform.
func AskScoria(p *probe.Probe, device int) probe.Answer {
	if p.Kernel.Body == "" {
		return probe.Answer{Verdict: probe.NotTried}
	}
	s, err := clrun.Open(device)
	if err != nil {
		return probe.Failure(err)
	}
	need(s, p.Kernel.Needs)
	lanes := p.Lanes()
	data := clrun.Buffer(s, lanes)
	args := []cl.Arg{data}
	if p.Kernel.Image != "" {
		format := cl.ImageFormat{Order: cl.RGBA, Type: cl.UNORM_INT8}
		args = append(args, s.Image(cl.MEM_READ_WRITE, format, probe.GroupSize, 1, probe.Pixels()))
	}
	program := s.Build(p.Kernel.Source(), p.Kernel.Options)
	s.Launch(s.Kernel(program, "probe", args...), cl.Global(len(lanes)).In(p.LocalSize()))
	lanes = clrun.Read[probe.Lane](s, data, len(lanes))
	switch err := s.Err(); {
	case errors.Is(err, clrun.ErrUnsupported):
		return probe.Answer{Verdict: probe.NotTried, Detail: err.Error()}
	case err != nil && p.FailsOpenly:
		return probe.Answer{Verdict: probe.Refused, Detail: "the launch fails: " + err.Error()}
	case err != nil:
		return probe.Failure(err)
	}
	return p.Judge(lanes)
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
	} else if name != "" {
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

// overridden returns the feature that a probe would decide if the user had not switched it, or "".
func (d *Device) overridden(p *probe.Probe) string {
	for _, s := range d.Switches {
		if s.Basis == backend.BySwitch && slices.Contains(s.Probes, p.Name) {
			return s.Name
		}
	}
	return ""
}

// Conclude makes the finding of a probe on a device.
func (d *Device) Conclude(p *probe.Probe, driver, scoria probe.Answer) {
	f := Finding{Probe: *p, Driver: driver, Scoria: scoria}
	switch feature := d.overridden(p); {
	case bad(driver) && bad(scoria) && feature != "":
		f.Advice = fmt.Sprintf("Remove %s from SCORIA_FEATURES, so that this probe decides it.", feature)
	case bad(driver) && scoria.Verdict == probe.Refused && p.FailsOpenly:
		f.Advice = p.Workaround + " A newer driver may help."
	case bad(driver) && bad(scoria):
		f.Advice = "The driver's fault reaches kernels, and Scoria has no workaround. A newer driver may help."
	case bad(driver):
		f.Advice = cmp.Or(p.Workaround, "The driver falls short, and Scoria has no workaround.")
	case bad(scoria) && driver.Verdict == probe.Right:
		f.Advice = "The driver passes by itself, so the fault is probably Scoria's: please report it."
	case bad(scoria):
		f.Advice = cmp.Or(p.Workaround, "The fault may be Scoria's or the driver's: please report it.")
	}
	d.Findings = append(d.Findings, f)
}
