package trace

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/internal/settings"
)

const spansOfChild = 3000

// TestMain makes a process that has SCORIA_TRACE write spans, from when its input ends.
func TestMain(m *testing.M) {
	if os.Getenv("TRACING_CHILD") == "" {
		os.Exit(m.Run())
	}
	Enabled()
	_, _ = io.Copy(io.Discard, os.Stdin)
	for i := range spansOfChild {
		Add(Span{Name: "work", Start: uint64(i)})
		if i%7 == 0 {
			Flush()
		}
	}
	Flush()
}

// runChildren returns what some processes that trace at the same time print.
func runChildren(t *testing.T, path string, count int) string {
	t.Helper()
	gate, release, err := os.Pipe()
	require.NoError(t, err)
	defer gate.Close()
	children, printed := make([]*exec.Cmd, count), make([]strings.Builder, count)
	for i := range children {
		children[i] = exec.Command(os.Args[0])
		children[i].Env = append(os.Environ(), "TRACING_CHILD=1", settings.Trace.Name+"="+path)
		children[i].Stdin, children[i].Stdout, children[i].Stderr = gate, &printed[i], &printed[i]
		require.NoError(t, children[i].Start())
	}
	require.NoError(t, release.Close())
	var all strings.Builder
	for i, child := range children {
		require.NoError(t, child.Wait())
		all.WriteString(printed[i].String())
	}
	return all.String()
}

func parse(t *testing.T, timeline []byte) (records []record) {
	t.Helper()
	require.NoError(t, json.Unmarshal(append(timeline, ']'), &records))
	return records
}

func contentOf(t *testing.T, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	return content
}

func TestProcessesShareATimeline(t *testing.T) {
	path := filepath.Join(t.TempDir(), "trace.json")
	assert.Empty(t, runChildren(t, path, 4))
	assert.Empty(t, runChildren(t, path, 1))
	spans := map[int]int{}
	for _, r := range parse(t, contentOf(t, path)) {
		if r.Name == "work" {
			spans[r.Process]++
		}
	}
	require.Len(t, spans, 5)
	for _, count := range spans {
		assert.Equal(t, spansOfChild, count)
	}
}

func TestAnotherFileIsLeftAlone(t *testing.T) {
	path := filepath.Join(t.TempDir(), "notes.json")
	require.NoError(t, os.WriteFile(path, []byte("[1]"), 0o600))
	assert.Contains(t, runChildren(t, path, 1), "not one of Scoria's timelines")
	assert.Equal(t, "[1]", string(contentOf(t, path)))
}

func TestTimelineInAPipe(t *testing.T) {
	assert.Len(t, parse(t, []byte(runChildren(t, "/dev/stdout", 1))), 2+spansOfChild)
}

var twoEvents = signature + `,"args":{"a":"}"}}` + separator + `{"name":"` + strings.Repeat("long", 150) + `","args":{}}`

func TestEveryCutAndClosedTimelineCanBeAddedTo(t *testing.T) {
	kept := map[string]int{twoEvents + "]": 2, twoEvents + "\r\n]\r\n": 2, twoEvents + separator: 2, twoEvents: 2}
	for length := range len(twoEvents) {
		kept[twoEvents[:length]] = 0
		if length >= strings.LastIndex(twoEvents, separator) {
			kept[twoEvents[:length]] = 1
		}
	}
	path := filepath.Join(t.TempDir(), "trace.json")
	for content, events := range kept {
		require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
		f, err := openFile(path)
		require.NoError(t, err)
		require.NoError(t, f.add([]byte(separator+`{"name":"next"}`)))
		require.NoError(t, f.Close())
		require.Len(t, parse(t, contentOf(t, path)), events+1, content)
	}
}

func FuzzEnd(f *testing.F) {
	f.Add([]byte(twoEvents + "\n]"))
	f.Add([]byte(twoEvents[:100]))
	f.Fuzz(func(t *testing.T, content []byte) {
		end, err := endOfEvents(bytes.NewReader(content), int64(len(content)))
		if err != nil {
			require.ErrorIs(t, err, errNotATimeline)
		} else if end > 0 {
			assert.True(t, json.Valid(content[bytes.LastIndexByte(content[:end], '\n')+1:end]))
		}
	})
}
