package tests

import "testing"

func TestPrintfBuffersAreReusedCleanly(t *testing.T) {
	onlyByDefault(t)
	host := buildHost(t, "printf_overflow")
	for name, env := range map[string][]string{
		"own":      nil,
		"window":   {"SCORIA_PROFILE=discrete"},
		"unmapped": {"SCORIA_PROFILE=discrete", "SCORIA_FEATURES=-memory-window"},
		"flushed":  {"SCORIA_PROFILE=mali-valhall"},
	} {
		t.Run(name, func(t *testing.T) { runHost(t, env, host) })
	}
}
