package compiler

import (
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestCacheOnAndroid(t *testing.T) {
	root := t.TempDir()
	application := filepath.Join(root, "data/user", strconv.Itoa(os.Getuid()/100000), "org.example.app/cache")
	require.NoError(t, os.MkdirAll(application, 0o700))
	require.NoError(t, os.MkdirAll(filepath.Join(root, "proc/self"), 0o700))
	t.Setenv("TMPDIR", "/data/local/tmp")
	for name, c := range map[string]struct{ command, home, caches, want string }{
		"application":   {"org.example.app\x00", "", "", application + "/scoria"},
		"its service":   {"org.example.app:camera\x00", "/", "", application + "/scoria"},
		"Termux":        {"python\x00a.py\x00", "/data/data/com.termux/files/home", "", "/data/data/com.termux/files/home/.cache/scoria"},
		"adb":           {"./clpeak\x00", "/", "", "/data/local/tmp/.cache/scoria"},
		"no home":       {"./clpeak\x00", "", "", "/data/local/tmp/.cache/scoria"},
		"chosen caches": {"./clpeak\x00", "/", "/caches", "/caches/scoria"},
	} {
		require.NoError(t, os.WriteFile(filepath.Join(root, "proc/self/cmdline"), []byte(c.command), 0o600))
		t.Setenv("HOME", c.home)
		t.Setenv("XDG_CACHE_HOME", c.caches)
		dir, err := androidCacheDir(root)
		require.NoError(t, err, name)
		assert.Equal(t, c.want, dir, name)
	}
}
