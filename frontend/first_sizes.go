package frontend

import "sync/atomic"

// firstSizes has the first few sets of sizes that a kernel was given. Each needs a pipeline, so later ones must share.
type firstSizes [4]atomic.Uint64

// sizeHash stands for a set of sizes. It is 0 if they all are.
type sizeHash uint64

func (h sizeHash) with(size uint64) sizeHash {
	const multiplier = 0x9e3779b97f4a7c15
	return h*multiplier + sizeHash(size)
}

// admit reports whether a set is among the first, or is all zeros.
func (s *firstSizes) admit(set sizeHash) bool {
	for i := range s {
		if known := s[i].Load(); set == 0 || known == uint64(set) || known == 0 && s[i].CompareAndSwap(0, uint64(set)) {
			return true
		}
	}
	return false
}
