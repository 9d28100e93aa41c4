package main

import (
	_ "embed"
	"fmt"
	"strings"
)

//go:embed known.txt
var knownText string

// isKnown reports whether known.txt lists a program by its name, or its refusal by a part of the message.
func isKnown(p *program, problem string) bool {
	for line := range strings.Lines(knownText) {
		entry := strings.TrimSpace(line)
		if entry == "" || strings.HasPrefix(entry, "#") {
			continue
		}
		if entry == p.name || strings.HasPrefix(problem, refusedPrefix) && strings.Contains(problem, entry) {
			return true
		}
	}
	return false
}

// tally counts what became of the programs.
type tally struct {
	passed, unfit, known, failed int
	// retry names the fit programs that did not pass.
	retry []string
}

func (t *tally) add(p *program, problem string) {
	switch {
	case problem == "":
		t.passed++
		return
	case p.unfit || strings.HasPrefix(problem, refusedPrefix) && strings.Contains(problem, "recursi"):
		// OpenCL C forbids recursion, which clang does not look for.
		t.unfit++
		return
	case isKnown(p, problem):
		t.known++
		fmt.Printf("known %s: %s\n", p.name, problem)
	default:
		t.failed++
		fmt.Printf("FAIL  %s: %s\n", p.name, problem)
	}
	t.retry = append(t.retry, p.name)
}

func (t *tally) summary() string {
	return fmt.Sprintf("%d passed, %d failed, %d listed in known.txt; %d more are not OpenCL C, or do not pass on the host",
		t.passed, t.failed, t.known, t.unfit)
}

func (t *tally) verdict() error {
	if t.failed > 0 {
		return fmt.Errorf("%d programs failed; their sources are in %s", t.failed, *folder)
	}
	return nil
}
