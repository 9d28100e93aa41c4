package conformance

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
)

// Save writes results.json, results.xml (JUnit) and results.html to dir.
func (r *Run) Save(dir string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	return errors.Join(
		replaceFile(filepath.Join(dir, "results.json"), r.WriteJSON),
		replaceFile(filepath.Join(dir, "results.xml"), r.WriteJUnit),
		replaceFile(filepath.Join(dir, "results.html"), r.WriteHTML),
	)
}

// replaceFile leaves the old content in place unless the new one is complete.
func replaceFile(path string, write func(io.Writer) error) error {
	var content bytes.Buffer
	if err := write(&content); err != nil {
		return err
	}
	if err := os.WriteFile(path+".new", content.Bytes(), 0o644); err != nil {
		return err
	}
	return os.Rename(path+".new", path)
}

// WriteJSON writes a result file.
func (r *Run) WriteJSON(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", " ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(r)
}

// WriteSummary writes the table of suites and the results that need attention, for a terminal.
func (r *Run) WriteSummary(w io.Writer) {
	fmt.Fprintf(w, "%s, %s, driver %s\n\n", r.Setup.Platform, r.Setup.Device, r.Setup.Driver)
	rows := append(r.Suites(), r.Total())
	width := 0
	for _, suite := range rows {
		width = max(width, len(suite.Name))
	}
	fmt.Fprintf(w, "%-*s %7s", width, "Suite", "tests")
	for _, status := range Statuses {
		fmt.Fprintf(w, " %7s", status)
	}
	fmt.Fprintf(w, " %8s\n", "seconds")
	for _, suite := range rows {
		fmt.Fprintf(w, "%-*s %7d", width, suite.Name, suite.Total())
		for _, status := range Statuses {
			fmt.Fprintf(w, " %7d", suite.Of(status))
		}
		fmt.Fprintf(w, " %8.0f\n", suite.Seconds)
	}
	title := "Failures"
	if r.Judged {
		title = "Regressions"
	}
	writeList(w, "Passed against expectation", r.Fixes())
	writeList(w, title, r.Problems())
	fmt.Fprintf(w, "\n%s\n", r.Verdict())
}

func writeList(w io.Writer, title string, results []Result) {
	if len(results) > 0 {
		fmt.Fprintf(w, "\n%s:\n", title)
	}
	for _, result := range results {
		fmt.Fprintf(w, "  %s\n", result)
		if result.TestFault != "" {
			fmt.Fprintf(w, "          The test is at fault: %s.\n", result.TestFault)
		}
	}
}

// String returns the result as one line.
func (r Result) String() string {
	line := fmt.Sprintf("%-7s %s", r.Status, r.ID())
	if r.Reason != "" {
		line += " (" + r.Reason + ")"
	}
	return line
}

// Verdict sums the run up in a line.
func (r *Run) Verdict() string {
	total := r.Total()
	failed := fmt.Sprintf("%d failed", total.Failures())
	if explained := r.where(func(result Result) bool { return result.TestFault != "" }); len(explained) > 0 {
		failed += fmt.Sprintf(" (%d by a fault of the test)", len(explained))
	}
	parts := []string{fmt.Sprintf("%d passed, %s, %d skipped", total.Pass, failed, total.Skip)}
	if r.Judged {
		parts = append(parts, fmt.Sprintf("regressions: %d", len(r.Problems())))
	}
	if r.NotRun > 0 {
		parts = append(parts, fmt.Sprintf("interrupted with %d not run", r.NotRun))
	}
	return strings.Join(parts, "; ")
}
