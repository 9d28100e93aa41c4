package vk

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"

	"scoria/backend"
	"scoria/backend/vk/check"
	"scoria/backend/vk/printf"
	"scoria/compiler/layout"
	"scoria/internal/log"
)

// report is what a launch has to say: its printf output, what its checks found, or why it failed.
type report struct {
	kernel *kernel
	source layout.Source
	data   place
	// plan is that of the checks, if the report is theirs.
	plan *check.Plan
}

var reportSources = [...]layout.Source{layout.PrintfBuffer, layout.FailureReport}

// reportSize returns the size of the buffer that a launch reports in, or 0 if it has none.
func (k *kernel) reportSize(source layout.Source) uint64 {
	switch {
	case !k.has(source):
		return 0
	case source == layout.PrintfBuffer:
		return layout.PrintfBufferSize + uint64(k.code.Printf.Extra)
	}
	return 4
}

// reportBytes returns what a launch borrows for all its reports.
func (k *kernel) reportBytes() (total uint64) {
	for _, source := range reportSources {
		total += k.reportSize(source)
	}
	return total
}

// openReports gives the launch the buffers that it reports in.
func (b *batch) openReports() (err error) {
	l := &b.launch
	for i, p := range [...]*place{&l.printf, &l.failure} {
		if *p, err = b.openReport(reportSources[i]); err != nil {
			return err
		}
	}
	return nil
}

func (b *batch) openReport(source layout.Source) (place, error) {
	k := b.launch.kernel
	size := k.reportSize(source)
	if size == 0 {
		return place{}, nil
	}
	p, err := b.borrowForReport(size)
	if err != nil {
		return place{}, err
	}
	b.reportBytes += size
	if source != layout.PrintfBuffer {
		return p, b.zero(p)
	}
	// Records follow a count. The first that does not fit is not written, and must not be read from what was there.
	tail := min(longestRecord(k.code.Printf), size)
	return p, cmp.Or(b.zero(p.slice(0, 4)), b.zero(p.slice(size-tail, tail)))
}

// longestRecord returns the most bytes that one call of printf adds to the buffer.
func longestRecord(p *layout.Printf) uint64 {
	var longest uint64
	for _, f := range p.Formats {
		var size uint64
		for _, arg := range f.ArgSizes {
			size += uint64(arg)
		}
		longest = max(longest, size)
	}
	return 4 + longest
}

// borrowForReport returns device memory, where atomics are quick. If the host can read
// that too, however slowly, a launch that has nothing to say costs no copy.
func (b *batch) borrowForReport(size uint64) (place, error) {
	if c := &b.dev.config; c.memoryWindow && !c.unifiedMemory && size <= layout.PrintfBufferSize {
		if p, err := b.borrow(windowPool, size); !outOfMemory(err) {
			return p, err
		}
	}
	return b.borrow(localPool, size)
}

// zero clears words of borrowed memory that no command has used yet.
func (b *batch) zero(p place) error {
	if p.mapped == nil {
		b.fillWords(p, 0)
		return nil
	}
	clear(p.bytes())
	return p.sync(b.dev.vk.Flush)
}

// closeReports brings the buffers to where the host can read them.
func (b *batch) closeReports() error {
	for _, source := range reportSources {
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
		b.reports = append(b.reports, report{kernel: b.launch.kernel, source: source, data: data})
	}
	return nil
}

func (r *report) deliver(s *stream) error {
	if r.source == layout.PrintfBuffer {
		return r.print(s)
	}
	if err := r.data.sync(s.dev.vk.Invalidate); err != nil {
		return err
	}
	if r.source == layout.FailureReport {
		return r.failure()
	}
	r.tellFindings()
	return nil
}

// print reads no more of the buffer than the launch has used.
func (r *report) print(s *stream) error {
	count := r.data.slice(0, 4)
	if err := count.sync(s.dev.vk.Invalidate); err != nil {
		return err
	}
	words := uint64(binary.LittleEndian.Uint32(count.bytes()))
	if words == 0 {
		return nil
	}
	used := r.data.slice(0, min(4+4*words, r.data.size))
	if err := used.sync(s.dev.vk.Invalidate); err != nil {
		return err
	}
	records := used.bytes()
	if !used.readsQuickly() {
		records = bytes.Clone(records)
	}
	text, complete := printf.Decode(r.kernel.code, records)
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
	err := fmt.Errorf("kernel %s %w: %s", r.kernel.name, backend.ErrKernelFailed, cause)
	log.Noticef("%v", err)
	return err
}
