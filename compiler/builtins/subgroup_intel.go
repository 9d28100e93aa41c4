package builtins

import (
	"slices"

	"scoria/compiler/ir"
)

// intelFamilies are cl_intel_subgroups and its char, short and long forms.
func intelFamilies() []family {
	shuffle := func(name, prototype string, b body) family {
		return define("intel_sub_group_"+name, prototype, numbers, anyLanes, b)
	}
	families := []family{
		shuffle("broadcast", "T(T, uint)", binary((*emitter).readLane)),
		shuffle("shuffle", "T(T, uint)", binary((*emitter).readLane)),
		shuffle("shuffle_xor", "T(T, uint)", relativeShuffle(ir.OpXor)),
		shuffle("shuffle_down", "T(T, T, uint)", ternary(func(e *emitter, current, next, delta *ir.Value) *ir.Value {
			return e.readLaneOr(current, next, e.add(e.laneID(), delta))
		})),
		shuffle("shuffle_up", "T(T, T, uint)", ternary(func(e *emitter, previous, current, delta *ir.Value) *ir.Value {
			return e.readLaneOr(current, previous, e.sub(e.laneID(), delta))
		})),
	}
	for _, op := range []operation{opAdd, opMin, opMax} {
		for _, x := range extents {
			name := "intel_sub_group_" + x.name + operations[op].name
			families = append(families, define(name, "T(T)", integers[:4], scalar, collective{op, x.kind}.emit))
		}
	}
	return families
}

// readLaneOr reads x from a lane of the sub-group, and beyond from a lane that has wrapped around.
func (e *emitter) readLaneOr(x, beyond, lane *ir.Value) *ir.Value {
	return e.Select(e.less(lane, e.maxSubgroupSize(), false), e.readLane(x, lane), e.readLane(beyond, lane))
}

func blockFamilies() []family {
	var buffers, images []family
	for suffix, base := range map[string]ir.Base{
		"": ir.BaseUInt, "_uc": ir.BaseUChar, "_us": ir.BaseUShort, "_ui": ir.BaseUInt, "_ul": ir.BaseULong,
	} {
		for _, lanes := range slices.Concat(scalar, evenLanes) {
			block := func(verb, prototypes string, b body) family {
				return define("intel_sub_group_block_"+verb+suffix+laneSuffix(lanes), prototypes, []ir.Base{base}, []uint8{lanes}, b)
			}
			buffers = append(buffers,
				block("read", "T(const global S*)", readBlock),
				block("write", "void(global S*, T)", writeBlock))
			images = append(images,
				block("read", "T(read_only image2d_t, int2); T(read_write image2d_t, int2)", readImageBlock),
				block("write", "void(write_only image2d_t, int2, T); void(read_write image2d_t, int2, T)", writeImageBlock))
		}
	}
	return slices.Concat(buffers, where(hasImages, images...))
}

// blockElement is the address of this work-item's element in one row of a block.
func (e *emitter) blockElement(p *ir.Value, row int) *ir.Value {
	index := e.add(e.laneID(), e.mul(e.maxSubgroupSize(), e.i32(row)))
	return e.element(p, e.Resize(index, ir.I64, false), e.generic.Type().ElemSize())
}

func readBlock(e *emitter, a []*ir.Value) *ir.Value {
	t := e.result()
	return e.vector(e.generic.Lanes, func(row int) *ir.Value { return e.Load(t, e.blockElement(a[0], row), t.Size()) })
}

func writeBlock(e *emitter, a []*ir.Value) *ir.Value {
	for row, x := range e.Lanes(a[1]) {
		e.Store(e.blockElement(a[0], row), x, x.Type.Size())
	}
	return nil
}

// blockCoordinate is the byte coordinate of a byte of this work-item's element in one row of a block.
func (e *emitter) blockCoordinate(corner *ir.Value, row, offset int) *ir.Value {
	x := e.add(e.mul(e.laneID(), e.i32(e.generic.Type().ElemSize())), e.i32(offset))
	return e.add(corner, e.Construct(x, e.i32(row)))
}

func readImageBlock(e *emitter, a []*ir.Value) *ir.Value {
	t := e.result()
	return e.vector(e.generic.Lanes, func(row int) *ir.Value {
		return e.Resize(e.callSource("block.cl", 32, "read_bytes", a[0], e.blockCoordinate(a[1], row, 0), e.i32(t.Size())), t, false)
	})
}

// writeImageBlock writes whole words, because a texel may span the elements of several work-items.
func writeImageBlock(e *emitter, a []*ir.Value) *ir.Value {
	for row, x := range e.Lanes(a[2]) {
		sharing := max(4/x.Type.Size(), 1)
		for step := 1; x.Type.Bits < 32; step *= 2 {
			x = e.join(x, e.readLane(x, e.add(e.laneID(), e.i32(step))))
		}
		e.If(e.isZero(e.and(e.laneID(), e.i32(sharing-1))), func() {
			for i, word := range e.Lanes(e.Bitcast(x, ir.I32.Vector(x.Type.Size()/4))) {
				e.callSource("block.cl", 32, "write_word", a[0], e.blockCoordinate(a[1], row, 4*i), word)
			}
		}, nil)
	}
	return nil
}
