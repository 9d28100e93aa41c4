package conformance

import (
	"compress/gzip"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"scoria/tools/child"
)

// PiglitSuite is the suite of all piglit tests. Their names are piglit's own.
const PiglitSuite = "piglit"

// DebianPiglit returns the folder that Debian's piglit package installs.
func DebianPiglit() string {
	if dirs, _ := filepath.Glob("/usr/lib/*-linux-*/piglit"); len(dirs) > 0 {
		return dirs[0]
	}
	return "/usr/lib/piglit"
}

// A piglitEntry is a test of a profile. Its option is a file or a command, written in Python.
type piglitEntry struct {
	Name    string `xml:"name,attr"`
	Options []struct {
		Name  string `xml:"name,attr"`
		Value string `xml:"value,attr"`
	} `xml:"option"`
}

// FindPiglit returns the tests of the cl profile of the piglit in dir.
func FindPiglit(dir string) ([]Test, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	entries, err := readProfile(filepath.Join(dir, "tests", "cl.xml.gz"))
	if err != nil {
		return nil, fmt.Errorf("no piglit tests in %s (Debian's package is piglit): %w", dir, err)
	}
	var tests []Test
	for _, entry := range entries {
		args := entry.command(dir)
		if args == nil {
			return nil, fmt.Errorf("piglit's profile has no command for %s", entry.Name)
		}
		// Without spaces, a name is one word in an expectations file and on a command line.
		name := strings.ReplaceAll(entry.Name, " ", "_")
		tests = append(tests, Test{Suite: PiglitSuite, Name: name, Dir: dir, Args: args, protocol: piglit{}})
	}
	return sorted(tests), nil
}

func readProfile(path string) ([]piglitEntry, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := gzip.NewReader(file)
	if err != nil {
		return nil, err
	}
	var profile struct {
		Tests []piglitEntry `xml:"Test"`
	}
	err = xml.NewDecoder(text).Decode(&profile)
	return profile.Tests, err
}

var pythonString = regexp.MustCompile(`'([^']*)'`)

func (e piglitEntry) command(dir string) []string {
	for _, option := range e.Options {
		var words []string
		for _, match := range pythonString.FindAllStringSubmatch(option.Value, -1) {
			words = append(words, match[1])
		}
		switch {
		case len(words) == 0:
		case option.Name == "filename":
			return []string{filepath.Join(dir, "bin", "cl-program-tester"), filepath.Join(dir, words[0])}
		case option.Name == "command":
			return append([]string{filepath.Join(dir, "bin", words[0])}, words[1:]...)
		}
	}
	return nil
}

// piglit is the protocol of piglit's tests, which print their verdicts.
type piglit struct{}

func (piglit) withOptions(t Test, options []string) []string { return slices.Concat(t.Args, options) }

func (piglit) env(string) []string { return nil }

func (piglit) verdict(_ Test, outcome child.Outcome, _ string) (Status, string) {
	for _, line := range slices.Backward(strings.Split(outcome.Log, "\n")) {
		var report struct{ Result Status }
		text, ok := strings.CutPrefix(line, "PIGLIT:")
		if !ok || json.Unmarshal([]byte(text), &report) != nil {
			continue
		}
		switch report.Result {
		case "":
		case Pass, Skip:
			return confirmed(report.Result, outcome)
		case Fail:
			return Fail, ""
		default:
			return Fail, "piglit's verdict is " + string(report.Result)
		}
	}
	return noVerdict(outcome, "no result line")
}
