// Package check is the runtime's half of layout.Checks: it lays out the buffer of a checked launch, and reads its report.
package check

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"

	"scoria/backend"
	"scoria/compiler/layout"
	"scoria/internal/round"
)

const (
	wordSize = 4
	// areaBudget is the bytes that the areas of the groups of one dispatch take, unless they must all run at once.
	areaBudget = 16 << 20
	// unknownSize stands for that of memory which the runtime knows nothing of.
	unknownSize = 1<<63 - 1
)

// Plan is the buffer and the parameters of one launch. It keeps nothing of the launch's that may change or be released.
type Plan struct {
	// Size counts the bytes of the buffer. The areas of as many as Groups start at the byte Areas.
	Size, Areas, Groups uint64
	// Gaps say what this launch leaves unchecked.
	Gaps []string

	checks     *layout.Checks
	ndRange    backend.NDRange
	grid       [3]uint64
	parameters []uint64
}

// NewPlan gives shadows to as many variables as a limit on the buffer's bytes allows. The report and the words
// for barriers may take it past the limit.
func NewPlan(code *layout.Kernel, l *backend.Launch, limit uint64) *Plan {
	c := code.Checks
	p := &Plan{checks: c, ndRange: l.Range, parameters: make([]uint64, c.Parameters())}
	for d, local := range l.Range.Local {
		p.grid[d] = round.Up(l.Range.Global[d], local) / local
	}
	p.measureVariables(l.Args)
	p.planIDs()
	// No shadow may start at the word 0.
	p.Areas = max(c.ReportSize(), layout.RecordSize)
	areaBytes := p.planGroups(code.Divisible, limit-min(p.Areas, limit))
	p.planGlobals(l.Args, limit-min(areaBytes, limit))
	p.Size = p.Areas + areaBytes
	return p
}

func volume(size [3]uint64) uint64 { return size[0] * size[1] * size[2] }

// Parameter returns an input of the kind layout.CheckValue.
func (p *Plan) Parameter(which layout.CheckParameter) uint64 { return p.parameters[which] }

// AreaBytes returns the size of the areas of some groups.
func (p *Plan) AreaBytes(groups uint64) uint64 {
	return groups * p.parameters[layout.ParameterGroupWords] * wordSize
}

// StartAt gives the first area to a group, and the others to those that follow it.
func (p *Plan) StartAt(group backend.Origin) {
	linear := group[0] + p.grid[0]*(group[1]+p.grid[1]*group[2])
	p.parameters[layout.ParameterGroupAreas] = uint64(uint32((p.Areas - p.AreaBytes(linear)) / wordSize))
}

func (p *Plan) fact(f layout.VariableFact, index int) *uint64 { return &p.parameters[f.Of(index+1)] }

func (p *Plan) measureVariables(args []backend.Arg) {
	for i, v := range p.checks.Variables {
		size, before := p.fact(layout.FactSize, i), p.fact(layout.FactBefore, i)
		if v.Arg < 0 {
			*size = v.Size
			continue
		}
		switch a := &args[v.Arg]; {
		case v.IsLocal:
			*size = a.AskedLocalSize
		case a.Memory.Buffer != nil:
			*size, *before = a.Before+a.Memory.Size, a.Before
		case a.Address != 0:
			*size, *before = unknownSize, a.Address
			p.Gaps = append(p.Gaps, fmt.Sprintf("argument %d: it points into no buffer or allocation", v.Arg))
		}
	}
}

// itemBits returns how many bits a tag across the launch needs to name any work-item.
func (p *Plan) itemBits() int {
	return int(p.checks.Tags.ItemShift) + int(p.parameters[layout.ParameterLocalBits]) + bits.Len64(volume(p.grid)-1)
}

func (p *Plan) planIDs() {
	p.parameters[layout.ParameterLocalBits] = uint64(bits.Len64(volume(p.ndRange.Local) - 1))
	p.parameters[layout.ParameterItemMask] = 1<<min(p.itemBits(), layout.MaxItemBits) - 1
}

// shadowWords returns the size of the cells for some bytes of a variable.
func shadowWords(v *layout.CheckedVariable, bytes uint64) uint64 {
	return round.Up(bytes, 1<<v.Granule) >> v.Granule * uint64(v.CellWords)
}

// planGroups lays out a group's area, and returns the bytes of all that are in use at once.
func (p *Plan) planGroups(divisible bool, limit uint64) uint64 {
	c := p.checks
	barrierWords := uint64(layout.BarrierWords)
	if size := uint64(c.SubgroupSize); size != 0 {
		barrierWords += round.Up(volume(p.ndRange.Local), size) / size
	}
	words := barrierWords
	var shadowed []int
	for i := range c.Variables {
		if v := &c.Variables[i]; v.IsLocal && v.CellWords != 0 {
			*p.fact(layout.FactShadow, i) = words
			words += shadowWords(v, *p.fact(layout.FactSize, i))
			shadowed = append(shadowed, i)
		}
	}
	p.Groups = volume(p.grid)
	if len(shadowed) == 0 && !c.HasBarriers {
		return 0
	}
	if divisible {
		p.Groups = min(p.Groups, max(min(areaBudget, limit/2)/(words*wordSize), 1))
	}
	if len(shadowed) > 0 && p.Groups > limit/(words*wordSize) {
		p.Gaps = append(p.Gaps, "races and unset memory in local memory: there is no room for its shadow")
		words = barrierWords
		for _, i := range shadowed {
			*p.fact(layout.FactShadow, i) = 0
		}
	}
	p.parameters[layout.ParameterGroupWords] = words
	return p.AreaBytes(p.Groups)
}

// stretch is memory with one shadow: a variable, or the arguments that overlap in a buffer.
type stretch struct {
	buffer     backend.Buffer
	start, end uint64
	members    []member
}

// member is the index of a variable, and where it starts in its buffer.
type member struct {
	index int
	start uint64
}

// findStretches returns those of global memory that may have races, the smallest first.
func (p *Plan) findStretches(args []backend.Arg) (stretches []stretch) {
	for i, v := range p.checks.Variables {
		size := *p.fact(layout.FactSize, i)
		if v.IsLocal || v.CellWords == 0 || size == 0 || size == unknownSize {
			continue
		}
		var s stretch
		if v.Arg >= 0 {
			a := &args[v.Arg]
			s.buffer, s.start = a.Memory.Buffer, a.Memory.Offset-a.Before
		}
		s.end, s.members = s.start+size, []member{{i, s.start}}
		stretches = p.addStretch(stretches, s)
	}
	isWritten := func(m member) bool { return p.checks.Variables[m.index].Written }
	stretches = slices.DeleteFunc(stretches, func(s stretch) bool { return !slices.ContainsFunc(s.members, isWritten) })
	slices.SortStableFunc(stretches, func(a, b stretch) int { return cmp.Compare(a.end-a.start, b.end-b.start) })
	return stretches
}

// addStretch joins a new stretch with all that it overlaps.
func (p *Plan) addStretch(stretches []stretch, s stretch) (joined []stretch) {
	family := func(s stretch) int { return p.checks.Variables[s.members[0].index].Sites }
	for _, other := range stretches {
		if s.buffer == nil || other.buffer != s.buffer || family(other) != family(s) || other.end <= s.start || s.end <= other.start {
			joined = append(joined, other)
			continue
		}
		s.start, s.end, s.members = min(s.start, other.start), max(s.end, other.end), append(other.members, s.members...)
	}
	return append(joined, s)
}

// planGlobals puts the shadows of global memory before the areas, up to the byte limit.
func (p *Plan) planGlobals(args []backend.Arg, limit uint64) {
	for _, s := range p.findStretches(args) {
		v := &p.checks.Variables[s.members[0].index]
		end := p.Areas + shadowWords(v, s.end-s.start)*wordSize
		if end > limit {
			p.Gaps = append(p.Gaps, fmt.Sprintf("races in %s: there is no room for its shadow", p.variable(s.members[0].index+1, "global")))
			continue
		}
		for _, m := range s.members {
			*p.fact(layout.FactShadow, m.index) = p.Areas/wordSize + (m.start-s.start)>>v.Granule*uint64(v.CellWords)
		}
		p.Areas = end
	}
}
