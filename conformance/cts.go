package conformance

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"scoria/tools/child"
)

const (
	ctsPrefix     = "test_"
	ctsResultFile = "result.json"
	listLimit     = time.Minute
)

// FindCTS returns the tests of the CTS programs in and below dir. A suite is named after its
// program: test_basic is "basic". Listing tests needs no OpenCL device.
func FindCTS(ctx context.Context, dir string) ([]Test, error) {
	programs, err := ctsPrograms(dir)
	if err != nil {
		return nil, err
	}
	if len(programs) == 0 {
		return nil, fmt.Errorf("no tests in %s: expected a built OpenCL-CTS, with programs such as test_conformance/basic/test_basic", dir)
	}
	var tests []Test
	for suite, program := range programs {
		names, err := listCTS(ctx, program)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			args := append([]string{program}, ctsArguments(suite, name)...)
			tests = append(tests, Test{Suite: suite, Name: name, Dir: filepath.Dir(program), Args: args, protocol: cts{}})
		}
	}
	return sorted(tests), nil
}

// ctsArguments returns what makes a program run one test. Two of them parse arguments in their own
// way, and given only the name would run the wrong tests, or none and still pass.
func ctsArguments(suite, name string) []string {
	switch suite {
	case "conversions": // takes its one test's name for that of a conversion
		return nil
	case "non_uniform_work_group": // drops its first argument
		return []string{"all", name}
	}
	return []string{name}
}

func ctsPrograms(dir string) (map[string]string, error) {
	root, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	programs := map[string]string{}
	// The slash makes the walk enter a root that is a symbolic link.
	return programs, filepath.WalkDir(root+"/", func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		suite, ok := strings.CutPrefix(entry.Name(), ctsPrefix)
		if !ok || filepath.Ext(suite) != "" || programs[suite] != "" {
			return nil
		}
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Mode()&0o111 != 0 {
			programs[suite] = path
		}
		return nil
	})
}

func listCTS(ctx context.Context, program string) ([]string, error) {
	var output bytes.Buffer
	outcome, err := child.Run(ctx, child.Spec{Args: []string{program, "--list"}, Dir: filepath.Dir(program), Stdout: &output, Timeout: listLimit})
	if err != nil {
		return nil, err
	}
	var names []string
	for line := range strings.Lines(output.String()) {
		if words := strings.Fields(line); len(words) == 1 && line[0] == '\t' {
			names = append(names, words[0])
		}
	}
	if !outcome.OK() || len(names) == 0 {
		return nil, fmt.Errorf("%s --list names no tests (%s)\n%s", program, outcome.Reason, outcome.Log)
	}
	return names, nil
}

// CTSCommit returns the commit of the sources that dir was built from, or "" if it cannot be told.
func CTSCommit(dir string) string {
	for _, candidate := range []string{dir, filepath.Join(dir, "..")} {
		cache, _ := os.ReadFile(filepath.Join(candidate, "CMakeCache.txt"))
		if _, rest, ok := strings.Cut(string(cache), "\nCMAKE_HOME_DIRECTORY:INTERNAL="); ok {
			sources, _, _ := strings.Cut(rest, "\n")
			commit, _ := exec.Command("git", "--git-dir", filepath.Join(sources, ".git"), "rev-parse", "--short=8", "HEAD").Output()
			return strings.TrimSpace(string(commit))
		}
	}
	return ""
}

// cts is the protocol of the CTS harness, which writes its verdicts to a file.
type cts struct{}

func (cts) withOptions(t Test, options []string) []string {
	if t.Suite == "c11_atomics" { // reads its own options from the end
		return slices.Concat(t.Args, options)
	}
	// Options go first: the harness reads a last argument that is a number as a count of elements.
	return slices.Insert(slices.Clone(t.Args), 1, options...)
}

func (cts) env(scratch string) []string {
	return []string{"CL_CONFORMANCE_RESULTS_FILENAME=" + filepath.Join(scratch, ctsResultFile)}
}

func (cts) verdict(t Test, outcome child.Outcome, scratch string) (Status, string) {
	data, err := os.ReadFile(filepath.Join(scratch, ctsResultFile))
	if err != nil {
		return noVerdict(outcome, "no result file")
	}
	var file struct{ Results map[string]Status }
	if json.Unmarshal(data, &file) != nil {
		return Fail, "the result file is unreadable"
	}
	name, _, _ := strings.Cut(t.Name, ":")
	switch status := file.Results[name]; status {
	case Pass:
		if feature := absentFeature(t, outcome.Log); feature != "" && outcome.OK() {
			return Skip, "passed without testing: no " + feature
		}
		return confirmed(Pass, outcome)
	case Skip:
		return confirmed(Skip, outcome)
	case "":
		return Fail, "the result file does not mention the test"
	}
	return Fail, ""
}
