package pipeline

import (
	"fmt"

	"scoria/compiler/ir"
	"scoria/compiler/layout"
	"scoria/compiler/lower"
)

// action is what a pass does. It reports whether it changed the body.
type action interface{ apply(*job) bool }

// The kinds of action, by what they may know.
type (
	onBody     func(*ir.Body) bool
	onFunction func(*lower.Function) bool
	onKernel   func(*lower.Kernel) bool
	tidy       struct{}
)

func (run onBody) apply(j *job) bool     { return run(j.body) }
func (run onFunction) apply(j *job) bool { return run(j.function) }
func (run onKernel) apply(j *job) bool   { return run(j.kernel) }

// maxTidyRounds keeps tidying linear; real code settles in three or four rounds.
const maxTidyRounds = 24

func (tidy) apply(j *job) bool {
	changed := j.runAll(foldingPasses)
	for range maxTidyRounds {
		if !j.runAll(reshapingPasses) {
			break
		}
		changed = true
		j.runAll(foldingPasses)
	}
	return changed
}

// job is a body on its way through the table. It is that of a function or of a kernel, and the other is nil.
type job struct {
	body     *ir.Body
	function *lower.Function
	kernel   *lower.Kernel
	target   *layout.Target
	options  Options
}

func (j *job) runStage(s stage) {
	j.runAll(s.passes)
	j.body.Stage = s.to
	j.check("the stage " + s.from.String())
}

func (j *job) runAll(passes []pass) bool {
	changed := false
	for _, p := range passes {
		if p.when != nil && !p.when(j.target) || p.optional && j.target.Disables(p.name) {
			continue
		}
		for range 1 + p.repeats {
			if !j.run(p) {
				break
			}
			changed = true
		}
	}
	return changed
}

func (j *job) run(p pass) bool {
	if !p.run.apply(j) {
		return false
	}
	if j.options.Dump != nil && j.kernel != nil {
		j.options.Dump(j.body.Func.Name, p.name, j.body)
	}
	j.check(p.name)
	if p.tidy != nil && p.tidy(j.target) {
		tidy{}.apply(j)
	}
	return true
}

func (j *job) check(after string) {
	if !j.options.Check {
		return
	}
	if err := ir.Check(j.body); err != nil {
		ir.Fail(fmt.Errorf("internal error after %s: %w", after, err))
	}
}
