package frontend

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/backend"
	"scoria/compiler/layout"
)

func TestLocalArgumentsOfManySizesShareAFew(t *testing.T) {
	const limit, own = 32 << 10, 100
	var sizes firstSizes
	given := func(first, second uint64) [2]uint64 {
		l := launch{code: &layout.Kernel{LocalSize: own}}
		l.Args = []backend.Arg{{LocalSize: first}, {}, {LocalSize: second}}
		l.shareLocalArgs(&sizes, limit)
		require.Zero(t, l.Args[1].LocalSize)
		return [2]uint64{l.Args[0].LocalSize, l.Args[2].LocalSize}
	}
	require.Equal(t, [2]uint64{5000, 300}, given(5000, 300))
	distinct := map[[2]uint64]bool{}
	for size := uint64(16); own+size+size/2 <= limit; size++ {
		got := given(size, size/2)
		require.True(t, got[0] >= size && got[1] >= size/2 && own+got[0]+got[1] <= limit, "%d gives %v", size, got)
		distinct[got] = true
	}
	assert.Less(t, len(distinct), 40)
	assert.Equal(t, [2]uint64{5000, 300}, given(5000, 300), "the first stay exact")
}
