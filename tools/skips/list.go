package main

import (
	"fmt"
	"path"
	"slices"
	"strings"
)

// list is the skips that one configuration expects.
type list []expectation

// expectation covers a test, and its subtests, that skips with a message.
type expectation struct{ pattern, message string }

// parseList reads lines of "CONFIGURATION[,CONFIGURATION...] TEST MESSAGE". The configuration "all" stands for each.
func parseList(text, configuration string) (list, error) {
	var expected list
	for i, line := range strings.Split(text, "\n") {
		words := strings.Fields(line)
		if len(words) == 0 || strings.HasPrefix(words[0], "#") {
			continue
		}
		if len(words) < 3 {
			return nil, fmt.Errorf("line %d: want configurations, a test and its message", i+1)
		}
		if _, err := path.Match(words[1], ""); err != nil {
			return nil, fmt.Errorf("line %d: %w", i+1, err)
		}
		if words[0] == "all" || slices.Contains(strings.Split(words[0], ","), configuration) {
			expected = append(expected, expectation{words[1], strings.Join(words[2:], " ")})
		}
	}
	return expected, nil
}

func (l list) covers(s skip) bool {
	return slices.ContainsFunc(l, func(e expectation) bool { return e.names(s.test) && strings.Contains(s.output, e.message) })
}

// names reports whether the pattern matches a test or one of its parents.
func (e expectation) names(test string) bool {
	levels := strings.Split(test, "/")
	depth := min(strings.Count(e.pattern, "/")+1, len(levels))
	matched, _ := path.Match(e.pattern, strings.Join(levels[:depth], "/"))
	return matched
}
