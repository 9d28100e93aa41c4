package log

import (
	"os"
	"os/exec"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The setting is read once, so each value needs a process.
func TestSettingChoosesWhatIsShown(t *testing.T) {
	const child = "LOG_TEST_CHILD"
	if os.Getenv(child) != "" {
		Noticef("n")
		Errorf("e%d", 1)
		Infof("i")
		os.Exit(0)
	}
	for value, want := range map[string]string{
		"":     "scoria: notice: n\n",
		"off":  "scoria: notice: n\n",
		"warn": "scoria: notice: n\nscoria: error: e1\n",
		"info": "scoria: notice: n\nscoria: error: e1\nscoria: info: i\n",
		"1": `scoria: notice: SCORIA_LOG="1" is not one of off, error, warn, info, debug; using error` +
			"\nscoria: notice: n\nscoria: error: e1\n",
	} {
		cmd := exec.Command(os.Args[0], "-test.run="+t.Name())
		cmd.Env = append(os.Environ(), child+"=1", "SCORIA_LOG="+value)
		output, err := cmd.CombinedOutput()
		require.NoError(t, err)
		assert.Equal(t, want, string(output), value)
	}
}
