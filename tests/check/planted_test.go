package check

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/internal/checklog"
	"scoria/tests/harness"
	"scoria/tools/cl"
)

const (
	items     = 128
	groupSize = 64
)

func source(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", name))
	require.NoError(t, err)
	return string(text)
}

func kernelsOf(s *harness.Session, source, options string) []cl.Kernel {
	s.T.Helper()
	kernels, err := s.Program(source, options).CreateKernels()
	require.NoError(s.T, err)
	for _, k := range kernels {
		s.Own(k, nil)
	}
	return kernels
}

// runAll runs the kernels of a file as bugs.cl describes, and returns what each leaves in its first buffer.
func runAll(s *harness.Session, source, options string) map[string][]int32 {
	s.T.Helper()
	numbers := make([]int32, items)
	for i := range numbers {
		numbers[i] = int32(i)
	}
	results := map[string][]int32{}
	for _, k := range kernelsOf(s, source, options) {
		out := harness.Zeros[int32](s, items)
		s.Launch(k, cl.Global(items).In(groupSize), out, harness.Buffer(s, numbers), cl.Local(4*groupSize))
		results[harness.InfoString(s, k, cl.KERNEL_FUNCTION_NAME)] = harness.Read[int32](s, out)
	}
	return results
}

var mark = regexp.MustCompile(`; // (\S+(?: \S+)?)$|\) // (\S+ \S+)$`)

// assertMarked compares the findings with the comments at the ends of a source's lines.
func assertMarked(t *testing.T, source string, summary checklog.Summary) {
	t.Helper()
	want, got := map[int]string{}, map[int]string{}
	for i, line := range strings.Split(source, "\n") {
		if m := mark.FindStringSubmatch(line); m != nil {
			want[i+1] = m[1] + m[2]
		}
	}
	require.NotEmpty(t, want)
	for _, f := range summary.Findings {
		what := string(f.Kind)
		if f.Variable != nil {
			what += " " + f.Variable.Name
		}
		got[f.Line] += what
		if f.Other != nil && f.Other.Line != 0 && f.Other.Line != f.Line {
			got[f.Other.Line] += what
		}
	}
	assert.Equal(t, want, got, "%v", summary.Findings)
	assert.Len(t, summary.Checked, strings.Count(source, "\nKERNEL("))
}

func TestPlantedBugs(t *testing.T) {
	text := source(t, "bugs.cl")
	summary := checked(t, func(s *harness.Session) { runAll(s, text, "") })
	assertMarked(t, text, summary)
	require.Len(t, summary.Notes, 1)
	assert.Regexp(t, "endless_search: .* was stopped in this loop", summary.Notes[0])
}

func TestCorrectKernelsKeepTheirResults(t *testing.T) {
	text := source(t, "correct.cl")
	const variable = "SCORIA_TEST_RESULTS"
	if os.Getenv(variable) == "" {
		plain, err := json.Marshal(runAll(harness.Open(t), text, ""))
		require.NoError(t, err)
		t.Setenv(variable, string(plain))
	}
	summary := checked(t, func(s *harness.Session) {
		var plain map[string][]int32
		require.NoError(t, json.Unmarshal([]byte(os.Getenv(variable)), &plain))
		assert.Equal(t, plain, runAll(s, text, ""))
	})
	assert.Empty(t, summary.Findings, fmt.Sprint(summary.Findings))
	assert.Len(t, summary.Checked, strings.Count(text, "\nKERNEL("))
}

func TestSubgroupsAndCollectives(t *testing.T) {
	text := source(t, "subgroups.cl")
	assertMarked(t, text, checked(t, func(s *harness.Session) { runAll(s, text, "-cl-std=CL3.0") }))
}

func TestImages(t *testing.T) {
	text := source(t, "images.cl")
	summary := checked(t, func(s *harness.Session) {
		image := func() cl.Mem {
			desc := cl.ImageDesc{Type: cl.MEM_OBJECT_IMAGE2D, Width: 8, Height: 8}
			m, err := s.Context.CreateImage(cl.MEM_COPY_HOST_PTR, cl.ImageFormat{Order: cl.RGBA, Type: cl.UNORM_INT8}, desc, make([]byte, 8*8*4))
			s.Own(m, err)
			return m
		}
		for _, k := range kernelsOf(s, text, "") {
			s.Launch(k, cl.Global(8, 8), image(), image())
		}
	})
	assertMarked(t, text, summary)
	first := summary.Findings[0]
	assert.Equal(t, []int64{int64(first.Item.Global[0]), 8, 0}, first.Coordinates)
}
