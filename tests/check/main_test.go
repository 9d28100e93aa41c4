// Package check tests what checked kernels report, through the built library.
package check

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"scoria/internal/checklog"
	"scoria/tests/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

// checked runs body in a child whose kernels are checked, and returns what they have reported.
func checked(t *testing.T, body func(*harness.Session)) checklog.Summary {
	t.Helper()
	path := filepath.Join(t.TempDir(), "findings")
	harness.InChild(t, []string{"SCORIA_CHECK=" + path}, func() { body(harness.Open(t)) })
	file, err := os.Open(path)
	require.NoError(t, err)
	defer func() { require.NoError(t, file.Close()) }()
	reader := checklog.NewReader(file)
	_, err = reader.Poll()
	require.NoError(t, err)
	summary := reader.Summary()
	require.Empty(t, summary.Unchecked, "%v", summary.Notes)
	require.NotEmpty(t, summary.Checked)
	return summary
}
