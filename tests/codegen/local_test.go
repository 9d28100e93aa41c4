package codegen

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"

	"scoria/tests/harness"
	"scoria/tools/cl"
)

// The first array is read as vectors where the device has views of local memory, and the third shares its space.
func TestLocalArraysWithViewsAndSharedSpace(t *testing.T) {
	harness.InChild(t, []string{"SCORIA_FEATURES=" + os.Getenv("SCORIA_FEATURES") + ",+wide-local"}, func() {
		const group, groups = 16, 3
		s := harness.Open(t)
		out := harness.Zeros[int32](s, group*groups)
		s.Run(`kernel void k(global int *out) {
			local float row[16], later[18];
			local int count, odd[17];
			int i = get_local_id(0), g = get_global_id(0), own[2] = {0};
			row[i] = g; odd[i + 1] = 1000 * i; count = 0;
			barrier(CLK_LOCAL_MEM_FENCE);
			float sum = row[i & 12] + row[(i & 12) + 1] + row[(i & 12) + 2] + row[(i & 12) + 3];
			atomic_inc(&count);
			barrier(CLK_LOCAL_MEM_FENCE);
			later[17 - i] = sum;
			barrier(CLK_LOCAL_MEM_FENCE);
			own[i & 1] = later[i + 2];
			out[g] = own[0] + own[1] + odd[16 - i] + count;
		}`, cl.Global(group*groups).In(group), out)
		for g, got := range harness.Read[int32](s, out) {
			mirrored := group - 1 - g%group
			assert.EqualValues(t, 4*(g/group*group+mirrored&12)+6+1000*mirrored+group, got, "work-item %d", g)
		}
	})
}

// Four neighbours run in step on every device that the tests meet, so they need no barrier.
func TestVolatileAccessesKeepTheirOrder(t *testing.T) {
	const group = 64
	for _, place := range []string{"local int room[128]; volatile local int *p = room;", "volatile global int *p = out + 64;"} {
		s := harness.Open(t)
		out := harness.Zeros[int32](s, 3*group)
		s.Run(`kernel void k(global int *out) {`+place+`
			int i = get_local_id(0);
			p += 2 * i - (i & 3);
			p[0] = 0;
			p[4] = i;
			p[4] += p[3];
			p[4] += p[2];
			out[i] = p[4];
		}`, cl.Global(group).In(group), out)
		var sum int32
		for i, got := range harness.Read[int32](s, out)[:group] {
			if i%4 == 0 {
				sum = 0
			}
			sum += int32(i)
			assert.Equal(t, sum, got, "work-item %d: %s", i, place)
		}
	}
}
