package freelist

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestRangesNeverOverlapAndMergeBack(t *testing.T) {
	const blocks, blockSize = 2, 200
	rapid.Check(t, func(t *rapid.T) {
		var l List[int]
		var used [blocks][blockSize]bool
		var taken []*Range[int]
		for owner := range blocks {
			l.Add(owner, blockSize)
		}
		mark := func(r *Range[int], to bool) {
			for i := range r.Size {
				require.NotEqual(t, to, used[r.Owner][r.Offset+i])
				used[r.Owner][r.Offset+i] = to
			}
		}
		longestGap := func() (longest uint64) {
			for _, block := range used {
				var gap uint64
				for _, u := range block {
					if gap++; u {
						gap = 0
					}
					longest = max(longest, gap)
				}
			}
			return longest
		}
		t.Repeat(map[string]func(*rapid.T){
			"take": func(t *rapid.T) {
				size := rapid.Uint64Range(1, 80).Draw(t, "size")
				r := l.Take(size)
				if r == nil {
					require.LessOrEqual(t, longestGap(), size+size/8, "only a gap of the same class may be missed")
					return
				}
				require.Equal(t, size, r.Size)
				mark(r, true)
				taken = append(taken, r)
			},
			"return": func(t *rapid.T) {
				if len(taken) == 0 {
					t.Skip("nothing is taken")
				}
				i := rapid.IntRange(0, len(taken)-1).Draw(t, "index")
				owner := taken[i].Owner
				mark(taken[i], false)
				require.Equal(t, used[owner] == [blockSize]bool{}, l.Return(taken[i]).Whole())
				taken = slices.Delete(taken, i, i+1)
			},
		})
	})
}

func TestRemovedBlockIsNotUsed(t *testing.T) {
	var l List[string]
	l.Add("small", 10)
	l.Remove(l.Add("large", 1<<40))
	require.Nil(t, l.Take(11))
	require.Equal(t, "small", l.Take(10).Owner)
}
