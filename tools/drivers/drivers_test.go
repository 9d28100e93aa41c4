package main

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/internal/cache"
	"scoria/tools/child"
	"scoria/tools/drivers/job"
)

func measured(name, source string, f *figures) measurement {
	return measurement{row: row{name, source, f}}
}

func TestOnlyClearRisesOfTheSameKernelCount(t *testing.T) {
	r := record{rows: map[string]row{}}
	before := &figures{1000, 32, 0}
	var earlier []measurement
	for _, name := range []string{"slight", "longer", "spilling", "edited", "refused"} {
		earlier = append(earlier, measured("c/"+name, "aa", before))
	}
	r.replace("c", earlier)
	c := r.compare([]measurement{
		measured("c/slight", "aa", &figures{1100, 40, 8}),
		measured("c/longer", "aa", &figures{1101, 32, 0}),
		measured("c/spilling", "aa", &figures{900, 41, 9}),
		measured("c/edited", "bb", &figures{5000, 32, 0}),
		measured("c/refused", "aa", nil),
		{row{name: "c/new"}, job.Result{Failure: "crash"}},
	})
	assert.Equal(t, []string{
		"c/longer: instructions rose from 1000 to 1101",
		"c/spilling: registers rose from 32 to 41, spills rose from 0 to 9",
		"c/refused: it is now beyond the device's limits",
	}, c.regressions)
	assert.Equal(t, []string{"c/new: crash"}, c.failures)
	assert.Equal(t, 3, c.compared)
}

func TestUpdatingACorpusKeepsTheOthers(t *testing.T) {
	path := filepath.Join(t.TempDir(), "record.txt")
	r, err := readRecord(path)
	require.NoError(t, err)
	r.device = "A GPU, Mesa 1"
	r.replace("a", []measurement{measured("a/gone", "aa", &figures{1, 2, 3})})
	r.replace("ab", []measurement{measured("ab/kept", "aa", &figures{4, 5, 6})})
	r.replace("a", []measurement{measured("a/refused", "bb", nil)})
	require.NoError(t, r.write(path))
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, "A GPU, Mesa 1\na/refused bb\nab/kept aa 4 5 6\n", string(text))
	again, err := readRecord(path)
	require.NoError(t, err)
	assert.Equal(t, r, again)
}

func TestFMAMustCostLikeAnAddition(t *testing.T) {
	sum := measured("operations/float/sum", "", &figures{20})
	assert.Empty(t, checkFMA([]measurement{sum, measured("operations/float/fused", "", &figures{28})}))
	assert.Len(t, checkFMA([]measurement{sum, measured("operations/float/fused", "", &figures{29})}), 1)
	assert.Len(t, checkFMA([]measurement{sum}), 1)
}

func TestACrashFailsOneKernelAndSuccessesAreRemembered(t *testing.T) {
	// The first worker exits in its second job, the second does the one that is left, and any later one does none.
	const worker = `echo >>starts; case $(wc -l <starts) in
		1) echo '{"Statistics": {"n": 1}}'; echo too many waves >&2; exit 1 ;;
		2) echo '{"Statistics": {"n": 3}}' ;;
		esac`
	dir := t.TempDir()
	known, err := cache.Open(filepath.Join(dir, "results"), cache.DefaultLimit)
	require.NoError(t, err)
	d := driver{folder: dir, results: known, worker: child.Spec{Args: []string{"sh", "-c", worker}, Dir: dir, Timeout: time.Minute}}
	jobs := []job.Job{{Name: "first"}, {Name: "second"}, {Name: "third"}}
	for _, said := range []string{"too many waves", "exit status 0"} {
		results, err := d.compile(t.Context(), jobs)
		require.NoError(t, err)
		assert.Equal(t, job.Result{Statistics: map[string]float64{"n": 1}}, results[0])
		assert.Contains(t, results[1].Failure, said)
		assert.Equal(t, job.Result{Statistics: map[string]float64{"n": 3}}, results[2])
	}
}
