package conformance

import (
	"fmt"
	"os"
	"slices"
	"strings"
)

// A Change is how a result differs from what was expected.
type Change string

// The changes.
const (
	// Regressed is any unexpected status but a pass. That includes a skip, which may be a lost feature.
	Regressed Change = "regressed"
	// Fixed is an unexpected pass.
	Fixed Change = "fixed"
)

// Expectations say which tests do not pass, and why. All others are expected to.
type Expectations struct {
	entries []expectation
}

type expectation struct {
	covers   func(Result) bool
	statuses []Status
	reason   string
}

// ReadExpectations reads a file of lines "STATUS[,STATUS...] PATTERN REASON".
// The last line that matches a test applies.
func ReadExpectations(path string) (*Expectations, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var all Expectations
	for number, words := range contentLines(string(text)) {
		entry, err := parseExpectation(words)
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", path, number, err)
		}
		all.entries = append(all.entries, entry)
	}
	return &all, nil
}

func parseExpectation(words []string) (expectation, error) {
	if len(words) < 3 {
		return expectation{}, fmt.Errorf("want a status, a pattern and a reason, not %q", strings.Join(words, " "))
	}
	pattern, err := ParsePattern(words[1])
	if err != nil {
		return expectation{}, err
	}
	entry := expectation{
		covers: func(r Result) bool { return pattern.matches(r.Suite, r.Name) },
		reason: strings.Join(words[2:], " "),
	}
	for name := range strings.SplitSeq(words[0], ",") {
		if !slices.Contains(Statuses, Status(name)) {
			return expectation{}, fmt.Errorf("unknown status %q", name)
		}
		entry.statuses = append(entry.statuses, Status(name))
	}
	return entry, nil
}

// Baseline expects of each test what it did in an earlier run.
func Baseline(earlier *Run) *Expectations {
	var all Expectations
	for _, old := range earlier.Results {
		if old.Status != Pass {
			covers := func(r Result) bool { return r.Suite == old.Suite && r.Name == old.Name }
			all.entries = append(all.entries, expectation{covers, []Status{old.Status}, "as in the baseline"})
		}
	}
	return &all
}

func (e *Expectations) of(result Result) expectation {
	for _, entry := range slices.Backward(e.entries) {
		if entry.covers(result) {
			return entry
		}
	}
	return expectation{statuses: []Status{Pass}}
}

// Judge explains the failures that are their tests' own, and marks each result that differs from its expectation. With nil it marks none.
func (r *Run) Judge(expectations *Expectations) {
	r.Judged = expectations != nil
	for i := range r.Results {
		result := &r.Results[i]
		result.Change, result.Expected = "", ""
		result.TestFault = ownFault(*result)
		if expectations == nil {
			continue
		}
		switch want := expectations.of(*result); {
		case !slices.Contains(want.statuses, result.Status) && result.Status == Pass:
			result.Change = Fixed
		case !slices.Contains(want.statuses, result.Status):
			result.Change = Regressed
		case result.Status != Pass:
			result.Expected = want.reason
		}
	}
}

// Problems returns the results that make the run unsuccessful: its regressions if it was judged,
// and otherwise its failures.
func (r *Run) Problems() []Result {
	return r.where(func(result Result) bool {
		return result.Change == Regressed || !r.Judged && result.Status.Failed()
	})
}

// Fixes returns the unexpected passes.
func (r *Run) Fixes() []Result {
	return r.where(func(result Result) bool { return result.Change == Fixed })
}

func (r *Run) where(keep func(Result) bool) []Result {
	return slices.DeleteFunc(slices.Clone(r.Results), func(result Result) bool { return !keep(result) })
}

// OK reports whether the run is complete and has no problems.
func (r *Run) OK() bool { return r.NotRun == 0 && len(r.Problems()) == 0 }
