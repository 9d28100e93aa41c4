package tests

import (
	"flag"
	"os/exec"
	"regexp"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/internal/cltest"
)

var (
	soakCommands = flag.Int("soak", 2000, "the number of commands in TestSoak")
	soakArchive  = flag.String("soak-archive", "", "a static build of the library, for TestSoak to link in place of the loader")
)

// longSoak is the length from which the process has stopped warming up by the second round.
const longSoak = 200_000

func TestSoak(t *testing.T) {
	// A long soak outlasts the limit of cltest.Exec. A session has the layers' messages checked all the same.
	cltest.Open(t)
	var libraries []string
	if *soakArchive != "" {
		libraries = []string{"-no-pie", *soakArchive, "-lSPIRV-Tools", "-lstdc++", "-lm"}
	}
	output, err := exec.CommandContext(t.Context(), buildHost(t, "soak", libraries...), strconv.Itoa(*soakCommands)).CombinedOutput()
	report := string(output)
	require.NoError(t, err, report)
	rounds := regexp.MustCompile(`round: (\d+) (\d+) (\d+)`).FindAllStringSubmatch(report, -1)
	require.Len(t, rounds, 4)
	t.Logf("resident KiB, threads and open files:\n%s", report)
	if *soakCommands < longSoak {
		return
	}
	for column, name := range []string{"memory", "threads", "open files"} {
		warm, last := must(strconv.Atoi(rounds[1][column+1]))(t), must(strconv.Atoi(rounds[3][column+1]))(t)
		assert.LessOrEqual(t, last, warm+warm/8, "%s grows", name)
	}
}
