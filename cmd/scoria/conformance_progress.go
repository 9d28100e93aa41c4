package main

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"scoria/conformance"
)

// newProgress returns a function that shows each result, and one to call at the end.
// A terminal gets a bar with the time left, below a line for each failure; a pipe gets a line for each test.
func newProgress(w io.Writer, total int) (show func(conformance.Result, int), finish func()) {
	if file, ok := w.(*os.File); !ok || !term.IsTerminal(int(file.Fd())) {
		return func(result conformance.Result, done int) {
			fmt.Fprintf(w, "[%d/%d] %s %.1fs\n", done, total, result, result.Seconds)
		}, func() {}
	}
	// The bar's own estimate follows the last few seconds, which one slow test upsets.
	bar := progressbar.NewOptions(total, progressbar.OptionSetWriter(w), progressbar.OptionShowCount(),
		progressbar.OptionSetWidth(30), progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false),
		progressbar.OptionSetRenderBlankState(true))
	start, failures := time.Now(), 0
	// A failure to draw is no reason to stop testing, so the bar's errors are dropped.
	clearBar := func() { _ = bar.Clear() }
	return func(result conformance.Result, done int) {
		if result.Status.Failed() {
			failures++
			clearBar()
			fmt.Fprintln(w, result)
		}
		left := time.Since(start) / time.Duration(done) * time.Duration(total-done)
		bar.Describe(fmt.Sprintf("%d failed, %v left", failures, left.Round(time.Second)))
		_ = bar.Set(done)
	}, clearBar
}
