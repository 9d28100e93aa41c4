package clspv

import (
	"slices"

	"scoria/compiler/spirv/spv"
)

// pruneInterfaces removes from each entry point the push constants that it does
// not use. When kernels pass their arguments in different ways, clspv lists two
// blocks in one entry point, which Vulkan forbids and Mesa refuses.
func pruneInterfaces(words []uint32) []uint32 {
	blocks, refers := pushConstantUses(words[spv.HeaderWords:])
	if len(blocks) < 2 {
		return words
	}
	out := slices.Clone(words[:spv.HeaderWords])
	for _, in := range spv.Instructions(words[spv.HeaderWords:]) {
		if in.Op() == spv.OpEntryPoint {
			used := reachable(in[2], refers)
			_, listed := in.Text(3)
			kept := slices.DeleteFunc(slices.Clone(in[listed:]), func(id uint32) bool { return blocks[id] && !used[id] })
			in = slices.Concat(in[:listed], kept)
			in[0] = uint32(len(in))<<16 | uint32(spv.OpEntryPoint)
		}
		out = append(out, in...)
	}
	return out
}

// pushConstantUses returns the push constant variables, and those variables and the functions that each function refers to.
func pushConstantUses(body []uint32) (blocks map[uint32]bool, refers map[uint32][]uint32) {
	blocks, refers = map[uint32]bool{}, map[uint32][]uint32{}
	var function uint32
	for _, in := range spv.Instructions(body) {
		switch op := in.Op(); {
		case op == spv.OpVariable && spv.StorageClass(in[3]) == spv.StorageClassPushConstant:
			blocks[in.Result()] = true
		case op == spv.OpFunction:
			function = in.Result()
		case op == spv.OpFunctionCall || len(in) > 3 && blocks[in[3]]:
			// A load and an access chain have their pointer where a call has its function.
			refers[function] = append(refers[function], in[3])
		}
	}
	return blocks, refers
}

func reachable(start uint32, refers map[uint32][]uint32) map[uint32]bool {
	found := map[uint32]bool{}
	for queue := []uint32{start}; len(queue) > 0; queue = queue[1:] {
		if !found[queue[0]] {
			found[queue[0]] = true
			queue = append(queue, refers[queue[0]]...)
		}
	}
	return found
}
