package builtins

import (
	"scoria/compiler/ir"
	"scoria/compiler/layout"
)

// mayBeInMemory reports whether a launch may give the image as plain memory, in place of a descriptor.
func (m image) mayBeInMemory() bool {
	return m.lib.target.ImagesInMemory && (m.unsampled || m.form.Params[0].Access != layout.Read)
}

func (m image) inMemory() *ir.Value { return m.isNonZero(m.query(ir.ImageInMemory)) }

// accessMemory calls a function of texel.cl for the texel at coordinates that lie in the image.
func (m image) accessMemory(function string, at []*ir.Value, last *ir.Value) *ir.Value {
	long := func(x *ir.Value) *ir.Value { return m.Op(ir.OpZExt, ir.I64, x) }
	index := long(at[len(at)-1])
	for axis := len(at) - 2; axis >= 0; axis-- {
		index = m.add(m.Binary(ir.OpMul, index, long(m.size(axis))), long(at[axis]))
	}
	address := m.OpInt(ir.OpImageQuery, uint64(ir.ImageAddress), ir.I64, m.handle)
	start := m.Op(ir.OpIntToPtr, ir.Pointer(ir.GlobalSpace), address)
	return m.callSource("texel.cl", 32, function, start, index, m.query(ir.ChannelOrder), m.query(ir.ChannelType), last)
}

func (m image) loadFromMemory(at []*ir.Value) *ir.Value {
	one := choose(m.texelType().Kind == ir.KindFloat, m.Bitcast(m.Float(ir.F32, 1), ir.I32), m.i32(1))
	return m.Bitcast(m.accessMemory("load_texel", at, one), m.texelType())
}

func (m image) storeToMemory(at []*ir.Value, texel *ir.Value) {
	m.accessMemory("store_texel", at, m.Bitcast(texel, ir.I32.Vector(4)))
}
