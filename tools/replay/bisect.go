package replay

import (
	"errors"
	"maps"
	"slices"
)

// A Finding is a change of features that gives another result.
type Finding struct {
	// Switches are as SCORIA_FEATURES takes them.
	Switches []string `json:"switches"`
	Result
}

// A Search looks for the features and passes that a result depends on.
type Search struct {
	// Current has the state of each name that may be switched, and Captured the states in the capture.
	Current, Captured map[string]bool
	// Baseline is the result with nothing switched.
	Baseline Result
	// Try replays with some switches. Its error ends the search.
	Try func(switches []string) (Result, error)
}

// Bisect returns each single switch that changes the baseline. If that differs from the capture and none of them
// puts it right, it adds a set of the captured states that does, if there is one.
func (s *Search) Bisect() ([]Finding, error) {
	again, err := s.Try(nil)
	if err != nil {
		return nil, err
	}
	if !again.sameAs(s.Baseline) {
		return nil, errors.New("two replays with the same features gave different results: the kernel may have a race, or read memory that it has not set")
	}
	var all, restoring []string
	for _, name := range slices.Sorted(maps.Keys(s.Current)) {
		flip := "+" + name
		if s.Current[name] {
			flip = "-" + name
		}
		all = append(all, flip)
		if was, known := s.Captured[name]; known && was != s.Current[name] {
			restoring = append(restoring, flip)
		}
	}
	findings, err := s.halve(all)
	if err != nil || s.Baseline.Matches() || len(restoring) < 2 || slices.ContainsFunc(findings, Finding.Matches) {
		return findings, err
	}
	together, err := s.shrink(restoring)
	return append(findings, together...), err
}

// halve clears a group of switches with one replay if together they change nothing.
func (s *Search) halve(group []string) ([]Finding, error) {
	result, err := s.Try(group)
	switch {
	case err != nil || result.sameAs(s.Baseline):
		return nil, err
	case len(group) <= 1:
		return []Finding{{group, result}}, nil
	}
	first, err := s.halve(group[:len(group)/2])
	if err != nil {
		return nil, err
	}
	second, err := s.halve(group[len(group)/2:])
	return append(first, second...), err
}

// shrink returns the switches without which the replay does not match, or nothing if it does not with all of them.
func (s *Search) shrink(needed []string) ([]Finding, error) {
	if result, err := s.Try(needed); err != nil || !result.Matches() {
		return nil, err
	}
	for i := len(needed) - 1; i >= 0; i-- {
		fewer := slices.Delete(slices.Clone(needed), i, i+1)
		result, err := s.Try(fewer)
		if err != nil {
			return nil, err
		}
		if result.Matches() {
			needed = fewer
		}
	}
	return []Finding{{Switches: needed}}, nil
}
