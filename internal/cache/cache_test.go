package cache

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func open(t *testing.T, limit int64) *Cache {
	t.Helper()
	c, err := Open(t.TempDir(), limit)
	require.NoError(t, err)
	return c
}

func TestKeepsValues(t *testing.T) {
	c := open(t, DefaultLimit)
	assert.Nil(t, c.Load("a"))
	c.Save("a", []byte("first"))
	c.Save("b", []byte("second"))
	c.Save("a", []byte("third"))

	other, err := Open(filepath.Dir(c.dir), DefaultLimit)
	require.NoError(t, err)
	assert.Equal(t, "third", string(other.Load("a")))
	assert.Equal(t, "second", string(other.Load("b")))
}

func TestKeysSeparateTheirParts(t *testing.T) {
	assert.NotEqual(t, KeyOf([]byte("ab"), []byte("c")), KeyOf([]byte("a"), []byte("bc")))
}

func TestDamageIsAMiss(t *testing.T) {
	c, key := open(t, DefaultLimit), KeyOf()
	c.Put(key, []byte("value"))
	intact, err := os.ReadFile(c.path(key))
	require.NoError(t, err)
	for i := range intact {
		flipped := bytes.Clone(intact)
		flipped[i] ^= 1
		for _, damaged := range [][]byte{flipped, intact[:i]} {
			require.NoError(t, os.WriteFile(c.path(key), damaged, 0o600))
			_, ok := c.Get(key)
			require.False(t, ok, "byte %d", i)
		}
	}
	c.Put(key, []byte("value"))
	_, ok := c.Get(key)
	assert.True(t, ok)
}

func TestUnusableFolders(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	require.NoError(t, os.WriteFile(file, nil, 0o600))
	c, err := Open(file, DefaultLimit)
	require.Error(t, err)
	c.Save("a", []byte("value"))
	assert.Nil(t, c.Load("a"))

	c = open(t, DefaultLimit)
	require.NoError(t, os.Chmod(c.dir, 0o777))
	_, err = Open(filepath.Dir(c.dir), DefaultLimit)
	assert.ErrorContains(t, err, "private")
}

func diskUse(t *testing.T, c *Cache) (total int64) {
	t.Helper()
	require.NoError(t, filepath.Walk(c.dir, func(_ string, info fs.FileInfo, err error) error {
		if err == nil {
			assert.Zero(t, info.Mode().Perm()&0o077, "%s is not private", info.Name())
			if !info.IsDir() {
				total += info.Size()
			}
		}
		return err
	}))
	return total
}

func TestStaysWithinItsLimit(t *testing.T) {
	const limit = 1 << 20
	c := open(t, limit)
	for i := range 400 {
		c.Save(fmt.Sprint(i), make([]byte, 10000))
	}
	assert.LessOrEqual(t, diskUse(t, c), int64(limit))
	assert.Greater(t, diskUse(t, c), int64(limit/2))
	assert.NotNil(t, c.Load("399"))
}

func TestEvictsTheLeastRecentlyUsed(t *testing.T) {
	c, value := open(t, shards*35000), make([]byte, 10000)
	// A writer that was killed leaves a partial file.
	keys, partial := []Key{{0, 1}, {0, 2}, {0, 3}}, filepath.Join(c.dir, "0", "partial-1")
	c.Put(keys[0], value)
	c.Put(keys[1], value)
	require.NoError(t, os.WriteFile(partial, value, 0o600))
	for _, path := range []string{c.path(keys[0]), c.path(keys[1]), partial} {
		require.NoError(t, os.Chtimes(path, time.Time{}, time.Now().Add(-time.Hour)))
	}
	c.Get(keys[0])
	c.Put(keys[2], value)
	assert.FileExists(t, c.path(keys[0]))
	assert.FileExists(t, c.path(keys[2]))
	assert.NoFileExists(t, c.path(keys[1]))
	assert.NoFileExists(t, partial)
}

func TestConcurrentWritersNeverMix(t *testing.T) {
	c := open(t, DefaultLimit)
	var wg sync.WaitGroup
	for writer := range 8 {
		wg.Go(func() {
			for range 30 {
				c.Save("shared", bytes.Repeat([]byte{byte(writer)}, 50000))
				if got := c.Load("shared"); assert.Len(t, got, 50000) {
					assert.Equal(t, len(got), bytes.Count(got, got[:1]))
				}
			}
		})
	}
	wg.Wait()
}

func TestKilledWriterLeavesTheCacheUsable(t *testing.T) {
	const variable, size = "CACHE_TEST_WRITER", 4 << 20
	if dir := os.Getenv(variable); dir != "" {
		c, err := Open(dir, DefaultLimit)
		require.NoError(t, err)
		for i := 0; ; i++ {
			c.Save("entry", bytes.Repeat([]byte{byte(i)}, size))
			fmt.Print(".")
		}
	}
	c := open(t, DefaultLimit)
	for round := range 5 {
		writer := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		writer.Env = append(os.Environ(), variable+"="+filepath.Dir(c.dir))
		progress, err := writer.StdoutPipe()
		require.NoError(t, err)
		require.NoError(t, writer.Start())
		_, err = progress.Read(make([]byte, 1))
		require.NoError(t, err)
		time.Sleep(time.Duration(round) * time.Millisecond)
		require.NoError(t, writer.Process.Kill())
		require.Error(t, writer.Wait())

		got := c.Load("entry")
		require.Len(t, got, size)
		assert.Equal(t, size, bytes.Count(got, got[:1]))
	}
	c.Save("entry", []byte("new"))
	assert.Equal(t, []byte("new"), c.Load("entry"))
}
