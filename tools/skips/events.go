package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
)

// event is a line of `go test -json`.
type event struct{ Action, Package, Test, Output string }

// skip is a test that skipped, with all that it printed.
type skip struct{ pkg, test, output string }

// readEvents returns the skips of a run. It writes to w each package's verdict, and the output of what failed.
func readEvents(r io.Reader, w io.Writer) ([]skip, error) {
	var skips []skip
	// printed has the output of the running tests of each package. The package's own has an empty name.
	printed := map[string]map[string][]string{}
	passed := 0
	for decoder := json.NewDecoder(r); ; {
		var e event
		err := decoder.Decode(&e)
		switch {
		case errors.Is(err, io.EOF) && passed == 0:
			return skips, errors.New("no test passed")
		case errors.Is(err, io.EOF):
			return skips, nil
		case err != nil:
			return skips, fmt.Errorf("the command does not print what `go test -json` does: %w", err)
		}
		if printed[e.Package] == nil {
			printed[e.Package] = map[string][]string{}
		}
		running := printed[e.Package]
		lines := running[e.Test]
		switch e.Action {
		case "build-output":
			fmt.Fprint(w, e.Output)
		case "output":
			if !strings.HasPrefix(e.Output, "=== ") {
				running[e.Test] = append(lines, e.Output)
			}
		case "pass", "skip", "fail":
			delete(running, e.Test)
			switch {
			case e.Test == "":
				printPackage(w, e.Action, lines, running)
			case e.Action == "pass":
				passed++
			case e.Action == "skip":
				skips = append(skips, skip{e.Package, e.Test, strings.Join(lines, "")})
			default:
				fmt.Fprint(w, strings.Join(lines, ""))
			}
		}
	}
}

// printPackage ends a package. After a crash or a time-out, the cause is in the output of an unfinished test.
func printPackage(w io.Writer, verdict string, lines []string, unfinished map[string][]string) {
	if verdict != "fail" {
		fmt.Fprint(w, strings.Join(lines[max(len(lines)-1, 0):], ""))
		return
	}
	for _, test := range slices.Sorted(maps.Keys(unfinished)) {
		fmt.Fprintf(w, "--- UNFINISHED: %s\n%s", test, strings.Join(unfinished[test], ""))
	}
	fmt.Fprint(w, strings.Join(lines, ""))
}
