package hosting

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/tests/harness"
	"scoria/tests/hosts"
)

func TestCallsThatDoNotAskToBlockDoNotWait(t *testing.T) {
	onlyByDefault(t)
	unruly, host := hosts.StandInLoader(t, "unruly_loader"), hosts.Build(t, "no_waits")
	for _, profile := range []string{"", "discrete", "mali-valhall"} {
		t.Run("profile="+profile, func(t *testing.T) {
			result := harness.Exec(t, append(unruly, "SCORIA_PROFILE="+profile), host)
			require.NoError(t, result.Err, result.Stderr)
			assert.Equal(t, "the end\n", result.Stdout, "a released queue prints before the process ends")
		})
	}
}

func TestWorkInTheBackground(t *testing.T) {
	host := hosts.Build(t, "background")
	t.Run("a flush is enough", func(t *testing.T) { hosts.Run(t, nil, host, "flush") })
	t.Run("queues share threads", func(t *testing.T) { hosts.Run(t, nil, host, "queues") })
}
