package pipeline

import (
	"encoding/binary"
	"fmt"
	"slices"

	"scoria/compiler/ir"
	"scoria/compiler/layout"
	"scoria/internal/round"
)

// machine runs IR for one work-item, before or after lowering. An address is a
// region's number in the high word and an offset in the low one.
type machine struct {
	regions [][]byte
	globals map[*ir.Global]uint64
	// What a lowered kernel needs.
	arrays    map[*ir.Array]uint64
	registers map[*ir.Register]lanes
	push      []byte
	specs     map[uint32]uint64
	// bindings has the address of each storage buffer.
	bindings map[uint32]uint64
	// failure is the word in which the kernel reports one.
	failure []byte
}

type lanes []uint64

func newMachine() *machine {
	return &machine{
		regions: [][]byte{nil}, globals: map[*ir.Global]uint64{},
		arrays: map[*ir.Array]uint64{}, registers: map[*ir.Register]lanes{}, specs: map[uint32]uint64{},
		bindings: map[uint32]uint64{}, failure: make([]byte, 4),
	}
}

func (m *machine) allocate(content []byte) uint64 {
	m.regions = append(m.regions, content)
	return uint64(len(m.regions)-1) << 32
}

func (m *machine) bytes(address uint64, size int) []byte {
	region := m.regions[address>>32]
	return region[:len(region):len(region)][uint32(address):][:size]
}

func encode(t ir.Type, x lanes) []byte {
	var out []byte
	for _, lane := range x {
		out = append(out, binary.LittleEndian.AppendUint64(nil, lane)[:t.ElemSize()]...)
	}
	return out
}

func decode(t ir.Type, data []byte) lanes {
	x := make(lanes, t.Lanes)
	for i := range x {
		var word [8]byte
		copy(word[:t.ElemSize()], data[i*t.ElemSize():])
		x[i] = binary.LittleEndian.Uint64(word[:])
	}
	return x
}

// bind supplies a lowered kernel's inputs. args holds each argument's bytes, or its size if it is local.
func (m *machine) bind(k *layout.Kernel, args [][]byte) {
	blocks := make([]uint64, len(k.BlockSizes))
	for i, size := range k.BlockSizes {
		blocks[i] = m.allocate(make([]byte, size))
	}
	m.push = m.regions[blocks[0]>>32]
	buffers := map[layout.Source]uint64{layout.FailureReport: m.allocate(m.failure)}
	if k.Constants != nil {
		buffers[layout.ConstantData] = m.allocate(k.Constants.Bytes)
	}
	value := func(in layout.Input) []byte {
		switch in.Source {
		case layout.ArgBytes, layout.ArgMemory:
			return args[in.Index]
		case layout.ArgMemorySize:
			return encode(ir.I64, lanes{uint64(len(m.regions[decode(ir.I64, args[in.Index])[0]>>32]))})
		case layout.WorkDim:
			return encode(ir.I32, lanes{3})
		case layout.BlockData:
			return encode(ir.I64, lanes{blocks[in.Index]})
		case layout.ConstantData, layout.FailureReport:
			return encode(ir.I64, lanes{buffers[in.Source]})
		default:
			panic(fmt.Sprint("unexpected input ", in))
		}
	}
	for _, f := range k.Fields {
		copy(m.bytes(blocks[f.Block]+uint64(f.Offset), int(f.Size)), value(f.Input))
	}
	for _, d := range k.Descriptors {
		m.bindings[d.Binding] = decode(ir.I64, value(d.Input))[0]
	}
	for _, s := range k.SpecConstants {
		if s.Source == layout.ArgLocalLength {
			m.specs[s.ID] = uint64(round.Up(len(args[s.Index]), int(s.Unit))) / uint64(s.Unit)
		}
	}
}

type frame struct {
	*machine
	values []lanes
}

func (m *machine) call(f *ir.Body, args ...lanes) lanes {
	fr := frame{m, make([]lanes, f.NumValues())}
	for i, a := range args {
		fr.values[f.Params[i].ID] = a
	}
	var from *ir.Block
	for b := f.Entry(); ; {
		var incoming []lanes
		for _, phi := range b.Phis() {
			incoming = append(incoming, fr.get(phi.Args[b.PredIndex(from)]))
		}
		for i, v := range b.Values {
			if v.Op == ir.OpPhi {
				fr.values[v.ID] = incoming[i]
			} else {
				fr.values[v.ID] = fr.execute(v)
			}
		}
		var control lanes
		if b.Control != nil {
			control = fr.get(b.Control)
		}
		from = b
		switch b.Exit {
		case ir.Return:
			return control
		case ir.If:
			b = b.Succs[1-control[0]]
		default:
			next := b.Succs[0]
			if i := slices.IndexFunc(b.Cases, func(c ir.Case) bool { return c.Value == control[0] }); i >= 0 {
				next = b.Cases[i].Target
			}
			b = next
		}
	}
}

func (fr frame) get(v *ir.Value) lanes {
	if v.IsConst() {
		return lanes{v.Int}
	}
	if g, ok := v.Aux.(*ir.Global); ok {
		if fr.globals[g] == 0 {
			fr.globals[g] = fr.allocate(append(slices.Clone(g.Init), make([]byte, g.Size-len(g.Init))...))
		}
		return lanes{fr.globals[g]}
	}
	return fr.values[v.ID]
}

// storedType is AccessType, for lowered code too.
func storedType(v *ir.Value) ir.Type {
	if v.Op != ir.OpAtomic && v.Int != 0 {
		return ir.Int(int(v.Int))
	}
	return v.AccessType()
}

// memory returns the bytes of an access, and panics unless they are aligned as it claims.
func (fr frame) memory(v *ir.Value, place lanes) []byte {
	address, t := place[0], storedType(v)
	if a, ok := v.Aux.(*ir.Array); ok {
		if fr.arrays[a] == 0 {
			length := uint64(a.Length)
			for _, id := range a.Extra {
				length += fr.specs[id] * uint64(a.ExtraScale)
			}
			fr.arrays[a] = fr.allocate(make([]byte, int(length)*a.Elem.Size()))
		}
		return fr.bytes(fr.arrays[a]+address*uint64(t.Size()), t.Size())
	}
	if b, ok := v.Aux.(*ir.Buffer); ok {
		// An index that is out of range leaves the region, and does not wrap round into it.
		return fr.bytes(fr.bindings[b.Binding], int(address)*ir.Stride(t)+t.Size())[int(address)*ir.Stride(t):]
	}
	if len(place) == 2 {
		address |= place[1] << 32
	}
	if v.Op != ir.OpAtomic && address%uint64(v.Align) != 0 {
		panic(fmt.Sprintf("%s is misaligned at %#x", v, address))
	}
	return fr.bytes(address, t.Size())
}

var atomicArithmetic = map[ir.AtomicOp]ir.Op{ir.AtomicAdd: ir.OpAdd, ir.AtomicAnd: ir.OpAnd, ir.AtomicOr: ir.OpOr}

func (fr frame) execute(v *ir.Value) lanes {
	args := make([]lanes, len(v.Args))
	for i, a := range v.Args {
		args[i] = fr.get(a)
	}
	switch v.Op {
	case ir.OpAlloca:
		return lanes{fr.allocate(make([]byte, v.Int))}
	case ir.OpCall:
		return fr.call(v.Aux.(*ir.Func).Generate(), args...)
	case ir.OpLoad:
		return decode(storedType(v), fr.memory(v, args[0]))
	case ir.OpStore:
		copy(fr.memory(v, args[0]), encode(storedType(v), args[1]))
	case ir.OpAtomic:
		old := decode(v.Type, fr.memory(v, args[0]))
		next := arithmetic(atomicArithmetic[ir.AtomicOp(v.Int)], v.Type, v.Type, old[0], args[3][0])
		copy(fr.memory(v, args[0]), encode(v.Type, lanes{next}))
		return old
	case ir.OpCopy:
		copy(fr.bytes(args[0][0], int(v.Int)), fr.bytes(args[1][0], int(v.Int)))
	case ir.OpZero:
		clear(fr.bytes(args[0][0], int(v.Int)))
	case ir.OpGet:
		return fr.registers[v.Aux.(*ir.Register)]
	case ir.OpSet:
		fr.registers[v.Aux.(*ir.Register)] = args[0]
	case ir.OpInput:
		in := v.Aux.(*ir.Input)
		if in.Kind == ir.SpecInput {
			return lanes{fr.specs[in.SpecID]}
		}
		return decode(v.Type, fr.push[in.Offset:])
	default:
		return compute(v, args)
	}
	return nil
}

func compute(v *ir.Value, args []lanes) lanes {
	switch v.Op {
	case ir.OpPtrAdd:
		return lanes{args[0][0] + args[1][0]}
	case ir.OpSpaceCast, ir.OpPtrToInt, ir.OpIntToPtr:
		return args[0]
	case ir.OpConstruct:
		return slices.Concat(args...)
	case ir.OpExtract:
		return args[0][v.Int : v.Int+1]
	case ir.OpBitcast:
		return decode(v.Type, encode(v.Args[0].Type, args[0]))
	default:
	}
	result := make(lanes, v.Type.Lanes)
	for lane := range result {
		var operands []uint64
		for _, a := range args {
			operands = append(operands, a[min(lane, len(a)-1)])
		}
		result[lane] = arithmetic(v.Op, v.Args[0].Type.Scalar(), v.Type.Scalar(), operands...)
	}
	return result
}
