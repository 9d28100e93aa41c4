package api

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"scoria/tests/harness"
	"scoria/tools/cl"
)

// mapEachByte maps the bytes of a buffer one by one.
func mapEachByte(s *harness.Session, m cl.Mem, size int) (mappings [][]byte) {
	for offset := range size {
		mappings = append(mappings, must(s.Queue.MapBuffer(m, cl.MAP_WRITE, offset, 1))(s.T))
	}
	return mappings
}

func TestMappingsAreCountedAndEndInAnyOrder(t *testing.T) {
	s := harness.Open(t)
	m := harness.Zeros[byte](s, 3)
	mappings := mapEachByte(s, m, 3)
	again := must(s.Queue.MapBuffer(m, cl.MAP_READ, 1, 1))(t)
	assert.EqualValues(t, 4, harness.Info[uint32](s, m, cl.MEM_MAP_COUNT))
	require.NoError(t, s.Queue.Unmap(m, again))
	for _, i := range []int{0, 2, 1} {
		mappings[i][0] = byte(i + 1)
		require.NoError(t, s.Queue.Unmap(m, mappings[i]))
	}
	assert.ErrorIs(t, s.Queue.Unmap(m, again), cl.INVALID_VALUE)
	assert.Zero(t, harness.Info[uint32](s, m, cl.MEM_MAP_COUNT))
	assert.Equal(t, []byte{1, 2, 3}, harness.Read[byte](s, m))
}

func TestAReadMapDoesNotWriteToConstantMemory(t *testing.T) {
	onEachKindOfMemory(t, func(t *testing.T, s *harness.Session) {
		const side = 1024
		memory := pages(t, side*side+4096)
		copy(memory, counting(len(memory)))
		require.NoError(t, unix.Mprotect(memory, unix.PROT_READ))
		// No driver imports memory at this address.
		table := memory[4:][:side*side]
		buffer, err := s.Context.CreateBuffer(cl.MEM_USE_HOST_PTR, len(table), table)
		s.Own(buffer, err)
		require.NoError(t, s.Queue.WriteBuffer(buffer, 0, table))
		for _, size := range []int{100, len(table)} {
			mapped := must(s.Queue.MapBuffer(buffer, cl.MAP_READ, 0, size))(t)
			assert.Same(t, &table[0], &mapped[0])
			require.NoError(t, s.Queue.Unmap(buffer, mapped))
		}
		desc := cl.ImageDesc{Type: cl.MEM_OBJECT_IMAGE2D, Width: side / 4, Height: side}
		image, err := s.Context.CreateImage(cl.MEM_USE_HOST_PTR|cl.MEM_READ_ONLY, cl.ImageFormat{Order: cl.RGBA, Type: cl.UNORM_INT8}, desc, table)
		s.Own(image, err)
		mapped := must(s.Queue.MapImage(image, cl.MAP_READ, [3]int{}, [3]int{9, 9, 1}))(t)
		assert.Same(t, &table[0], &mapped.Data[0])
		require.NoError(t, errors.Join(s.Queue.Unmap(image, mapped.Data), s.Queue.Finish()))

		require.NoError(t, unix.Mprotect(memory, unix.PROT_READ|unix.PROT_WRITE))
		want := slices.Clone(table)
		want[5000] = ^want[5000]
		require.NoError(t, s.Queue.WriteBuffer(buffer, 5000, want[5000:5001]))
		changed := must(s.Queue.MapBuffer(buffer, cl.MAP_READ, 0, len(table)))(t)
		assert.True(t, slices.Equal(want, changed), "a change arrives")
		require.NoError(t, errors.Join(s.Queue.Unmap(buffer, changed), s.Queue.Finish()))
	})
}

// The time of one mapping should not depend on their number.
func BenchmarkManyMappings(b *testing.B) {
	s := harness.Open(b)
	for _, count := range []int{5000, 50000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			m := harness.Zeros[byte](s, count)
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
