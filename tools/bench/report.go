package bench

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
)

// FormatVersion is the version of the JSON report.
const FormatVersion = 1

// A Report compares the first platform with the others.
type Report struct {
	Format    int        `json:"format"`
	Small     bool       `json:"small"`
	Platforms []Platform `json:"platforms"`
	Rows      []Result   `json:"rows"`
}

// A Platform is one column of a report.
type Platform struct {
	Name   string `json:"name"`
	Device string `json:"device"`
	Driver string `json:"driver"`
	// KernelRatio is the geometric mean of the ratios of the kernels that both platforms support. It is absent if one failed.
	KernelRatio float64 `json:"kernel_ratio,omitempty"`
}

// A Result is a row with a cell for each platform.
type Result struct {
	Row
	Cells []Cell `json:"cells"`
}

// A Cell is one row measured on one platform. It has no samples if the row failed or does not apply.
type Cell struct {
	Samples []float64 `json:"samples,omitempty"`
	Error   string    `json:"error,omitempty"`
	Note    string    `json:"note,omitempty"`
	Figure  *Spread   `json:"figure,omitempty"`
	// Ratio is the first platform's speed over this one's.
	Ratio *Spread `json:"ratio,omitempty"`
}

// A Spread is a median with its quartiles.
type Spread struct {
	Low    float64 `json:"low"`
	Median float64 `json:"median"`
	High   float64 `json:"high"`
}

func spreadOf(values []float64) *Spread {
	if len(values) == 0 {
		return nil
	}
	values = slices.Sorted(slices.Values(values))
	quantile := func(q float64) float64 {
		whole, part := math.Modf(q * float64(len(values)-1))
		i := int(whole)
		return values[i] + part*(values[min(i+1, len(values)-1)]-values[i])
	}
	return &Spread{quantile(0.25), quantile(0.5), quantile(0.75)}
}

// NewReport computes the figures and ratios of results.
func NewReport(platforms []Platform, results []Result, small bool) *Report {
	for _, result := range results {
		for i := range result.Cells {
			cell := &result.Cells[i]
			cell.Figure = spreadOf(cell.Samples)
			if i > 0 {
				cell.Ratio = speedRatio(result.Unit, result.Cells[0].Samples, cell.Samples)
			}
		}
	}
	for i := range platforms {
		platforms[i].KernelRatio = kernelRatio(results, i)
	}
	return &Report{Format: FormatVersion, Small: small, Platforms: platforms, Rows: results}
}

// speedRatio compares every sample of one side with every sample of the other.
func speedRatio(unit Unit, ours, theirs []float64) *Spread {
	if unit.IsTime() {
		ours, theirs = theirs, ours
	}
	var ratios []float64
	for _, a := range ours {
		for _, b := range theirs {
			ratios = append(ratios, a/b)
		}
	}
	return spreadOf(ratios)
}

func kernelRatio(results []Result, platform int) float64 {
	var logs, count float64
	for _, result := range results {
		if !result.Kernel {
			continue
		}
		if result.Cells[0].Error != "" || result.Cells[platform].Error != "" {
			return 0
		}
		if ratio := result.Cells[platform].Ratio; ratio != nil {
			logs += math.Log(ratio.Median)
			count++
		}
	}
	if count == 0 {
		return 0
	}
	return math.Exp(logs / count)
}

// Failed reports whether any measurement crashed, or gave an error or a wrong result.
func (r *Report) Failed() bool {
	return slices.ContainsFunc(r.Rows, func(result Result) bool {
		return slices.ContainsFunc(result.Cells, func(c Cell) bool { return c.Error != "" })
	})
}

// WriteTable prints the report for a terminal.
func (r *Report) WriteTable(w io.Writer) error {
	header := []string{"Row", "Unit"}
	for i, p := range r.Platforms {
		fmt.Fprintln(w, strings.TrimSuffix(fmt.Sprintf("%s: %s, driver %s", p.Name, p.Device, p.Driver), ", driver "))
		if header = append(header, p.Name); i > 0 {
			header = append(header, "ratio")
		}
	}
	fmt.Fprintln(w)
	table := tabwriter.NewWriter(w, 0, 0, 3, ' ', 0)
	fmt.Fprintln(table, strings.Join(header, "\t"))
	var notes []string
	for _, result := range r.Rows {
		line := []string{result.Name, string(result.Unit)}
		for i, cell := range result.Cells {
			if line = append(line, cell.figureText()); i > 0 {
				line = append(line, cell.ratioText())
			}
			if note := cell.Error + cell.Note; note != "" {
				notes = append(notes, fmt.Sprintf("%s on %s: %s", result.Name, r.Platforms[i].Name, note))
			}
		}
		fmt.Fprintln(table, strings.Join(line, "\t"))
	}
	if err := table.Flush(); err != nil {
		return err
	}
	_, err := fmt.Fprintf(w, "\n%s\n", strings.Join(append(r.legend(), notes...), "\n"))
	return err
}

func (r *Report) legend() []string {
	lines := []string{"Figures are medians, ± half the distance between the quartiles."}
	if len(r.Platforms) > 1 {
		lines = append(lines, fmt.Sprintf("A ratio is %s's speed over the other's, with its quartiles: above 1 is faster.", r.Platforms[0].Name))
	}
	for _, p := range r.Platforms {
		if p.KernelRatio != 0 {
			lines = append(lines, fmt.Sprintf("Geometric mean of the kernels against %s: %sx", p.Name, short(p.KernelRatio)))
		}
	}
	return lines
}

func (c Cell) figureText() string {
	switch {
	case c.Error != "":
		return "FAILED"
	case c.Figure == nil:
		return "-"
	}
	return fmt.Sprintf("%s ±%.0f%%", short(c.Figure.Median), 50*(c.Figure.High-c.Figure.Low)/c.Figure.Median)
}

func (c Cell) ratioText() string {
	if c.Ratio == nil {
		return ""
	}
	return fmt.Sprintf("%sx (%s-%s)", short(c.Ratio.Median), short(c.Ratio.Low), short(c.Ratio.High))
}

// short prints a positive number with three significant digits, or as a whole number if it has more.
func short(v float64) string {
	return strconv.FormatFloat(v, 'f', max(0, 2-int(math.Floor(math.Log10(v)))), 64)
}
