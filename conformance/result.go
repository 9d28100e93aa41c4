package conformance

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"
)

// FormatVersion is the version of result files and journals.
const FormatVersion = 1

// A Status is the outcome of a test.
type Status string

// The statuses.
const (
	Pass    Status = "pass"
	Fail    Status = "fail"
	Crash   Status = "crash"
	Timeout Status = "timeout"
	Skip    Status = "skip"
)

// Statuses lists all statuses, in the order of reports.
var Statuses = []Status{Pass, Fail, Crash, Timeout, Skip}

// Failed reports whether s is neither a pass nor a skip.
func (s Status) Failed() bool { return s != Pass && s != Skip }

// A Result is what one test did.
type Result struct {
	Suite      string  `json:"suite"`
	Name       string  `json:"name"`
	Status     Status  `json:"status"`
	Seconds    float64 `json:"seconds"`
	CPUSeconds float64 `json:"cpu_seconds"`
	Reason     string  `json:"reason,omitempty"`  // why the runner gave this status, if the test did not
	Command    string  `json:"command,omitempty"` // repeats the test in a shell
	Log        string  `json:"log,omitempty"`     // not kept for a pass
	Build      string  `json:"build,omitempty"`   // the library, if it was not that of the run's setup

	// These are set by [Run.Judge].
	Change   Change `json:"change,omitempty"`
	Expected string `json:"expected,omitempty"` // the reason given for not passing
	// TestFault explains a failure that is due to a known mistake in the test.
	TestFault string `json:"test_fault,omitempty"`
}

// ID returns "suite/name".
func (r Result) ID() string { return r.Suite + "/" + r.Name }

// A Setup says what was tested. Results can be resumed or merged only if theirs are equal.
type Setup struct {
	Platform  string `json:"platform"`
	Device    string `json:"device"`
	Driver    string `json:"driver"`
	Build     string `json:"build,omitempty"`    // a hash of the library
	Settings  string `json:"settings,omitempty"` // the SCORIA_ variables
	CTSCommit string `json:"cts_commit,omitempty"`
}

// A Run is a set of results: the content of a result file.
type Run struct {
	Format   int       `json:"format"`
	Setup    Setup     `json:"setup"`
	Commands []string  `json:"commands"` // one, unless runs were merged
	Started  time.Time `json:"started"`
	NotRun   int       `json:"not_run,omitempty"` // tests left when the run was interrupted
	Judged   bool      `json:"judged,omitempty"`  // whether it was compared with expectations
	Results  []Result  `json:"results"`
}

// ReadRun reads a result file.
func ReadRun(path string) (*Run, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var run Run
	if err := json.Unmarshal(data, &run); err != nil {
		return nil, fmt.Errorf("%s is not a result file: %w", path, err)
	}
	if run.Format != FormatVersion {
		return nil, fmt.Errorf("%s has format %d, but this tool reads format %d", path, run.Format, FormatVersion)
	}
	for _, result := range run.Results {
		if !slices.Contains(Statuses, result.Status) {
			return nil, fmt.Errorf("%s: %s has the unknown status %q", path, result.ID(), result.Status)
		}
	}
	run.sort()
	return &run, nil
}

// ReadRuns reads the result files of one or more shards, as one run. With update, they may
// be of different builds, and a later result of a test replaces an earlier one.
func ReadRuns(paths []string, update bool) (*Run, error) {
	merged, err := ReadRun(paths[0])
	if err != nil {
		return nil, err
	}
	for _, path := range paths[1:] {
		run, err := ReadRun(path)
		if err != nil {
			return nil, err
		}
		if update {
			merged.makeWayFor(run)
		}
		if err := merged.merge(run); err != nil {
			return nil, fmt.Errorf("cannot merge %s: %w", path, err)
		}
	}
	return merged, nil
}

// makeWayFor drops the results that later repeats, and marks the rest with their build if later's differs.
func (r *Run) makeWayFor(later *Run) {
	repeated := later.byID()
	r.Results = slices.DeleteFunc(r.Results, func(result Result) bool {
		_, ok := repeated[result.ID()]
		return ok
	})
	for i := range r.Results {
		build := &r.Results[i].Build
		if *build = cmp.Or(*build, r.Setup.Build); *build == later.Setup.Build {
			*build = ""
		}
	}
	r.Setup.Build = later.Setup.Build
}

func (r *Run) merge(other *Run) error {
	mine, theirs := r.Setup, other.Setup
	// A run of piglit alone has no CTS commit.
	mine.CTSCommit = cmp.Or(mine.CTSCommit, theirs.CTSCommit)
	theirs.CTSCommit = cmp.Or(theirs.CTSCommit, mine.CTSCommit)
	if mine != theirs {
		return fmt.Errorf("the runs tested different things: %+v and %+v", mine, theirs)
	}
	known := r.byID()
	for _, result := range other.Results {
		if _, ok := known[result.ID()]; ok {
			return errors.New("both runs have " + result.ID())
		}
	}
	r.Setup = mine
	r.Commands = append(r.Commands, other.Commands...)
	r.NotRun += other.NotRun
	r.Results = append(r.Results, other.Results...)
	r.sort()
	return nil
}

func (r *Run) byID() map[string]Result {
	results := make(map[string]Result, len(r.Results))
	for _, result := range r.Results {
		results[result.ID()] = result
	}
	return results
}

func (r *Run) sort() {
	slices.SortFunc(r.Results, func(a, b Result) int { return cmp.Or(cmp.Compare(a.Suite, b.Suite), cmp.Compare(a.Name, b.Name)) })
}

// Counts is the number of tests with each status.
type Counts struct {
	Pass, Fail, Crash, Timeout, Skip int
}

func (c *Counts) field(s Status) *int {
	switch s {
	case Pass:
		return &c.Pass
	case Crash:
		return &c.Crash
	case Timeout:
		return &c.Timeout
	case Skip:
		return &c.Skip
	}
	return &c.Fail
}

func (c *Counts) add(s Status) { *c.field(s)++ }

// Of returns the number of tests with status s.
func (c Counts) Of(s Status) int { return *c.field(s) }

// Failures returns the number of tests that failed in any way.
func (c Counts) Failures() int { return c.Fail + c.Crash + c.Timeout }

// Total returns the number of tests.
func (c Counts) Total() int { return c.Pass + c.Skip + c.Failures() }

// A Suite is the results that share a suite name.
type Suite struct {
	Name string
	Counts
	Seconds float64
	Results []Result
}

func (s *Suite) include(result Result) {
	s.add(result.Status)
	s.Seconds += result.Seconds
	s.Results = append(s.Results, result)
}

// Suites groups the results.
func (r *Run) Suites() []Suite {
	var suites []Suite
	for _, result := range r.Results {
		if len(suites) == 0 || suites[len(suites)-1].Name != result.Suite {
			suites = append(suites, Suite{Name: result.Suite})
		}
		suites[len(suites)-1].include(result)
	}
	return suites
}

// Total returns all results as one suite.
func (r *Run) Total() Suite {
	total := Suite{Name: "Total"}
	for _, result := range r.Results {
		total.include(result)
	}
	return total
}
