package vk

import (
	"encoding/binary"
	"fmt"

	"scoria/backend/vk/printf"
	"scoria/compiler/layout"
	"scoria/internal/log"
)

// report is what a launch has to say: its printf output, its bad accesses, or why it failed.
type report struct {
	kernel *kernel
	source layout.Source
	data   place
}

// openReports gives the launch the zeroed buffers that it reports in. They are
// in device memory, where atomics are quick.
func (b *batch) openReports() (err error) {
	open := func(source layout.Source, size uint64) place {
		if err != nil || !b.launch.kernel.has(source) {
			return place{}
		}
		var p place
		if p, err = b.borrow(localPool, size); err == nil {
			b.fillWords(p, 0)
		}
		return p
	}
	printfSize := uint64(layout.PrintfBufferSize)
	if p := b.launch.kernel.code.Printf; p != nil {
		printfSize += uint64(p.Extra)
	}
	b.launch.printf = open(layout.PrintfBuffer, printfSize)
	b.launch.bounds = open(layout.BoundsReport, 4*layout.BoundsReportWords)
	b.launch.failure = open(layout.FailureReport, 4)
	return err
}

// closeReports brings the buffers to where the host can read them.
func (b *batch) closeReports() error {
	for _, source := range [...]layout.Source{layout.PrintfBuffer, layout.BoundsReport, layout.FailureReport} {
		data := b.launch.memory(layout.Input{Source: source})
		if data.block == nil {
			continue
		}
		if data.mapped == nil {
			staging, err := b.download(data.size)
			if err != nil {
				return err
			}
			if err := b.copyPlace(staging, data); err != nil {
				return err
			}
			data = staging
		}
		b.reports = append(b.reports, report{b.launch.kernel, source, data})
	}
	return nil
}

func (r *report) deliver(s *stream) error {
	// The memory of a replayed launch is not among what the batch has borrowed.
	if err := r.data.sync(s.dev.vk.Invalidate); err != nil {
		return err
	}
	if r.source == layout.BoundsReport {
		r.logBadAccesses()
		return nil
	}
	if r.source == layout.FailureReport {
		return r.failure()
	}
	text, complete := printf.Decode(r.kernel.code, r.data.bytes())
	if !complete {
		log.Warnf("kernel %s printed more than the printf buffer holds", r.kernel.name)
	}
	switch {
	case len(text) == 0 && complete:
	case s.options.Print != nil:
		s.options.Print(text, complete)
	default:
		printf.Write(text)
	}
	return nil
}

// failure returns the error of a launch in which a work-item failed. That ends the stream.
func (r *report) failure() error {
	code := binary.LittleEndian.Uint32(r.data.bytes())
	if code == 0 {
		return nil
	}
	cause := "a stray store reached its report"
	if causes := r.kernel.code.Failures; int64(code) <= int64(len(causes)) {
		cause = causes[code-1]
	}
	err := fmt.Errorf("kernel %s failed: %s", r.kernel.name, cause)
	log.Noticef("%v", err)
	return err
}

func (r *report) logBadAccesses() {
	var bad struct {
		Count, Site, Arg uint32
		Offset           int64
		ID               [3]uint32
	}
	if _, err := binary.Decode(r.data.bytes(), binary.LittleEndian, &bad); err != nil || bad.Count == 0 {
		return
	}
	site := "unknown position"
	if sites := r.kernel.code.BoundsSites; int(bad.Site) < len(sites) {
		site = sites[bad.Site]
	}
	log.Noticef("%s: kernel %s, work-item (%d, %d, %d): byte %d is outside the buffer of argument %d; bad accesses suppressed: %d",
		site, r.kernel.name, bad.ID[0], bad.ID[1], bad.ID[2], bad.Offset, bad.Arg, bad.Count)
}
