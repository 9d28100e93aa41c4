package randprog

import "slices"

// Reduce removes statements for as long as fails keeps returning true. Some of
// the programs that it tries do not compile, and fails must return false for those.
func (p *Program) Reduce(fails func() bool) {
	r := reducer{p: p, fails: fails, smallest: p.OpenCL()}
	for before := ""; before != r.smallest; {
		before = r.smallest
		r.block(p.nodes)
	}
}

type reducer struct {
	p        *Program
	fails    func() bool
	smallest string
}

// try sets flags, and keeps them if the program still fails.
func (r *reducer) try(flags ...*bool) bool {
	for _, f := range flags {
		*f = true
	}
	if source := r.p.OpenCL(); source == r.smallest || r.fails() {
		r.smallest = source
		return true
	}
	for _, f := range flags {
		*f = false
	}
	return false
}

func (r *reducer) block(nodes []*node) {
	var flags []*bool
	for _, n := range nodes {
		if n.declares == "" && !n.removed && !n.fixed {
			flags = append(flags, &n.removed)
		}
	}
	r.bisect(flags)
	for _, n := range slices.Backward(nodes) {
		if n.removed {
			continue
		}
		if len(n.blocks) > 0 && n.declares == "" && !n.fixed && !n.unwrapped {
			r.try(&n.unwrapped)
		}
		for _, b := range n.blocks {
			r.block(b)
		}
	}
}

// bisect sets as many of the flags as it can.
func (r *reducer) bisect(flags []*bool) {
	if len(flags) == 0 || r.try(flags...) || len(flags) == 1 {
		return
	}
	r.bisect(flags[len(flags)/2:])
	r.bisect(flags[:len(flags)/2])
}
