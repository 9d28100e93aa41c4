package tests

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/tests/harness"
)

func TestCallsThatDoNotAskToBlockDoNotWait(t *testing.T) {
	onlyByDefault(t)
	unruly, host := standInLoader(t, "unruly_loader"), buildHost(t, "no_waits")
	for _, profile := range []string{"", "discrete", "mali-valhall"} {
		t.Run("profile="+profile, func(t *testing.T) {
			result := harness.Exec(t, append(unruly, "SCORIA_PROFILE="+profile), host)
			require.NoError(t, result.Err, result.Stderr)
			assert.Equal(t, "the end\n", result.Stdout, "a released queue prints before the process ends")
		})
	}
}

func TestWorkInTheBackground(t *testing.T) {
	host := buildHost(t, "background")
	t.Run("a flush is enough", func(t *testing.T) { runHost(t, nil, host, "flush") })
	t.Run("queues share threads", func(t *testing.T) { runHost(t, nil, host, "queues") })
}
