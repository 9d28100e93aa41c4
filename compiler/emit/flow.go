package emit

import (
	"scoria/compiler/ir"
	"scoria/compiler/spirv/spv"
)

// maxCases is the most that one OpSwitch may have, by SPIR-V's universal limits.
const maxCases = 16383

func (m *module) label(b *ir.Block) id {
	if m.blocks[b.ID] == 0 {
		m.blocks[b.ID] = m.newID()
	}
	return m.blocks[b.ID]
}

func (m *module) block(b *ir.Block) {
	m.code.add(spv.OpLabel, m.label(b))
	m.place = ir.Position{}
	for _, v := range b.Values {
		if m.wantsLines {
			m.line(v)
		}
		m.values[v.ID] = m.instruction(v)
	}
	if b.Continue != nil {
		m.code.add(spv.OpLoopMerge, m.label(b.Merge), m.label(b.Continue), id(loopControl(b.Unroll)))
	} else if b.Merge != nil {
		m.code.add(spv.OpSelectionMerge, m.label(b.Merge), id(spv.SelectionControlNone))
	}
	switch b.Exit {
	case ir.Jump:
		m.code.add(spv.OpBranch, m.label(b.Succs[0]))
	case ir.If:
		m.code.add(spv.OpBranchConditional, m.value(b.Control), m.label(b.Succs[0]), m.label(b.Succs[1]))
	case ir.Switch:
		if len(b.Cases) > maxCases {
			m.fail("the switch on %s exceeds the limit of 16383 cases", b.Control)
		}
		operands := []id{m.value(b.Control), m.label(b.Succs[0])}
		for _, c := range b.Cases {
			operands = append(operands, id(c.Value), m.label(c.Target))
		}
		m.code.add(spv.OpSwitch, operands...)
	case ir.Return:
		m.code.add(spv.OpReturn)
	default:
		m.code.add(spv.OpUnreachable)
	}
}

func loopControl(hint int) spv.LoopControl {
	switch hint {
	case ir.UnrollNever:
		return spv.LoopControlDontUnroll
	case ir.UnrollFully:
		return spv.LoopControlUnroll
	}
	return spv.LoopControlNone
}
