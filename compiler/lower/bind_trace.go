package lower

import (
	"math/bits"
	"slices"

	"scoria/compiler/analysis"
	"scoria/compiler/ir"
	"scoria/compiler/layout"
)

// pointerTrace is what is known of a pointer wherever it points into global or constant memory.
type pointerTrace struct {
	// buffers has the numbers of those that it may be in, in order. Traces share it.
	buffers []int
	// unknown is set if it may have been loaded, or made from an integer.
	unknown bool
	// lowBits has the bits below analysis.MaxAccessSize that its offset in the buffer may have.
	lowBits uint64
}

// coarsestUnit returns the largest unit of which the offset is a whole number.
func (t pointerTrace) coarsestUnit() part {
	return part(bits.TrailingZeros64(t.lowBits | analysis.MaxAccessSize))
}

// merge makes t cover another trace too, and reports whether it had to grow.
func (t *pointerTrace) merge(other pointerTrace) bool {
	grew := other.unknown && !t.unknown || other.lowBits&^t.lowBits != 0
	t.unknown, t.lowBits = t.unknown || other.unknown, t.lowBits|other.lowBits
	for _, buffer := range other.buffers {
		if at, found := slices.BinarySearch(t.buffers, buffer); !found {
			t.buffers, grew = slices.Insert(slices.Clip(t.buffers), at, buffer), true
		}
	}
	return grew
}

// pointerTraces follows each pointer back to its roots. Unlike analysis.FindOrigins it keeps the direction
// of each step, so a choice between two arguments does not cloud the accesses that name either.
type pointerTraces struct {
	byID []pointerTrace
	// buffers gives each buffer its number.
	buffers []layout.Input
	roots   map[*ir.Value]rootPlace
}

// rootPlace is where a pointer that is derived from no other points.
type rootPlace struct{ buffer, offset int }

func (t *pointerTraces) of(p *ir.Value) pointerTrace { return t.byID[p.ID] }

// mayReachDevice reports whether p is a pointer that may point into global or constant memory.
func mayReachDevice(p *ir.Value) bool { return p.IsPointer() && !p.Type.Space.IsSmall() }

// tracePointers solves a forward data-flow problem, optimistically, so that a loop keeps a pointer's alignment.
func (k *Kernel) tracePointers() *pointerTraces {
	t := &pointerTraces{byID: make([]pointerTrace, k.Body.NumValues()), roots: map[*ir.Value]rootPlace{}}
	var derived []*ir.Value
	k.Body.Order()
	for v := range k.Body.Values {
		for _, a := range v.Args {
			if mayReachDevice(a) && a.Block == nil && !a.IsConst() {
				t.addRoot(k, a)
			}
		}
		switch {
		case !mayReachDevice(v):
		case analysis.DerivesPointer(v):
			derived = append(derived, v)
			if v.Op == ir.OpPtrAdd {
				t.byID[v.ID].lowBits = analysis.NonzeroBits(v.Args[1]) % analysis.MaxAccessSize
			}
		default:
			t.addRoot(k, v)
		}
	}
	for grew := true; grew; {
		grew = false
		for _, v := range derived {
			for _, a := range v.Args {
				grew = t.byID[v.ID].merge(t.of(a)) || grew
			}
		}
	}
	return t
}

func (t *pointerTraces) addRoot(k *Kernel, root *ir.Value) {
	buffer, offset, known := k.locateRoot(root)
	if !known {
		t.byID[root.ID].unknown = true
		return
	}
	number := slices.Index(t.buffers, buffer)
	if number < 0 {
		number, t.buffers = len(t.buffers), append(t.buffers, buffer)
	}
	t.byID[root.ID].buffers, t.roots[root] = []int{number}, rootPlace{number, offset}
}

// locateRoot returns the buffer that a parameter, a variable or a pointer of the runtime's is in.
// The offset is a multiple of layout.PointerAlignment.
func (k *Kernel) locateRoot(root *ir.Value) (buffer layout.Input, offset int, known bool) {
	g, isVariable := root.Aux.(*ir.Global)
	switch {
	case root.Op == ir.OpParam:
		return inputOf(layout.ArgMemory, int(root.Int)), 0, true
	case !isVariable:
		buffer, known = k.addressedBy(root)
		return buffer, 0, known
	}
	if offset, shared := k.globals.offsets[g]; shared {
		k.Out.UsesGlobals, k.Out.Untraceable = true, true
		return inputOf(layout.GlobalData, 0), offset, true
	}
	return inputOf(layout.ConstantData, 0), k.constants.place(g), true
}

// addressedBy returns the buffer whose address an earlier pass has made a pointer of: printf's, for one, or an image's.
func (k *Kernel) addressedBy(p *ir.Value) (buffer layout.Input, ok bool) {
	if p.Op != ir.OpIntToPtr {
		return buffer, false
	}
	address := p.Args[0]
	if low, _, inHalves := analysis.HalvesOf(address); inHalves {
		address = low
	}
	in, _ := address.Aux.(*ir.Input)
	if f := k.inputs.parts[in]; f != nil && f.Source.IsMemory() {
		return f.Input, true
	}
	return buffer, false
}
