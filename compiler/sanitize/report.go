package sanitize

import (
	"scoria/compiler/analysis"
	"scoria/compiler/ir"
	"scoria/compiler/layout"
)

// finding is three words: a layout.Problem or zero, with what layout.Record.Item has above the local id, and the details.
type finding struct{ problem, low, high *ir.Value }

// problemMask has the bits of finding.problem that are the problem.
const problemMask = 1<<layout.LocalIDBits - 1

type placeKey struct {
	layout.Place
	origin *analysis.Origin
	// image tells apart the images that one line uses.
	image *ir.Value
}

// run is the instructions of one place in one block, of which an unrolled loop has many. They keep their
// first finding in registers, and share the code that reports it, which is most of what a driver must compile.
type run struct {
	place int
	last  *ir.Value
	first finding
	// allUnset, unless nil, says whether all that the run has copied so far was never set.
	allUnset *ir.Value
}

func (c *checker) findRuns() {
	c.runs = make([]*run, len(c.accesses))
	for _, block := range c.Body.Blocks {
		runs := map[int]*run{}
		for _, v := range block.Values {
			if c.accesses[v.ID] == nil && (v.Op != ir.OpCheck || v.Args[0].Is(0)) {
				continue
			}
			place := c.placeOf(v)
			if runs[place] == nil {
				runs[place] = &run{place: place}
			}
			runs[place].last, c.runs[v.ID] = v, runs[place]
		}
	}
}

// placeOf returns the index of the place of an access, an OpCheck or a barrier.
func (c *checker) placeOf(v *ir.Value) int {
	key := placeKey{Place: placeAt(v.Pos, layout.Reads)}
	switch label, _ := v.Aux.(*ir.Label); {
	case v.Op == ir.OpBarrier && v.Int == ir.ScopeSubgroup:
		key.Action = layout.WaitsForSubgroup
	case v.Op == ir.OpBarrier:
		key.Action = layout.WaitsForGroup
	case label != nil:
		key.Action, key.Memory, key.Name, key.Length = layout.Action(v.Int), memoryNames[label.Space], label.Name, v.Args[2].Signed()
	case v.Op == ir.OpCheck:
		key.Action, key.Memory, key.image = layout.Action(v.Int), "image", v.Args[2]
	default:
		a := c.accesses[v.ID]
		key.Action, key.Memory, key.Size, key.origin = a.action(), memoryNames[v.Args[0].Type.Space], uint32(a.size()), a.origin
	}
	return c.number(key)
}

func placeAt(at *ir.Position, action layout.Action) layout.Place {
	if at == nil {
		return layout.Place{Action: action}
	}
	return layout.Place{File: at.File, Line: at.Line, Action: action}
}

// number returns the index of a place, which it adds if it is new.
func (c *checker) number(key placeKey) int {
	index, known := c.places[key]
	if !known {
		index = len(c.out.Places)
		c.places[key] = index
		c.out.Places = append(c.out.Places, key.Place)
	}
	return index
}

var memoryNames = map[ir.Space]string{ir.Private: "private", ir.Local: "local", ir.GlobalSpace: "global", ir.Constant: "constant"}

// note adds what an instruction may have found in a variable to its run, and reports that if the run is over.
func (c *checker) note(v *ir.Value, found finding, variable *ir.Value) {
	b, r := c.b, c.runs[v.ID]
	found.problem = b.Select(c.isZero(found.problem), found.problem, c.or(found.problem, b.BinaryInt(ir.OpShl, variable, layout.VariableShift)))
	if earlier := r.first; earlier.problem != nil {
		keep := c.isNonZero(earlier.problem)
		found = finding{b.Select(keep, earlier.problem, found.problem), b.Select(keep, earlier.low, found.low), b.Select(keep, earlier.high, found.high)}
	}
	r.first = found
	if v == r.last {
		c.report(r.place, found)
	}
}

// report writes a layout.Record if an access has a problem.
func (c *checker) report(place int, found finding) {
	c.b.If(c.isNonZero(found.problem), func() {
		if len(c.guards) > 0 {
			c.startCountdown(c.b.BinaryInt(ir.OpAnd, found.problem, problemMask))
		}
		c.claim(place, found)
	}, nil)
}

// claim writes the layout.Record of a problem, unless another work-item has claimed that.
func (c *checker) claim(place int, found finding) {
	const recordWords = layout.RecordSize / 4
	b := c.b
	problem := b.BinaryInt(ir.OpAnd, found.problem, problemMask)
	record := b.BinaryInt(ir.OpAdd, b.BinaryInt(ir.OpMul, problem, recordWords), int64(layout.RecordOffset(place, 0)/4))
	claimed := c.atomic(ir.AtomicExchange, record, b.Word(1))
	b.If(c.isZero(claimed), func() {
		item := c.or(b.BinaryInt(ir.OpAnd, found.problem, ^problemMask), c.localID)
		start := b.PtrAdd(c.buffer, b.BinaryInt(ir.OpShl, b.ResizeUnsigned(record, ir.I64), 2))
		b.Store(b.Offset(start, layout.RecordDetail), b.Construct(c.groupID, item, found.low, found.high), layout.RecordDetail)
	}, nil)
}
