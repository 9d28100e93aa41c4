package compiler

import "scoria/compiler/layout"

// Plan is all that decides which pipeline a launch needs.
type Plan struct {
	Variant layout.Variant
	// Local is zeros if only the variant is known.
	Local [3]uint64
	// Args has an element for each argument.
	Args []PlannedArg
}

// PlannedArg is the part of an argument that a pipeline is made for.
type PlannedArg struct {
	LocalSize uint64
	Sampler   layout.SamplerBits
}

func (p *Program) planEntry(name string) entry { return p.compiler.entry("plan", p.id(), []byte(name)) }

// SavedPlan returns the plan that the cache has for a kernel, or nil.
func (p *Program) SavedPlan(name string) *Plan {
	if plan := new(Plan); p.planEntry(name).load(plan) {
		return plan
	}
	return nil
}

// SavePlan notes for later processes how a kernel was launched.
func (p *Program) SavePlan(name string, plan *Plan) { p.planEntry(name).save(plan) }

// BuiltBefore reports whether the cache already knew the executable.
func (p *Program) BuiltBefore() bool { return p.builtBefore }
