package spirv

import (
	"maps"

	"scoria/compiler/ir"
	"scoria/compiler/spirv/spv"
)

// value is the result of an instruction. An aggregate is the address of bytes
// that nothing changes while the value can be used.
type value struct {
	*ir.Value
	typ *typ
	// sampler completes a sampled image.
	sampler *ir.Value
	// unaligned marks a pointer into a packed structure.
	unaligned bool
}

// reader translates one function.
type reader struct {
	*Module
	*ir.Builder
	values map[uint32]value
	blocks map[uint32]*ir.Block
	// label is the id of the present block.
	label uint32
	// moves lists, for each block, what it must leave for the phis of its successors.
	moves map[uint32][]move
	// slots has the variable through which each phi gets its value.
	slots map[uint32]*ir.Value
	// depth is the nesting of the constant that is being read.
	depth int
	// evaluating is set if the code is for evaluate to run.
	evaluating bool
}

func (m *Module) newReader(b *ir.Builder) *reader {
	b.FloatFlags = m.options.FloatFlags
	return &reader{
		Module: m, Builder: b, values: map[uint32]value{},
		blocks: map[uint32]*ir.Block{}, moves: map[uint32][]move{}, slots: map[uint32]*ir.Value{},
	}
}

// An expression translates an instruction whose result has type t.
type expression func(r *reader, in spv.Inst, t *typ) *ir.Value

// A statement translates an instruction that has no result, or that records its own.
type statement func(r *reader, in spv.Inst)

var (
	expressions = map[spv.Op]expression{}
	statements  = map[spv.Op]statement{}
)

// The tables refer to themselves through constant expressions, which an initialiser may not do.
func init() {
	for _, table := range []map[spv.Op]expression{
		arithmeticExpressions, conversionExpressions, compositeExpressions, memoryExpressions,
		atomicExpressions, groupExpressions, intelExpressions, imageExpressions, pipeExpressions, callExpressions,
	} {
		maps.Copy(expressions, table)
	}
	for _, table := range []map[spv.Op]statement{flowStatements, memoryStatements, atomicStatements, intelStatements, imageStatements, pipeStatements} {
		maps.Copy(statements, table)
	}
}

func (r *reader) function(f *function) {
	params := r.Params[len(r.Params)-len(f.params):]
	for i, in := range f.params {
		r.values[in.Result()] = value{Value: params[i], typ: r.typeOf(in.Type())}
	}
	r.prepareFlow(f.body)
	// The entry block stays open to the end, for constants.
	r.Block = nil
	for _, in := range spv.Instructions(f.body) {
		r.instruction(in)
	}
	r.requireEnded()
	r.Block = r.Entry()
	r.Jump(r.block(f.body[1]))
}

func (r *reader) instruction(in spv.Inst) {
	if r.Block == nil && in.Op() != spv.OpLabel && !isLine(in) {
		failf("%v stands outside a block", in.Op())
	}
	if translate := expressions[in.Op()]; translate != nil {
		t := r.typeOf(in.Type())
		if in.Op() != spv.OpFunctionCall && in.Op() != spv.OpExtInst {
			t = r.valueType(in.Type())
		}
		r.define(in, value{Value: translate(r, in, t), typ: t})
	} else if translate := statements[in.Op()]; translate != nil {
		translate(r, in)
	} else {
		failf("%v is not supported", in.Op())
	}
}

// define records the result of an instruction. An address need not be in the space of its type:
// an aggregate may be anywhere, and DPC++ calls the built-in variables global.
func (r *reader) define(in spv.Inst, v value) {
	if v.Value != nil && v.Type != v.typ.ir && (v.typ.ir.Kind != ir.KindPointer || !v.IsPointer()) {
		failf("the result %%%d of %v is not of the type that it names", in.Result(), in.Op())
	}
	r.values[in.Result()] = v
}

// operand returns the value of an id.
func (r *reader) operand(id uint32) value {
	v, ok := r.values[id]
	if !ok {
		v = r.declared(id)
	}
	if v.Value == nil || v.Type == ir.Void {
		failf("%%%d has no value", id)
	}
	return v
}

// arg returns the IR value of the id in word i of an instruction.
func (r *reader) arg(in spv.Inst, i int) *ir.Value { return r.operand(at(in, i)).Value }

func (r *reader) operands(ids []uint32) []value {
	values := make([]value, len(ids))
	for i, id := range ids {
		values[i] = r.operand(id)
	}
	return values
}

// resized returns an integer with lanes of another width.
func (r *reader) resized(x *ir.Value, lane ir.Type, s sign) *ir.Value {
	return r.Resize(x, lane.Vector(int(x.Type.Lanes)), s == signed)
}
