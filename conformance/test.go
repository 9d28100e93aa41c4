// Package conformance runs the Khronos OpenCL CTS and piglit against an OpenCL driver, one process
// per test, and reports and compares the results.
//
// [FindCTS] and [FindPiglit] discover tests; a [Subset], [Filter] and [Shard] choose among them;
// a [Runner] runs them, keeping a [Journal]; a [Run] holds the results, is judged by [Expectations]
// and writes itself in each format.
package conformance

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"scoria/tools/child"
)

// A Test is one process to run.
type Test struct {
	Suite string
	Name  string // ends in ":ARGUMENT" for a variant
	Dir   string
	Args  []string // the program and its arguments

	protocol protocol
}

// A protocol is how a family of tests takes options and gives its verdict.
type protocol interface {
	// withOptions returns the command line of t with a subset's options.
	withOptions(t Test, options []string) []string
	// env returns variables for a test that may write to the folder scratch.
	env(scratch string) []string
	// verdict judges a process that exited by itself.
	verdict(t Test, outcome child.Outcome, scratch string) (status Status, reason string)
}

// ID returns "suite/name", which patterns and expectations match.
func (t Test) ID() string { return t.Suite + "/" + t.Name }

// commandLine returns a shell command that repeats the test, for people to read and paste.
func (t Test) commandLine(env []string) string {
	words := []string{"cd", Quote(t.Dir), "&&"}
	for _, variable := range env {
		name, value, _ := strings.Cut(variable, "=")
		words = append(words, name+"="+Quote(value))
	}
	return strings.Join(append(words, Quote(t.Args...)), " ")
}

var plainWord = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

// Quote joins words so that a shell reads them back unchanged.
func Quote(words ...string) string {
	quoted := slices.Clone(words)
	for i, word := range words {
		if !plainWord.MatchString(word) {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}

// A Pattern is "SUITE" or "SUITE/TEST", with the wildcards of [path.Match].
type Pattern struct {
	suite, name string
}

// ParsePattern checks a pattern.
func ParsePattern(text string) (Pattern, error) {
	if _, err := path.Match(text, ""); err != nil {
		return Pattern{}, fmt.Errorf("%q: %w", text, err)
	}
	suite, name, _ := strings.Cut(text, "/")
	return Pattern{suite, name}, nil
}

// matches reports whether p covers a test. A name covers its variants too.
func (p Pattern) matches(suite, name string) bool {
	glob := func(pattern, s string) bool {
		ok, err := path.Match(pattern, s)
		return ok && err == nil
	}
	base, _, _ := strings.Cut(name, ":")
	return glob(p.suite, suite) && (p.name == "" || glob(p.name, name) || glob(p.name, base))
}
