package replay

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"unicode"

	"scoria/internal/capture"
)

// FormatVersion is that of a Report in JSON.
const FormatVersion = 1

// A Report is what scoria replay prints.
type Report struct {
	Format int    `json:"format"`
	Kernel string `json:"kernel"`
	Launch uint64 `json:"launch"`
	// Compared is false if the captured launch never finished, so that there is nothing to compare with.
	Compared   bool           `json:"compared"`
	CapturedOn capture.Device `json:"captured_on"`
	ReplayedOn string         `json:"replayed_on"`
	Result
	// Findings is nil without a search.
	Findings []Finding `json:"findings,omitzero"`
}

// WriteText prints the report for a person.
func (r *Report) WriteText(w io.Writer) error {
	var text strings.Builder
	on := &r.CapturedOn
	fmt.Fprintf(&text, "Launch %d of kernel %s\n", r.Launch, r.Kernel)
	fmt.Fprintf(&text, "Captured on %s; %s; %s compiler", on.Name, on.Driver, on.Compiler)
	if on.Profile != "" {
		fmt.Fprintf(&text, "; profile %s", on.Profile)
	}
	fmt.Fprintf(&text, "\nReplayed on %s\n", r.ReplayedOn)
	for _, refusal := range r.Refusals {
		if refusal.Instead == "" {
			fmt.Fprintf(&text, "Built without %s, which this device refuses\n", refusal.Option)
		} else {
			fmt.Fprintf(&text, "Built with %s in place of %s, which this device refuses\n", refusal.Instead, refusal.Option)
		}
	}
	fmt.Fprintf(&text, "\nThe replay %s.\n", r.verdict(r.Result))
	for _, d := range r.Differences {
		d.write(&text)
	}
	if r.Findings != nil && len(r.Findings) == 0 {
		text.WriteString("\nNo feature or optional pass changes this.\n")
	}
	for _, f := range r.Findings {
		fmt.Fprintf(&text, "\nWith %s it %s.\n", strings.Join(f.Switches, ","), r.verdict(f.Result))
	}
	_, err := io.WriteString(w, strings.Map(printable, text.String()))
	return err
}

// printable keeps the names in a capture from controlling a terminal.
func printable(r rune) rune {
	if r == '\n' || unicode.IsPrint(r) {
		return r
	}
	return unicode.ReplacementChar
}

func (r *Report) verdict(result Result) string {
	switch {
	case result.Failure != "":
		return "fails: " + result.Failure
	case !r.Compared:
		return "finishes, which the captured launch did not"
	case result.Matches():
		return "matches the capture"
	}
	count := 0
	for _, d := range result.Differences {
		count += d.Count
	}
	return fmt.Sprintf("differs from the capture in %d of its values", count)
}

func (d *Difference) write(w io.Writer) {
	fmt.Fprintf(w, "\n%s: %d of %d differ\n", strings.TrimSpace(fmt.Sprintf("Argument %d %s %s", d.Arg, d.TypeName, d.Name)), d.Count, d.Total)
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "\tat\tbefore\tcaptured\treplayed")
	for _, v := range d.First {
		fmt.Fprintf(table, "\t%s\t%s\t%s\t%s", v.At, v.Before, v.Captured, v.Replayed)
		if v.ULPs > 0 {
			fmt.Fprintf(table, "\t%d ulp", v.ULPs)
		}
		fmt.Fprintln(table)
	}
	_ = table.Flush() // w is in memory
}
