package hosting

import (
	"testing"

	"scoria/tests/hosts"
)

func TestPrintfBuffersAreReusedCleanly(t *testing.T) {
	onlyByDefault(t)
	host := hosts.Build(t, "printf_overflow")
	for name, env := range map[string][]string{
		"own":      nil,
		"window":   {"SCORIA_PROFILE=discrete"},
		"unmapped": {"SCORIA_PROFILE=discrete", "SCORIA_FEATURES=-memory-window"},
		"flushed":  {"SCORIA_PROFILE=mali-valhall"},
	} {
		t.Run(name, func(t *testing.T) { hosts.Run(t, env, host) })
	}
}
