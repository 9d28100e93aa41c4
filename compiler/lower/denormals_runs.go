package lower

import (
	"slices"

	"scoria/compiler/ir"
)

// run is neighbouring instructions that may flush a denormal, and the negations of their results.
type run struct {
	members []*ir.Value
	// outputs are the members that other instructions use.
	outputs []*ir.Value
}

// steps returns the members that are not negations.
func (r *run) steps() []*ir.Value {
	return slices.DeleteFunc(slices.Clone(r.members), func(v *ir.Value) bool { return v.Op == ir.OpFNeg })
}

// findRuns reorders each block so that its runs are long, and returns the run of each member.
func findRuns(body *ir.Body) map[*ir.Value]*run {
	runs := map[*ir.Value]*run{}
	for _, block := range body.Blocks {
		s := runScheduler{runs: runs, open: new(run), delayed: map[*ir.Value]bool{}}
		for _, v := range block.Values {
			s.place(v)
		}
		s.closeRun()
		block.Values = s.order
	}
	noteUse := func(a *ir.Value, by *run) {
		if r := runs[a]; r != nil && r != by && !slices.Contains(r.outputs, a) {
			r.outputs = append(r.outputs, a)
		}
	}
	for _, block := range body.Blocks {
		for _, v := range block.Values {
			for _, a := range v.Args {
				noteUse(a, runs[v])
			}
		}
		noteUse(block.Control, nil)
	}
	return runs
}

// runScheduler puts each instruction of a block before, in or after the open run.
type runScheduler struct {
	runs  map[*ir.Value]*run
	order []*ir.Value
	open  *run
	// after lists the instructions that must follow the open run, and delayed is their set.
	after   []*ir.Value
	delayed map[*ir.Value]bool
	// delaysEffects is set once one of those is impure, since all such keep their order.
	delaysEffects bool
}

func (s *runScheduler) place(v *ir.Value) {
	usesRun := slices.ContainsFunc(v.Args, func(a *ir.Value) bool { return s.runs[a] == s.open })
	usesDelayed := slices.ContainsFunc(v.Args, func(a *ir.Value) bool { return s.delayed[a] })
	switch {
	case mayFlush(v):
		if usesDelayed || len(s.open.members) >= maxRun {
			s.closeRun()
		}
		s.join(v)
	case v.Op == ir.OpFNeg && usesRun:
		s.join(v)
	case usesRun || usesDelayed || s.delaysEffects && !v.IsPure():
		s.after, s.delayed[v] = append(s.after, v), true
		s.delaysEffects = s.delaysEffects || !v.IsPure()
	default:
		s.order = append(s.order, v)
	}
}

func (s *runScheduler) join(v *ir.Value) {
	s.open.members = append(s.open.members, v)
	s.runs[v] = s.open
}

func (s *runScheduler) closeRun() {
	s.order = append(append(s.order, s.open.members...), s.after...)
	s.open, s.after, s.delayed, s.delaysEffects = new(run), nil, map[*ir.Value]bool{}, false
}
