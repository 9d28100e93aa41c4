package spirv

import (
	"math/bits"

	"scoria/compiler/ir"
	"scoria/compiler/spirv/spv"
)

var flowStatements = map[spv.Op]statement{
	spv.OpLabel:             (*reader).startBlock,
	spv.OpBranch:            (*reader).branch,
	spv.OpBranchConditional: (*reader).branchConditional,
	spv.OpSwitch:            (*reader).switchOn,
	spv.OpReturn:            func(r *reader, _ spv.Inst) { r.Return(nil) },
	spv.OpReturnValue:       (*reader).returnValue,
	spv.OpUnreachable:       func(r *reader, _ spv.Inst) { r.Unreachable() },
	spv.OpPhi:               (*reader).phi,
	spv.OpLoopMerge:         (*reader).loopHints,
	spv.OpLine:              (*reader).line,
	spv.OpNoLine:            func(r *reader, _ spv.Inst) { r.Pos = nil },
	spv.OpNop:               ignore,
	spv.OpSelectionMerge:    ignore,
	spv.OpLifetimeStart:     ignore,
	spv.OpLifetimeStop:      ignore,
	spv.OpAssumeTrueKHR:     ignore,
}

func ignore(*reader, spv.Inst) {}

// move is a value that a block passes to a phi.
type move struct{ phi, from uint32 }

// prepareFlow makes the blocks, and a variable for each phi.
func (r *reader) prepareFlow(body []uint32) {
	for _, in := range spv.Instructions(body) {
		if in.Op() == spv.OpLabel {
			r.blocks[in[1]] = r.NewBlock()
		}
		if in.Op() == spv.OpPhi {
			r.slots[in.Result()] = r.temporary(r.typeOf(in.Type()))
			for i := 3; i+1 < len(in); i += 2 {
				r.moves[in[i+1]] = append(r.moves[in[i+1]], move{in.Result(), in[i]})
			}
		}
	}
}

func (r *reader) block(label uint32) *ir.Block {
	b := r.blocks[label]
	if b == nil {
		failf("%%%d is not a block of this function", label)
	}
	return b
}

func (r *reader) startBlock(in spv.Inst) {
	r.requireEnded()
	r.label = in[1]
	r.Start(r.block(r.label))
}

func (r *reader) requireEnded() {
	if r.Block != nil {
		failf("the block %%%d has no branch or return", r.label)
	}
}

func (r *reader) phi(in spv.Inst) {
	t := r.valueType(in.Type())
	r.values[in.Result()] = value{Value: r.load(t, r.slots[in.Result()], t.align, 0), typ: t}
}

// leave stores the values of every successor's phis. A phi reads its variable
// only at the start of its block, so the stores for other edges do no harm.
func (r *reader) leave() {
	for _, m := range r.moves[r.label] {
		v := r.operand(m.from)
		r.store(r.slots[m.phi], v, v.typ.align, 0)
	}
}

func (r *reader) branch(in spv.Inst) {
	r.leave()
	r.Jump(r.block(in[1]))
}

func (r *reader) branchConditional(in spv.Inst) {
	r.leave()
	r.Branch(r.arg(in, 1), r.block(in[2]), r.block(in[3]))
}

func (r *reader) switchOn(in spv.Inst) {
	r.leave()
	selector := r.arg(in, 1)
	width := max(1, int(selector.Type.Bits)/32)
	var cases []ir.Case
	for i := 3; i+width < len(in); i += width + 1 {
		cases = append(cases, ir.Case{Value: wide(in[i : i+width]), Target: r.block(in[i+width])})
	}
	r.Switch(selector, r.block(in[2]), cases)
}

func (r *reader) returnValue(in spv.Inst) {
	v := r.operand(in[1])
	if !v.typ.aggregate {
		r.Return(v.Value)
		return
	}
	if len(r.Params) == 0 {
		failf("a function returns a value of the wrong type")
	}
	r.store(r.Params[0], v, v.typ.align, 0)
	r.Return(nil)
}

func (r *reader) loopHints(in spv.Inst) {
	header, control := r.block(r.label), spv.LoopControl(in[3])
	switch {
	case control&spv.LoopControlDontUnroll != 0:
		header.Unroll = ir.UnrollNever
	case control&spv.LoopControlPartialCount != 0:
		// Each control from DependencyLength up has one operand, in the order of the bits.
		earlier := control & (spv.LoopControlPartialCount - spv.LoopControlDependencyLength)
		header.Unroll = int(at(in, 4+bits.OnesCount32(uint32(earlier))))
	case control&spv.LoopControlUnroll != 0:
		header.Unroll = ir.UnrollFully
	}
}

func (r *reader) line(in spv.Inst) {
	r.Pos = &ir.Position{File: r.text(in[1]), Line: int(in[2]), Column: int(in[3])}
}
