package main

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
)

// figures are a pipeline's instructions, registers and spills.
type figures [3]int

// A rise in a figure is clear if it exceeds both a tenth and this much.
var tolerances = [...]struct {
	name  string
	least int
}{{"instructions", 8}, {"registers", 8}, {"spills", 8}}

// A row is the pipeline of one kernel.
type row struct {
	// name is corpus/program/kernel, and source a digest of the program and its options.
	name, source string
	// figures is nil for a kernel that has no pipeline.
	figures *figures
}

func (r row) String() string {
	if r.figures == nil {
		return r.name + " " + r.source
	}
	return fmt.Sprintf("%s %s %d %d %d", r.name, r.source, r.figures[0], r.figures[1], r.figures[2])
}

func parseRow(line string) (r row, err error) {
	if words := strings.Fields(line); len(words) == 2 {
		return row{name: words[0], source: words[1]}, nil
	}
	r.figures = new(figures)
	_, err = fmt.Sscanln(line, &r.name, &r.source, &r.figures[0], &r.figures[1], &r.figures[2])
	return r, err
}

// regression says how r is clearly worse than an earlier row of the same kernel, or returns "".
func (r row) regression(earlier row) string {
	if earlier.figures == nil {
		return ""
	}
	if r.figures == nil {
		return "it is now beyond the device's limits"
	}
	var rises []string
	for i, t := range tolerances {
		before, now := earlier.figures[i], r.figures[i]
		if now-before > max(before/10, t.least) {
			rises = append(rises, fmt.Sprintf("%s rose from %d to %d", t.name, before, now))
		}
	}
	return strings.Join(rises, ", ")
}

// A record is what one driver made of the corpora. Its file has the device on the first line, and then a row on each.
type record struct {
	device string
	rows   map[string]row
}

// readRecord returns an empty record if there is no file.
func readRecord(path string) (*record, error) {
	r := &record{rows: map[string]row{}}
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return r, nil
	}
	if err != nil {
		return nil, err
	}
	device, rest, _ := strings.Cut(string(data), "\n")
	r.device = strings.TrimSpace(device)
	for line := range strings.Lines(rest) {
		parsed, err := parseRow(line)
		if err != nil {
			return nil, fmt.Errorf("%s: %q: %w", path, line, err)
		}
		r.rows[parsed.name] = parsed
	}
	return r, nil
}

// replace puts measurements in place of all the rows of their corpus.
func (r *record) replace(corpus string, measurements []measurement) {
	maps.DeleteFunc(r.rows, func(name string, _ row) bool { return strings.HasPrefix(name, corpus+"/") })
	for _, m := range measurements {
		r.rows[m.name] = m.row
	}
}

func (r *record) write(path string) error {
	text := fmt.Appendln(nil, r.device)
	for _, name := range slices.Sorted(maps.Keys(r.rows)) {
		text = fmt.Appendln(text, r.rows[name])
	}
	return os.WriteFile(path, text, 0o666)
}

// A comparison sets the measurements of a corpus against a record.
type comparison struct {
	// failures are crashes and errors, and regressions clear rises. Each is a kernel's name and what happened.
	failures, regressions []string
	// compiled counts the kernels with a pipeline, and compared those that the record has too, from the same source.
	compiled, compared, beyondLimits int
	// total is over the compiled kernels; before and now are the instructions of the compared ones.
	total       figures
	before, now int
}

func (r *record) compare(measurements []measurement) (c comparison) {
	for _, m := range measurements {
		if m.Failure != "" {
			c.failures = append(c.failures, m.name+": "+m.Failure)
			continue
		}
		earlier := r.rows[m.name]
		if earlier.source != m.source {
			earlier = row{}
		}
		if how := m.regression(earlier); how != "" {
			c.regressions = append(c.regressions, m.name+": "+how)
		}
		c.count(m.figures, earlier.figures)
	}
	return c
}

func (c *comparison) count(now, before *figures) {
	if now == nil {
		c.beyondLimits++
		return
	}
	c.compiled++
	for i, figure := range now {
		c.total[i] += figure
	}
	if before != nil {
		c.compared++
		c.before += before[0]
		c.now += now[0]
	}
}

func (c comparison) String() string {
	text := fmt.Sprintf("%d pipelines, %d instructions, %d spills", c.compiled, c.total[0], c.total[2])
	if c.beyondLimits > 0 {
		text += fmt.Sprintf("; %d beyond the device's limits", c.beyondLimits)
	}
	if c.before > 0 {
		text += fmt.Sprintf("; %d are in the record, with instructions %+.1f%%", c.compared, 100*float64(c.now-c.before)/float64(c.before))
	}
	return text
}
