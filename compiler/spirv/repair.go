package spirv

import (
	"math"
	"slices"

	"scoria/compiler/spirv/spv"
)

// Repaired returns the module without hints, and without the faults that llvm-spirv up to version 15 puts in ordinary
// programs, and that do not change their meaning: blocks before their dominators, variables missing from entry points,
// and bad debug information. It cannot repair a module with UnknownExtensions.
func (f *File) Repaired() (words []uint32, err error) {
	defer catch(&err)
	if words, err = f.withoutHints(); err != nil {
		return nil, err
	}
	if f, err = Parse(words); err != nil {
		return nil, err
	}
	out := f.completeInterfaces()
	shift := len(out) - spv.HeaderWords - len(f.declarations)
	out = append(out, f.words[len(out)-shift:]...)
	for _, s := range f.functions {
		start, blocks := splitBlocks(f.words[s.start:s.end])
		copy(out[shift+s.start+start:shift+s.end], f.depthFirst(blocks))
	}
	words = slices.Clone(out[:spv.HeaderWords])
	for _, in := range spv.Instructions(out[spv.HeaderWords:]) {
		if in.Op() != spv.OpExtInst || !isDebugSet(f.text(in[3])) {
			words = append(words, in...)
		}
	}
	return words, nil
}

// WithoutMerges returns a module as the validator should see it. In a kernel, merge instructions only carry hints,
// and llvm-spirv misplaces them, or names one block as the end of two loops.
func WithoutMerges(words []uint32) []uint32 {
	out := slices.Clone(words[:spv.HeaderWords])
	for _, in := range spv.Instructions(words[spv.HeaderWords:]) {
		if in.Op() != spv.OpLoopMerge && in.Op() != spv.OpSelectionMerge {
			out = append(out, in...)
		}
	}
	return out
}

// completeInterfaces returns the header and the declarations. From SPIR-V 1.4
// on, an entry point must list the variables that it uses, and may list all.
func (f *File) completeInterfaces() []uint32 {
	var variables []uint32
	for _, in := range spv.Instructions(f.declarations) {
		if in.Op() == spv.OpVariable {
			variables = append(variables, in.Result())
		}
	}
	out := slices.Clone(f.words[:spv.HeaderWords])
	wanted := out[spv.HeaderVersion] >= spv.Version(1, 4) && len(variables)*len(f.entryPoints) < maxBound
	for _, in := range spv.Instructions(f.declarations) {
		if in.Op() == spv.OpEntryPoint && wanted {
			if _, listed := in.Text(3); listed+len(variables) <= math.MaxUint16 {
				in = slices.Concat(in[:listed], variables)
				in[0] = uint32(len(in))<<16 | uint32(spv.OpEntryPoint)
			}
		}
		out = append(out, in...)
	}
	return out
}

// rawBlock is the words of a block, and the last of its instructions that branches.
type rawBlock struct {
	words  []uint32
	branch spv.Inst
}

// splitBlocks returns the position of a function's first block, and its blocks.
func splitBlocks(function []uint32) (first int, blocks []*rawBlock) {
	start := 0
	for offset, in := range spv.Instructions(function) {
		if in.Op() == spv.OpLabel {
			start, blocks = offset, append(blocks, &rawBlock{})
		}
		if len(blocks) == 0 {
			first = offset + len(in)
			continue
		}
		b := blocks[len(blocks)-1]
		b.words = function[start : offset+len(in)]
		if spv.OpBranch <= in.Op() && in.Op() <= spv.OpSwitch {
			b.branch = in
		}
	}
	return first, blocks
}

// depthFirst joins the blocks in the order in which a search finds them, and then those that it does not find.
func (f *File) depthFirst(blocks []*rawBlock) (words []uint32) {
	labelled, placed := map[uint32]*rawBlock{}, map[*rawBlock]bool{}
	for _, b := range blocks {
		labelled[b.words[1]] = b
	}
	slices.Reverse(blocks)
	for stack := blocks; len(stack) > 0; {
		b := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if b == nil || placed[b] {
			continue
		}
		placed[b], words = true, append(words, b.words...)
		for _, label := range f.targets(b.branch) {
			stack = append(stack, labelled[label])
		}
	}
	return words
}

// targets returns the labels that a branch, if any, may go to.
func (f *File) targets(branch spv.Inst) []uint32 {
	switch {
	case branch == nil:
		return nil
	case branch.Op() == spv.OpBranch:
		return branch[1:2]
	case branch.Op() == spv.OpBranchConditional:
		return branch[2:4]
	}
	labels := []uint32{branch[2]}
	width := max(1, int(at(f.def(f.def(branch[1]).Type()), 2))/32)
	for i := 3 + width; i < len(branch); i += width + 1 {
		labels = append(labels, branch[i])
	}
	return labels
}
