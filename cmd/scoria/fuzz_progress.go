package main

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"scoria/tools/fuzz"
)

// A fuzzProgress is a bar on a terminal, and elsewhere a line now and then.
// A failure to draw is no reason to stop, so the bar's errors are dropped.
type fuzzProgress struct {
	out      io.Writer
	bar      *progressbar.ProgressBar
	campaign fuzz.Campaign
	// done is the part of the campaign that is over.
	done           float64
	start, printed time.Time
}

const (
	barSteps     = 1000
	lineInterval = 10 * time.Second
)

// newFuzzProgress shows a spinner in place of the bar if the campaign has no limit.
func newFuzzProgress(w io.Writer, c fuzz.Campaign) *fuzzProgress {
	p := &fuzzProgress{out: w, campaign: c, start: time.Now(), printed: time.Now()}
	if file, ok := w.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		steps := barSteps
		if c.Count == 0 && c.Time == 0 {
			steps = -1
		}
		p.bar = progressbar.NewOptions(steps, progressbar.OptionSetWriter(w), progressbar.OptionSetWidth(30),
			progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false), progressbar.OptionSetSpinnerChangeInterval(0))
	}
	return p
}

func (p *fuzzProgress) clear() {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}

// say prints a line that stays.
func (p *fuzzProgress) say(line string) {
	p.clear()
	fmt.Fprintln(p.out, fuzz.Printable(line))
}

func (p *fuzzProgress) show(state string) {
	if p.bar != nil {
		p.bar.Describe(state)
		// A full bar would take itself for finished, and draw no more.
		_ = p.bar.Set(min(int(p.done*barSteps), barSteps-1))
	} else if time.Since(p.printed) >= lineInterval {
		p.printed = time.Now()
		fmt.Fprintf(p.out, "[%v] %s\n", time.Since(p.start).Round(time.Second), state)
	}
}

func (p *fuzzProgress) tried(r *fuzz.Report) {
	if p.campaign.Count > 0 {
		p.done = float64(r.Kernels) / float64(p.campaign.Count)
	}
	if p.campaign.Time > 0 {
		p.done = max(p.done, time.Since(p.start).Seconds()/p.campaign.Time.Seconds())
	}
	p.show(fmt.Sprintf("kernels: %d, wrong: %d, findings: %d", r.Kernels, r.Failed, len(r.Findings)))
}

func (p *fuzzProgress) shrinking(lines, tries int) {
	p.show(fmt.Sprintf("shrinking: %d lines after %d tries", lines, tries))
}
