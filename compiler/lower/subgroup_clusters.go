package lower

import (
	"scoria/compiler/ir"
	"scoria/compiler/layout"
	"scoria/compiler/spirv/spv"
)

// clusters emulates sub-groups as aligned runs of lanes in a wider one of the hardware.
type clusters struct{ *Kernel }

var hardwareShuffle = subgroupNative(spv.OpGroupNonUniformShuffle, spv.CapabilityGroupNonUniformShuffle)

// start returns the hardware's lane at which the work-item's cluster begins.
func (c clusters) start(b *ir.Builder) *ir.Value {
	return b.BinaryInt(ir.OpAnd, c.localIndex(b), int64(c.subgroups.Hardware-c.subgroups.Size))
}

func (c clusters) shuffle(b *ir.Builder, x, lane *ir.Value) *ir.Value {
	return b.Native(hardwareShuffle, ir.I32, b.Word(int(spv.ScopeSubgroup)), x, b.Binary(ir.OpOr, c.start(b), lane))
}

func (c clusters) ballot(b *ir.Builder, vote *ir.Value) []*ir.Value {
	size, start := int(c.subgroups.Size), c.start(b)
	all := b.Lanes(b.Native(Ballot, ir.I32.Vector(4), b.Word(int(spv.ScopeSubgroup)), vote))
	used := b.Construct(all[:max(c.subgroups.Hardware/32, 1)]...)
	var words []*ir.Value
	for first := 0; first < size; first += 32 {
		word := b.ExtractAt(used, b.BinaryInt(ir.OpLShr, b.BinaryInt(ir.OpAdd, start, int64(first)), 5))
		if size < 32 {
			word = b.Binary(ir.OpLShr, word, b.BinaryInt(ir.OpAnd, start, 31))
			word = b.BinaryInt(ir.OpAnd, word, 1<<size-1)
		}
		words = append(words, word)
	}
	return words
}

// collect has no instruction for scans of clusters. It takes each in turn, and gives the others the identity.
func (c clusters) collect(b *ir.Builder, what collective, x *ir.Value) *ir.Value {
	if what.kind == spv.GroupOperationReduce && c.Target.SubgroupOps.Has(layout.SubgroupClustered) {
		return what.inHardwareClusters(b, x)
	}
	identity := what.identity(b, x.Type)
	result := identity
	for start := uint32(0); start < c.subgroups.Hardware; start += c.subgroups.Size {
		belongs := b.BinaryInt(ir.OpEq, c.start(b), int64(start))
		result = b.Select(belongs, what.onHardware(b, what.kind, b.Select(belongs, x, identity)), result)
	}
	return result
}

// barrier stays, since Vulkan's is among the lanes that have reached it.
func (clusters) barrier(*ir.Builder, *ir.Value) *ir.Value { return nil }
