package clspv

import (
	"scoria/compiler/spirv/spv"
)

// sharing is what a module's instructions show of how its groups depend on each other.
type sharing struct {
	loops bool
	// communicates is set by anything that can show a group what another has written.
	communicates bool
	// readsGroupCount is set if the number of groups is that of the dispatch, and readsIDs if ids are.
	readsGroupCount, readsIDs bool
}

func (s *sharing) note(in spv.Inst) {
	switch op := in.Op(); {
	case op == spv.OpLoopMerge:
		s.loops = true
	case op >= spv.OpAtomicLoad && op <= spv.OpAtomicXor, op == spv.OpAtomicFAddEXT, op == spv.OpMemoryBarrier:
		s.communicates = true
	case op == spv.OpLoad && len(in) > 4 && spv.MemoryAccess(in[4])&(spv.MemoryAccessVolatile|spv.MemoryAccessMakePointerVisible) != 0:
		s.communicates = true
	case op == spv.OpDecorate:
		s.noteDecoration(in[min(2, len(in)):])
	case op == spv.OpMemberDecorate:
		s.noteDecoration(in[min(3, len(in)):])
	}
}

func (s *sharing) noteDecoration(words []uint32) {
	switch {
	case len(words) == 1:
		decoration := spv.Decoration(words[0])
		s.communicates = s.communicates || decoration == spv.DecorationCoherent || decoration == spv.DecorationVolatile
	case len(words) == 2 && spv.Decoration(words[0]) == spv.DecorationBuiltIn:
		variable := spv.BuiltIn(words[1])
		s.readsGroupCount = s.readsGroupCount || variable == spv.BuiltInNumWorkgroups
		s.readsIDs = s.readsIDs || variable == spv.BuiltInWorkgroupId || variable == spv.BuiltInGlobalInvocationId
	}
}

// divisible gives layout.Kernel.Divisible for a kernel that has, or lacks, inputs for the offsets of regions.
// It goes by the whole module, so one kernel that may wait keeps all in one piece.
func (s *sharing) divisible(k *kernel) bool {
	mayWait := s.loops && s.communicates
	return !mayWait && !s.readsGroupCount && (!s.readsIDs || k.signature.NonUniformGroups)
}
