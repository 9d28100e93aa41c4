package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestManual(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, writeManual(newRoot(), dir))
	for name, want := range map[string]string{
		"scoria.1":                    "SCORIA_CACHE_DIR",
		"scoria-compile.1":            `\-o, \-\-output file`,
		"scoria-conformance.1":        "(default one for each processor)",
		"scoria-conformance-report.1": `scoria\-conformance(1)`,
	} {
		page, err := os.ReadFile(filepath.Join(dir, name))
		require.NoError(t, err)
		assert.Contains(t, string(page), want)
	}
	assert.NoFileExists(t, filepath.Join(dir, "scoria-manual.1"))
}

func TestRoffEscapes(t *testing.T) {
	var page roff
	page.text(".icd\n.so 'a\\b'")
	assert.Equal(t, "\\&.icd\n\\&.so \\(aqa\\eb\\(aq\n", page.String())
}
