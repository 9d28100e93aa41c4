package tests

import (
	"errors"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/internal/cl"
	"scoria/internal/cltest"
)

// mapEachByte maps the bytes of a buffer one by one.
func mapEachByte(s *cltest.Session, m cl.Mem, size int) (mappings [][]byte) {
	for offset := range size {
		mappings = append(mappings, must(s.Queue.MapBuffer(m, cl.MAP_WRITE, offset, 1))(s.T))
	}
	return mappings
}

func TestMappingsAreCountedAndEndInAnyOrder(t *testing.T) {
	s := cltest.Open(t)
	m := cltest.Zeros[byte](s, 3)
	mappings := mapEachByte(s, m, 3)
	again := must(s.Queue.MapBuffer(m, cl.MAP_READ, 1, 1))(t)
	assert.EqualValues(t, 4, cltest.Info[uint32](s, m, cl.MEM_MAP_COUNT))
	require.NoError(t, s.Queue.Unmap(m, again))
	for _, i := range []int{0, 2, 1} {
		mappings[i][0] = byte(i + 1)
		require.NoError(t, s.Queue.Unmap(m, mappings[i]))
	}
	assert.ErrorIs(t, s.Queue.Unmap(m, again), cl.INVALID_VALUE)
	assert.Zero(t, cltest.Info[uint32](s, m, cl.MEM_MAP_COUNT))
	assert.Equal(t, []byte{1, 2, 3}, cltest.Read[byte](s, m))
}

// The time of one mapping should not depend on their number.
func BenchmarkManyMappings(b *testing.B) {
	s := cltest.Open(b)
	for _, count := range []int{5000, 50000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			m := cltest.Zeros[byte](s, count)
			var err error
			for b.Loop() {
				for _, mapped := range mapEachByte(s, m, count) {
					err = errors.Join(err, s.Queue.Unmap(m, mapped))
				}
			}
			require.NoError(b, err)
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*count), "ns/mapping")
		})
	}
}
