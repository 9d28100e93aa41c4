package main

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"scoria/backend"
	"scoria/compiler"
	"scoria/compiler/layout"
	"scoria/tools/drivers/job"
)

// The arguments that every launch is taken to have.
const (
	localArgumentSize = 2048
	samplerArgument   = layout.AddressClampToEdge | layout.FilterNearest
	rgba32Float       = 1 // as SPIR-V's ImageFormat numbers it
)

// usualGroup is the local size of a kernel for which neither it nor its program names one.
var usualGroup = [3]uint64{128, 1, 1}

// A measurement is a row of a record as it was just found.
type measurement struct {
	row
	// Result also has the failures of Scoria's own compiler.
	job.Result
}

// A plan is the launches of some programs. jobs[i] is for measurements[pending[i]].
type plan struct {
	*driver
	measurements []measurement
	jobs         []job.Job
	pending      []int
}

// measure lowers the kernels of programs, and has the driver make their pipelines.
func (d *driver) measure(ctx context.Context, programs []program) ([]measurement, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	p := plan{driver: d}
	c := compiler.New(d.info.Target, compiler.Config{})
	for _, source := range programs {
		p.addProgram(c, source)
	}
	results, err := d.compile(ctx, p.jobs)
	if err != nil {
		return nil, err
	}
	for i, result := range results {
		m := &p.measurements[p.pending[i]]
		m.Result = result
		if m.Failure != "" {
			continue
		}
		if m.figures, err = d.figuresOf(result.Statistics); err != nil {
			return nil, err
		}
	}
	return p.measurements, nil
}

func (p *plan) addProgram(c *compiler.Compiler, source program) {
	if source.needs != "" && !c.Capabilities().Has(source.needs) {
		return
	}
	digest := sha256.Sum256([]byte(source.text + source.options))
	r := row{name: source.name, source: fmt.Sprintf("%x", digest[:3])}
	built, log, err := c.Build(compiler.Source(source.text), source.options+source.includeOption())
	if err != nil {
		p.addFailure(r, fmt.Sprintf("%v: %s", err, log))
		return
	}
	for _, s := range built.Kernels() {
		if source.kernels != nil && !slices.Contains(source.kernels, s.Name) {
			continue
		}
		r.name = source.name + "/" + s.Name
		formats := p.info.Target.ImageFormats(s, func(int) byte { return rgba32Float })
		code, err := built.Lower(s.Name, layout.Variant{ImageFormats: formats})
		if err != nil {
			p.addFailure(r, err.Error())
			continue
		}
		required := [3]uint64{uint64(s.RequiredGroupSize[0]), uint64(s.RequiredGroupSize[1]), uint64(s.RequiredGroupSize[2])}
		p.addLaunch(r, s, code, cmp.Or(required, source.local, usualGroup))
		if required[0] == 0 && (*largest || code.MaxGroupSize != 0) {
			r.name += "@largest"
			p.addLaunch(r, s, code, [3]uint64{uint64(p.info.Target.GroupLimit(code)), 1, 1})
		}
	}
}

func (p *plan) addFailure(r row, failure string) {
	p.measurements = append(p.measurements, measurement{r, job.Result{Failure: failure}})
}

// addLaunch leaves a launch without figures if it is beyond the device's limits, as the driver then never sees it.
func (p *plan) addLaunch(r row, s *layout.Signature, code *layout.Kernel, local [3]uint64) {
	args := make([]backend.Arg, len(s.Args))
	localMemory := code.LocalSize
	for i, a := range s.Args {
		switch a.Kind {
		case layout.LocalPointer:
			args[i].LocalSize = localArgumentSize
			localMemory += localArgumentSize
		case layout.Sampler:
			args[i].Sampler = samplerArgument
		default:
		}
	}
	if localMemory <= p.info.Target.MaxLocalMemory && local[0]*local[1]*local[2] <= uint64(p.info.Target.GroupLimit(code)) {
		p.pending = append(p.pending, len(p.measurements))
		p.jobs = append(p.jobs, job.Job{Name: s.Name, Code: code, Args: args, Local: local})
	}
	p.measurements = append(p.measurements, measurement{row: r})
}

func (g *gpu) figuresOf(statistics map[string]float64) (*figures, error) {
	var f figures
	// PanVK has no code for a kernel that does nothing.
	if len(statistics) == 0 {
		return &f, nil
	}
	for i, terms := range [][]string{g.instructions, g.registers, g.spills} {
		for _, term := range terms {
			name, subtracted := strings.CutPrefix(term, "-")
			value, ok := statistics[name]
			if !ok {
				return nil, fmt.Errorf("the driver has no statistic %q, but %v", name, statistics)
			}
			if subtracted {
				value = -value
			}
			f[i] += int(value)
		}
	}
	return &f, nil
}
