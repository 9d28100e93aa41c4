package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const oneSkip = `{"Action":"output","Package":"p","Test":"TestA","Output":"quiet\n"}
{"Action":"pass","Package":"p","Test":"TestA"}
{"Action":"output","Package":"p","Test":"TestB/half","Output":"    b_test.go:3: the device lacks half\n"}
{"Action":"skip","Package":"p","Test":"TestB/half"}
{"Action":"skip","Package":"no/tests"}
`

func TestVerdicts(t *testing.T) {
	for _, c := range []struct{ list, events, script, problem string }{
		{"all TestB lacks half", oneSkip, "", ""},
		{"# why\nother,small Test*/h* lacks half", oneSkip, "", ""},
		{"", oneSkip, "", "TestB/half"},
		{"other TestB lacks half", oneSkip, "", "TestB/half"},
		{"all TestC lacks half", oneSkip, "", "TestB/half"},
		{"all TestB/double lacks half", oneSkip, "", "TestB/half"},
		{"all TestB lacks double", oneSkip, "", "TestB/half"},
		{"all TestB lacks half", oneSkip, "exit 1", "exit status 1"},
		{"all TestB", oneSkip, "", "line 1"},
		{"", "", "", "no test passed"},
		{"", "ok p\n", "", "does not print"},
	} {
		path := filepath.Join(t.TempDir(), "list")
		require.NoError(t, os.WriteFile(path, []byte(c.list), 0o600))
		err := run(path, "small", []string{"sh", "-c", `printf %s "$0"; ` + c.script, c.events})
		if c.problem == "" {
			assert.NoError(t, err, c.list)
		} else {
			assert.ErrorContains(t, err, c.problem, c.list)
		}
	}
}

func TestOnlyFailuresAreShown(t *testing.T) {
	var shown strings.Builder
	_, err := readEvents(strings.NewReader(oneSkip+`
{"Action":"build-output","Output":"a.go:1: wrong\n"}
{"Action":"output","Package":"p","Test":"TestC","Output":"not equal\n"}
{"Action":"fail","Package":"p","Test":"TestC"}
{"Action":"output","Package":"p","Test":"TestD","Output":"SIGSEGV\n"}
{"Action":"output","Package":"p","Output":"FAIL p\n"}
{"Action":"fail","Package":"p"}`), &shown)
	require.NoError(t, err)
	assert.Equal(t, "a.go:1: wrong\nnot equal\n--- UNFINISHED: TestD\nSIGSEGV\nFAIL p\n", shown.String())
}
