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

func (p *Program) planEntry(name string) entry[Plan] {
	return p.compiler.shelves.plans.entry(p.compiler, p.id(), []byte(name))
}

// SavedPlan returns the plan that the cache has for a kernel, or nil. The caller must not change it.
func (p *Program) SavedPlan(name string) *Plan { return p.planEntry(name).load() }

// SavePlan notes for later processes how a kernel was launched.
func (p *Program) SavePlan(name string, plan *Plan) { p.planEntry(name).save(plan) }

// BuiltBefore reports whether the cache already knew the executable.
func (p *Program) BuiltBefore() bool { return p.builtBefore }
