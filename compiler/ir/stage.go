package ir

import "fmt"

// Stage says how far a body has been lowered. Each stage lacks all that the ones before it lack, which Check enforces.
type Stage uint8

// The stages, in order.
const (
	// Source is what a front end makes.
	Source Stage = iota
	// Inlined code has no calls, its control flow is reducible, and its arithmetic is on scalars.
	Inlined
	// Resolved code reads its arguments and ids from inputs, and its images through bindings.
	// It has no printf, copy or clearing, and every access names its address space.
	Resolved
	// Addressed code has no pointers: memory is device addresses, and indices into arrays and buffers.
	Addressed
	// Structured code has SPIR-V's merge blocks, and registers in place of phis.
	Structured
)

var stageNames = [...]string{Source: "source", Inlined: "inlined", Resolved: "resolved", Addressed: "addressed", Structured: "structured"}

func (s Stage) String() string { return stageNames[s] }

// Reached reports whether s is a stage, or comes after it.
func (s Stage) Reached(stage Stage) bool { return s >= stage }

// checkStage reports whether an instruction has no place in a stage.
func checkStage(stage Stage, v *Value) error {
	goneBy := opTable[v.Op].goneBy
	_, bound := v.Aux.(*Binding)
	var problem string
	switch {
	case goneBy != Source && stage.Reached(goneBy):
		problem = "such an instruction"
	case stage.Reached(Inlined) && v.Op.Lanewise() && v.Type.IsVector():
		problem = "arithmetic on vectors"
	case stage.Reached(Resolved) && v.Memory() == GenericMemory:
		problem = "an access through a generic pointer"
	case stage.Reached(Resolved) && !bound && (v.Op == OpImageRead || v.Op == OpImageSample || v.Op == OpImageWrite):
		problem = "an image without a binding"
	case stage.Reached(Addressed) && (v.IsPointer() || len(v.Args) > 0 && v.Args[0].IsPointer()):
		problem = "a pointer"
	default:
		return nil
	}
	return fmt.Errorf("%s code cannot have %s", stage, problem)
}
