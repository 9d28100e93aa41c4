package interpret

import (
	"encoding/binary"
	"errors"
	"fmt"

	"scoria/compiler/ir"
	"scoria/compiler/layout"
	"scoria/compiler/spirv/spv"
	"scoria/internal/round"
)

// A shader is what Vulkan and the runtime give a lowered kernel, for a launch that is one dispatch.
type shader struct {
	*layout.Kernel
	subgroupSize uint64
	blocks       []*region
	specs        map[uint32]uint64
	// bindings has the address of each storage buffer, and runtime that of each buffer that is no argument.
	bindings map[uint32]uint64
	runtime  map[layout.Source]*region
}

var le = binary.LittleEndian

func (m *machine) bind(k *layout.Kernel, target *layout.Target) {
	for d, size := range m.Global {
		if size%m.Local[d] != 0 {
			unsupported("lowered code in groups of different sizes")
		}
	}
	s := &shader{
		Kernel: k, subgroupSize: uint64(max(target.SubgroupSize, 1)),
		specs: map[uint32]uint64{}, bindings: map[uint32]uint64{}, runtime: map[layout.Source]*region{},
	}
	m.shader = s
	for _, size := range k.BlockSizes {
		s.blocks = append(s.blocks, m.newBuffer(uint64(size)))
	}
	for _, field := range k.Fields {
		content := m.inputBytes(field.Input)
		copy(s.blocks[field.Block].bytes[field.Offset:][:field.Size], content)
	}
	for _, d := range k.Descriptors {
		s.bindings[d.Binding] = m.inputValue(d.Input)
	}
	for _, c := range k.SpecConstants {
		unit := uint64(max(c.Unit, 1))
		s.specs[c.ID] = round.Up(m.inputValue(c.Input), unit) / unit
	}
}

func (m *machine) newBuffer(size uint64) *region {
	r := m.newRegion(ir.GlobalSpace, size, Certain)
	m.add(r, fullAlignment)
	return r
}

func (m *machine) inputBytes(in layout.Input) []byte {
	if in.Source == layout.ArgBytes {
		return m.Args[in.Index].Bytes
	}
	return le.AppendUint64(nil, m.inputValue(in))
}

func (m *machine) inputValue(in layout.Input) uint64 {
	switch in.Source {
	case layout.ArgMemory:
		return m.pointer(int(in.Index))
	case layout.ArgMemorySize:
		if arg := m.Args[in.Index]; arg.Buffer != nil {
			return uint64(len(arg.Buffer.Bytes)) - arg.Offset
		}
		return 0
	case layout.ArgLocalLength:
		return m.Args[in.Index].LocalSize
	case layout.LocalSize, layout.EnqueuedLocalSize:
		return m.Local[in.Index]
	case layout.GlobalSize:
		return m.Global[in.Index]
	case layout.GlobalOffset, layout.RegionOffset:
		return m.Offset[in.Index]
	case layout.GroupCount:
		return m.groupCount()[in.Index]
	case layout.RegionGroupOffset:
		return 0
	case layout.WorkDim:
		return uint64(m.Dimensions)
	case layout.BlockData:
		return m.shader.blocks[in.Index].start
	default:
		if m.shader.runtime[in.Source] == nil {
			m.shader.runtime[in.Source] = m.runtimeBuffer(in.Source)
		}
		return m.shader.runtime[in.Source].start
	}
}

func (m *machine) runtimeBuffer(source layout.Source) *region {
	const wordSize = 4
	switch s := m.shader; source {
	case layout.ConstantData:
		r := m.newBuffer(round.Up(uint64(len(s.Constants.Bytes)), wordSize))
		copy(r.bytes, s.Constants.Bytes)
		for _, at := range s.Constants.Relocations {
			le.PutUint64(r.bytes[at:], le.Uint64(r.bytes[at:])+r.start)
		}
		return r
	case layout.FailureReport:
		return m.newBuffer(wordSize)
	case layout.PrintfBuffer:
		return m.newBuffer(layout.PrintfBufferSize + uint64(s.Printf.Extra))
	case layout.Scratch:
		return m.newBuffer(uint64(s.ScratchSize) * volume(m.Global))
	default:
		unsupported(fmt.Sprintf("lowered code with an input of kind %d", source))
		return nil
	}
}

// failure returns what the kernel has reported, if anything.
func (s *shader) failure() error {
	if r := s.runtime[layout.FailureReport]; r != nil && le.Uint32(r.bytes) != 0 {
		return errors.New(s.Failures[le.Uint32(r.bytes)-1])
	}
	return nil
}

// input answers OpInput.
func (w *workItem) input(v *ir.Value) uint64 {
	switch in := v.Aux.(*ir.Input); in.Kind {
	case ir.SpecInput:
		return w.shader.specs[in.SpecID]
	case ir.PushInput:
		var value [1]lane
		w.shader.blocks[0].read(int(in.Offset), v.Type, value[:])
		return value[0].bits
	default:
		return w.builtInVariable(spv.BuiltIn(in.BuiltIn), in.Lane) & v.Type.Mask()
	}
}

func (w *workItem) builtInVariable(variable spv.BuiltIn, dimension int) uint64 {
	switch variable {
	case spv.BuiltInGlobalInvocationId:
		return w.globalID()[dimension] - w.Offset[dimension]
	case spv.BuiltInLocalInvocationId:
		return w.localID[dimension]
	case spv.BuiltInWorkgroupId:
		return w.group.id[dimension]
	case spv.BuiltInNumWorkgroups:
		return w.groupCount()[dimension]
	case spv.BuiltInLocalInvocationIndex:
		return uint64(w.index)
	case spv.BuiltInSubgroupId:
		return uint64(w.index) / w.shader.subgroupSize
	case spv.BuiltInSubgroupLocalInvocationId:
		return uint64(w.index) % w.shader.subgroupSize
	default:
		unsupported("sub-group functions")
		return 0
	}
}

// array returns the memory of an array of lowered code.
func (w *workItem) array(a *ir.Array) *region {
	known := w.arrays
	if a.Space == ir.Local {
		known = w.group.arrays
	}
	if known[a] == nil {
		length := uint64(a.Length)
		for _, id := range a.Extra {
			length += w.shader.specs[id] * uint64(a.ExtraScale)
		}
		known[a] = w.newVariable(a.Space, length*uint64(a.Elem.Size()))
	}
	return known[a]
}
