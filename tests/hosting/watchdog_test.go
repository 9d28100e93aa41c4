package hosting

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/tests/harness"
	"scoria/tests/hosts"
)

func TestANewContextWorksAfterTheDeviceIsLost(t *testing.T) {
	env, host := hosts.FailingLoader(t), hosts.Build(t, "device_lost")
	for _, profile := range []string{"", "discrete"} {
		t.Run("profile="+profile, func(t *testing.T) { hosts.Run(t, append(env, "SCORIA_PROFILE="+profile), host) })
	}
}

func TestAFirstLaunchIsSplitUnlessItsGroupsMayWait(t *testing.T) {
	env := append(hosts.FailingLoader(t), "SCORIA_PROFILE=", "SCORIA_FEATURES=+short-jobs")
	result := harness.Exec(t, env, hosts.Build(t, "long_launch"))
	require.NoError(t, result.Err, result.Stderr)
	printed, counts, _ := strings.Cut(result.Stdout, "\n")
	assert.ElementsMatch(t, []string{"0", "16383", "32766", ""}, strings.Split(printed, ";"))
	var split, whole int
	_, err := fmt.Sscan(counts, &split, &whole)
	require.NoError(t, err)
	assert.Greater(t, split, 1)
	assert.Equal(t, 1, whole)
}
