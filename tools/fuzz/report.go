package fuzz

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"time"
	"unicode"
)

var culprits = map[Culprit]string{
	Undecided: "It is not clear who is at fault.", Kernel: "The kernel is at fault.",
	Scoria: "Scoria is at fault.", Driver: "The Vulkan driver is at fault.",
}

// mostShownLines bounds the source that is printed.
const mostShownLines = 40

// WriteText prints the finding for a person.
func (f *Finding) WriteText(w io.Writer) error {
	var text strings.Builder
	fmt.Fprintf(&text, "%s: %v\n\n", f.Folder, f.Symptom)
	if f.Symptom.Kind != Undefined && f.Lines > 0 {
		if strings.Count(f.Source, "\n") <= mostShownLines {
			fmt.Fprintf(&text, "    %s\n\n", strings.ReplaceAll(strings.TrimSpace(f.Source), "\n", "\n    "))
		}
		fmt.Fprintf(&text, "  %s of %d are left. The global size is %d, and the local size %d.\n", plural(f.Lines, "line"), f.OriginalLines, f.Range.Global, f.Range.Local)
	}
	for _, d := range f.Differences {
		first := d.First[0]
		place := strings.Replace(d.Name+" "+first.At, " [", "[", 1)
		fmt.Fprintf(&text, "  %s is %s, and should be %s; %d of %d values differ.\n", place, first.Replayed, first.Captured, d.Count, d.Total)
	}
	fmt.Fprintf(&text, "  %s\n", culprits[f.Culprit])
	for _, line := range f.Evidence {
		fmt.Fprintf(&text, "    - %s\n", line)
	}
	if advice := f.advice(); advice != "" {
		fmt.Fprintf(&text, "  %s\n", advice)
	}
	return writePrintable(w, text.String()+"\n")
}

func (f *Finding) advice() string {
	switch {
	case !f.Complete:
		return "The work on it was interrupted; 'scoria reduce' takes it up again."
	case f.Symptom.Kind == Undefined:
		return ""
	case f.Remedy == nil:
		return "No switch was found that avoids it."
	case f.Remedy.Default:
		return strings.Join(f.Remedy.Switches, ",") + " avoids it, and is on by default for this driver."
	}
	return "SCORIA_FEATURES=" + strings.Join(f.Remedy.Switches, ",") + " avoids it."
}

// WriteSummary prints the counts, and a line for each finding.
func (r *Report) WriteSummary(w io.Writer) error {
	var text strings.Builder
	verb := "Ran"
	if r.CompileOnly {
		verb = "Compiled"
	}
	elapsed := time.Duration(r.Seconds * float64(time.Second)).Round(time.Second)
	fmt.Fprintf(&text, "%s %s from seed %d in %v: ", verb, plural(r.Kernels, "kernel"), r.FirstSeed, elapsed)
	if len(r.Findings) == 0 {
		return writePrintable(w, text.String()+"no findings.\n")
	}
	fmt.Fprintf(&text, "%d went wrong, with %s.\n", r.Failed, plural(len(r.Findings), "finding"))
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "\tfinding\tkernels\tlines\tat fault\tavoided by")
	for _, f := range r.Findings {
		remedy := "-"
		if f.Remedy != nil {
			remedy = strings.Join(f.Remedy.Switches, ",")
		}
		fmt.Fprintf(table, "\t%s\t%d\t%d\t%s\t%s\n", f.Folder, len(f.Seeds), f.Lines, f.Culprit, remedy)
	}
	_ = table.Flush() // it writes to memory
	return writePrintable(w, text.String())
}

func plural[N int | uint64](n N, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprint(n, " ", noun, "s")
}

// Printable keeps what a capture or a driver has said from controlling a terminal.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r == '\n' || r == '\t' || unicode.IsPrint(r) {
			return r
		}
		return unicode.ReplacementChar
	}, text)
}

func writePrintable(w io.Writer, text string) error {
	_, err := io.WriteString(w, Printable(text))
	return err
}
