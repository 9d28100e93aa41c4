// Record publishes conformance runs: it copies their results to conformance/results, without logs or
// paths, and rewrites the table of docs/conformance.md. It runs in the top folder of the checkout.
//
// Usage: record NAME=RESULTS.json...
package main

import (
	"bytes"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"scoria/conformance"
)

const (
	resultsDir = "conformance/results"
	peerFile   = resultsDir + "/clvk.txt"
	page       = "docs/conformance.md"
	begin, end = "<!-- begin results -->\n", "<!-- end results -->\n"
)

func main() {
	log.SetFlags(0)
	if err := record(os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

func record(args []string) error {
	if len(args) == 0 {
		return errors.New("name each run, as in piglit=results.json")
	}
	peer, err := readPeer()
	if err != nil {
		return err
	}
	var tables bytes.Buffer
	unexplained := 0
	for _, arg := range args {
		name, path, _ := strings.Cut(arg, "=")
		run, err := publish(path, filepath.Join(resultsDir, name+".json"))
		if err != nil {
			return err
		}
		writeTable(&tables, name, run, peer)
		unexplained += len(run.Problems())
	}
	if err := replaceTables(tables.String()); err != nil {
		return err
	}
	if unexplained > 0 {
		return fmt.Errorf("recorded, but %d results are regressions or lack a reason in the expectations", unexplained)
	}
	return nil
}

var localPath = regexp.MustCompile(`(--cts|--piglit-dir|--icd|--out|-o)[ =]('[^']*'|\S+)`)

func publish(from, to string) (*conformance.Run, error) {
	run, err := conformance.ReadRun(from)
	if err != nil {
		return nil, err
	}
	if run.NotRun > 0 {
		return nil, fmt.Errorf("%s is of an unfinished run", from)
	}
	for i, command := range run.Commands {
		run.Commands[i] = localPath.ReplaceAllString(command, "$1 DIR")
	}
	for i := range run.Results {
		run.Results[i].Command, run.Results[i].Log = "", ""
	}
	var text bytes.Buffer
	if err := run.WriteJSON(&text); err != nil {
		return nil, err
	}
	return run, os.WriteFile(to, text.Bytes(), 0o644)
}

// readPeer returns clvk's figures by suite.
func readPeer() (map[string]string, error) {
	text, err := os.ReadFile(peerFile)
	figures := map[string]string{}
	for line := range strings.Lines(string(text)) {
		if words := strings.Fields(line); len(words) > 1 && words[0] != "#" {
			figures[words[0]] = strings.Join(words[1:], " / ")
		}
	}
	return figures, err
}

func writeTable(w *bytes.Buffer, name string, run *conformance.Run, peer map[string]string) {
	if len(run.Commands) == 1 {
		fmt.Fprintf(w, "\n`%s`\n\n", run.Commands[0])
	} else {
		fmt.Fprintf(w, "\n[%s.json](../%s/%[1]s.json) merges %[3]d runs, and has their commands.\n\n", name, resultsDir, len(run.Commands))
	}
	fmt.Fprintf(w, "%s; driver %s", run.Setup.Device, run.Setup.Driver)
	if run.Setup.CTSCommit != "" {
		fmt.Fprintf(w, "; CTS %s", run.Setup.CTSCommit)
	}
	w.WriteString(".\n\n| Suite | tests | pass | fail | crash | timeout | skip | clvk: pass / not / skip |\n|---|--:|--:|--:|--:|--:|--:|--:|\n")
	suites := run.Suites()
	if len(suites) > 1 {
		suites = append(suites, run.Total())
	}
	for _, suite := range suites {
		fmt.Fprintf(w, "| %s | %d |", suite.Name, suite.Total())
		for _, status := range conformance.Statuses {
			if n := suite.Of(status); n > 0 {
				fmt.Fprintf(w, " %d", n)
			}
			w.WriteString(" |")
		}
		fmt.Fprintf(w, " %s |\n", peer[suite.Name])
	}
}

func replaceTables(tables string) error {
	text, err := os.ReadFile(page)
	if err != nil {
		return err
	}
	before, rest, _ := strings.Cut(string(text), begin)
	_, after, ok := strings.Cut(rest, end)
	if !ok {
		return fmt.Errorf("%s lacks the marks around its results", page)
	}
	return os.WriteFile(page, []byte(before+begin+tables+"\n"+end+after), 0o644)
}
