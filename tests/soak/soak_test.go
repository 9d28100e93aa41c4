package soak

import (
	"flag"
	"fmt"
	"math"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/tests/harness"
	"scoria/tests/hosts"
)

var (
	soakCommands = flag.Int("soak", 2000, "the number of commands in TestSoak")
	soakArchive  = flag.String("soak-archive", "", "a static build of the library, for TestSoak to link in place of the loader")
)

// longSoak is the length from which the process has stopped warming up by the second round.
const longSoak = 200_000

func TestSoak(t *testing.T) {
	// A long soak outlasts the limit of harness.Exec. A session has the layers' messages checked all the same.
	harness.Open(t)
	var libraries []string
	if *soakArchive != "" {
		libraries = []string{"-no-pie", *soakArchive, "-lSPIRV-Tools", "-lstdc++", "-lm"}
	}
	host := exec.CommandContext(t.Context(), hosts.Build(t, "soak", libraries...), strconv.Itoa(*soakCommands))
	host.Env = append(os.Environ(), "GODEBUG=gctrace=1")
	output, err := host.CombinedOutput()
	require.NoError(t, err, "%s", output)
	rounds := soakRounds(string(output))
	require.Len(t, rounds, 4)
	t.Logf("%q: %v", soakFigures, rounds)
	if *soakCommands < longSoak {
		return
	}
	for i, name := range soakFigures {
		// The race detector's own records grow, and are in neither heap.
		if i > 0 || *soakArchive == "" {
			warm, last := rounds[1][i], rounds[3][i]
			assert.LessOrEqual(t, last, warm+max(warm/8, soakNoise[i]), "%s grows", name)
		}
	}
}

var (
	soakFigures = [...]string{"resident KiB", "C heap KiB", "threads", "open files", "Go heap MiB"}
	// The commands in flight at a collection take a few MiB of the Go heap.
	soakNoise = [len(soakFigures)]int{4: 8}
	liveHeap  = regexp.MustCompile(`->(\d+) MB`)
)

// soakRounds reads the host's report. The Go heap is the least that a collection of that round left.
func soakRounds(report string) (rounds [][len(soakFigures)]int) {
	least := math.MaxInt
	for line := range strings.Lines(report) {
		if live := liveHeap.FindStringSubmatch(line); live != nil {
			size, _ := strconv.Atoi(live[1])
			least = min(least, size)
		}
		// The collector may have been writing a line too.
		if _, figures, ok := strings.Cut(line, "round:"); ok {
			r := [len(soakFigures)]int{4: least}
			if _, err := fmt.Sscan(figures, &r[0], &r[1], &r[2], &r[3]); err == nil {
				rounds, least = append(rounds, r), math.MaxInt
			}
		}
	}
	return rounds
}
