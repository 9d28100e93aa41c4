package conformance

import (
	"cmp"
	"embed"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// SubsetNames lists the built-in subsets, shortest first.
var SubsetNames = []string{"images", "smoke", "quick", "wimpy", "full"}

//go:embed subsets/*.txt
var subsetFiles embed.FS

// A Subset chooses tests and gives them options. Its text has one rule to a line, and a later rule
// overrides an earlier one:
//
//	PATTERN [OPTION...]          run these tests, with these options
//	PATTERN:VARIANT [OPTION...]  also run them with the option VARIANT, under the name "test:VARIANT"
//	!PATTERN                     leave these out
//
// An option EXTENSION?OPTION is given only on a device with that extension, and a bare
// EXTENSION? leaves the test out on others. [ForDevice] settles both.
type Subset struct {
	rules []rule
}

type rule struct {
	pattern Pattern
	exclude bool
	variant string
	options []string
}

// LoadSubset returns a built-in subset.
func LoadSubset(name string) (Subset, error) {
	text, err := subsetFiles.ReadFile("subsets/" + name + ".txt")
	if err != nil {
		return Subset{}, fmt.Errorf("no subset %q: choose one of %s", name, strings.Join(SubsetNames, ", "))
	}
	return parseSubset(string(text))
}

func parseSubset(text string) (Subset, error) {
	var subset Subset
	for number, words := range contentLines(text) {
		r := rule{options: words[1:]}
		pattern, exclude := strings.CutPrefix(words[0], "!")
		if r.exclude = exclude; !exclude {
			pattern, r.variant, _ = strings.Cut(pattern, ":")
		}
		var err error
		if r.pattern, err = ParsePattern(pattern); err != nil {
			return Subset{}, fmt.Errorf("line %d: %w", number, err)
		}
		subset.rules = append(subset.rules, r)
	}
	return subset, nil
}

// contentLines yields the number and the words of each line that is not blank or a comment.
func contentLines(text string) iter.Seq2[int, []string] {
	return func(yield func(int, []string) bool) {
		for i, line := range strings.Split(text, "\n") {
			if words := strings.Fields(line); len(words) > 0 && words[0][0] != '#' && !yield(i+1, words) {
				return
			}
		}
	}
}

// Apply returns the subset's choice of tests.
func (s Subset) Apply(tests []Test) []Test {
	chosen := map[string]Test{}
	for _, r := range s.rules {
		if r.exclude {
			maps.DeleteFunc(chosen, func(_ string, t Test) bool { return r.pattern.matches(t.Suite, t.Name) })
			continue
		}
		for _, t := range tests {
			if r.pattern.matches(t.Suite, t.Name) {
				t = r.configure(t)
				chosen[t.ID()] = t
			}
		}
	}
	return sorted(slices.Collect(maps.Values(chosen)))
}

func (r rule) configure(t Test) Test {
	options := r.options
	if r.variant != "" {
		t.Name += ":" + r.variant
		options = append(slices.Clip(options), r.variant)
	}
	t.Args = t.protocol.withOptions(t, options)
	return t
}

// ForDevice returns the tests that apply to a device, with the options that do.
func ForDevice(tests []Test, extensions []string) []Test {
	var settled []Test
	for _, t := range tests {
		args, applies := t.Args, true
		t.Args = nil
		for _, arg := range args {
			extension, option, conditional := strings.Cut(arg, "?")
			switch has := slices.Contains(extensions, extension); {
			case !conditional || !strings.HasPrefix(extension, "cl_"):
				t.Args = append(t.Args, arg)
			case option == "":
				applies = applies && has
			case has:
				t.Args = append(t.Args, option)
			}
		}
		if applies {
			settled = append(settled, t)
		}
	}
	return settled
}

func sorted(tests []Test) []Test {
	slices.SortFunc(tests, func(a, b Test) int { return cmp.Or(cmp.Compare(a.Suite, b.Suite), cmp.Compare(a.Name, b.Name)) })
	return tests
}

// Filter keeps the tests that match a pattern of include, or all if it is empty, and none of exclude.
// A pattern that matches nothing is an error, since it is most likely misspelt.
func Filter(tests []Test, include, exclude []string) ([]Test, error) {
	wanted, err := matching(tests, include)
	if err != nil {
		return nil, err
	}
	unwanted, err := matching(tests, exclude)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(slices.Clone(tests), func(t Test) bool {
		return len(include) > 0 && !wanted[t.ID()] || unwanted[t.ID()]
	}), nil
}

func matching(tests []Test, patterns []string) (map[string]bool, error) {
	ids := map[string]bool{}
	for _, text := range patterns {
		pattern, err := ParsePattern(text)
		if err != nil {
			return nil, err
		}
		found := false
		for _, t := range tests {
			if pattern.matches(t.Suite, t.Name) {
				ids[t.ID()], found = true, true
			}
		}
		if !found {
			return nil, fmt.Errorf("no test matches %q (--list shows the names)", text)
		}
	}
	return ids, nil
}

// Shard returns part i of n, given as "i/n" and counted from 1. Tests are dealt out in turn,
// which spreads the slow suites over all parts.
func Shard(tests []Test, spec string) ([]Test, error) {
	first, second, _ := strings.Cut(spec, "/")
	i, errI := strconv.Atoi(first)
	n, errN := strconv.Atoi(second)
	if errI != nil || errN != nil || i < 1 || i > n {
		return nil, fmt.Errorf("bad shard %q: want i/n with i from 1 to n", spec)
	}
	var part []Test
	for k, t := range tests {
		if k%n == i-1 {
			part = append(part, t)
		}
	}
	return part, nil
}
