package conformance

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func someTests() []Test {
	var tests []Test
	for id := range strings.FieldsSeq("api/one api/two basic/load basic/store images/2D") {
		suite, name, _ := strings.Cut(id, "/")
		tests = append(tests, Test{Suite: suite, Name: name, Args: []string{suite, name}, protocol: cts{}})
	}
	return tests
}

func TestSubsetRules(t *testing.T) {
	subset, err := parseSubset("# comment\n* -w\n!basic/s*\n!api\napi/two -x\nimages:pitches -y\n")
	require.NoError(t, err)
	commands := map[string]string{}
	for _, test := range subset.Apply(someTests()) {
		commands[test.ID()] = Quote(test.Args...)
	}
	assert.Equal(t, map[string]string{
		"api/two":           "api -x two",
		"basic/load":        "basic -w load",
		"images/2D":         "images -w 2D",
		"images/2D:pitches": "images -y pitches 2D",
	}, commands)
}

func TestOptionsThatDependOnTheDevice(t *testing.T) {
	subset, err := parseSubset("api/two cl_a?-a cl_b?-b\nbasic/load cl_b?\nimages cl_a?\n")
	require.NoError(t, err)
	var commands []string
	for _, test := range ForDevice(subset.Apply(someTests()), []string{"cl_a"}) {
		commands = append(commands, Quote(test.Args...))
	}
	assert.Equal(t, []string{"api -a two", "images 2D"}, commands)
}

func TestBuiltInSubsetsLoad(t *testing.T) {
	for _, name := range SubsetNames {
		subset, err := LoadSubset(name)
		require.NoError(t, err)
		assert.NotEmpty(t, subset.rules)
	}
	_, err := LoadSubset("brief")
	assert.ErrorContains(t, err, "smoke, quick, wimpy, full")
}

func TestFilter(t *testing.T) {
	got, err := Filter(someTests(), []string{"api", "*/?????"}, []string{"*/one"})
	require.NoError(t, err)
	assert.Equal(t, []string{"api/two", "basic/store"}, ids(got))

	_, err = Filter(someTests(), []string{"api", "basics"}, nil)
	assert.ErrorContains(t, err, `no test matches "basics"`)
	_, err = Filter(someTests(), []string{"api/["}, nil)
	assert.ErrorContains(t, err, "syntax error")
}

func TestShardsCoverEachTestOnce(t *testing.T) {
	var all []string
	for _, spec := range []string{"1/3", "2/3", "3/3"} {
		part, err := Shard(someTests(), spec)
		require.NoError(t, err)
		assert.NotEmpty(t, part)
		all = append(all, ids(part)...)
	}
	assert.ElementsMatch(t, ids(someTests()), all)
	for _, spec := range []string{"0/3", "4/3", "1/0", "1", "a/b", "1/2/3", ""} {
		_, err := Shard(someTests(), spec)
		assert.Error(t, err, spec)
	}
}
