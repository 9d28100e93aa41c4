package conformance

import (
	"bytes"
	"encoding/xml"
	"html"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestMarkupInLogsStaysText(t *testing.T) {
	const markup = `</pre><script>alert("x")</script> ]]> &amp; <!-- </testcase>`
	run := runOf()
	run.Setup.Device = markup
	run.Results = []Result{runScript(t, time.Minute, "echo '"+markup+`'; printf '\0\033\377'; report fail`)}
	run.Results[0].Name = markup
	dir := t.TempDir()
	require.NoError(t, run.Save(dir))

	page, err := os.ReadFile(filepath.Join(dir, "results.html"))
	require.NoError(t, err)
	assert.Equal(t, 1, strings.Count(string(page), "<script>"), "only the page's own script")
	assert.NotContains(t, string(page), "<!--")
	assert.Contains(t, html.UnescapeString(string(page)), "<pre>"+markup)
	assert.NotRegexp(t, `src=|<link|https?:`, string(page), "the page needs no other file")

	junit, err := os.ReadFile(filepath.Join(dir, "results.xml"))
	require.NoError(t, err)
	cases := parseJUnit(t, junit)[0].Cases
	assert.Equal(t, markup, cases[0].Name)
	assert.Contains(t, cases[0].Log, markup)

	again, err := ReadRun(filepath.Join(dir, "results.json"))
	require.NoError(t, err)
	assert.Equal(t, run, again)
}

func parseJUnit(t *testing.T, data []byte) []junitSuite {
	t.Helper()
	var document struct {
		Suites []junitSuite `xml:"testsuite"`
	}
	require.NoError(t, xml.Unmarshal(data, &document))
	return document.Suites
}

func TestExpectations(t *testing.T) {
	expectations, err := ReadExpectations(writeFile(t, `
		fail s/known* the driver rounds badly
		pass,timeout s/slow* near the limit
		skip s/absent no such feature`))
	require.NoError(t, err)
	run := runOf("fail s/known", "crash s/known-worse", "pass s/known-fixed", "pass s/slow", "timeout s/slower",
		"skip s/absent", "skip s/lost", "fail s/new", "pass s/fine")
	assert.Len(t, run.Problems(), 4, "without expectations, every failure counts and no skip does")

	run.Judge(expectations)
	assert.Equal(t, []string{"s/known-worse", "s/lost", "s/new"}, ids(run.Problems()))
	assert.Equal(t, []string{"s/known-fixed"}, ids(run.Fixes()))
	assert.Equal(t, "the driver rounds badly", run.Results[0].Expected)
	assert.False(t, run.OK())

	var junit bytes.Buffer
	require.NoError(t, run.WriteJUnit(&junit))
	suite := parseJUnit(t, junit.Bytes())[0]
	assert.Equal(t, [4]int{9, 2, 1, 3}, [4]int{suite.Tests, suite.Failures, suite.Errors, suite.Skipped})
}

func TestBadExpectations(t *testing.T) {
	for text, want := range map[string]string{
		"\nfail s/test":   ":2: want a status, a pattern and a reason",
		"bad s/test why":  `:1: unknown status "bad"`,
		"fail s/[ why so": ":1: \"s/[\": syntax error",
	} {
		_, err := ReadExpectations(writeFile(t, text))
		assert.ErrorContains(t, err, want)
	}
}

func TestBaseline(t *testing.T) {
	earlier := runOf("pass s/a", "fail s/b", "fail s/c", "pass s/gone")
	run := runOf("pass s/a", "fail s/b", "pass s/c")
	run.Judge(Baseline(earlier))
	assert.True(t, run.OK())
	run.NotRun = 1
	assert.False(t, run.OK(), "an interrupted run is no success")

	run = runOf("skip s/a", "fail s/b", "fail s/b:variant")
	run.Judge(Baseline(earlier))
	assert.Equal(t, []string{"s/a", "s/b:variant"}, ids(run.Problems()))
}

func TestMerging(t *testing.T) {
	save := func(run *Run) string {
		var text bytes.Buffer
		require.NoError(t, run.WriteJSON(&text))
		return writeFile(t, text.String())
	}
	first := save(runOf("pass s/b"))
	merged, err := ReadRuns([]string{first, save(runOf("fail s/a"))}, false)
	require.NoError(t, err)
	assert.Equal(t, []string{"s/a", "s/b"}, ids(merged.Results))

	other, newer := runOf("pass s/c"), runOf()
	other.Setup.Device, newer.Format = "another", FormatVersion+1
	for path, want := range map[string]string{
		first:                 "both runs have s/b",
		save(other):           "tested different things",
		save(newer):           "has format 2",
		save(runOf("ok s/d")): "unknown status",
		writeFile(t, "{"):     "not a result file",
	} {
		_, err := ReadRuns([]string{first, path}, false)
		assert.ErrorContains(t, err, want)
	}

	old, retried := runOf("pass s/a", "fail s/b"), runOf("pass s/b")
	old.Setup.Build, retried.Setup.Build = "old", "new"
	merged, err = ReadRuns([]string{save(old), save(retried)}, true)
	require.NoError(t, err)
	assert.Equal(t, "new", merged.Setup.Build)
	assert.Equal(t, []Result{{Suite: "s", Name: "a", Status: Pass, Build: "old"}, {Suite: "s", Name: "b", Status: Pass}}, merged.Results)
	_, err = ReadRuns([]string{first, save(other)}, true)
	assert.ErrorContains(t, err, "tested different things")
}
