package check

import (
	"encoding/binary"
	"fmt"
	"slices"

	"scoria/compiler/layout"
	"scoria/internal/checklog"
)

// Outcome is what a launch has reported.
type Outcome struct {
	// Findings are in the order of the kernel's code.
	Findings []*checklog.Finding
	Notes    []string
}

// Read decodes the report of a launch. A stray store may have left anything there.
func (p *Plan) Read(kernel string, report []byte) (out Outcome) {
	stopped := false
	for i := range p.checks.Places {
		place := &p.checks.Places[i]
		for problem := layout.Problem(1); problem <= layout.Problems; problem++ {
			bytes := report[layout.RecordOffset(i, problem):]
			var r layout.Record
			if binary.LittleEndian.Uint32(bytes) == 0 {
				continue
			}
			if _, err := binary.Decode(bytes, binary.LittleEndian, &r); err != nil {
				continue
			}
			if note := p.note(place, problem); note != "" {
				out.Notes = append(out.Notes, note)
				stopped = stopped || place.Action == layout.Loops
				continue
			}
			f := p.finding(place, problem, &r)
			f.Kernel = kernel
			out.Findings = append(out.Findings, f)
		}
	}
	all := slices.Clone(out.Findings)
	out.Findings = slices.DeleteFunc(out.Findings, func(f *checklog.Finding) bool {
		// A work-item that was stopped misses its barriers through no fault of the kernel's.
		missesBarrier := stopped && f.Kind == checklog.DivergentBarrier
		return missesBarrier || slices.ContainsFunc(all, func(race *checklog.Finding) bool { return explains(race, f) })
	})
	return out
}

// explains reports whether a read of unset memory may only have come before the write that it races with.
func explains(race, read *checklog.Finding) bool {
	return race.Kind == checklog.DataRace && read.Kind == checklog.UnsetRead && race.Variable.Name == read.Variable.Name &&
		(race.Place == read.Place || race.Other.Place == read.Place)
}

func isBarrier(place *layout.Place) bool {
	return place.Action == layout.WaitsForGroup || place.Action == layout.WaitsForSubgroup
}

// note returns the words for a problem that is no bug, and else "".
func (p *Plan) note(place *layout.Place, problem layout.Problem) string {
	switch at := eventAt(place).Place; {
	case place.Action == layout.Loops:
		return fmt.Sprintf("%v: a work-item was stopped in this loop, %d iterations after a bad access", at, layout.IterationsAfterFault)
	case isBarrier(place) && problem == layout.OutOfEpochs:
		return fmt.Sprintf("not checked: races within a group after its first %d barriers", p.checks.Tags.Epochs)
	case !isBarrier(place) && problem == layout.Untraced:
		return fmt.Sprintf("not checked: %v: a pointer into none of the kernel's arguments and variables", at)
	}
	return ""
}

var actions = map[layout.Action]checklog.Action{
	layout.Reads: checklog.Read, layout.Writes: checklog.Write,
	layout.ReadsAtomically: checklog.AtomicRead, layout.UpdatesAtomically: checklog.AtomicUpdate,
	layout.WaitsForGroup: checklog.Barrier, layout.WaitsForSubgroup: checklog.SubgroupBarrier,
}

func eventAt(place *layout.Place) checklog.Event {
	return checklog.Event{Place: checklog.Place{File: place.File, Line: place.Line, Text: place.Text}, Action: actions[place.Action], Bytes: place.Size}
}

const localIDMask = 1<<layout.LocalIDBits - 1

func (p *Plan) finding(place *layout.Place, problem layout.Problem, r *layout.Record) *checklog.Finding {
	f := &checklog.Finding{Event: eventAt(place)}
	f.Item = p.workItem(uint64(r.Group), uint64(r.Item&localIDMask))
	if isBarrier(place) {
		f.Kind, f.Other = checklog.DivergentBarrier, &checklog.Event{Item: p.workItem(uint64(r.Group), uint64(r.High&localIDMask))}
		if r.Low&layout.ArrivedBit == 0 {
			f.Item, f.Other.Item = f.Other.Item, f.Item
		}
		return f
	}
	number := int(r.Item >> layout.VariableShift)
	f.Variable = p.variable(number, place.Memory)
	switch problem {
	case layout.Outside:
		f.Kind = checklog.OutOfBounds
		locateOutside(f, place, r)
	case layout.Unset:
		f.Kind, f.Offset = checklog.UnsetRead, new(int64(r.Low))
	default:
		f.Kind, f.Offset, f.Other = checklog.DataRace, new(int64(r.Low)), &checklog.Event{}
		if problem == layout.Race && p.has(number) {
			f.Other = p.rival(r, p.checks.Variables[number-1].Sites)
		}
	}
	return f
}

func locateOutside(f *checklog.Finding, place *layout.Place, r *layout.Record) {
	detail := int64(r.High)<<32 | int64(r.Low)
	switch {
	case place.Length != 0:
		f.Index, f.Variable.Name, f.Variable.Length = &detail, place.Name, place.Length
	case place.Memory == "image":
		f.Coordinates = []int64{int64(int32(r.Low)), int64(int16(r.High)), int64(int16(r.High >> 16))}
	default:
		f.Offset = &detail
	}
}

func (p *Plan) has(number int) bool { return number >= 1 && number <= len(p.checks.Variables) }

// variable describes the one with some number, or only its memory if there is none.
func (p *Plan) variable(number int, memory string) *checklog.Variable {
	described := &checklog.Variable{Memory: memory}
	if !p.has(number) {
		return described
	}
	v := &p.checks.Variables[number-1]
	described.Name, described.Bytes = v.Name, *p.fact(layout.FactSize, number-1)
	if v.Arg >= 0 {
		described.Argument = new(v.Arg)
	}
	return described
}

// rival reads the other access of a race from its tag.
func (p *Plan) rival(r *layout.Record, family int) *checklog.Event {
	format, tag := &p.checks.Tags, uint64(r.High)
	level := layout.Level(r.Item >> layout.LevelShift & 1)
	siteMask := uint64(1<<format.SiteBits-1) << format.SiteShift[level]
	var item *checklog.WorkItem
	if level == layout.WithinGroup {
		item = p.workItem(uint64(r.Group), p.fromSubgroups(uint64(r.Group), tag>>format.ItemShift&(1<<format.ItemBits-1)))
	} else {
		itemMask, localBits := p.parameters[layout.ParameterItemMask], p.parameters[layout.ParameterLocalBits]
		siteMask &^= itemMask
		if id := tag & itemMask >> format.ItemShift; p.itemBits() <= layout.MaxItemBits {
			item = p.workItem(id>>localBits, id&(1<<localBits-1))
		}
	}
	// In a large launch the work-item leaves too few bits to tell every site from the others.
	var matches []checklog.Event
	for i, place := range p.checks.Sites[family] {
		if uint64(i+1)<<format.SiteShift[level]&siteMask == tag&siteMask {
			matches = append(matches, eventAt(&p.checks.Places[place]))
		}
	}
	if len(matches) != 1 {
		return &checklog.Event{Item: item}
	}
	matches[0].Item = item
	return &matches[0]
}

// split takes a linear id apart.
func split(linear uint64, size [3]uint64) [3]uint64 {
	return [3]uint64{linear % size[0], linear / size[0] % size[1], linear / size[0] / size[1]}
}

// fromSubgroups returns the linear local id that a tag's id stands for. Sub-groups count only the work-items that a group has.
func (p *Plan) fromSubgroups(group, id uint64) uint64 {
	if p.checks.SubgroupSize == 0 {
		return id
	}
	r := &p.ndRange
	var size [3]uint64
	for d, at := range split(group%volume(p.grid), p.grid) {
		size[d] = min(r.Local[d], r.Global[d]-at*r.Local[d])
	}
	at := split(id, size)
	return at[0] + r.Local[0]*(at[1]+r.Local[1]*at[2])
}

// workItem returns the ids of the one with a linear group id and a linear local id.
func (p *Plan) workItem(group, local uint64) *checklog.WorkItem {
	r, w := &p.ndRange, new(checklog.WorkItem)
	groupID, localID := split(group, p.grid), split(local, r.Local)
	for d := range w.Global {
		w.Global[d] = r.Offset[d] + groupID[d]*r.Local[d] + localID[d]
	}
	if p.checks.ObservesGroups {
		w.Group, w.Local = &groupID, &localID
	}
	return w
}
