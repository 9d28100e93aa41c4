package clspv

import (
	"math"
	"slices"

	"scoria/compiler/spirv/spv"
)

// editor replaces instructions of a valid module's functions, and declares what the replacements need.
type editor struct {
	words []uint32
	// definitions has the instruction of each id.
	definitions map[uint32]spv.Inst
	// types has the types that Vulkan allows only one declaration of, by their opcode and operands.
	types  map[[3]uint32]uint32
	nextID uint32
	glsl   uint32

	// These are added to the module's sections. code is the replacement that is being written.
	capabilities, imports, decorations, declarations, code []uint32
}

func newEditor(words []uint32) *editor {
	e := &editor{words: words, definitions: map[uint32]spv.Inst{}, types: map[[3]uint32]uint32{}, nextID: words[spv.HeaderBound]}
	for _, in := range spv.Instructions(words[spv.HeaderWords:]) {
		e.note(in)
	}
	return e
}

func (e *editor) note(in spv.Inst) {
	e.definitions[in.Result()] = in
	if slices.Contains([]spv.Op{spv.OpTypeBool, spv.OpTypeInt, spv.OpTypeFloat, spv.OpTypeVector}, in.Op()) {
		e.types[typeKey(in.Op(), in[2:])] = in.Result()
	}
}

func typeKey(op spv.Op, operands []uint32) [3]uint32 {
	key := [3]uint32{uint32(op)}
	copy(key[1:], operands)
	return key
}

func encode(op spv.Op, operands ...uint32) spv.Inst {
	return append(spv.Inst{uint32(len(operands)+1)<<16 | uint32(op)}, operands...)
}

func (e *editor) newID() uint32 {
	e.nextID++
	return e.nextID - 1
}

func (e *editor) typeOf(op spv.Op, operands ...uint32) uint32 {
	if e.types[typeKey(op, operands)] == 0 {
		in := encode(op, append([]uint32{e.newID()}, operands...)...)
		e.note(in)
		e.declarations = append(e.declarations, in...)
	}
	return e.types[typeKey(op, operands)]
}

func (e *editor) boolType() uint32  { return e.typeOf(spv.OpTypeBool) }
func (e *editor) wordType() uint32  { return e.typeOf(spv.OpTypeInt, 32, 0) }
func (e *editor) floatType() uint32 { return e.typeOf(spv.OpTypeFloat, 32) }

// typeOfValue returns the declaration of a value's type.
func (e *editor) typeOfValue(value uint32) spv.Inst {
	return e.definitions[e.definitions[value].Type()]
}

func (e *editor) declare(op spv.Op, t, bits uint32) uint32 {
	id := e.newID()
	e.declarations = append(e.declarations, encode(op, t, id, bits)...)
	return id
}

func (e *editor) word(n uint32) uint32 { return e.declare(spv.OpConstant, e.wordType(), n) }

func (e *editor) float(x float32) uint32 {
	return e.declare(spv.OpConstant, e.floatType(), math.Float32bits(x))
}

func (e *editor) specConstant(specID uint32) uint32 {
	id := e.declare(spv.OpSpecConstant, e.wordType(), 0)
	e.decorations = append(e.decorations, encode(spv.OpDecorate, id, uint32(spv.DecorationSpecId), specID)...)
	return id
}

// op appends an instruction with a result of type t.
func (e *editor) op(op spv.Op, t uint32, operands ...uint32) uint32 {
	id := e.newID()
	e.code = append(e.code, encode(op, append([]uint32{t, id}, operands...)...)...)
	return id
}

func (e *editor) floor(x uint32) uint32 {
	if e.glsl == 0 {
		e.glsl = e.newID()
		// The name, with its terminating zeros, in words.
		e.imports = encode(spv.OpExtInstImport, e.glsl, 'G'|'L'<<8|'S'<<16|'L'<<24, '.'|'s'<<8|'t'<<16|'d'<<24, '.'|'4'<<8|'5'<<16|'0'<<24, 0)
	}
	return e.op(spv.OpExtInst, e.floatType(), e.glsl, uint32(spv.GLSLFloor), x)
}

// choose selects between two vectors of four lanes, which before SPIR-V 1.4 takes a condition for each.
func (e *editor) choose(t, condition, ifTrue, ifFalse uint32) uint32 {
	conditions := e.op(spv.OpCompositeConstruct, e.typeOf(spv.OpTypeVector, e.boolType(), 4), condition, condition, condition, condition)
	return e.op(spv.OpSelect, t, conditions, ifTrue, ifFalse)
}

// rewrite returns the module with each instruction of some functions replaced by the code that replace writes, if it writes any.
func (e *editor) rewrite(functions map[uint32]bool, replace func(spv.Inst) error) ([]uint32, error) {
	body := e.words[spv.HeaderWords:]
	var code []uint32
	var function uint32
	memoryModel, annotation, firstFunction := 0, 0, len(body)
	for at, in := range spv.Instructions(body) {
		switch op := in.Op(); {
		case op == spv.OpMemoryModel:
			memoryModel = at
		case op == spv.OpDecorate && annotation == 0:
			annotation = at
		case op == spv.OpFunction:
			function, firstFunction = in.Result(), min(firstFunction, at)
		}
		e.code = nil
		if functions[function] {
			if err := replace(in); err != nil {
				return nil, err
			}
		}
		if e.code != nil {
			code = append(code, e.code...)
		} else if function != 0 {
			code = append(code, in...)
		}
	}
	annotation = max(annotation, memoryModel)
	words := slices.Concat(e.words[:spv.HeaderWords], e.capabilities, body[:memoryModel], e.imports,
		body[memoryModel:annotation], e.decorations, body[annotation:firstFunction], e.declarations, code)
	words[spv.HeaderBound] = e.nextID
	return words, nil
}
