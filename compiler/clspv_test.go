package compiler

import (
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/internal/cache"
)

// fakeClspv returns a compiler whose clspv is a shell script, and the file that
// gets its arguments. $MODULE is a real module. The test fails if a file is left behind.
func fakeClspv(t *testing.T, script string, store *cache.Cache) (c *Compiler, record string) {
	t.Helper()
	dir, temporary := t.TempDir(), t.TempDir()
	module, err := filepath.Abs("../tests/api/testdata/clspv/scale.physical.spv")
	require.NoError(t, err)
	path, record := filepath.Join(dir, "a clspv"), filepath.Join(dir, "arguments")
	require.NoError(t, os.WriteFile(path, []byte("#!/bin/sh\nprintf '%s\\n' \"$@\" >> \"$RECORD\"\n"+script), 0o700))
	t.Setenv("MODULE", module)
	t.Setenv("RECORD", record)
	t.Setenv("TMPDIR", temporary)
	t.Cleanup(func() {
		left, err := os.ReadDir(temporary)
		require.NoError(t, err)
		assert.Empty(t, left)
	})
	return New(testTarget, Config{Backend: Clspv, ClspvPath: path, Cache: store}), record
}

func recorded(t *testing.T, record string) []string {
	t.Helper()
	data, err := os.ReadFile(record)
	require.NoError(t, err)
	return strings.Split(string(data), "\n")
}

func TestClspvGetsOptionsIntact(t *testing.T) {
	c, record := fakeClspv(t, `echo "a warning" >&2; cp "$MODULE" output`, nil)
	p, log, err := c.Build(fill, `-D "F(x)=$(x); x" -I "/a b" -cl-mad-enable -cl-nv-verbose`)
	require.NoError(t, err, log)
	assert.Contains(t, log, "a warning")
	assert.Subset(t, recorded(t, record), []string{"-DF(x)=$(x); x", "-I/a b", "-cl-mad-enable", "-fp64=0", "-max-pushconstant-size=128"})
	assert.NotContains(t, recorded(t, record), "-cl-nv-verbose")
	assert.Empty(t, c.Capabilities().ILs)

	// The binary needs no clspv.
	loaded, err := newCompiler().Load(p.Binary())
	require.NoError(t, err)
	assert.Equal(t, lower(t, p, "scale"), lower(t, loaded, "scale"))
}

func TestClspvFailures(t *testing.T) {
	for name, test := range map[string]struct{ script, log string }{
		"refuses":   {`echo "program.cl:1:2: error: no" >&2; exit 1`, "program.cl:1:2: error: no"},
		"crashes":   {`cp "$MODULE" output; touch core; kill -SEGV $$`, "segmentation fault"},
		"hangs":     {`touch "$TMPDIR/scratch"; sleep 600 & wait`, "time limit"},
		"silent":    {``, "wrote no output"},
		"nonsense":  {`echo nonsense > output`, "not a SPIR-V module"},
		"truncated": {`head -c 1500 "$MODULE" > output`, "clspv's output cannot be used"},
	} {
		t.Run(name, func(t *testing.T) {
			c, _ := fakeClspv(t, test.script, nil)
			if name == "hangs" {
				c.chosen().(*clspvToolchain).driver.Timeout = 200 * time.Millisecond
			}
			_, log, err := c.Build(fill, "")
			requireCode(t, BuildFailure, err)
			assert.Contains(t, log, test.log)
		})
	}
}

// The system then discards the exit status of every child.
func TestClspvInHostThatIgnoresChildren(t *testing.T) {
	signal.Ignore(syscall.SIGCHLD)
	t.Cleanup(func() {
		// Only asking for the signal makes Go handle it again.
		children := make(chan os.Signal, 1)
		signal.Notify(children, syscall.SIGCHLD)
		signal.Stop(children)
	})
	c, _ := fakeClspv(t, `cp "$MODULE" output`, nil)
	build(t, c, fill, "")
	c, _ = fakeClspv(t, `exit 1`, nil)
	_, _, err := c.Build(fill, "")
	assert.ErrorContains(t, err, "wrote no output")
}

func TestClspvHeadersStayInItsFolder(t *testing.T) {
	c, _ := fakeClspv(t, `cp headers/sub/a.h output`, nil)
	assert.Equal(t, "text", string(compile(t, c, fill, Header{"sub/a.h", "text"}).units[0].code))
	_, _, err := c.Compile(fill, "", []Header{{"../../a.h", "text"}})
	requireCode(t, CompileFailure, err)
}

func TestClspvIsCached(t *testing.T) {
	store, err := cache.Open(t.TempDir(), cache.DefaultLimit)
	require.NoError(t, err)
	c, record := fakeClspv(t, `cp "$MODULE" output`, store)
	runs := func(source Source, options string) int {
		require.NoError(t, os.WriteFile(record, nil, 0o600))
		build(t, c, source, options)
		return strings.Count(strings.Join(recorded(t, record), " "), "-o output")
	}
	assert.Equal(t, 2, runs(fill, ""))
	assert.Equal(t, 0, runs(fill, ""))
	assert.Equal(t, 2, runs(fill, "-cl-mad-enable"))
	for range 2 {
		assert.Equal(t, 1, runs("#include <a.h>", ""), "the header may have changed, and the bitcode has not")
	}
}

func TestCompilersDoNotMix(t *testing.T) {
	c, _ := fakeClspv(t, `cp "$MODULE" output`, nil)
	objects := []*Program{compile(t, c, fill), compile(t, newCompiler(), fill)}
	_, log, err := c.Link(objects, "")
	requireCode(t, LinkFailure, err)
	assert.Contains(t, log, "cannot be linked with code from the built-in compiler")
	_, log, err = newCompiler().Link(objects[:1], "")
	requireCode(t, LinkFailure, err)
	assert.Contains(t, log, "only with SCORIA_COMPILER=clspv")
}

func TestClspvMissing(t *testing.T) {
	target := testTarget
	target.DeviceAddresses = false
	c := New(target, Config{Backend: Clspv, ClspvPath: filepath.Join(t.TempDir(), "absent")})
	assert.False(t, c.Capabilities().Available)
	_, log, err := c.Build(fill, "")
	requireCode(t, NotAvailable, err)
	assert.Contains(t, log, "SCORIA_CLSPV")

	_, err = c.Load(fixture(t, "../../tests/api/testdata/clspv/scale.logical.spv"))
	require.NoError(t, err)
	_, err = c.Load(fixture(t, "../../tests/api/testdata/clspv/scale.physical.spv"))
	requireCode(t, InvalidBinary, err)
}
