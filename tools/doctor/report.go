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

// A section has a title, and a table or remarks or both.
type section struct {
	title   string
	rows    [][]string // the first is the header
	remarks []string
}

func (r *Report) sections(verbose bool) []section {
	sections := r.summary()
	if verbose {
		sections = append(sections, r.tables()...)
	}
	return slices.DeleteFunc(sections, func(s section) bool { return len(s.rows) <= 1 && len(s.remarks) == 0 })
}

func (r *Report) tables() []section {
	checks := section{title: "Installation", rows: [][]string{{"Check", "Result", "Detail"}}}
	for _, c := range r.Checks {
		checks.rows = append(checks.rows, []string{c.Name, string(c.Level), c.Detail})
	}
	sections := []section{checks}
	for i, d := range r.Devices {
		prefix := fmt.Sprintf("Device %d, %s: ", i, d.Name)
		sections = append(sections, d.featureSection(prefix), d.switchSection(prefix), d.probeSection(prefix))
	}
	return sections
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
		if f.Advice != "" && !bad(f.Scoria) {
			s.remarks = append(s.remarks, f.remark())
		}
	}
	return s
}

func (r *Report) verdict() string {
	verdict := "No problems found."
	if n := r.Problems(); n > 0 {
		verdict = fmt.Sprintf("Problems found: %d.", n)
	}
	return fmt.Sprintf("%s This is Scoria %s on %s.", verdict, r.Version, r.System)
}

// WriteText prints the report for a terminal. Only a verbose one has the tables.
func (r *Report) WriteText(w io.Writer, verbose bool) error {
	var text strings.Builder
	fmt.Fprintln(&text, r.verdict())
	oneLine := strings.NewReplacer("\n", "; ", "\t", " ")
	for _, s := range r.sections(verbose) {
		fmt.Fprintf(&text, "\n==== %s ====\n", s.title)
		table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
		for _, row := range s.rows {
			fmt.Fprintln(table, join(row, "\t", oneLine))
		}
		if err := table.Flush(); err != nil {
			return err
		}
		if len(s.rows) > 0 && len(s.remarks) > 0 {
			fmt.Fprintln(&text)
		}
		for _, remark := range s.remarks {
			fmt.Fprintln(&text, "* "+strings.ReplaceAll(remark, "\n", "\n  "))
		}
	}
	if !verbose {
		fmt.Fprintln(&text, "\nAdd --verbose for every check, feature, switch and probe, or --markdown for a bug report.")
	}
	_, err := io.WriteString(w, text.String())
	return err
}

var markdown = strings.NewReplacer("\n", "<br>", "<", "&lt;", "&", "&amp;", `\`, `\\`, "|", `\|`, "*", `\*`, "`", "\\`", "[", `\[`, "__", `\_\_`)

// WriteMarkdown prints the report for pasting into a bug report.
func (r *Report) WriteMarkdown(w io.Writer) error {
	var text strings.Builder
	fmt.Fprintln(&text, r.verdict())
	for _, s := range r.sections(true) {
		fmt.Fprintf(&text, "\n### %s\n\n", markdown.Replace(s.title))
		for i, row := range s.rows {
			fmt.Fprintf(&text, "| %s |\n", join(row, " | ", markdown))
			if i == 0 {
				fmt.Fprintf(&text, "|%s\n", strings.Repeat("---|", len(row)))
			}
		}
		if len(s.rows) > 0 && len(s.remarks) > 0 {
			fmt.Fprintln(&text)
		}
		for _, remark := range s.remarks {
			fmt.Fprintf(&text, "- %s\n", markdown.Replace(remark))
		}
	}
	_, err := io.WriteString(w, text.String())
	return err
}

func join(cells []string, separator string, escape *strings.Replacer) string {
	escaped := make([]string, len(cells))
	for i, cell := range cells {
		escaped[i] = escape.Replace(cell)
	}
	return strings.Join(escaped, separator)
}
