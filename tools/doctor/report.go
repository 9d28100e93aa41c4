// Package doctor examines an installation of Scoria and its devices, for `scoria doctor`.
//
// The functions that run a driver's code are meant for child processes, so that a crash is a finding.
package doctor

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
)

// FormatVersion is the version of the JSON report.
const FormatVersion = 1

// A Report is everything that the doctor found.
type Report struct {
	Format  int      `json:"format"`
	Version string   `json:"version"`
	System  string   `json:"system"`
	Checks  []Check  `json:"checks"`
	Devices []Device `json:"devices"`
}

// Problems counts the failed checks, and the probes on which kernels go wrong.
func (r *Report) Problems() (count int) {
	for _, check := range r.Checks {
		if check.Level == Problem {
			count++
		}
	}
	for _, device := range r.Devices {
		for _, finding := range device.Findings {
			if bad(finding.Scoria) {
				count++
			}
		}
	}
	return count
}

// A section is a titled table, with remarks below it.
type section struct {
	title   string
	rows    [][]string // the first is the header
	remarks []string
}

func (r *Report) sections() []section {
	checks := section{
		title: fmt.Sprintf("Scoria %s on %s", r.Version, r.System),
		rows:  [][]string{{"Check", "Result", "Detail"}},
	}
	for _, c := range r.Checks {
		checks.rows = append(checks.rows, []string{c.Name, string(c.Level), c.Detail})
		if c.Fix != "" {
			checks.remarks = append(checks.remarks, c.Name+": "+c.Fix)
		}
	}
	sections := []section{checks}
	for i, d := range r.Devices {
		prefix := fmt.Sprintf("Device %d, %s: ", i, d.Name)
		sections = append(sections, d.featureSection(prefix), d.switchSection(prefix), d.probeSection(prefix))
	}
	return slices.DeleteFunc(sections, func(s section) bool { return len(s.rows) == 1 })
}

func (d *Device) featureSection(prefix string) section {
	s := section{title: prefix + "features", rows: [][]string{{"Feature", "Support", "Native with"}}}
	for _, f := range d.Features {
		s.rows = append(s.rows, []string{f.Name, string(f.Support), f.Vulkan})
	}
	return s
}

func (d *Device) switchSection(prefix string) section {
	s := section{title: prefix + "SCORIA_FEATURES", rows: [][]string{{"Name", "Kind", "State", "Decided by", "Purpose"}}}
	for _, sw := range d.Switches {
		state := "off"
		if sw.On {
			state = "on"
		}
		if sw.On != sw.Default {
			state += " (changed)"
		}
		s.rows = append(s.rows, []string{sw.Name, string(sw.Group), state, string(sw.Basis), sw.Reason})
	}
	return s
}

func (d *Device) probeSection(prefix string) section {
	s := section{title: prefix + "probes", rows: [][]string{{"Probe", "Question", "Driver alone", "With Scoria"}}}
	for _, f := range d.Findings {
		s.rows = append(s.rows, []string{f.Name, f.Title, string(f.Driver.Verdict), string(f.Scoria.Verdict)})
		if f.Advice == "" {
			continue
		}
		remark := f.Name + ": " + f.Advice
		if bad(f.Driver) {
			remark += "\nDriver alone: " + f.Driver.Detail
		}
		if bad(f.Scoria) {
			remark += "\nWith Scoria: " + f.Scoria.Detail
		}
		s.remarks = append(s.remarks, remark)
	}
	return s
}

func (r *Report) verdict() string {
	if n := r.Problems(); n > 0 {
		return fmt.Sprintf("Problems found: %d.", n)
	}
	return "No problems found."
}

// WriteText prints the report for a terminal.
func (r *Report) WriteText(w io.Writer) error {
	oneLine := strings.NewReplacer("\n", "; ", "\t", " ")
	for _, s := range r.sections() {
		fmt.Fprintf(w, "==== %s ====\n", s.title)
		table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
		for _, row := range s.rows {
			fmt.Fprintln(table, join(row, "\t", oneLine))
		}
		if err := table.Flush(); err != nil {
			return err
		}
		for _, remark := range s.remarks {
			fmt.Fprint(w, "\n* "+strings.ReplaceAll(remark, "\n", "\n  "))
		}
		fmt.Fprint(w, strings.Repeat("\n", 1+min(len(s.remarks), 1)))
	}
	_, err := fmt.Fprintln(w, r.verdict())
	return err
}

var markdown = strings.NewReplacer("\n", "<br>", "<", "&lt;", "&", "&amp;", `\`, `\\`, "|", `\|`, "*", `\*`, "`", "\\`", "[", `\[`, "__", `\_\_`)

// WriteMarkdown prints the report for pasting into a bug report.
func (r *Report) WriteMarkdown(w io.Writer) error {
	for _, s := range r.sections() {
		fmt.Fprintf(w, "### %s\n\n", markdown.Replace(s.title))
		for i, row := range s.rows {
			fmt.Fprintf(w, "| %s |\n", join(row, " | ", markdown))
			if i == 0 {
				fmt.Fprintf(w, "|%s\n", strings.Repeat("---|", len(row)))
			}
		}
		fmt.Fprintln(w)
		for _, remark := range s.remarks {
			fmt.Fprintf(w, "- %s\n\n", markdown.Replace(remark))
		}
	}
	_, err := fmt.Fprintln(w, r.verdict())
	return err
}

func join(cells []string, separator string, escape *strings.Replacer) string {
	escaped := make([]string, len(cells))
	for i, cell := range cells {
		escaped[i] = escape.Replace(cell)
	}
	return strings.Join(escaped, separator)
}
