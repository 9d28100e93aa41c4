package conformance

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestPassWithoutTheFeatureIsASkip(t *testing.T) {
	for _, c := range []struct {
		suite, name, script string
		want                Status
		reason              string
	}{
		{"device_partition", "partition_all", "report pass", Skip, "passed without testing: no sub-devices of this kind"},
		{"device_partition", "partition_all", "echo Testing on device 1; report pass", Pass, ""},
		{"device_partition", "partition_all", "report fail", Fail, ""},
		{"device_partition", "partition_all", "report pass; exit 3", Fail, "reported pass, exit status 3"},
		{"api", "queue_hint", "echo priority_hints is not, throttle_hints is not; report pass", Skip, "passed without testing: no queue hints"},
		{"api", "queue_hint", "echo throttle_hints is not; report pass", Pass, ""},
		// This one has tested float when it finds no double.
		{"geometrics", "geom_dot", "echo cl_khr_fp64 not supported; report pass", Pass, ""},
	} {
		tests := fakeCTS(t, map[string]string{c.name: c.script})
		tests[0].Suite = c.suite
		result := runIn(t.Context(), t, t.TempDir(), Runner{}, tests).Results[0]
		assert.Equal(t, c.want, result.Status, c.script)
		assert.Equal(t, c.reason, result.Reason, c.script)
	}
}
