package openclc_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/compiler/openclc"
	"scoria/compiler/openclc/source"
)

var (
	// expectation matches the comments in testdata/check: ERROR or WARNING, and a part of the message.
	expectation = regexp.MustCompile(`// (ERROR|WARNING) (.*)`)
	diagnostic  = regexp.MustCompile(`(?m)^(?:input\.cl|<stdin>):(\d+):\d+: (?:fatal )?(error|warning): (.*)`)
)

type lineKind struct {
	line     int
	severity string
}

func diagnostics(t *testing.T, log string) map[lineKind]string {
	found := map[lineKind]string{}
	for _, m := range diagnostic.FindAllStringSubmatch(log, -1) {
		line, err := strconv.Atoi(m[1])
		require.NoError(t, err)
		found[lineKind{line, m[2]}] += m[3] + "\n"
	}
	return found
}

// forEachCheckFile gives each file, and the options that its first line may name.
func forEachCheckFile(t *testing.T, test func(t *testing.T, text string, options []string)) {
	paths, err := filepath.Glob("testdata/check/*.cl")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			content, err := os.ReadFile(path)
			require.NoError(t, err)
			first, _, _ := strings.Cut(string(content), "\n")
			_, options, _ := strings.Cut(first, "Options:")
			test(t, string(content), strings.Fields(options))
		})
	}
}

func TestDiagnostics(t *testing.T) {
	defer func(n int) { source.MaxErrors = n }(source.MaxErrors)
	source.MaxErrors = 1000
	forEachCheckFile(t, func(t *testing.T, text string, options []string) {
		m, log, err := openclc.Compile("input.cl", text, configure(options...))
		got := diagnostics(t, log)
		for i, line := range strings.Split(text, "\n") {
			if want := expectation.FindStringSubmatch(line); want != nil {
				key := lineKind{i + 1, strings.ToLower(want[1])}
				assert.Contains(t, got[key], want[2], "line %d", key.line)
				delete(got, key)
			}
		}
		assert.Empty(t, got, "unexpected diagnostics")
		if strings.Contains(text, "// ERROR") {
			require.ErrorIs(t, err, openclc.ErrFailed)
			return
		}
		require.NoError(t, err, log)
		bodies(t, m)
	})
}

// TestClangAgreesWithExpectations keeps the test files honest: clang refuses
// exactly the lines marked ERROR, and has something to say about those marked WARNING.
func TestClangAgreesWithExpectations(t *testing.T) {
	forEachCheckFile(t, func(t *testing.T, text string, options []string) {
		if strings.Contains(text, "clang refuses") {
			_, accepted := clang(t, text, options...)
			require.False(t, accepted)
			return
		}
		log, _ := clang(t, text, append(options, "-ferror-limit=0")...)
		got := diagnostics(t, log)
		for i, line := range strings.Split(text, "\n") {
			refusal := got[lineKind{i + 1, "error"}]
			assert.Equal(t, strings.Contains(line, "// ERROR"), refusal != "", "line %d: %s\n%s", i+1, line, refusal)
			if strings.Contains(line, "// WARNING") {
				assert.NotEmpty(t, got[lineKind{i + 1, "warning"}], "line %d: %s", i+1, line)
			}
		}
	})
}
