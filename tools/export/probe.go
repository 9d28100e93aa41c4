package export

import (
	"fmt"
	"slices"
	"unsafe"

	"scoria/backend"
	"scoria/backend/vk"
	"scoria/backend/vk/plan"
	"scoria/backend/vk/probe"
	"scoria/internal/capture"
	"scoria/tools/cl"
	"scoria/tools/replay"
)

// FromProbe returns the reproducer of a probe on a device. Of a probe that has no shader of its own, it has the compiled kernel.
func FromProbe(p *probe.Probe, adapter backend.Adapter) (*Reproducer, error) {
	planned, err := planProbe(p, adapter)
	if err != nil {
		return nil, err
	}
	r := newReproducer(planned, fmt.Sprintf("The probe %s: %s?", p.Name, p.Title))
	r.Notes = append(r.Notes, "Each invocation has five 64-bit words: the inputs s0 to s2, the result s3, and its own number from 1.")
	if p.VulkanAllowsFailure(&adapter.Info().Target.Capabilities) {
		r.Notes = append(r.Notes, "This asks more than Vulkan promises of this device. A failure is no fault of its driver.")
	}
	for i, b := range planned.Buffers {
		switch b.Arg {
		case 0:
			r.fillLanes(p, i)
		case 1:
			r.Names[i], r.Buffers[i].Bytes = "pixels", probe.Pixels()
		}
	}
	return r, nil
}

func planProbe(p *probe.Probe, adapter backend.Adapter) (planned *plan.Plan, err error) {
	switch {
	case p.Lanes() == nil:
		return nil, fmt.Errorf("the probe %s runs no shader, so there is nothing to export", p.Name)
	case !p.HasShader():
		return planLaunch(kernelCapture(p), adapter)
	}
	trial, err := p.Prepare(&adapter.Info().Target.Capabilities)
	if err != nil {
		return nil, err
	}
	device, err := adapter.Open()
	if err != nil {
		return nil, err
	}
	defer device.Release()
	err = trial.WithLaunch(device, func(l *backend.Launch) (err error) {
		planned, err = vk.Plan(l, nil)
		return err
	})
	return planned, err
}

// kernelCapture returns the launch of a probe's kernel.
func kernelCapture(p *probe.Probe) *capture.Capture {
	lanes := p.Lanes()
	data := cl.Bytes(lanes)
	c := &capture.Capture{
		Kernel: "probe",
		Units:  []capture.Unit{{Language: capture.OpenCLC, Options: p.Kernel.Options, Code: []byte(p.Kernel.Source())}},
		Range:  capture.Range{Offset: []uint64{0}, Global: []uint64{uint64(len(lanes))}, Local: []uint64{uint64(p.LocalSize())}},
		Args:   []capture.Arg{{Kind: capture.Pointer, Size: uint64(len(data))}},
		Blocks: []capture.Block{{Before: data}},
	}
	c.Range.DriverChoseLocal = p.FitsGroups
	if p.Kernel.Image != "" {
		image := &capture.ImageDesc{
			Type: cl.MEM_OBJECT_IMAGE2D, ChannelOrder: cl.RGBA, ChannelType: cl.UNORM_INT8, Region: [3]uint64{probe.GroupSize, 1, 1},
		}
		c.Args = append(c.Args, capture.Arg{Kind: capture.Image, Block: 1})
		c.Blocks = append(c.Blocks, capture.Block{Image: image, Before: probe.Pixels()})
	}
	if p.Kernel.Null {
		c.Args = append(c.Args, capture.Arg{Kind: capture.Null})
	}
	return c
}

func (r *Reproducer) fillLanes(p *probe.Probe, buffer int) {
	const size, result = uint64(unsafe.Sizeof(probe.Lane{})), uint64(unsafe.Offsetof(probe.Lane{}.Result))
	wanted := p.Wanted()
	r.Names[buffer], r.Buffers[buffer].Bytes, r.Expected[buffer] = "lanes", cl.Bytes(p.Lanes()), cl.Bytes(wanted)
	check := Check{Label: "lanes", Buffer: buffer, Bytes: size * uint64(len(wanted)), Shape: replay.Shape{Size: 8, Lanes: 5, Stride: 5, Class: "opaque"}}
	for i, lane := range wanted {
		isExact := func(allowed probe.Interval) bool {
			return allowed == probe.Interval{Low: lane.Result, High: lane.Result}
		}
		for _, allowed := range slices.DeleteFunc(p.Allowed(lane), isExact) {
			check.Allowances = append(check.Allowances, Allowance{uint64(i)*size + result, allowed})
		}
	}
	r.Checks = append(r.Checks, check)
}
