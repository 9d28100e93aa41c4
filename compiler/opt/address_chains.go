package opt

import (
	"math"
	"slices"

	"scoria/compiler/ir"
)

const (
	// minChain is how often a stride must recur in a block to be worth its registers.
	minChain = 4
	// chainReach is how many accesses back the previous link of a chain is looked for.
	chainReach = 16
)

// link says that an access's address is a stride beyond that of an earlier one, constant offsets apart. The stride may be zero.
type link struct {
	previous int
	stride   monomial
}

// findLinks looks in the addresses of one block for the rows that an unrolled loop reads in turn.
// It returns their links, by index.
func (s *stepper) findLinks(addresses []polynomial) map[int]link {
	links, uses := map[int]link{}, map[monomial]int{}
	for i, address := range addresses {
		address, _ = address.withoutConstant()
		for j := i - 1; j >= max(i-chainReach, 0); j-- {
			earlier, _ := addresses[j].withoutConstant()
			stride, small := address.plus(earlier, math.MaxUint64)
			if small && len(stride) == 0 {
				links[i] = link{previous: j}
				break
			}
			if small && len(stride) == 1 && s.isStride(stride[0]) {
				links[i] = link{j, stride[0]}
				uses[stride[0]]++
				break
			}
		}
	}
	for i := range addresses {
		l, linked := links[i]
		_, previousIsLinked := links[l.previous]
		repeatsLink := l.stride == monomial{} && previousIsLinked
		if linked && uses[l.stride] < minChain && !repeatsLink {
			delete(links, i)
		}
	}
	return links
}

func (s *stepper) isStride(m monomial) bool {
	return !slices.ContainsFunc(m.variables(), func(v *ir.Value) bool { return !s.isInvariant(v) })
}
